import { zlibSync } from 'fflate';
import { crc32 } from '../core/io/crc32.js';
import type { Matrix } from '../core/arrays/matrix.js';

const SIGNATURE = '\x89PNG\r\n\x1a\n';

/** A character for each byte, as `btoa` takes them. */
function byteText(bytes: ArrayLike<number>): string {
  return Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
}

function bigEndian(word: number): string {
  return byteText([24, 16, 8, 0].map((shift) => (word >>> shift) & 0xff));
}

function chunk(type: string, data: string): string {
  const body = type + data;
  const crc = crc32(Uint8Array.from(body, (char) => char.charCodeAt(0)));
  return bigEndian(data.length) + body + bigEndian(crc);
}

/** A `data:` address of a PNG whose pixels, top row first, index a palette of red, green and blue bytes. */
export function pngAddress({ rows, cols, data }: Matrix<Uint8Array>, palette: readonly number[]): string {
  // Each row starts with its filter type, and 0 is none.
  const filtered = new Uint8Array(rows * (cols + 1));
  for (let row = 0; row < rows; row++)
    filtered.set(data.subarray(row * cols, (row + 1) * cols), row * (cols + 1) + 1);
  const eightBitIndexed = byteText([8, 3, 0, 0, 0]);
  const file =
    SIGNATURE +
    chunk('IHDR', bigEndian(cols) + bigEndian(rows) + eightBitIndexed) +
    chunk('PLTE', byteText(palette)) +
    chunk('IDAT', byteText(zlibSync(filtered))) +
    chunk('IEND', '');
  return `data:image/png;base64,${btoa(file)}`;
}
