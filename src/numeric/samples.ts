// Single passes over long float32 arrays.
import { callKernel } from './kernels.js';

/** WebAssembly copies in what a call is given. */
const SAMPLES_A_CALL = 1 << 16;
const NOTHING = new Float32Array();

const partAt = (samples: Float32Array, start: number): Float32Array =>
  samples.subarray(start, start + SAMPLES_A_CALL);

/** The index of the first NaN or infinity, or -1. */
export function firstNonFinite(samples: Float32Array): number {
  for (let start = 0; start < samples.length; start += SAMPLES_A_CALL) {
    const part = partAt(samples, start);
    if (!callKernel('all_finite_samples', part.length, part))
      return start + part.findIndex((value) => !Number.isFinite(value));
  }
  return -1;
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
