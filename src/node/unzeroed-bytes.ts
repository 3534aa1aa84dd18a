/** Just under the largest block that moves glibc's thresholds: see M_MMAP_THRESHOLD in mallopt(3). */
const WIDENING_BYTES = 31 << 20;
let hasWidened = false;

/** Memory for a caller that will write all of it, and ask for as much again soon. */
export function unzeroedBytes(length: number): Uint8Array<ArrayBuffer> {
  // glibc keeps up to twice the largest block that it has freed, and gives the rest back to the system. The
  // collector frees about 32 MB of arrays at a time, so without this block each array would be fresh pages.
  if (!hasWidened) Buffer.allocUnsafeSlow(WIDENING_BYTES);
  hasWidened = true;
  return Buffer.allocUnsafeSlow(length);
}
