import fc from 'fast-check';
import { expect, it } from 'vitest';
import { computeFeatures } from '../../src/features/compute-features.js';
import { deltaStep } from '../../src/features/deltas.js';
import { planFourier, transformRows } from '../../src/features/spectra/fourier.js';
import { featureSettings } from '../../src/features/settings/presets.js';
import { callKernel } from '../../src/numeric/kernels.js';
import { expectClose, randomFrames } from '../support/numbers.js';
import { describeEachVariant } from '../support/variants.js';
import { mono, noise } from './signals.js';

/** Complex pairs in and out, by the definition. */
function naiveTransform(pairs: ArrayLike<number>) {
  const size = pairs.length / 2;
  const out = new Float64Array(2 * size);
  for (let k = 0; k < size; k++) {
    for (let n = 0; n < size; n++) {
      const angle = (-2 * Math.PI * ((k * n) % size)) / size;
      out[2 * k] += pairs[2 * n] * Math.cos(angle) - pairs[2 * n + 1] * Math.sin(angle);
      out[2 * k + 1] += pairs[2 * n] * Math.sin(angle) + pairs[2 * n + 1] * Math.cos(angle);
    }
  }
  return out;
}

describeEachVariant('the spectrum kernels', () => {
  it.each([1, 2, 3, 4, 5, 7, 8, 17, 30, 45, 97, 200, 278])('transform %i complex values', (size) => {
    const { data } = randomFrames(19, 2 * size);
    const expected = [0, 18].map((row) =>
      naiveTransform(data.subarray(2 * size * row, 2 * size * (row + 1))),
    );
    transformRows(planFourier(size), 19, data);
    expectClose(data.subarray(0, 2 * size), expected[0], 3e-6 * Math.sqrt(size));
    expectClose(data.subarray(-2 * size), expected[1], 3e-6 * Math.sqrt(size));
  });

  it('give the magnitudes and energy of real frames at any size, length and count', () => {
    const sizes = [fc.integer({ min: 2, max: 90 }), fc.nat(20), fc.integer({ min: 1, max: 35 })] as const;
    fc.assert(
      fc.property(...sizes, (length, padding, frames) => {
        const fftSize = length + padding;
        const settings = featureSettings('librosa-mel', {
          kind: 'spectrum',
          power: 1,
          window: 'rectangular',
          edges: 'snip',
          energy: true,
          windowSamples: length,
          fftSize,
          hopSamples: 3,
        });
        const samples = noise(length + 3 * (frames - 1));
        const { rows, cols, data } = computeFeatures(mono(samples), settings).features;
        expect([rows, cols]).toEqual([frames, (fftSize >> 1) + 2]);

        const frame = samples.subarray(-length);
        const bins = naiveTransform(
          Array.from({ length: 2 * fftSize }, (_, i) => (i % 2 ? 0 : (frame[i / 2] ?? 0))),
        );
        const magnitudes = Array.from({ length: cols - 1 }, (_, k) =>
          Math.hypot(bins[2 * k], bins[2 * k + 1]),
        );
        expectClose(data.subarray(-cols), [Math.hypot(...frame), ...magnitudes], 3e-6);
      }),
    );
  });

  it('give the slope and curvature of a parabola as deltas', () => {
    const data = Float32Array.from({ length: 20 * 19 }, (_, i) => (i % 19) * Math.floor(i / 19) ** 2);
    const out = deltaStep(2, 2)({ rows: 20, cols: 19, data }, true);
    const row = out.data.subarray(10 * 57, 11 * 57);
    expectClose(
      row,
      Array.from(row, (_, i) => (i % 19) * [100, 20, 2][Math.floor(i / 19)]),
      1e-3,
    );
  });

  it('refuse a filter that reaches outside its row, and a size with other factors', () => {
    const row = new Float32Array(4);
    for (const range of [
      [2, 3],
      [-1, 2],
      [0, -1],
    ]) {
      expect(() => callKernel('filter_rows', 1, 4, row, 0, 0, 1, Int32Array.from(range), row, row)).toThrow(
        RangeError,
      );
    }
    const pairs = new Float32Array(14);
    expect(() => callKernel('fourier_rows', 7, 7, pairs, pairs, 1, pairs)).toThrow(RangeError);
  });
});
