import { zlibSync } from 'fflate';
import type { Matrix } from '../core/matrix.js';

const SIGNATURE = '\x89PNG\r\n\x1a\n';

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  for (let bit = 0; bit < 8; bit++) byte = byte & 1 ? 0xedb88320 ^ (byte >>> 1) : byte >>> 1;
  return byte;
});

/** A character for each byte, as `btoa` takes them. */
function byteText(bytes: ArrayLike<number>): string {
  return Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');
}

function bigEndian(word: number): string {
  return byteText([24, 16, 8, 0].map((shift) => (word >>> shift) & 0xff));
}

function chunk(type: string, data: string): string {
  const body = type + data;
  let crc = ~0;
  for (let i = 0; i < body.length; i++) crc = CRC_TABLE[(crc ^ body.charCodeAt(i)) & 0xff] ^ (crc >>> 8);
  return bigEndian(data.length) + body + bigEndian(~crc);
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
