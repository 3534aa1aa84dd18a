import { describe, expect, it } from 'vitest';
import { meanSquare } from '../../src/numeric/samples.js';
import { resample } from '../../src/audio/resample.js';
import { utteranceAt } from '../../src/corpus/corpus.js';
import { readCorpus } from '../../src/corpus/read-corpus.js';
import { readUtterance } from '../../src/corpus/utterance-audio.js';
import { computeFeatures, estimateBandwidth } from '../../src/features/compute-features.js';
import { countSet } from '../../src/features/frame-blocks.js';
import { featureSettings } from '../../src/features/settings/presets.js';
import { describeWith, shared } from '../support/needs.js';
import { mono, noise, spoken, tone } from './signals.js';

const maskOf = (audio) => computeFeatures(audio, featureSettings('speaker')).speech!;
const share = (mask: Uint8Array) => countSet(mask) / mask.length;
const quantised = ({ sampleRate, channels }) =>
  mono(
    channels[0].map((x) => Math.round(x * 32768) / 32768),
    sampleRate,
  );

const LENGTH = 48000;
const brown = () => {
  let level = 0;
  return noise(LENGTH).map((x) => (level = 0.999 * level + 0.05 * x));
};
const gated = (samples: Float32Array) => samples.map((x, i) => (Math.floor(i / 8000) % 2 ? x : 0));
const STEADY = {
  'digital silence': () => new Float32Array(LENGTH),
  'a constant': () => new Float32Array(LENGTH).fill(0.2),
  'dithered silence': () => noise(LENGTH).map((x) => Math.round(5 * x) / 32768),
  'a low tone': () => tone(LENGTH, 73),
  'a tone': () => tone(LENGTH, 440),
  'a high tone': () => tone(LENGTH, 6100),
  'mains buzz': () => noise(LENGTH).map((x, i) => 1e-3 * x + ((i / 320) % 1) - 0.5),
  'white noise': () => noise(LENGTH),
  'brown noise': brown,
  'a switched tone': () => gated(tone(LENGTH, 1000)),
  'switched noise': () => gated(brown()),
  'noise that fades in': () => noise(LENGTH).map((x, i) => (x * i) / LENGTH),
};

describe('the speech detector', () => {
  it.each(Object.keys(STEADY))('finds no speech in %s', (name) => {
    expect(countSet(maskOf(mono(STEADY[name]())))).toBe(0);
  });

  it.each(['a tone', 'mains buzz', 'white noise', 'brown noise'])(
    'finds none in half a second of %s',
    (name) => {
      for (const start of [0, 8000, 16000, 24000])
        expect(countSet(maskOf(mono(STEADY[name]().slice(start, start + 8000))))).toBe(0);
    },
  );

  it('keeps a word that is as loud at its ends as in its middle', () => {
    // Harmonics of one total power, whose centre glides upwards as in a diphthong.
    const word = Float32Array.from({ length: 6400 }, (_, i) => {
      const gains = Array.from({ length: 25 }, (_, h) => 0.05 + Math.exp(-(((h - 4 - i / 800) / 3) ** 2)));
      const sum = gains.reduce((total, gain, h) => total + gain * Math.sin(((h + 2) * i) / 20 + h * h), 0);
      return (0.1 * sum) / Math.hypot(...gains);
    });
    expect(share(maskOf(mono(word)))).toBe(1);
  });

  it('finds the words, and not a long noisy pause after them', () => {
    const [words] = spoken.audio.channels;
    const peak = words.reduce((most, x) => Math.max(most, x));
    const mask = maskOf(mono(noise(30 * 16000).map((x, i) => 0.1 * peak * x + (words[i] ?? 0))));
    for (const { start, end } of spoken.words)
      expect(share(mask.subarray(100 * start, 100 * end))).toBeGreaterThan(0.6);
    expect(countSet(mask.subarray(words.length / 160))).toBe(0);
  });

  it('keeps a word that is trimmed to its ends', () => {
    for (const { start, end } of spoken.words) {
      expect(share(maskOf(mono(spoken.audio.channels[0].slice(16000 * start, 16000 * end))))).toBeGreaterThan(
        0.6,
      );
    }
  });
});

describe('estimateBandwidth', () => {
  it.each([8000, 11025, 16000])('finds half of %i Hz in noise that was upsampled from it', (rate) => {
    const upsampled = quantised(resample(mono(noise(rate), rate), 16000));
    expect(Math.abs(estimateBandwidth(upsampled) - rate / 2)).toBeLessThanOrEqual(270);
  });

  it('gives 0 for silence', () => expect(estimateBandwidth(mono(new Float32Array(999)))).toBe(0));
});

describeWith(['shared'], 'real speech', () => {
  async function* everyNth(manifest: string, step: number) {
    const corpus = await readCorpus(shared('data', manifest));
    for (let row = 0; row < corpus.table.length; row += step) yield readUtterance(utteranceAt(corpus, row));
  }

  it('is found in every trimmed digit', async () => {
    const shares = [];
    for await (const audio of everyNth('digits/all.csv', 1)) shares.push(share(maskOf(audio)));
    shares.sort((a, b) => a - b);
    expect(shares[0]).toBeGreaterThan(0);
    expect(shares[shares.length / 20]).toBeGreaterThan(0.5);
  });

  it('is found in digits that are trimmed to within 15 dB of their peak', async () => {
    let [clips, scant] = [0, 0];
    for await (const {
      sampleRate,
      channels: [samples],
    } of everyNth('digits/all.csv', 3)) {
      const powers = Array.from({ length: samples.length / 80 }, (_, t) =>
        meanSquare(samples.subarray(80 * t, 80 * t + 80)),
      );
      const least = Math.max(...powers) / 10 ** 1.5;
      const [first, last] = [powers.findIndex((p) => p > least), powers.findLastIndex((p) => p > least)];
      if (last - first < 22) continue;
      clips++;
      if (countSet(maskOf(mono(samples.slice(80 * first, 80 * last + 80), sampleRate))) < 20) scant++;
    }
    expect(scant / clips).toBeLessThan(0.02);
  });

  it.each(['an4', 'speechocean'])('of %s is wide-band until it passes through 8 kHz', async (name) => {
    for await (const audio of everyNth(`${name}/test.csv`, 40)) {
      expect(estimateBandwidth(audio)).toBeGreaterThan(6000);
      expect(estimateBandwidth(quantised(resample(resample(audio, 8000), 16000)))).toBeLessThan(4600);
    }
  });
});
