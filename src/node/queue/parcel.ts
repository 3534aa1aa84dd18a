// A task's input or result as a file. V8's serialiser gives it the same meaning as a message between threads
// (undefined, NaN, -0, bigints). Large arrays go beside that, and shared ones are only named.
import { DefaultDeserializer, DefaultSerializer, deserialize, serialize } from 'node:v8';
import {
  privateCopy,
  ARRAY_OF,
  bytesOf,
  dtypeOf,
  viewBytes,
  type Dtype,
  type TypedArray,
} from '../../core/arrays/tensor.js';
import { LEAST_SHARED_BYTES } from '../../core/work/transfer.js';
import { damaged, readArrays, writeArrays } from './raw-file.js';

/** Where a view lies in the file of a shared array. */
export interface SharedPlace {
  readonly path: string;
  readonly offset: number;
}

interface LargeArray {
  readonly dtype: Dtype;
  readonly length: number;
  readonly place?: SharedPlace;
}

interface Header {
  readonly stamp: string;
  readonly large: readonly LargeArray[];
  readonly skeleton: Uint8Array;
}

export interface Parcel {
  readonly header: Header;
  /** The large arrays that have no place, in order. */
  readonly arrays: readonly TypedArray[];
}

const DTYPES = Object.keys(ARRAY_OF) as Dtype[];

/** Packs plain data. With `placeOf`, large arrays that have no place are copied, so the caller may reuse them. */
export function packParcel(
  stamp: string,
  value: unknown,
  placeOf?: (array: TypedArray) => SharedPlace | undefined,
): Parcel {
  const large: LargeArray[] = [];
  const arrays: TypedArray[] = [];
  const serialiser = Object.assign(new DefaultSerializer(), {
    // A tag, which is a small array's dtype or counts on through the large arrays.
    _writeHostObject(array: TypedArray): void {
      const dtype = dtypeOf(array);
      if (array.byteLength < LEAST_SHARED_BYTES) {
        serialiser.writeUint32(DTYPES.indexOf(dtype));
        serialiser.writeUint32(array.byteLength);
        return serialiser.writeRawBytes(bytesOf(array));
      }
      const place = placeOf?.(array);
      serialiser.writeUint32(DTYPES.length + large.length);
      large.push({ dtype, length: array.length, place });
      if (!place) arrays.push(placeOf ? privateCopy(array) : array);
    },
  });
  serialiser.writeHeader();
  serialiser.writeValue(value);
  return { header: { stamp, large, skeleton: serialiser.releaseBuffer() }, arrays };
}

export function writeParcel(path: string, { header, arrays }: Parcel): Promise<void> {
  const encoded = serialize(header);
  return writeArrays(path, [Uint32Array.of(encoded.length), encoded, ...arrays]);
}

function unpack(skeleton: Uint8Array, large: readonly TypedArray[]): unknown {
  const deserialiser = Object.assign(new DefaultDeserializer(skeleton), {
    _readHostObject(): TypedArray {
      const tag = deserialiser.readUint32();
      if (tag >= DTYPES.length) return large[tag - DTYPES.length];
      return viewBytes(new Uint8Array(deserialiser.readRawBytes(deserialiser.readUint32())), DTYPES[tag]);
    },
  });
  deserialiser.readHeader();
  return deserialiser.readValue();
}

/** The value in a parcel, and the file's size. Refuses one with another stamp. */
export function readParcel(
  path: string,
  stamp: string,
  loadShared?: (path: string) => Promise<ArrayBufferLike>,
): Promise<{ value: unknown; bytes: number }> {
  return readArrays(path, async (fill, bytes) => {
    const [headerBytes] = await fill(new Uint32Array(1));
    if (headerBytes > bytes) throw damaged(path, 'It was cut short.');
    const header = deserialize(await fill(new Uint8Array(headerBytes))) as Header;
    if (header.stamp !== stamp) throw damaged(path, 'It belongs to another task.');
    const large: TypedArray[] = [];
    for (const { dtype, length, place } of header.large) {
      const Type = ARRAY_OF[dtype];
      const buffer = place && ((await loadShared?.(place.path)) as ArrayBuffer);
      large.push(buffer ? new Type(buffer, place.offset, length) : await fill(new Type(length)));
    }
    return { value: unpack(header.skeleton, large), bytes };
  });
}
