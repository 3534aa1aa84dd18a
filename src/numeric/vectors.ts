import { zeroMatrix, type FloatArray, type Matrix } from '../core/arrays/matrix.js';

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

/** target += scale × values, in place. */
export function addScaled(target: FloatArray, values: ArrayLike<number>, scale = 1): void {
  for (let i = 0; i < values.length; i++) target[i] += scale * values[i];
}

/** The position of the largest value, the first in a tie. */
export function indexOfLargest(values: ArrayLike<number>): number {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i] > values[best]) best = i;
  return best;
}

export function transpose({ rows, cols, data }: Matrix): Matrix {
  const result = zeroMatrix(cols, rows);
  for (let i = 0; i < rows; i++)
    for (let j = 0; j < cols; j++) result.data[j * rows + i] = data[i * cols + j];
  return result;
}
