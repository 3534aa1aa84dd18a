// Kaldi's text objects: `[ 1 2 3 ]` is a vector, a bracket with rows on lines of their own a matrix, and a bare
// line a vector of integers.
import { memorySource, type ByteSource } from '../../core/io/files.js';
import { packedArray } from '../../core/io/ranged-array.js';
import { bytesOf } from '../../core/arrays/tensor.js';
import { decodeUtf8 } from '../../core/text/text.js';
import { damagedArchive } from './archive.js';
import type { KaldiObject } from './kaldi-binary.js';

const FIRST_WINDOW_BYTES = 1 << 12;
const MOST_WINDOW_BYTES = 1 << 20;
const MOST_WORD_BYTES = FIRST_WINDOW_BYTES;
const [LINE_FEED, RETURN, SPACE, OPEN, CLOSE] = [0x0a, 0x0d, 0x20, 0x5b, 0x5d];
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;

interface Word {
  /** A number, a bracket, or '\n' for the end of a line or of the file. */
  readonly text: string;
  readonly end: number;
}

function* wordsFrom(source: ByteSource, from: number): Generator<Word> {
  for (
    let at = from, step = FIRST_WINDOW_BYTES;
    at < source.size;
    step = Math.min(2 * step, MOST_WINDOW_BYTES)
  ) {
    const bytes = source.read(at, Math.min(step, source.size - at));
    const isLast = at + bytes.length === source.size;
    let start = 0;
    for (let i = 0; i < bytes.length + Number(isLast); i++) {
      const byte = bytes[i] ?? LINE_FEED;
      if (byte > SPACE && byte !== OPEN && byte !== CLOSE) continue;
      if (i > start) yield { text: decodeUtf8(bytes.subarray(start, i)), end: at + i };
      start = i + 1;
      const isSeparator = byte === SPACE || byte === 0x09;
      if (!isSeparator)
        yield { text: String.fromCharCode(byte === RETURN ? LINE_FEED : byte), end: at + start };
    }
    if (bytes.length - start >= MOST_WORD_BYTES) throw damagedArchive(source.name, 'This is not Kaldi text.');
    at += start;
  }
}

function parseNumber(text: string, where: string): number {
  if (DECIMAL.test(text)) return Number(text);
  if (/^[+-]?inf(inity)?$/i.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  if (/^[+-]?nan$/i.test(text)) return NaN;
  throw damagedArchive(where, `${JSON.stringify(text.slice(0, 40))} is not a number.`);
}

/** Unlike a binary one, a text object is held in memory whole. */
export function readKaldiText(source: ByteSource, at: number): KaldiObject {
  let values: Float32Array | Int32Array | undefined;
  let [count, rows, cols, lines] = [0, 0, 0, 0];

  function endRow(): void {
    const length = count - rows * cols;
    if (length === 0) return;
    if (rows++ === 0) cols = length;
    if (length !== cols)
      throw damagedArchive(source.name, `Row ${rows} has ${length} values, but row 1 has ${cols}.`);
  }

  for (const { text, end } of wordsFrom(source, at)) {
    const isFirst = !values;
    values ??= text === '[' ? new Float32Array(256) : new Int32Array(256);
    const isBare = values instanceof Int32Array;
    if (text === (isBare ? '\n' : ']')) {
      endRow();
      const data = memorySource(bytesOf(values), source.name);
      const shape = lines > 0 ? [rows, cols] : [count];
      return { array: packedArray(data, 0, isBare ? 'int32' : 'float32', shape), end };
    }
    if (text === '\n') {
      lines++;
      endRow();
    } else if (!(isFirst && text === '[')) {
      if (count === values.length) {
        const larger: Float32Array | Int32Array = new (isBare ? Int32Array : Float32Array)(2 * count);
        larger.set(values);
        values = larger;
      }
      const value = parseNumber(text, source.name);
      values[count++] = value;
      if (isBare && values[count - 1] !== value)
        throw damagedArchive(source.name, `${text} is outside brackets, but is not an integer.`);
    }
  }
  throw damagedArchive(source.name, 'The file ends before the closing bracket.');
}
