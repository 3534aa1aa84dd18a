// A program written against a release keeps working. If this fails, fix the library and leave the fixtures.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { transformSync } from 'esbuild';
import { beforeAll, describe, expect, test } from 'vitest';
import * as portable from '../../src/index.js';
import * as node from '../../src/node/index.js';
import { nearly } from '../support/nearly.js';
import { linkCheckout, succeed } from '../support/programs.js';
import { scratchFolder } from '../support/scratch.js';
import { typeErrors, userProgram } from '../support/user-code.js';
import { recorded, RELEASES } from './releases.js';
import { describeExports, ENTRY_MODULES } from './surface.js';

const source = readFileSync(new URL('program.mts', import.meta.url), 'utf8');
let program;
beforeAll(() => void (program = userProgram({ ...ENTRY_MODULES, 'program.mts': source })));

/** How an export has changed in ways that would break its users. */
function breaks(name: string, then: number | string, now?: number | string): string[] {
  if (typeof now !== typeof then) return [`${name} is gone`];
  if (typeof then === 'number') return now > then ? [`${name} needs more arguments`] : [];
  const [before, after] = [then, now].map((members) => members.split(' ').filter(Boolean));
  const kept = after.map((member) => member.replace('?', ''));
  const lost = before.filter((member) => !kept.includes(member.replace('?', '')));
  const demanded = after.filter((member) => /^\w+$/.test(member) && !before.includes(member));
  return [
    ...lost.map((member) => `${name} has lost ${member}`),
    ...(name.endsWith('Options') ? demanded.map((member) => `${name} now requires ${member}`) : []),
  ];
}

test('each kind of break is noticed, and additions are allowed', () => {
  expect(breaks('f', 1)).toEqual(['f is gone']);
  expect(breaks('f', 1, 2)).toEqual(['f needs more arguments']);
  expect(breaks('Options', 'a? b?', 'a c?')).toEqual(['Options has lost b?', 'Options now requires a']);
  expect([...breaks('f', 2, 1), ...breaks('Result', 'a', 'a b')]).toEqual([]);
});

describe.each(RELEASES)('the exports of %s', (release) => {
  const common = recorded(release, 'exports.json');
  test.each([
    ['portable.mts', common, portable],
    ['node.mts', { ...common, ...recorded(release, 'node-exports.json') }, node],
  ])('keep their names, arguments and fields in %s', (module, then, entry) => {
    const now = describeExports(program, module);
    const names = Object.keys(then);
    expect(names.flatMap((name) => breaks(name, then[name], now[name]))).toEqual([]);
    expect(names.filter((name) => typeof then[name] === 'number' && !entry[name])).toEqual([]);
  });
});

describe("a user's program", () => {
  test('type-checks', () => expect(typeErrors(program)).toEqual([]));

  test('gives the answers of the first release', async () => {
    const cwd = scratchFolder();
    linkCheckout(cwd);
    writeFileSync(join(cwd, 'program.mjs'), transformSync(source, { loader: 'ts' }).code);
    const answers = JSON.parse(await succeed(process.execPath, ['program.mjs'], { cwd }));
    expect(answers).toEqual(nearly(recorded('0.1.0', 'answers.json')));
  });
});
