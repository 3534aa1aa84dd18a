import { encode } from 'fast-png';
import type { Matrix } from '../core/arrays/matrix.js';

/** A `data:` address of a PNG whose pixels, top row first, index a palette of [red, green, blue] bytes. */
export function pngAddress({ rows, cols, data }: Matrix<Uint8Array>, palette: number[][]): string {
  const file = encode({ width: cols, height: rows, channels: 1, data, palette }, { zlib: { level: 6 } });
  return `data:image/png;base64,${btoa(Array.from(file, (byte) => String.fromCharCode(byte)).join(''))}`;
}
