import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { encodeWav } from '../../src/audio/encode-wav.js';
import { polyphaseFilter } from '../../src/audio/filters/fir.js';
import { readAudio } from '../../src/audio/read-audio.js';
import { resample } from '../../src/audio/resample.js';
import { describeWith } from '../support/needs.js';
import { expectClose } from '../support/numbers.js';
import { describeEachVariant } from '../support/variants.js';
import { decibels, energy, minus, mono, noise, tone } from './signals.js';

const PAIRS = [
  [44100, 16000],
  [48000, 8000],
  [8000, 16000],
  [16000, 22050],
  [16000, 16001],
  [44101, 7999],
  [64000, 8000],
];
const convert = (samples, from, to) => resample(mono(samples, from), to).channels[0];
const middle = (samples) => samples.subarray(400, -400);

describeEachVariant('resampling', () => {
  it('filters as the direct sum does', () => {
    const upTo = (max) => fc.integer({ min: 1, max });
    fc.assert(
      fc.property(upTo(300), upTo(40), upTo(200), fc.nat(50), upTo(700), (up, down, taps, from, count) => {
        const [samples, response, centre] = [noise(200), noise(taps, 1), taps >> 1];
        const direct = Array.from({ length: count }, (_, m) =>
          samples.reduce((sum, x, n) => sum + x * (response[centre + (from + m) * down - n * up] ?? 0), 0),
        );
        const filter = polyphaseFilter(response, centre, up, down);
        expectClose(filter.apply({ start: 0, samples }, from, from + count), direct, 1e-5);
      }),
      { numRuns: 15 },
    );
  });

  it.each(PAIRS)('from %i to %i Hz gives the same samples streamed as whole', async (from, to) => {
    const samples = noise(140_001);
    const whole = convert(samples, from, to);
    const file = encodeWav(mono(samples, from));
    expectClose((await readAudio(file, { sampleRate: to })).channels[0], whole, 0);
    expectClose(
      (await readAudio(file, { sampleRate: to, start: 1, end: 2 })).channels[0],
      whole.subarray(to, 2 * to),
      0,
    );
  });
});

describe.each(PAIRS)('from %i to %i Hz', (from, to) => {
  const nyquist = Math.min(from, to) / 2;

  it('keeps the passband, with no delay and no images', () => {
    for (const hertz of [0.01, 0.5, 0.91].map((part) => part * nyquist)) {
      const expected = tone(hertz, to, to);
      const error = minus(convert(tone(hertz, from, from), from, to), expected);
      expect(decibels(energy(middle(error)) / energy(expected))).toBeLessThan(-110);
    }
  });

  it('gives the nearest length', () => {
    for (const length of [0, 1, 2, 3, 441, 1001])
      expect(convert(new Float32Array(length), from, to).length).toBe(Math.round((length * to) / from));
  });
});

describe('resample', () => {
  it.each(PAIRS.filter(([from, to]) => from > to))(
    'keeps aliases below -120 dB from %i to %i Hz',
    (from, to) => {
      for (const part of [1.0005, 1.003, 1.01, 1.1, 1.7, 1.76, 1.8, 2.05, 2.6]) {
        const aliases = middle(convert(tone((part * to) / 2, from, from), from, to));
        expect(decibels((2 * energy(aliases)) / aliases.length)).toBeLessThan(-120);
      }
    },
  );

  it('refuses samples that are not finite', () => {
    for (const value of [NaN, -Infinity])
      expect(() => convert(noise(70_001).fill(value, 70_000), 8000, 16000)).toThrow(
        `Sample 70,000 is ${value}`,
      );
  });

  it('refuses a rate given in kilohertz', () => {
    expect(() => convert(noise(10), 44100, 16)).toThrow(/in hertz/);
  });
});

describeWith(['sox'], 'resampling beside sox', () => {
  it.each(PAIRS)('agrees from %i to %i Hz', async (from, to) => {
    // The two differ in the transition band, so the signal fades in and out and has nothing there.
    const parts = [0.013, 0.2, 0.55, 0.88].map((part) => tone((part * Math.min(from, to)) / 2, from, 20_011));
    const samples = parts[0].map(
      (_, i) => (parts.reduce((sum, part) => sum + part[i], 0) / 5) * Math.sin((Math.PI * i) / 20_011) ** 2,
    );
    const input = encodeWav(mono(samples, from), { encoding: 'float32' });
    const raw = execFileSync('sox', ['-t', 'wav', '-', '-t', 'f32', '-', 'rate', '-v', String(to)], {
      input,
    });
    expectClose(convert(samples, from, to), new Float32Array(new Uint8Array(raw).buffer), 1e-4);
  });
});
