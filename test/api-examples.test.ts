// The functions that docs/api.md offers a newcomer each have an example in their doc comment, and it compiles.
import { readFileSync } from 'node:fs';
import ts from 'typescript';
import { beforeAll, describe, expect, test } from 'vitest';
import { typeErrors, userProgram } from './support/user-code.js';

const page = readFileSync(new URL('../docs/api.md', import.meta.url), 'utf8');
const quoted = (text: string) => [...text.matchAll(/`(.+?)`/g)].map(([, name]) => name);

/** Each job under "Where to start" has a table whose rows are a step, its functions and their entry. */
const jobs = page
  .split(/^## /m)
  .find((section) => section.startsWith('Where to start'))
  .split(/^### /m)
  .slice(1)
  .map((text) => ({
    job: text.split('\n')[0],
    functions: [...text.matchAll(/^\|.*?\|(.*?)\| *`(.*?)` *\|$/gm)].flatMap(([, names, entry]) =>
      quoted(names).map((name) => ({ name, entry })),
    ),
  }));

/** By name, the code of each `@example` of the function. */
let examples: Record<string, string[]>;
beforeAll(() => {
  const imports = new Set(
    jobs.flatMap(({ functions }) =>
      functions.map(({ name, entry }) => `export { ${name} } from '${entry}';`),
    ),
  );
  const program = userProgram({ 'listed.mts': [...imports].join('\n') });
  expect(typeErrors(program)).toEqual([]);
  const checker = program.getTypeChecker();
  const listed = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile('listed.mts')));
  const examplesOf = (symbol) =>
    checker
      .getAliasedSymbol(symbol)
      .getJsDocTags()
      .filter(({ name }) => name === 'example')
      .map(({ text }) => /```ts\n([^]*)```/.exec(ts.displayPartsToString(text))?.[1] ?? '');
  examples = Object.fromEntries(listed.map((symbol) => [symbol.name, examplesOf(symbol)]));
});

describe.each(jobs)('$job', ({ functions }) => {
  test('needs about a dozen functions', () => {
    expect(functions.length).toBeGreaterThan(5);
    expect(functions.length).toBeLessThan(15);
  });

  test('has a fenced example that calls each', () => {
    const isShown = (name: string) => examples[name].some((code) => new RegExp(`\\b${name}[(<]`).test(code));
    expect(functions.filter(({ name }) => !isShown(name))).toEqual([]);
  });
});

test('each example compiles as a whole program, and a wrong one does not', () => {
  const modules = Object.entries(examples).flatMap(([name, all]) =>
    all.map((code, i) => [`${name}-${i}.mts`, code]),
  );
  const wrong = "import { openStore } from 'sonorant/store';\nopenStore(1);";
  expect(typeErrors(userProgram({ ...Object.fromEntries(modules), 'wrong.mts': wrong }))).toEqual([
    expect.stringMatching(/^wrong\.mts\(2,11\)/),
  ]);
});
