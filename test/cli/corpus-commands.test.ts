import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { writeStore } from '../../src/store/write-store.js';
import { folderWith, tone, wavOf } from '../corpus/files.js';
import { sonorant, sonorantJson } from '../support/cli.js';

const ids = Array.from({ length: 10 }, (_, i) => i);
const cwd = folderWith({
  ...Object.fromEntries(ids.map((i) => [`${i}.wav`, tone(i + 1)])),
  'stereo.wav': wavOf(
    0.5,
    () => 0.5,
    () => 0,
  ),
  'm.csv': `path,speaker,Own Column\n${ids.map((i) => `${i}.wav,00${i},x`).join('\n')}`,
  'w.ctm': '3 1 0.05 0.1 word\n',
});

it('describes the installation, audio, a corpus and a store', async () => {
  expect(sonorantJson(['info'], { env: { SONORANT_KERNELS: 'wasm' } })).toMatchObject({
    version: expect.any(String),
    kernels: 'wasm',
  });
  expect(sonorantJson(['info', 'stereo.wav'], { cwd })).toMatchObject({
    sampleRate: 8000,
    channels: 2,
    samples: 4000,
    rms: expect.closeTo(Math.sqrt(0.125), 6),
  });
  expect(sonorantJson(['info', 'm.csv', '--threads', '2'], { cwd })).toMatchObject({
    utterances: 10,
    speakers: 10,
    seconds: 2.5,
  });
  await writeStore(join(cwd, 'store'), [
    { id: 'a', arrays: { features: { rows: 3, cols: 2, data: new Float32Array(6) } } },
  ]);
  expect(sonorantJson(['info', 'store'], { cwd })).toMatchObject({
    items: 1,
    arrays: [{ rows: 3, rowShape: [2] }],
  });
});

it('splits with every column, and checks the result for leaks', () => {
  const split = sonorantJson(
    ['split', 'm.csv', '--ratios', '0.7,0,0.3', '--group', 'speaker', '--out', 'out', '--threads', '1'],
    { cwd },
  );
  expect(split.splits.map(({ utterances }) => utterances)).toEqual([7, 0, 3]);
  expect(readFileSync(join(cwd, 'out/test.csv'), 'utf8')).toMatch(
    /^id,path,speaker,Own Column\n(\d),\.\.\/\1\.wav,00\1,x\n/,
  );
  expect(sonorantJson(['leaks', 'out', '--threads', '1'], { cwd })).toMatchObject({
    leaked: false,
    unreadable: 0,
  });
  expect(sonorant(['leaks', 'm.csv', 'out/test.csv', '--no-audio'], { cwd })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('speaker: 3 in'),
  });
});

it('writes a manifest of aligned words', () => {
  sonorantJson(['manifest', 'm.csv', '--alignments', 'w.ctm', '--skip-unaligned', '--out', 'words.csv'], {
    cwd,
  });
  expect(readFileSync(join(cwd, 'words.csv'), 'utf8').split('\n')[1]).toBe(
    '3-0000,3.wav,003,x,word,0.05,0.15,3',
  );
});

it('checks each fold for leaks, and passes over a split of ratio zero until it is filled', () => {
  const run = (line) => sonorant([...line.split(' '), '--no-audio', '--threads', '1'], { cwd });
  run('split m.csv --folds 2 --group speaker --out folds');
  expect(run('leaks folds').status).toBe(0);
  copyFileSync(join(cwd, 'folds/fold-2/train.csv'), join(cwd, 'folds/fold-2/test.csv'));
  expect(run('leaks folds')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('fold-2, speaker: 5 in'),
  });

  run('split m.csv --ratios 0.7,0,0.3 --group speaker --out two');
  expect(run('leaks two/train.csv two/dev.csv two/test.csv').status).toBe(0);
  copyFileSync(join(cwd, 'two/test.csv'), join(cwd, 'two/dev.csv'));
  expect(run('leaks two')).toMatchObject({ status: 1, stdout: expect.stringContaining('speaker: 3 in') });
});

it("finds the speakers that a public corpus's splits share, from its top folder", () => {
  const timit = folderWith({
    'TIMIT/TRAIN/DR1/FCJF0/SA1.WAV': tone(1),
    'TIMIT/TRAIN/DR2/MARC0/SA1.WAV': tone(2),
    'TIMIT/TEST/DR1/FAKS0/SA1.WAV': tone(3),
    'TIMIT/TEST/DR3/MARC0/SA2.WAV': tone(4),
  });
  for (const path of ['.', 'TIMIT']) {
    const { status, stdout } = sonorant(['leaks', path, '--no-audio', '--json'], { cwd: timit });
    expect([status, JSON.parse(stdout).checks[0]]).toMatchObject([
      1,
      { of: 'speaker', count: 1, leaks: [{ value: 'MARC0' }] },
    ]);
  }
});
