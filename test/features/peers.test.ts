import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import type { Audio } from '../../src/audio/audio.js';
import { readAudio } from '../../src/audio/read-audio.js';
import { pickRows } from '../../src/core/arrays/matrix.js';
import { openNpy } from '../../src/core/io/npy.js';
import { files } from '../../src/core/platform.js';
import { indexRange } from '../../src/core/random.js';
import { readNumbers } from '../../src/core/io/ranged-array.js';
import { computeFeatures } from '../../src/features/compute-features.js';
import { featureSettings } from '../../src/features/settings/presets.js';
import { describeWith, runPeer, shared } from '../support/needs.js';
import { largestDifference } from '../support/numbers.js';
import { scratchFolder } from '../support/scratch.js';
import { describeEachVariant } from '../support/variants.js';

const FIXTURES = fileURLToPath(new URL('../fixtures/features', import.meta.url));

const features =
  (...args: Parameters<typeof featureSettings>) =>
  (audio: Audio) =>
    computeFeatures(audio, featureSettings(...args)).features;

/** `absolute` bounds the difference, and `relative` bounds it as a share of the peer's largest value. */
const CASES = {
  'kaldi-mfcc': { absolute: 0.05, compute: features('kaldi-mfcc') },
  'kaldi-fbank': { absolute: 0.01, compute: features('kaldi-fbank') },
  'kaldi-sliding': {
    absolute: 0.01,
    compute: features('kaldi-mfcc', {
      edges: 'mirror',
      window: 'hamming',
      energy: false,
      deltas: 2,
      normalise: 'sliding',
      normaliseVariance: true,
      slidingFrames: 31,
    }),
  },
  // At sizes that are no power of two, Kaldi's own transform is this far from a float64 one.
  'kaldi-energy': {
    absolute: 0.1,
    compute(audio: Audio) {
      const size = Math.floor(0.02525 * audio.sampleRate);
      return features('kaldi-fbank', {
        energy: true,
        windowSamples: size,
        fftSize: size,
        window: 'blackman',
        lowFrequency: 100,
        highFrequency: -400,
        normalise: 'utterance',
      })(audio);
    },
  },
  'librosa-mel': { relative: 1e-4, compute: features('librosa-mel') },
  'librosa-mfcc': { relative: 1e-4, compute: features('librosa-mfcc') },
  'librosa-htk': {
    relative: 1e-4,
    compute: features('librosa-mel', {
      fftSize: 551,
      windowSamples: 400,
      hopSamples: 221,
      edges: 'reflect',
      power: 1,
      bands: 30,
      lowFrequency: 60,
      highFrequency: 3700,
      melScale: 'htk',
      unitArea: false,
    }),
  },
  'librosa-stft': {
    relative: 1e-4,
    compute: features('librosa-mel', {
      kind: 'spectrum',
      fftSize: 90,
      hopSamples: 256,
      edges: 'snip',
      power: 1,
    }),
  },
  whisper: { absolute: 1e-3, compute: features('whisper', { sampleRate: null }) },
  'tacotron-mel': { absolute: 0.01, compute: features('tacotron', { sampleRate: null }) },
  'tacotron-linear': {
    absolute: 0.05,
    compute(audio: Audio) {
      const linear = computeFeatures(audio, featureSettings('tacotron', { sampleRate: null })).linear!;
      return pickRows(
        linear,
        indexRange(linear.rows).filter((row) => row % 16 === 0),
      );
    },
  },
};

function expectAgreement(name: string, audio: Audio, folder: string) {
  const source = files().open(join(folder, `${name}.npy`));
  const array = openNpy(source);
  const expected = Float32Array.from(readNumbers(array));
  source.close();
  const { compute, absolute, relative } = CASES[name];
  const actual = compute(audio);
  expect([actual.rows, actual.cols], name).toEqual(array.shape);
  const largest = expected.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  expect(largestDifference(actual.data, expected), name).toBeLessThan(absolute ?? relative * largest);
}

describeEachVariant('features of synthetic speech', () => {
  it.each(Object.keys(CASES))('equal the fixture %s', async (name) => {
    expectAgreement(name, await readAudio(join(FIXTURES, 'speech.wav')), FIXTURES);
  });
});

describeWith(['peers', 'shared'], 'features of real speech', () => {
  const firstWav = (folder: string) =>
    join(
      folder,
      readdirSync(folder, { recursive: true, encoding: 'utf8' })
        .sort()
        .find((name) => name.endsWith('.wav'))!,
    );

  it('equal those of the peers at 8, 16 and 22.05 kHz', async () => {
    const paths = [
      firstWav(shared('data/digits')),
      shared('data/formats/encodings/source.wav'),
      firstWav(shared('data/ljspeech')),
    ];
    const jobs = paths.map((path) => [path, scratchFolder()]);
    runPeer('python', ['-B', join(FIXTURES, 'make.py'), ...jobs.flat()]);
    for (const [path, folder] of jobs) {
      const audio = await readAudio(path);
      for (const name of Object.keys(CASES)) expectAgreement(name, audio, folder);
    }
  }, 120_000);
});
