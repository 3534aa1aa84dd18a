import type { Random } from '../core/random.js';
import { callKernel } from '../numeric/kernels.js';

const SCALE = 1 / Math.sqrt((4 * (256 ** 2 - 1)) / 12);
/** As in kernels/samples.c. */
const COUNTER_STEP = 0x9e3779b9;
const SAMPLES_A_CALL = 1 << 16;

/**
 * Nearly normal noise of unit variance: the four bytes of a hashed counter, summed. It takes one draw from
 * `random`, and is many times faster than a draw for each sample.
 */
export function whiteNoise(length: number, random: Random): Float32Array {
  const noise = new Float32Array(length);
  const first = random.integer(2 ** 32);
  for (let start = 0; start < length; start += SAMPLES_A_CALL) {
    const counter = (first + Math.imul(start, COUNTER_STEP)) >>> 0;
    const part = noise.subarray(start, start + SAMPLES_A_CALL);
    callKernel('white_noise', part.length, counter >>> 16, counter & 0xffff, SCALE, part);
  }
  return noise;
}
