// Whatever is exported has to keep working for good, so each change to the entries shows up here.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { expect, it } from 'vitest';
import * as portable from '../src/index.js';
import * as node from '../src/node/index.js';

const pathOf = (name: string) => fileURLToPath(new URL(`../${name}`, import.meta.url));

/** The types that an entry lists, which leave no trace at run time. */
function typesOf(entry: string) {
  const file = ts.createSourceFile(entry, readFileSync(pathOf(entry), 'utf8'), ts.ScriptTarget.Latest);
  return file.statements
    .filter(ts.isExportDeclaration)
    .flatMap(({ exportClause, isTypeOnly, moduleSpecifier }) => {
      if (!exportClause) {
        expect(moduleSpecifier.text, 'Name each export.').toBe('../index.js');
        return [];
      }
      return exportClause.elements
        .filter((element) => isTypeOnly || element.isTypeOnly)
        .map(({ name }) => `type ${name.text}`);
    });
}

it('exports only what the snapshot lists', async () => {
  const added = Object.keys(node).filter((name) => !(name in portable));
  const lines = [
    '# sonorant',
    ...Object.keys(portable).sort(),
    ...typesOf('src/index.ts').sort(),
    '# sonorant/node adds',
    ...added.sort(),
    ...typesOf('src/node/index.ts').sort(),
  ];
  await expect(`${lines.join('\n')}\n`).toMatchFileSnapshot('exports.snapshot.txt');
  expect(Object.keys(portable).filter((name) => node[name] !== portable[name])).toEqual([]);
});

it('lists each exported value once in docs/api.md, and nothing else', () => {
  const page = readFileSync(pathOf('docs/api.md'), 'utf8');
  const tables = page.split('\n\n').filter((block) => /^\| Export /.test(block));
  const cells = tables.flatMap((table) => table.split('\n').map((row) => row.split('|')[1] ?? ''));
  const listed = cells.flatMap((cell) => [...cell.matchAll(/`(\w+)`/g)].map(([, name]) => name));
  expect(listed.sort()).toEqual(Object.keys(node).sort());
});
