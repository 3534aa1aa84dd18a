import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { writeStore } from '../../src/store/write-store.js';
import { sonorant, sonorantJson } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';

const cwd = scratchFolder();
// Points on a circle, five frames each. Ben's "no" is nearer to Anna's "yes" than to her "no".
const ANGLES = { anna_yes: 0, anna_no: 1.5, ben_yes: 0.1, ben_no: 0.6 };

beforeAll(async () => {
  const items = Object.entries(ANGLES).map(([id, angle]) => ({
    id,
    columns: { speaker: id.split('_')[0], label: id.split('_')[1] },
    arrays: {
      features: {
        rows: 5,
        cols: 2,
        data: new Float32Array(10).map((_, i) => (i % 2 ? Math.sin(angle) : Math.cos(angle))),
      },
    },
  }));
  await writeStore(join(cwd, 'words'), items);
});

test('abx gives the error as a fraction, with its contrasts and average precision', () => {
  const result = sonorantJson(
    'abx words --on label --across speaker --contrasts worst.csv --same-different --threads 1'.split(' '),
    { cwd },
  );
  expect(result).toMatchObject({
    error: 0.25,
    triplets: 4,
    sameDifferent: { samePairs: 2, differentPairs: 2 },
  });
  expect(result.sameDifferent.averagePrecision).toBeCloseTo((1 + 2 / 3) / 2, 12);
  expect(readFileSync(join(cwd, 'worst.csv'), 'utf8')).toBe(
    'a,b,error,cells,triplets\nno,yes,0.5,2,2\nyes,no,0,2,2\n',
  );
});

test('abx reads an .item file, on threads', () => {
  const lines = Object.keys(ANGLES).map((id) => `${id} 0.01 0.04 ${id.split('_').reverse().join(' ')}`);
  writeFileSync(join(cwd, 'test.item'), ['#file onset offset #phone talker', ...lines].join('\n'));
  const { stdout } = sonorant(
    'abx words --tokens test.item --frame-rate 100 --on #phone --across talker --threads 2'.split(' '),
    { cwd },
  );
  expect(stdout).toBe('ABX error: 25% (2 contrasts, 4 cells, 4 triplets, 4 tokens)\n');
});

test('pairs aligns, summarises and draws', () => {
  const result = sonorantJson(
    'pairs words --out pairs --distance angular --margin 1 --plot pair.svg --threads 1'.split(' '),
    { cwd },
  );
  expect(result).toMatchObject({
    pairs: 2,
    wordFrames: { mean: 3, deviation: 0 },
    sameSpeakerShare: { same: 0, different: 0 },
  });
  expect(result.costPerFrame.mean).toBeCloseTo(0.5 / Math.PI, 5);
  expect(readFileSync(join(cwd, 'pair.svg'), 'utf8')).toContain('anna_no');
});

test('pairs takes a list as a spreadsheet saves it', () => {
  writeFileSync(
    join(cwd, 'list.csv'),
    '\ufeffFirst;Second;Path 1;Path 2\r\nanna_no;ben_no;0 4;1 1\r\nanna_yes;ben_yes;;\r\n',
  );
  const result = sonorantJson('pairs words --pairs list.csv --out listed --threads 1'.split(' '), { cwd });
  expect(result.pathFrames).toEqual({ mean: 3.5, deviation: 1.5 });
});

test('pairs refuses a single word before it writes anything', () => {
  writeFileSync(join(cwd, 'one.csv'), 'first,second\nanna_no,ben_no\n');
  const { status, stderr } = sonorant('pairs words --pairs one.csv --out none'.split(' '), { cwd });
  expect([status, existsSync(join(cwd, 'none'))]).toEqual([1, false]);
  expect(stderr).toContain('Every pair is of the word "no"');
});

test('abx keeps to a subset, and refuses a sample of a column that is not named', () => {
  const ids = ['anna_yes', 'anna_no', 'ben_yes'];
  writeFileSync(join(cwd, 'some.csv'), ['id,path', ...ids.map((id) => `${id},${id}.wav`)].join('\n'));
  const line = 'abx words --on label --subset some.csv --threads 1';
  expect(sonorantJson(`${line} --across speaker`.split(' '), { cwd })).toMatchObject({
    error: 0,
    triplets: 1,
  });
  expect(sonorant(`${line} --max-across 2`.split(' '), { cwd }).stderr).toMatch(/none is named/);
});
