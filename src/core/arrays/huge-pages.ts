import { platform } from '../platform.js';

const LARGE_BYTES = 3 << 20;

/** Returns a newly made array, having told the platform of it if it is large: that makes filling it far quicker. */
export function withHugePages<Data extends ArrayBufferView>(array: Data): Data {
  const { buffer, byteOffset, byteLength } = array;
  // Node 20 has no view longer than 2^32 bytes.
  if (byteLength >= LARGE_BYTES)
    platform().onLargeArray?.(new Uint8Array(buffer, byteOffset, Math.min(byteLength, 2 ** 32 - 1)));
  return array;
}
