import { platform } from '../platform.js';

const LARGE_BYTES = 3 << 20;

/** Asks the platform to back a large new array with huge pages, which makes filling it faster. Returns the array. */
export function withHugePages<Data extends ArrayBufferView>(array: Data): Data {
  const { buffer, byteOffset, byteLength } = array;
  // Node 20 has no view longer than 2^32 bytes.
  if (byteLength >= LARGE_BYTES)
    platform().onLargeArray?.(new Uint8Array(buffer, byteOffset, Math.min(byteLength, 2 ** 32 - 1)));
  return array;
}
