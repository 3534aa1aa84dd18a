import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { computeFeatures } from '../../src/features/compute-features.js';
import { griffinLim } from '../../src/features/spectra/griffin-lim.js';
import { featureSettings } from '../../src/features/settings/presets.js';
import { inverseStft, stft } from '../../src/features/spectra/stft.js';
import { expectClose } from '../support/numbers.js';
import { mono, noise, spoken } from './signals.js';

describe('stft', () => {
  it("measures phase from the start of the transform, as librosa's does", () => {
    const samples = new Float32Array(64);
    samples[33] = 1;
    const { data, cols } = stft(
      mono(samples),
      featureSettings('librosa-mel', { fftSize: 16, windowSamples: 8, hopSamples: 4 }),
    );
    // In frame 8 the click is sample 9 of the transform, and sample 5 of the window.
    const height = 0.5 - 0.5 * Math.cos((2 * Math.PI * 5) / 8);
    const angle = (i: number) => (-2 * Math.PI * 9 * (i >> 1)) / 16;
    const expected = Array.from(
      { length: cols },
      (_, i) => height * (i % 2 ? Math.sin(angle(i)) : Math.cos(angle(i))),
    );
    expectClose(data.subarray(8 * cols, 9 * cols), expected, 1e-6);
  });

  it('is undone by inverseStft at any size', () => {
    const edgeRules = fc.constantFrom('zeros', 'reflect', 'mirror');
    fc.assert(
      fc.property(
        fc.integer({ min: 32, max: 99 }),
        fc.integer({ min: 1, max: 8 }),
        edgeRules,
        (fftSize, hopSamples, edges) => {
          const settings = featureSettings('librosa-mel', { fftSize, windowSamples: 31, hopSamples, edges });
          const samples = noise(333);
          const audio = inverseStft(stft(mono(samples), settings), settings, {
            sampleRate: 16000,
            length: 333,
          });
          expectClose(audio.channels[0], samples, 1e-6);
        },
      ),
    );
  });
});

describe('griffinLim', () => {
  const settings = featureSettings('tacotron');
  const { linear, features } = computeFeatures(mono(spoken.audio.channels[0].subarray(0, 12000)), settings);

  function errorAfter(iterations: number) {
    const rebuilt = computeFeatures(griffinLim(linear!, settings, { iterations }), settings).linear!;
    expect(rebuilt.rows).toBe(linear!.rows);
    const norm = (values: Float32Array) => Math.sqrt(values.reduce((sum, x) => sum + x * x, 0));
    return (
      norm(rebuilt.data.map((x, i) => Math.exp(x) - Math.exp(linear!.data[i]))) /
      norm(linear!.data.map(Math.exp))
    );
  }

  it('converges on audio with the given spectrum, level and emphasis', () => {
    expect(errorAfter(0)).toBeGreaterThan(0.4);
    expect(errorAfter(50)).toBeLessThan(0.12);
  });

  it('repeats for a seed, and refuses mel bands', () => {
    const run = (seed: number) =>
      griffinLim(linear!, settings, { iterations: 1, seed }).channels[0].slice(0, 500);
    expect(run(1)).toEqual(run(1));
    expect(run(1)).not.toEqual(run(2));
    expect(() => griffinLim(features, settings)).toThrow(/need frames × 1025/);
  });
});
