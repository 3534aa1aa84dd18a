import { copyInto, mapArrays, type TypedArray } from '../../core/arrays/tensor.js';

/** Smaller arrays are cheaper to copy than to share. */
export const LEAST_SHARED_BYTES = 1 << 14;

const isShared = (array: TypedArray): boolean => array.buffer instanceof SharedArrayBuffer;

/** The value with its large arrays in shared memory. */
export function toSharedMemory<Value>(value: Value): Value {
  return mapArrays(value, (array) =>
    isShared(array) || array.byteLength < LEAST_SHARED_BYTES
      ? array
      : copyInto(new SharedArrayBuffer(array.byteLength), array),
  ) as Value;
}

/**
 * The value with a private copy of each unshared array, and the buffers to transfer. That is one copy,
 * where cloning makes two, and of the view alone, where cloning takes its whole buffer.
 */
export function packForThread<Value>(value: Value): { value: Value; transferList: ArrayBuffer[] } {
  const transferList: ArrayBuffer[] = [];
  const packed = mapArrays(value, (array) => {
    if (isShared(array)) return array;
    const buffer = new ArrayBuffer(array.byteLength);
    // Transferring a buffer has a fixed cost, so small ones are copied.
    if (array.byteLength >= LEAST_SHARED_BYTES) transferList.push(buffer);
    return copyInto(buffer, array);
  });
  return { value: packed as Value, transferList };
}
