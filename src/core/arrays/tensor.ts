import { withHugePages } from './huge-pages.js';

/** The typed array that holds each element type. float16 is held as its bits: see `float16.ts`. */
export const ARRAY_OF = {
  float16: Uint16Array,
  float32: Float32Array,
  float64: Float64Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
} as const;

export type Dtype = keyof typeof ARRAY_OF;

export type NumberArray =
  Float32Array | Float64Array | Int8Array | Int16Array | Int32Array | Uint8Array | Uint16Array | Uint32Array;
export type TypedArray = NumberArray | BigInt64Array | BigUint64Array;

/** A contiguous row-major array of any rank. */
export interface Tensor<Data extends TypedArray = TypedArray> {
  readonly shape: readonly number[];
  readonly data: Data;
}

export function elementCount(shape: readonly number[]): number {
  return shape.reduce((count, size) => count * size, 1);
}

export function isTypedArray(value: unknown): value is TypedArray {
  return ArrayBuffer.isView(value) && !(value instanceof DataView);
}

const OWN_DTYPES = (Object.keys(ARRAY_OF) as Dtype[]).filter((dtype) => dtype !== 'float16');

/** The element type of an array's own values: a Uint16Array is uint16. */
export function dtypeOf(array: TypedArray): Dtype {
  return OWN_DTYPES.find((dtype) => array instanceof ARRAY_OF[dtype]) ?? 'uint8';
}

export function bytesOf(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

/** Little-endian bytes as elements: a view where they are aligned, else a copy. */
export function viewBytes(bytes: Uint8Array, dtype: Dtype): TypedArray {
  const Type = ARRAY_OF[dtype];
  const aligned = bytes.byteOffset % Type.BYTES_PER_ELEMENT === 0 ? bytes : new Uint8Array(bytes);
  const length = Math.floor(aligned.length / Type.BYTES_PER_ELEMENT);
  return new Type(aligned.buffer as ArrayBuffer, aligned.byteOffset, length);
}

/** A copy of the array that fills `buffer`. */
export function copyInto<Data extends TypedArray>(buffer: ArrayBufferLike, array: Data): Data {
  const copy = withHugePages(new ARRAY_OF[dtypeOf(array)](buffer as ArrayBuffer));
  copy.set(array as never);
  return copy as Data;
}

/** A copy of the view alone, in unshared memory. A Buffer's own `slice` would not copy. */
export function privateCopy<Data extends TypedArray>(array: Data): Data {
  return copyInto(new ArrayBuffer(array.byteLength), array);
}

/** A copy of plain data (objects, arrays, typed arrays) with each typed array replaced. */
export function mapArrays(value: unknown, replace: (array: TypedArray) => unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (isTypedArray(value)) return replace(value);
  if (Array.isArray(value)) return value.map((item) => mapArrays(item, replace));
  const prototype: unknown = Object.getPrototypeOf(value);
  if (prototype !== Object.prototype && prototype !== null) return value;
  const copy: Record<string, unknown> = { ...value };
  for (const key of Object.keys(copy)) {
    if (typeof copy[key] === 'object') copy[key] = mapArrays(copy[key], replace);
  }
  return copy;
}
