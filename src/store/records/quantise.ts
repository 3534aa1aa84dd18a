import type { FloatArray, Matrix } from '../../core/arrays/matrix.js';
import { ARRAY_OF, type TypedArray } from '../../core/arrays/tensor.js';

/** Smaller matrices, such as a background model's, save little and are the most sensitive. */
const LEAST_VALUES = 50_000;
const LEVELS = 127;

export function isWorthQuantising(matrix: Matrix<TypedArray>): matrix is Matrix<FloatArray> {
  const { data } = matrix;
  return data.length >= LEAST_VALUES && (data instanceof Float32Array || data instanceof Float64Array);
}

/** Each row as whole multiples of its own scale, which is its largest magnitude over 127. */
export function quantise({ rows, cols, data }: Matrix<FloatArray>): {
  levels: Int8Array;
  scales: Float32Array;
} {
  const levels = new Int8Array(data.length);
  const scales = new Float32Array(rows);
  for (let row = 0; row < rows; row++) {
    let largest = 0;
    for (let at = row * cols; at < (row + 1) * cols; at++) largest = Math.max(largest, Math.abs(data[at]));
    scales[row] = largest / LEVELS;
    for (let at = row * cols; at < (row + 1) * cols; at++)
      levels[at] = Math.round(data[at] / (scales[row] || 1));
  }
  return { levels, scales };
}

export function dequantise(
  levels: Int8Array,
  scales: Float32Array,
  dtype: 'float32' | 'float64',
): FloatArray {
  const data = new ARRAY_OF[dtype](levels.length);
  const cols = levels.length / scales.length;
  for (let row = 0, at = 0; row < scales.length; row++) {
    for (let col = 0; col < cols; col++, at++) data[at] = levels[at] * scales[row];
  }
  return data;
}
