import type { FloatArray, Matrix } from '../core/arrays/matrix.js';
import { callKernel } from './kernels.js';

const ONE = Float64Array.of(1);

/** With `target` and `values` as a row for each weight, adds scale × weight × row of values to each row. */
export function addScaledRows(
  target: Float64Array,
  values: Float64Array,
  weights: Float64Array,
  scale = 1,
): void {
  callKernel(
    'add_scaled_rows',
    weights.length,
    values.length / weights.length,
    scale,
    weights,
    values,
    target,
  );
}

/** Likewise overwrites each row of `target` with weight × row of values. */
export function setScaledRows(target: FloatArray, values: Float64Array, weights: Float64Array): void {
  if (target instanceof Float64Array) return addScaledRows(target.fill(0), values, weights);
  callKernel('round_scaled_rows', weights.length, values.length / weights.length, weights, values, target);
}

/**
 * Likewise overwrites each row of `target`, which may be `values`, with weight × row of values × a row of `table`.
 * The rows of the table are taken in turn.
 */
export function scaleCells(
  target: Float64Array,
  values: Float64Array,
  weights: Float64Array,
  table: Float64Array,
): void {
  if (values.length === 0) return;
  const cols = values.length / weights.length;
  callKernel('scale_cells', weights.length, cols, table.length / cols, weights, table, values, target);
}

/** Each row's Euclidean length. */
export function rowLengths({ rows, cols, data }: Matrix): Float64Array {
  const squares = new Float64Array(rows);
  callKernel('row_squares', rows, cols, data, squares);
  return squares.map(Math.sqrt);
}

/** target += scale × values, for vectors long enough to outweigh the cost of a kernel call. */
export function addVector(target: Float64Array, values: Float64Array, scale = 1): void {
  addScaledRows(target, values, ONE, scale);
}
