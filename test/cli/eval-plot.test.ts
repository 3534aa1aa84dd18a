import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { encodeWav } from '../../src/audio/encode-wav.js';
import { synthesiseSpeech } from '../../src/audio/synthesis/synthesise-speech.js';
import { matrixFromRows } from '../../src/core/arrays/matrix.js';
import { encodeNpy } from '../../src/core/io/npy.js';
import { writeStore } from '../../src/store/write-store.js';
import { pixelsOf, textsOf } from '../plots/read-plot.js';
import { sonorant, sonorantJson } from '../support/cli.js';
import { scratchFolder } from '../support/scratch.js';

const cwd = scratchFolder();
const read = (name: string) => readFileSync(join(cwd, name), 'utf8');

beforeAll(async () => {
  const inputs = {
    'scores.txt': 'ann\ta1\t3\nann\ta2\t0\nann\tb1\t1\nbo\ta1\t-1\nbo\ta2\t-2\nbo\tb1\t2\n',
    'test.csv': 'id,path,speaker\na1,gone/1.wav,ann\na2,gone/2.wav,ann\nb1,gone/3.wav,bo\n',
    'trials.txt': '1 ann a1\n0 ann b1\n1 bo b2\n',
    'weights.npy': Buffer.concat(
      encodeNpy({ shape: [1, 2, 3], data: Float32Array.of(1, 0, 0, 0, 0.5, 0.5) }),
    ),
    'one.wav': encodeWav(synthesiseSpeech({ speaker: 0, words: ['one'] }).audio),
  };
  for (const [name, contents] of Object.entries(inputs)) writeFileSync(join(cwd, name), contents);
  const items = ['x', 'y'].map((id) => ({
    id,
    arrays: {
      features: matrixFromRows([
        [0, 1],
        [1, 0],
      ]),
    },
  }));
  (await writeStore(join(cwd, 'store'), items)).close();
});

describe('eval', () => {
  it('takes its key from a manifest whose audio is elsewhere', () => {
    const args = ['eval', 'scores.txt', '--test', 'test.csv', '--threshold', '1.5', '--det', 'det.csv'];
    expect(sonorantJson(args, { cwd })).toMatchObject({
      eer: expect.closeTo(1 / 3, 12),
      dcf: { minimum: expect.closeTo(1 / 3, 12), actual: 1 },
      identification: { accuracy: 1, utterances: 3 },
      atThreshold: { missRate: 1 / 3, falseAcceptRate: 0 },
      missing: 0,
    });
    expect(read('det.csv')).toMatch(/^threshold,miss_rate,false_accept_rate\n-2,0,1\n/);
  });

  it('stops at missing trials, or goes on and says so', () => {
    const args = ['eval', 'scores.txt', '--trials', 'trials.txt'];
    expect(sonorant(args, { cwd })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('--skip-missing'),
    });
    const { stdout, stderr } = sonorant([...args, '--skip-missing'], { cwd });
    expect(stdout).toMatch(/1 target, 1 impostor\nEER +0\.00%/);
    expect(stderr).toMatch(/no score for 1 of the 3 trials.*\n.*left out 4 scores/);
  });
});

describe('plot', () => {
  const plot = (line: string) =>
    read(sonorantJson(['plot', ...line.split(' '), '--out', 'plot.svg'], { cwd }).out);

  it.each([
    ['spectrogram one.wav', ['one.wav', 'speech', 'Time (s)', 'Frequency (kHz)']],
    ['features one.wav --preset speaker --title Cepstra', ['Cepstra', 'speech', 'Time (s)']],
    ['features store --id y', ['y', 'Frame']],
    ['dtw x y --store store', ['Frame of x', 'Frame of y']],
    ['det scores.txt --test test.csv --names ours', ['ours: EER 33.3%']],
  ])('%s', (line, texts) => expect(textsOf(plot(line))).toEqual(expect.arrayContaining(texts)));

  it('transposes attention', () => {
    expect(pixelsOf(plot('attention weights.npy --transpose --text hi'))).toEqual([
      [0, 127, 127],
      [254, 0, 0],
    ]);
  });

  it('suggests an id', () => {
    expect(sonorant(['plot', 'features', 'store', '--out', 'a.svg'], { cwd }).stderr).toContain(
      'such as "x"',
    );
  });
});
