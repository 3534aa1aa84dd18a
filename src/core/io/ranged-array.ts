import { SonorantError } from '../errors.js';
import { checkRange, type ByteSource } from './files.js';
import { decodeFloat16 } from '../arrays/float16.js';
import {
  ARRAY_OF,
  elementCount,
  viewBytes,
  type Dtype,
  type NumberArray,
  type TypedArray,
} from '../arrays/tensor.js';
import { formatBytes } from '../text/text.js';

/** An array in a file, read a range of its first axis at a time. A scalar counts as one row. */
export interface RangedArray {
  readonly dtype: Dtype;
  readonly shape: readonly number[];
  /** Rows `start` to `end`, row-major, with float16 as its bits. It may be a view: do not write to it. */
  read(start: number, end: number): TypedArray;
}

/** Node 20 has no longer typed array. */
const MOST_BYTES_A_READ = 2 ** 32 - 1;
const MOST_AXES = 32;
const BLOCK_BYTES = 4 << 20;

export const rowCountOf = ({ shape }: Pick<RangedArray, 'shape'>): number => shape[0] ?? 1;

export function bytesPerRow({ dtype, shape }: Pick<RangedArray, 'dtype' | 'shape'>): number {
  return elementCount(shape.slice(1)) * ARRAY_OF[dtype].BYTES_PER_ELEMENT;
}

/** Whether a value from a file's header can be a shape. */
export function isShape(value: unknown): value is number[] {
  return (
    Array.isArray(value) &&
    value.length <= MOST_AXES &&
    value.every((size) => Number.isSafeInteger(size) && size >= 0) &&
    Number.isSafeInteger(elementCount((value as number[]).map((size) => size || 1)))
  );
}

export function checkReadSize(bytes: number, where: string): void {
  if (bytes <= MOST_BYTES_A_READ) return;
  throw new SonorantError('limit', {
    where,
    problem: `${formatBytes(bytes)} is more than one array can hold.`,
    remedy: 'Read a range of rows at a time.',
  });
}

/** A little-endian, row-major array at `offset`. Refuses one that its source is too short for. */
export function packedArray(
  source: ByteSource,
  offset: number,
  dtype: Dtype,
  shape: readonly number[],
): RangedArray {
  const rowBytes = bytesPerRow({ dtype, shape });
  const rows = rowCountOf({ shape });
  checkRange(source, offset, rows * rowBytes);
  return {
    dtype,
    shape,
    read(start, end) {
      if (!(start >= 0 && start <= end && end <= rows)) {
        throw new RangeError(`${source.name} has no rows ${start} to ${end}.`);
      }
      checkReadSize((end - start) * rowBytes, source.name);
      return viewBytes(source.read(offset + start * rowBytes, (end - start) * rowBytes), dtype);
    },
  };
}

/** Elements as numbers: float16 becomes float32, 64-bit integers become float64, and the rest stay. */
export function toNumbers(data: TypedArray, dtype: Dtype): NumberArray {
  if (data instanceof BigInt64Array || data instanceof BigUint64Array) return Float64Array.from(data, Number);
  return dtype === 'float16' ? decodeFloat16(data as Uint16Array) : data;
}

/** Rows of an array, by default all, as numbers. The result may be a view: do not write to it. */
export function readNumbers(array: RangedArray, start = 0, end = rowCountOf(array)): NumberArray {
  return toNumbers(array.read(start, end), array.dtype);
}

/** Ranges of rows that cover an array, each a few megabytes. An empty array has one, which is empty. */
export function* rowBlocks(array: Pick<RangedArray, 'dtype' | 'shape'>): Generator<[number, number]> {
  const rows = rowCountOf(array);
  const step = Math.max(1, Math.floor(BLOCK_BYTES / bytesPerRow(array)));
  for (let start = 0; start < Math.max(rows, 1); start += step) yield [start, Math.min(start + step, rows)];
}
