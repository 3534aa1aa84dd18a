// For code that is written once and runs in float32 or float64.
import type { FloatArray, Matrix } from '../core/arrays/matrix.js';
import { reusable } from '../core/arrays/reusable.js';
import { ARRAY_OF } from '../core/arrays/tensor.js';
import { setScaledRows } from './scaled-rows.js';

export type Precision = 'float32' | 'float64';

const ONE = Float64Array.of(1);

export const precisionOfData = ({ data }: Matrix<FloatArray>): Precision =>
  data instanceof Float32Array ? 'float32' : 'float64';

export const bytesPerValue = (precision: Precision): number => ARRAY_OF[precision].BYTES_PER_ELEMENT;

export type FloatMemory = (rows: number, cols: number, precision: Precision) => Matrix<FloatArray>;

/** Working memory for one place in the code, as `reusable` gives it. */
export function reusableFloats(): FloatMemory {
  const take = { float32: reusable(Float32Array), float64: reusable(Float64Array) };
  return (rows, cols, precision) => ({ rows, cols, data: take[precision](rows * cols) });
}

export const newFloats: FloatMemory = (rows, cols, precision) => ({
  rows,
  cols,
  data: new ARRAY_OF[precision](rows * cols),
});

/** Overwrites `target`, rounding if it is the narrower. */
export function copyFloats(target: FloatArray, values: FloatArray): void {
  if (target instanceof Float32Array && values instanceof Float64Array) setScaledRows(target, values, ONE);
  else target.set(values);
}

/** The matrix itself if it has that precision, else a copy in `memory`. */
export function inPrecision(
  matrix: Matrix<FloatArray>,
  precision: Precision,
  memory: FloatMemory = newFloats,
): Matrix<FloatArray> {
  if (precisionOfData(matrix) === precision) return matrix;
  const copy = memory(matrix.rows, matrix.cols, precision);
  copyFloats(copy.data, matrix.data);
  return copy;
}
