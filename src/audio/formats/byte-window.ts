import type { ByteSource } from '../../core/io/files.js';
import { peek } from '../decoder.js';

/** Up to `length` bytes at `offset`: fewer at the end of the source. They stay valid. */
export type ByteWindow = (offset: number, length: number) => Uint8Array;

const WINDOW_BYTES = 1 << 17;

/** Serves many small reads that move forward from a few large ones. */
export function byteWindow(source: ByteSource): ByteWindow {
  let start = 0;
  let bytes: Uint8Array = new Uint8Array(0);
  return (offset, length) => {
    if (offset < start || Math.min(offset + length, source.size) > start + bytes.length) {
      start = offset;
      bytes = peek(source, offset, Math.max(2 * length, WINDOW_BYTES));
    }
    return bytes.subarray(offset - start, offset - start + length);
  };
}
