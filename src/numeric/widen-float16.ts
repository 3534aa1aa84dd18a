import { decodeFloat16 } from '../core/arrays/float16.js';
import { bytesOf } from '../core/arrays/tensor.js';
import { callKernel } from './kernels.js';

/** The kernel needs a whole vector, and for fewer values than this the call costs more than it saves. */
const LEAST_VALUES = 64;
const BLOCK_VALUES = 1 << 16;

/** `decodeFloat16` at the speed of a copy, into the start of `values`. */
export function widenFloat16(
  bits: Uint16Array,
  values: Float32Array = new Float32Array(bits.length),
): Float32Array {
  for (let at = 0; at < bits.length; at += BLOCK_VALUES) {
    const block = bits.subarray(at, at + BLOCK_VALUES);
    if (block.length < LEAST_VALUES) values.set(decodeFloat16(block), at);
    else callKernel('widen_float16', block.length, bytesOf(block), values.subarray(at));
  }
  return values;
}
