// The source of src/checked/ and src/node/checked/: each entry again, with its functions checked.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { signaturesOf } from './signatures.js';

const HEADER = '// Written by `npm run arguments` from the types of the exported functions. Do not edit.';

/** Writes values as source, with a constant for each shape that has a name. */
function shapeWriter() {
  const constants = new Map();
  const taken = new Set();
  function write(value, used, key) {
    if (Array.isArray(value)) return `[${value.map((one) => write(one, used)).join(', ')}]`;
    if (typeof value !== 'object') return typeof value === 'string' ? `'${value}'` : String(value);
    const isTable = ['required', 'optional', 'parameters', 'methods'].includes(key);
    const isNamed = !isTable && value.name !== undefined;
    const fields = Object.entries(value)
      .filter(([, field]) => field !== undefined)
      .map(
        ([name, field]) =>
          `${/^\w+$/.test(name) ? name : `'${name}'`}: ${write(field, isNamed ? new Set() : used, isTable ? '' : name)}`,
      );
    const source = fields.length > 0 ? `{ ${fields.join(', ')} }` : '{}';
    if (!isNamed) return source;
    if (!constants.has(source)) {
      let name = value.name;
      for (let count = 2; taken.has(name); count++) name = `${value.name}_${count}`;
      taken.add(name);
      constants.set(source, name);
    }
    used.add(constants.get(source));
    return `shapes.${constants.get(source)}`;
  }
  const lines = () =>
    [...constants].map(
      ([source, name]) =>
        `/** @internal */ export const ${name}: RecordShape = ${source.replaceAll('shapes.', '')};`,
    );
  return { write, lines };
}

/** The text of each generated file, by its path from `root`. */
export function checkedModules(root) {
  const entries = ['src/entries', 'src/node/entries'].flatMap((folder) =>
    readdirSync(join(root, folder))
      .sort()
      .map((name) => `${folder}/${name}`),
  );
  const writer = shapeWriter();
  const modules = {};
  signaturesOf(root, entries).forEach((signatures, i) => {
    const entry = entries[i].replace(/^.*(entries\/\w+)\.ts$/, '../$1.js');
    const source = entries[i].startsWith('src/node/') ? '../..' : '..';
    const used = new Set();
    // A module's own export hides the one of `export *`. The build leaves what is @internal out of the
    // declarations, so users get the original's types and comments.
    const lines = Object.entries(signatures).map(
      ([name, signature]) =>
        `/** @internal */ export const ${name} = /* @__PURE__ */ checked('${name}', entry.${name}, ${writer.write(signature, used)});`,
    );
    modules[entries[i].replace('entries/', 'checked/')] = [
      ...(lines.length > 0
        ? [
            `import { checked } from '${source}/core/arguments/checked.js';`,
            `import * as entry from '${entry}';`,
          ]
        : []),
      ...(used.size > 0
        ? [`import * as shapes from '${source === '..' ? '.' : `${source}/checked`}/shapes.js';`]
        : []),
      `export * from '${entry}';`,
      ...lines,
    ];
  });
  modules['src/checked/shapes.ts'] = [
    "import type { RecordShape } from '../core/arguments/shape.js';",
    ...writer.lines(),
  ];
  // With a blank line between any two, edits to different functions merge.
  return Object.fromEntries(
    Object.entries(modules).map(([path, lines]) => [path, `${[HEADER, ...lines].join('\n\n')}\n`]),
  );
}
