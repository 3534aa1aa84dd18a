import type { FloatArray } from '../core/arrays/matrix.js';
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

/** target += scale × values, for vectors long enough to outweigh the cost of a kernel call. */
export function addVector(target: Float64Array, values: Float64Array, scale = 1): void {
  addScaledRows(target, values, ONE, scale);
}
