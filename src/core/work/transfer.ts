import { copyInto, mapArrays, type TypedArray } from '../arrays/tensor.js';

/** Smaller arrays are cheaper to copy than to share. */
export const LEAST_SHARED_BYTES = 1 << 14;

/** A page has no shared memory unless it is cross-origin isolated. */
export const isShared = (array: TypedArray): boolean =>
  typeof SharedArrayBuffer !== 'undefined' && array.buffer instanceof SharedArrayBuffer;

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
