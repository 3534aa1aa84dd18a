// The safetensors format: a header's length in 8 bytes, the header as JSON, then the tensors end to end.
import { SonorantError } from '../../core/errors.js';
import type { ByteSource } from '../../core/io/files.js';
import { isShape, packedArray, rowCountOf, type RangedArray } from '../../core/io/ranged-array.js';
import {
  ARRAY_OF,
  bytesOf,
  dtypeOf,
  elementCount,
  type Dtype,
  type Tensor,
} from '../../core/arrays/tensor.js';
import { compareText, decodeUtf8, encodeUtf8, formatBytes } from '../../core/text/text.js';

export interface Safetensors {
  readonly metadata: Readonly<Record<string, string>>;
  /** In the order of their bytes. bfloat16 arrives as float32, and booleans as uint8. */
  readonly tensors: ReadonlyMap<string, RangedArray>;
}

export interface TensorEntry {
  readonly name: string;
  readonly dtype: Dtype;
  readonly shape: readonly number[];
}

const METADATA = '__metadata__';
const MOST_HEADER_BYTES = 100_000_000; // the reference reader's limit

const CODE_OF: Readonly<Record<Dtype, string>> = {
  float16: 'F16',
  float32: 'F32',
  float64: 'F64',
  int8: 'I8',
  int16: 'I16',
  int32: 'I32',
  int64: 'I64',
  uint8: 'U8',
  uint16: 'U16',
  uint32: 'U32',
  uint64: 'U64',
};
const DTYPE_OF = new Map<unknown, Dtype>([
  ...(Object.keys(CODE_OF) as Dtype[]).map((dtype) => [CODE_OF[dtype], dtype] as const),
  ['BOOL', 'uint8'],
  ['BF16', 'uint16'],
]);

const widthOf = (dtype: Dtype): number => ARRAY_OF[dtype].BYTES_PER_ELEMENT;
const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** What precedes the data of `entries`, which must follow in this order. */
export function encodeSafetensorsHeader(
  entries: Iterable<TensorEntry>,
  metadata: Readonly<Record<string, string>> = {},
): Uint8Array {
  const sorted = Object.entries(metadata).sort(([a], [b]) => compareText(a, b));
  const fields = sorted.length > 0 ? [`"${METADATA}":${JSON.stringify(Object.fromEntries(sorted))}`] : [];
  let offset = 0;
  let characters = fields[0]?.length ?? 0;
  for (const { name, dtype, shape } of entries) {
    if (name === METADATA) {
      throw new SonorantError('bad-data', {
        problem: `Safetensors reserves the name ${METADATA}.`,
        remedy: 'Rename the item, or use another format.',
      });
    }
    const range = [offset, (offset += elementCount(shape) * widthOf(dtype))];
    const field = `${JSON.stringify(name)}:${JSON.stringify({ dtype: CODE_OF[dtype], shape, data_offsets: range })}`;
    fields.push(field);
    if ((characters += field.length) > MOST_HEADER_BYTES) break;
  }
  const json = encodeUtf8(`{${fields.join(',')}}`);
  const length = 8 * Math.ceil(json.length / 8);
  if (length > MOST_HEADER_BYTES) {
    throw new SonorantError('limit', {
      problem: `A safetensors header holds at most ${formatBytes(MOST_HEADER_BYTES)}, about a million arrays.`,
      remedy: 'Use another format, such as a WebDataset tar.',
    });
  }
  const header = new Uint8Array(8 + length).fill(0x20);
  new DataView(header.buffer).setBigUint64(0, BigInt(length), true);
  header.set(json, 8);
  return header;
}

/** The parts of a safetensors file. Wider types come first, so that every tensor is aligned. */
export function encodeSafetensors(
  tensors: Readonly<Record<string, Tensor>>,
  metadata: Readonly<Record<string, string>> = {},
): Uint8Array[] {
  const entries = Object.entries(tensors)
    .map(([name, { shape, data }]) => ({ name, shape, data, dtype: dtypeOf(data) }))
    .sort((a, b) => widthOf(b.dtype) - widthOf(a.dtype) || compareText(a.name, b.name));
  const uneven = entries.find(({ shape, data }) => elementCount(shape) !== data.length);
  if (uneven) throw new RangeError(`The data of tensor ${uneven.name} does not fill its shape.`);
  return [encodeSafetensorsHeader(entries, metadata), ...entries.map(({ data }) => bytesOf(data))];
}

export function isSafetensors(source: ByteSource): boolean {
  if (source.size < 10) return false;
  const start = source.read(0, 9);
  return start[8] === 0x7b && start.subarray(4, 8).every((byte) => byte === 0);
}

function damaged(source: ByteSource, problem: string): SonorantError {
  return new SonorantError('bad-file', { where: source.name, problem, remedy: 'Replace the file.' });
}

function readHeader(source: ByteSource): { header: Record<string, unknown>; dataStart: number } {
  if (!isSafetensors(source)) throw damaged(source, 'This is not a safetensors file.');
  const length = source.read(0, 4).reduceRight((sum, byte) => 256 * sum + byte, 0);
  if (length > MOST_HEADER_BYTES) throw damaged(source, 'The safetensors header is impossibly long.');
  const text = decodeUtf8(source.read(8, length));
  try {
    return { header: JSON.parse(text) as Record<string, unknown>, dataStart: 8 + length };
  } catch {
    throw damaged(source, 'The safetensors header is damaged.');
  }
}

/** A bfloat16 is the upper half of a float32. */
function fromBfloat16(bits: RangedArray): RangedArray {
  return {
    dtype: 'float32',
    shape: bits.shape,
    read: (start, end) =>
      new Float32Array(
        new Uint32Array(bits.read(start, end) as Uint16Array).map((half) => half << 16).buffer,
      ),
  };
}

/** Reads and checks the header. Tensors are read when asked for, so the caller closes `source` afterwards. */
export function openSafetensors(source: ByteSource): Safetensors {
  const { header, dataStart } = readHeader(source);
  const { [METADATA]: given, ...described } = header;
  const metadata = given ?? {};
  if (!isObject(metadata) || Object.values(metadata).some((value) => typeof value !== 'string')) {
    throw damaged(source, 'The safetensors metadata is not all text.');
  }
  const placed = Object.entries(described).map(([name, entry]) => {
    const { dtype: code, shape, data_offsets: range } = isObject(entry) ? entry : ({} as typeof header);
    const dtype = DTYPE_OF.get(code);
    if (!dtype && typeof code === 'string') {
      throw new SonorantError('unsupported', {
        where: source.name,
        problem: `Tensor "${name}" has type ${code}.`,
        remedy: 'Save it as float32, float16 or an integer type.',
      });
    }
    const [start, end] = Array.isArray(range) ? (range as unknown[]) : [];
    const sized = dtype && isShape(shape) && typeof start === 'number';
    if (!sized || end !== start + elementCount(shape) * widthOf(dtype)) {
      throw damaged(source, `The shape and size of tensor "${name}" disagree.`);
    }
    const array = packedArray(source, dataStart + start, dtype, shape);
    return { name, start, end, array: code === 'BF16' ? fromBfloat16(array) : array };
  });
  placed.sort((a, b) => a.start - b.start || a.end - b.end);
  // Overlapping tensors would let a small file claim any amount of data.
  const misplaced = placed.find(({ start }, i) => start !== (i > 0 ? placed[i - 1].end : 0));
  if (misplaced) throw damaged(source, `Tensor "${misplaced.name}" does not follow the one before it.`);
  return {
    metadata: metadata as Record<string, string>,
    tensors: new Map(placed.map(({ name, array }) => [name, array])),
  };
}

/** All of an array. Its data may be a view of the source: copy it before writing to it. */
export function wholeTensor(array: RangedArray): Tensor {
  return { shape: array.shape, data: array.read(0, rowCountOf(array)) };
}
