// New memory costs a page fault for each 4 kB, which takes several times longer than copying a crop into it.
import { withHugePages } from '../../core/arrays/huge-pages.js';
import { platform } from '../../core/platform.js';
import { ARRAY_OF, mapArrays, type Dtype, type TypedArray } from '../../core/arrays/tensor.js';

const LEAST_BYTES = 1 << 16;
const MOST_SPARE = 8;
const handedOut = new WeakSet<ArrayBufferLike>();
const spare: ArrayBuffer[] = [];
let mayBeLarger = false;

function newBuffer(bytes: number): ArrayBuffer {
  return withHugePages(platform().unzeroedBytes?.(bytes) ?? new Uint8Array(bytes)).buffer;
}

/** An array of a batch. It may hold old values, so all of it must be written. */
export function takeArray(dtype: Dtype, length: number): TypedArray {
  const Type = ARRAY_OF[dtype];
  const bytes = length * Type.BYTES_PER_ELEMENT;
  if (bytes < LEAST_BYTES) return new Type(length);
  const found = spare.findIndex(
    (buffer) =>
      buffer.byteLength === bytes ||
      (mayBeLarger && buffer.byteLength > bytes && buffer.byteLength < 4 * bytes),
  );
  const buffer = found < 0 ? newBuffer(bytes) : spare.splice(found, 1)[0];
  handedOut.add(buffer);
  return new Type(buffer, 0, length);
}

/** Recycles a batch's arrays that came from `takeArray`. They are detached, so they never show a later batch. */
export function takeBack(batch: unknown): void {
  mapArrays(batch, ({ buffer }) => {
    if (!handedOut.delete(buffer)) return;
    if (spare.push(structuredClone(buffer as ArrayBuffer, { transfer: [buffer] })) > MOST_SPARE)
      spare.shift();
  });
}

/** Lets batches of differing shapes reuse memory too. For a program that never looks at an array's `buffer`. */
export function allowLargerBuffers(): void {
  mayBeLarger = true;
}

export function dropSpareBuffers(): void {
  spare.length = 0;
}
