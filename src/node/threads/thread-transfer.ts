import { copyInto, mapArrays } from '../../core/arrays/tensor.js';
import { isShared, LEAST_SHARED_BYTES } from '../../core/work/transfer.js';

/** The value with its large arrays in shared memory. */
export function toSharedMemory<Value>(value: Value): Value {
  return mapArrays(value, (array) =>
    isShared(array) || array.byteLength < LEAST_SHARED_BYTES
      ? array
      : copyInto(new SharedArrayBuffer(array.byteLength), array),
  ) as Value;
}
