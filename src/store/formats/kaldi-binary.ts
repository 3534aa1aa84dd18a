// Kaldi's binary matrices and vectors, each after the two bytes "\0B".
import { SonorantError } from '../../core/errors.js';
import { checkRange, type ByteSource } from '../../core/io/files.js';
import { checkReadSize, packedArray, type RangedArray } from '../../core/io/ranged-array.js';
import { ARRAY_OF } from '../../core/arrays/tensor.js';
import { decodeUtf8 } from '../../core/text/text.js';
import { damagedArchive, viewOf } from './archive.js';

/** An object of an archive, and the position after it. */
export interface KaldiObject {
  readonly array: RangedArray;
  readonly end: number;
}

/** An integer is written as its width, then its bytes. */
export const INT32_WIDTH = 4;
const TAGGED_BYTES = 1 + INT32_WIDTH;
const COMPRESSED_HEADER_BYTES = 16;
const QUANTILE_BYTES = 8;

function sizeAt(source: ByteSource, at: number): number {
  const view = viewOf(source.read(at, TAGGED_BYTES));
  if (view.getUint8(0) === INT32_WIDTH && view.getInt32(1, true) >= 0) return view.getInt32(1, true);
  throw damagedArchive(source.name, 'A size in the Kaldi header is damaged.');
}

function integerVector(source: ByteSource, at: number): KaldiObject {
  const length = sizeAt(source, at);
  const first = at + TAGGED_BYTES;
  checkRange(source, first, length * TAGGED_BYTES);
  function read(start: number, end: number): Int32Array {
    const view = viewOf(source.read(first + start * TAGGED_BYTES, (end - start) * TAGGED_BYTES));
    return new Int32Array(end - start).map((_, i) => {
      if (view.getUint8(i * TAGGED_BYTES) === INT32_WIDTH) return view.getInt32(i * TAGGED_BYTES + 1, true);
      throw damagedArchive(source.name, 'This is not a vector of integers.');
    });
  }
  return { array: { dtype: 'int32', shape: [length], read }, end: first + length * TAGGED_BYTES };
}

/** The value of each byte in a column of a CM matrix: three straight pieces between four quantiles. */
function levelOf(byte: number, p0: number, p25: number, p75: number, p100: number): number {
  if (byte <= 64) return p0 + ((p25 - p0) * byte) / 64;
  return byte <= 192 ? p25 + ((p75 - p25) * (byte - 64)) / 128 : p75 + ((p100 - p75) * (byte - 192)) / 63;
}

/** CM holds quantiles and bytes column by column. CM2 and CM3 hold 16 and 8-bit steps of one range, by row. */
function compressedMatrix(source: ByteSource, at: number, token: string): KaldiObject {
  const header = viewOf(source.read(at, COMPRESSED_HEADER_BYTES));
  const [least, range] = [header.getFloat32(0, true), header.getFloat32(4, true)];
  const [rows, cols] = [header.getUint32(8, true), header.getUint32(12, true)];
  const first = at + COMPRESSED_HEADER_BYTES;
  const shape = [rows, cols];
  // Kaldi writes an empty matrix with its whole header, four bytes more than it otherwise does.
  if (cols === 0) return { array: packedArray(source, first, 'float32', [0, 0]), end: first + 4 };
  if (token !== 'CM') {
    const steps = packedArray(source, first, token === 'CM2' ? 'uint16' : 'uint8', shape);
    const step = range / (token === 'CM2' ? 65535 : 255);
    const read = (start: number, end: number): Float32Array =>
      new Float32Array(steps.read(start, end) as Uint16Array).map((count) => least + count * step);
    return {
      array: { dtype: 'float32', shape, read },
      end: first + rows * cols * ARRAY_OF[steps.dtype].BYTES_PER_ELEMENT,
    };
  }
  const quantiles = packedArray(source, first, 'uint16', [cols, 4]);
  const bytesStart = first + cols * QUANTILE_BYTES;
  checkRange(source, bytesStart, rows * cols);
  function read(start: number, end: number): Float32Array {
    checkReadSize(4 * (end - start) * cols, source.name);
    const levels = new Float32Array(quantiles.read(0, cols) as Uint16Array).map(
      (count) => least + (range * count) / 65535,
    );
    const whole = end - start === rows ? source.read(bytesStart, rows * cols) : undefined;
    const data = new Float32Array((end - start) * cols);
    for (let col = 0; col < cols; col++) {
      const bytes =
        whole?.subarray(col * rows, (col + 1) * rows) ??
        source.read(bytesStart + col * rows + start, end - start);
      const [p0, p25, p75, p100] = levels.subarray(4 * col, 4 * col + 4);
      for (let row = 0; row < bytes.length; row++)
        data[row * cols + col] = levelOf(bytes[row], p0, p25, p75, p100);
    }
    return data;
  }
  return { array: { dtype: 'float32', shape, read }, end: bytesStart + rows * cols };
}

export function readKaldiBinary(source: ByteSource, at: number): KaldiObject {
  if (source.read(at, 1)[0] === INT32_WIDTH) return integerVector(source, at);
  const [token] = decodeUtf8(source.read(at, Math.min(16, source.size - at))).split(' ');
  const after = at + token.length + 1;
  if (/^CM[23]?$/.test(token)) return compressedMatrix(source, after, token);
  if (!/^[FD][MV]$/.test(token)) {
    throw new SonorantError('unsupported', {
      where: source.name,
      problem: `The Kaldi object ${JSON.stringify(token)} is not a matrix or a vector.`,
      remedy: 'Import features, vectors or alignments.',
    });
  }
  const dtype = token[0] === 'F' ? 'float32' : 'float64';
  const shape = (token[1] === 'M' ? [0, 1] : [0]).map((axis) => sizeAt(source, after + axis * TAGGED_BYTES));
  const first = after + shape.length * TAGGED_BYTES;
  const bytes = shape[0] * (shape[1] ?? 1) * ARRAY_OF[dtype].BYTES_PER_ELEMENT;
  return { array: packedArray(source, first, dtype, shape), end: first + bytes };
}
