// Single passes over long float32 arrays.
import type { FloatArray, Frames } from '../core/arrays/matrix.js';
import { callKernel } from './kernels.js';

/** WebAssembly copies in what a call is given. */
const SAMPLES_A_CALL = 1 << 16;
const NOTHING = new Float32Array();
const NO_SUMS = new Float64Array();

const partAt = <Data extends FloatArray>(samples: Data, start: number): Data =>
  samples.subarray(start, start + SAMPLES_A_CALL) as Data;

/** The index of the first NaN or infinity, or -1. */
export function firstNonFinite(values: FloatArray): number {
  const kernel = values instanceof Float32Array ? 'all_finite_samples' : 'all_finite_values';
  for (let start = 0; start < values.length; start += SAMPLES_A_CALL) {
    const part = partAt(values, start);
    if (!callKernel(kernel, part.length, part))
      return start + part.findIndex((value) => !Number.isFinite(value));
  }
  return -1;
}

/** The largest magnitude of finite samples. */
export function peakOf(samples: Float32Array): number {
  let peak = 0;
  for (let start = 0; start < samples.length; start += SAMPLES_A_CALL) {
    const part = partAt(samples, start);
    peak = Math.max(peak, callKernel('peak_of_samples', part.length, part));
  }
  return peak;
}

/** Adds each row in turn, from column `first` on, to `sums`, and its squares to `squares`. */
export function addColumns(
  { rows, cols, data }: Frames,
  first: number,
  sums: Float64Array,
  squares = NO_SUMS as Float64Array,
): void {
  const step = Math.ceil(SAMPLES_A_CALL / cols);
  for (let row = 0; row < rows; row += step) {
    const sizes = [Math.min(step, rows - row), sums.length, cols, Number(squares.length > 0)];
    callKernel('add_columns', ...sizes, data.subarray(row * cols + first), sums, squares);
  }
}

function meanOf(samples: Float32Array, isSquared: boolean): number {
  let sum = 0;
  for (let start = 0; start < samples.length; start += SAMPLES_A_CALL) {
    const part = partAt(samples, start);
    sum += callKernel('sum_samples', part.length, Number(isSquared), part);
  }
  return sum / Math.max(samples.length, 1);
}

export const meanSample = (samples: Float32Array): number => meanOf(samples, false);
export const meanSquare = (samples: Float32Array): number => meanOf(samples, true);

/** samples = factor × samples + added. */
export function scaleInPlace(samples: Float32Array, factor: number, added?: Float32Array): Float32Array {
  for (let start = 0; start < samples.length; start += SAMPLES_A_CALL) {
    const [part, other] = [partAt(samples, start), added ? partAt(added, start) : NOTHING];
    callKernel('scale_samples', part.length, factor, Number(added !== undefined), other, part);
  }
  return samples;
}
