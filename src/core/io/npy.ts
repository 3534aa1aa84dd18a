// NumPy's .npy format, versions 1 to 3, as numpy.lib.format describes it.
import { SonorantError } from '../errors.js';
import type { ByteSource } from './files.js';
import { checkReadSize, isShape, packedArray, type RangedArray } from './ranged-array.js';
import {
  ARRAY_OF,
  bytesOf,
  dtypeOf,
  elementCount,
  viewBytes,
  type Dtype,
  type NumberArray,
  type Tensor,
} from '../arrays/tensor.js';
import { decodeUtf8, encodeUtf8 } from '../text/text.js';

export interface NpyHeader {
  /** NumPy's name for the element type, such as `<f4`. */
  readonly descr: string;
  readonly fortranOrder: boolean;
  readonly shape: readonly number[];
  /** Where the elements begin. */
  readonly offset: number;
}

const MAGIC = [0x93, ...encodeUtf8('NUMPY')];
const ALIGNMENT = 64;
const MOST_HEADER_BYTES = 10_000; // NumPy's own limit
/** Room for any row count, so that a header keeps its length while its file grows. */
const ROW_COUNT_DIGITS = 21;

const CODE_OF: Readonly<Record<Dtype, string>> = {
  float16: 'f2',
  float32: 'f4',
  float64: 'f8',
  int8: 'i1',
  int16: 'i2',
  int32: 'i4',
  int64: 'i8',
  uint8: 'u1',
  uint16: 'u2',
  uint32: 'u4',
  uint64: 'u8',
};

export function isNpy(source: ByteSource): boolean {
  return source.size >= MAGIC.length && source.read(0, MAGIC.length).every((byte, i) => byte === MAGIC[i]);
}

function damaged(source: ByteSource, problem: string): SonorantError {
  return new SonorantError('bad-file', {
    where: source.name,
    problem,
    remedy: 'Save the array again with numpy.save.',
  });
}

export function readNpyHeader(source: ByteSource): NpyHeader {
  if (!isNpy(source)) throw damaged(source, 'This is not a NumPy .npy file.');
  const [version] = source.read(6, 1);
  if (version < 1 || version > 3) throw damaged(source, `Version ${version} of the .npy format is unknown.`);
  const start = version === 1 ? 10 : 12;
  const length = source.read(8, start - 8).reduceRight((sum, byte) => 256 * sum + byte, 0);
  if (length > MOST_HEADER_BYTES) throw damaged(source, 'The .npy header is impossibly long.');
  const text = decodeUtf8(source.read(start, length));

  const descr = /['"]descr['"]\s*:\s*(?:['"]([^'"]*)['"]|\[)/.exec(text);
  const order = /['"]fortran_order['"]\s*:\s*(True|False)/.exec(text);
  const sizes = /['"]shape['"]\s*:\s*\(([\d\s,L]*)\)/.exec(text);
  const shape = sizes && (sizes[1].match(/\d+/g) ?? []).map(Number);
  if (!descr || !order || !isShape(shape)) throw damaged(source, 'The .npy header is damaged.');
  return { descr: descr[1] ?? 'record', fortranOrder: order[1] === 'True', shape, offset: start + length };
}

function dtypeFor(source: ByteSource, descr: string): Dtype {
  const code = descr.replace(/^[<>|=]/, '').replace(/^b1$/, 'u1');
  const dtype = (Object.keys(CODE_OF) as Dtype[]).find((known) => CODE_OF[known] === code);
  if (dtype) return dtype;
  throw new SonorantError('unsupported', {
    where: source.name,
    problem: code.startsWith('O')
      ? 'The array holds pickled Python objects, which are never loaded because they can run code.'
      : `The array's type, ${descr}, is not a real number type.`,
    remedy: 'Save each item as an array of floats or integers.',
  });
}

function bigEndian(array: RangedArray): RangedArray {
  const width = ARRAY_OF[array.dtype].BYTES_PER_ELEMENT;
  return {
    ...array,
    read(start, end) {
      const bytes = bytesOf(array.read(start, end));
      const swapped = bytes.map((_, i) => bytes[i ^ (width - 1)]);
      return viewBytes(swapped, array.dtype);
    },
  };
}

/** `flat` holds the elements with the first axis varying fastest. */
function columnMajor(flat: RangedArray, shape: readonly number[], where: string): RangedArray {
  const [rows, ...rowShape] = shape;
  const cols = elementCount(rowShape);
  const Type = ARRAY_OF[flat.dtype];
  return {
    dtype: flat.dtype,
    shape,
    read(start, end) {
      checkReadSize((end - start) * cols * Type.BYTES_PER_ELEMENT, where);
      const data = new Type((end - start) * cols);
      for (let stored = 0; stored < cols && end > start; stored++) {
        let col = 0;
        let rest = stored;
        for (const size of rowShape) [col, rest] = [col * size + (rest % size), Math.floor(rest / size)];
        const column = flat.read(stored * rows + start, stored * rows + end);
        for (let row = 0; row < column.length; row++)
          (data as NumberArray)[row * cols + col] = column[row] as number;
      }
      return data;
    },
  };
}

/** A numeric .npy file of either byte order and layout. Booleans arrive as uint8. The caller closes `source`. */
export function openNpy(source: ByteSource): RangedArray {
  const { descr, fortranOrder, shape, offset } = readNpyHeader(source);
  const dtype = dtypeFor(source, descr);
  const transposed = fortranOrder && shape.length > 1;
  const stored = packedArray(source, offset, dtype, transposed ? [elementCount(shape)] : shape);
  const native = descr.startsWith('>') ? bigEndian(stored) : stored;
  return transposed ? columnMajor(native, shape, source.name) : native;
}

/** A header whose length does not depend on `shape[0]`, so it can be rewritten once the rows are counted. */
export function encodeNpyHeader(dtype: Dtype, shape: readonly number[]): Uint8Array {
  const order = ARRAY_OF[dtype].BYTES_PER_ELEMENT === 1 ? '|' : '<';
  const sizes = shape.length === 1 ? `${shape[0]},` : shape.join(', ');
  const text = `{'descr': '${order}${CODE_OF[dtype]}', 'fortran_order': False, 'shape': (${sizes}), }`;
  const spare = shape.length > 0 ? ROW_COUNT_DIGITS - String(shape[0]).length : 0;
  const header = new Uint8Array(ALIGNMENT * Math.ceil((11 + text.length + spare) / ALIGNMENT)).fill(0x20);
  header.set([...MAGIC, 1, 0, (header.length - 10) & 255, (header.length - 10) >> 8]);
  header.set(encodeUtf8(text), 10);
  header[header.length - 1] = 0x0a;
  return header;
}

/** The parts of a .npy file. Name the `dtype` only where the data is float16 bits. */
export function encodeNpy({ shape, data }: Tensor, dtype: Dtype = dtypeOf(data)): Uint8Array[] {
  return [encodeNpyHeader(dtype, shape), bytesOf(data)];
}
