// Whatever is exported has to keep working for good, so each change to the entries shows up here.
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { expect, it } from 'vitest';
import * as portable from '../src/index.js';
import * as node from '../src/node/index.js';

const pathOf = (name: string) => fileURLToPath(new URL(`../${name}`, import.meta.url));

const SUBJECTS = readdirSync(pathOf('src/entries')).map((name) => name.replace('.ts', ''));

/** The values and types that an entry lists itself. */
function namesIn(entry: string) {
  const file = ts.createSourceFile(entry, readFileSync(pathOf(entry), 'utf8'), ts.ScriptTarget.Latest);
  return file.statements
    .filter(ts.isExportDeclaration)
    .flatMap(({ exportClause, isTypeOnly, moduleSpecifier }) => {
      if (!exportClause) {
        expect(moduleSpecifier.text, 'Name each export.').toMatch(/checked\/\w+\.js$|^\.\.\/index\.js$/);
        return [];
      }
      return exportClause.elements.map(
        (one) => `${isTypeOnly || one.isTypeOnly ? 'type ' : ''}${one.name.text}`,
      );
    })
    .sort();
}

it('exports only what the snapshot lists', async () => {
  const entries = [
    ...SUBJECTS.flatMap((subject) => [`src/entries/${subject}.ts`, `src/node/entries/${subject}.ts`]),
    'src/index.ts',
    'src/node/index.ts',
  ];
  const sections = entries
    .map((entry) => [`# ${entry}`, ...namesIn(entry)])
    .filter(({ length }) => length > 1);
  await expect(`${sections.flat().join('\n')}\n`).toMatchFileSnapshot('exports.snapshot.txt');
  expect(Object.keys(portable).filter((name) => node[name] !== portable[name])).toEqual([
    'diarize',
    'openRecogniser', // Node's know the built-in models
  ]);
});

it.each(SUBJECTS)('gives the two whole entries every name of sonorant/%s', async (subject) => {
  const { exports } = JSON.parse(readFileSync(pathOf('package.json'), 'utf8'));
  expect(exports[`./${subject}`]).toMatchObject({
    node: { default: `./dist/node/checked/${subject}.js` },
    default: `./dist/checked/${subject}.js`,
  });
  expect(portable).toMatchObject({ ...(await import(`../src/checked/${subject}.ts`)) });
  expect(node).toMatchObject({ ...(await import(`../src/node/checked/${subject}.ts`)) });
});

it.each(SUBJECTS)('has a signature of each value of sonorant/%s in the reference', async (subject) => {
  const page = readFileSync(pathOf(`docs/api/${subject}.md`), 'utf8');
  const names = Object.keys(await import(`../src/node/checked/${subject}.ts`));
  expect(
    names.filter((name) => !new RegExp(`^(function|const|###) ${name}([(<:]|$)`, 'm').test(page)),
  ).toEqual([]);
});
