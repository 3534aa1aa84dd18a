import { readdirSync, readFileSync } from 'node:fs';
import ts from 'typescript';
import { expect, it } from 'vitest';
import { inCommandTerms } from '../../src/cli/command-terms.js';

const root = new URL('../../', import.meta.url);
// The server and a queue's workers are started from the command line only, so messages about them name its flags.
// The settings of `batches` are the help of its flags.
const ABOUT_COMMANDS =
  /^(server\/|node\/(threads\/permissions|queue\/(dispatcher|watch-queue))|data\/loader\/.*settings)/;
/** Options of functions that no command calls that way, and words in messages that only programs get. */
const LIBRARY_ONLY = [
  '--key',
  '--no-each-epoch',
  '--length',
  '--settings',
  '--item',
  '--external',
  '--await',
  '--read-audio',
  '--fingerprint',
  '--read-only',
  '--load-speakers',
  '--open-recogniser',
  '--serve-recogniser',
  '--worker',
  '--runtime',
];

/** Every piece of text in the library's code, with its file. */
function libraryTexts() {
  const names = readdirSync(new URL('src', root), { recursive: true }).filter(
    (name) => name.endsWith('.ts') && !name.startsWith('cli'),
  );
  return names.flatMap((name) => {
    const texts = [];
    const visit = (node) => {
      if (ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node)) texts.push([name, node.text]);
      ts.forEachChild(node, visit);
    };
    visit(
      ts.createSourceFile(name, readFileSync(new URL(`src/${name}`, root), 'utf8'), ts.ScriptTarget.Latest),
    );
    return texts;
  });
}

it.each([
  ['Lower `threads` to 2, or pass `skipBad`.', 'Lower --threads to 2, or pass --skip-bad.'],
  ['Pass `augment: false`.', 'Pass --no-augment.'],
  ['Pass `timeAxis: "first"` or `timeAxis: "last"`.', 'Pass --time-axis first or --time-axis last.'],
  ['Make one with `extractFeatures`.', 'Make one with `sonorant features`.'],
  ['There is no column "`rank`".', 'There is no column "`rank`".'],
])('translates %s', (message, translated) => {
  expect(inCommandTerms(message)).toBe(translated);
});

it('finds no flag in a message of the library, and a real flag for each option that one names', () => {
  const texts = libraryTexts().filter(([name]) => !ABOUT_COMMANDS.test(name));
  const flags = new Set(readFileSync(new URL('docs/commands.md', root), 'utf8').match(/--[a-z-]+/g));
  const flagsIn = (text) => (text.match(/(?<=^|[ (])--[a-z-]+/g) ?? []).filter((flag) => flags.has(flag));
  expect(
    texts.filter(([, text]) => / /.test(text) && !/[{}]/.test(text) && flagsIn(text).length > 0),
  ).toEqual([]);
  const named = texts.flatMap(([, text]) => (text.match(/`[^`]+`/g) ?? []).map(inCommandTerms));
  expect(named.length).toBeGreaterThan(50);
  expect(
    named.filter(
      (term) => term.startsWith('--') && !LIBRARY_ONLY.includes(term) && !flags.has(term.split(' ')[0]),
    ),
  ).toEqual([]);
});
