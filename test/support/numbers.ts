import { expect } from 'vitest';
import { keyedRandom } from '../../src/core/random.js';

export function largestDifference(actual: ArrayLike<number>, expected: ArrayLike<number>) {
  expect(actual.length, 'length').toBe(expected.length);
  let largest = 0;
  // Math.max passes NaN on, so a NaN on either side fails any bound.
  for (let i = 0; i < actual.length; i++) largest = Math.max(largest, Math.abs(actual[i] - expected[i]));
  return largest;
}

/** Every element within an absolute tolerance. */
export function expectClose(actual: ArrayLike<number>, expected: ArrayLike<number>, tolerance: number) {
  expect(largestDifference(actual, expected)).toBeLessThanOrEqual(tolerance);
}

/** Standard normal float64 values. */
export function randomMatrix(rows: number, cols: number, seed = 0) {
  const random = keyedRandom(seed, 'test matrix');
  return { rows, cols, data: Float64Array.from({ length: rows * cols }, () => random.normal()) };
}

export function randomFrames(rows: number, cols: number, seed = 0) {
  return { rows, cols, data: new Float32Array(randomMatrix(rows, cols, seed).data) };
}
