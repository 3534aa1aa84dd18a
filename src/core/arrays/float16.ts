// IEEE 754 half precision, held as its bits in a Uint16Array.

/** The largest finite float16. Values from 65,520 up round to infinity. */
export const LARGEST_FLOAT16 = 65504;

const SMALLEST_NORMAL = 2 ** -14;
const OVERFLOW = 65520;
const INFINITY_BITS = 0x7c00;
const NAN_BITS = 0x7e00;

const double = new Float64Array(1);
const doubleWords = new Uint32Array(double.buffer);
let valueOfBits: Float32Array | undefined;

function decode(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const sign = bits & 0x8000 ? -1 : 1;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24);
}

function encode(value: number): number {
  double[0] = value;
  const high = doubleWords[1];
  const sign = (high >>> 16) & 0x8000;
  const size = Math.abs(value);
  if (!(size < OVERFLOW)) return Number.isNaN(value) ? NAN_BITS : sign | INFINITY_BITS;
  // Adding 2^52 leaves no bits for a fraction, so the processor rounds to even.
  if (size < SMALLEST_NORMAL) return sign | (size * 2 ** 24 + 2 ** 52 - 2 ** 52);
  // The exponent with its new bias, then 20 fraction bits, of which the last 10 are rounded away.
  const wide = ((high & 0x7fffffff) - ((1023 - 15) << 20)) | (doubleWords[0] ? 1 : 0);
  return sign | ((wide + 511 + ((wide >> 10) & 1)) >> 10);
}

export function decodeFloat16(bits: Uint16Array): Float32Array {
  const table = (valueOfBits ??= new Float32Array(1 << 16).map((_, all) => decode(all)));
  const values = new Float32Array(bits.length);
  for (let i = 0; i < bits.length; i++) values[i] = table[bits[i]];
  return values;
}

/** Rounds to the nearest float16, ties to even, as NumPy does. */
export function encodeFloat16(values: ArrayLike<number>): Uint16Array {
  const bits = new Uint16Array(values.length);
  for (let i = 0; i < bits.length; i++) bits[i] = encode(values[i]);
  return bits;
}
