import { expect, it } from 'vitest';
import { whiteNoise } from '../../src/audio/white-noise.js';
import { keyedRandom } from '../../src/core/random.js';
import { levelsOf } from '../../src/features/level.js';
import { rowLengths, scaleCells } from '../../src/numeric/scaled-rows.js';
import {
  addColumns,
  firstNonFinite,
  meanSample,
  meanSquare,
  peakOf,
  scaleInPlace,
} from '../../src/numeric/samples.js';
import { describeEachVariant } from '../support/variants.js';

describeEachVariant('passes over samples', () => {
  it.each([1, 15, 16, 77, 65539])('equal their closed forms on a ramp of %i', (n) => {
    const ramp = () => Float32Array.from({ length: n + 1 }, (_, i) => i).subarray(1);
    expect(meanSample(ramp())).toBe((n + 1) / 2);
    expect(meanSquare(ramp())).toBe(((n + 1) * (2 * n + 1)) / 6);
    expect(scaleInPlace(ramp(), -0.5).findIndex((value, i) => value !== -(i + 1) / 2)).toBe(-1);
    expect(scaleInPlace(ramp(), 2, ramp()).findIndex((value, i) => value !== 3 * (i + 1))).toBe(-1);
  });

  it.each([1, 15, 77, 65539])('find the peak, and what is not finite, at either end of %i', (n) => {
    for (const at of [0, n - 1]) {
      const withValue = (Type, value) => new Type(n).fill(0.5).fill(value, at, at + 1);
      expect(peakOf(withValue(Float32Array, -0.75))).toBe(0.75);
      expect(firstNonFinite(withValue(Float64Array, -Number.MAX_VALUE))).toBe(-1);
      for (const Type of [Float32Array, Float64Array])
        expect([NaN, -Infinity].map((value) => firstNonFinite(withValue(Type, value)))).toEqual([at, at]);
    }
  });

  it.each([1, 7, 4000])('add some columns of %i rows, and their squares', (rows) => {
    const data = Float32Array.from({ length: rows * 21 }, (_, i) => (i % 21) * (1 + Math.floor(i / 21)));
    const [sums, squares] = [new Float64Array(19).fill(1), new Float64Array(19)];
    addColumns({ rows, cols: 21, data }, 2, sums, squares);
    expect(sums).toEqual(sums.map((_, c) => 1 + ((c + 2) * rows * (rows + 1)) / 2));
    expect(squares).toEqual(sums.map((_, c) => ((c + 2) ** 2 * rows * (rows + 1) * (2 * rows + 1)) / 6));
  });

  it('make white noise from the bytes of a hashed counter', () => {
    let counter = keyedRandom(3).integer(2 ** 32);
    const expected = Float32Array.from({ length: 65539 }, () => {
      counter = (counter + 0x9e3779b9) | 0;
      let word = Math.imul(counter ^ (counter >>> 16), 0x21f0aaad);
      word = Math.imul(word ^ (word >>> 15), 0x735a2d97);
      word ^= word >>> 15;
      return [0, 8, 16, 24].reduce((sum, bit) => sum + ((word >>> bit) & 255), -510) / Math.sqrt(21845);
    });
    expect(whiteNoise(65539, keyedRandom(3)).findIndex((value, i) => value !== expected[i])).toBe(-1);
  });

  it.each([0, 1, 2, 37, 1000])('find the levels of %i frames that sorting them gives', (n) => {
    const random = keyedRandom(n, 'powers');
    // With ties, digital silence, and a range of 200 dB.
    const powers = Float32Array.from({ length: n }, (_, i) =>
      i % 5 === 4 ? 0 : 10 ** (random.integer(200) / 10 - 15),
    );
    const quantile = (floor, fraction) => {
      const above = powers.filter((power) => power > floor).sort();
      return above[Math.floor(fraction * (above.length - 1))];
    };
    const noise = quantile(0, 0.1) ?? 0;
    for (const margin of [3, 400]) {
      const level = quantile(noise * 10 ** (margin / 10), 0.9) ?? quantile(0, 0.9) ?? 0;
      expect(levelsOf(powers, margin)).toEqual({ noise, level });
    }
  });

  it.each([1, 7, 8, 21])('scale the cells of rows of %i, and measure those rows', (cols) => {
    const values = Float64Array.from({ length: 6 * cols }, (_, i) => i - 3);
    const [weights, table] = [Float64Array.of(1, -2, 3, 0, 5, 0.5), values.slice(cols, 3 * cols)];
    const expected = values.map((value, i) => weights[Math.floor(i / cols)] * table[i % (2 * cols)] * value);
    scaleCells(values, values, weights, table);
    expect(values).toEqual(expected);
    rowLengths({ rows: 6, cols, data: values }).forEach((length, row) =>
      expect(length).toBeCloseTo(Math.hypot(...expected.subarray(row * cols, (row + 1) * cols)), 8),
    );
  });

  it('take nothing, and refuse too little to add', () => {
    expect(meanSquare(new Float32Array())).toBe(0);
    expect(() => scaleInPlace(new Float32Array(9), 1, new Float32Array(8))).toThrow(RangeError);
  });
});
