// Numbers as text that reads back to the same bits, several times quicker than `String`, which seeks the fewest digits.

/** As in -0.0000012345678901234567. */
export const MOST_DECIMAL_BYTES = 25;

/** All exact in float64. */
const POWERS = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
const [ZERO, POINT, MINUS] = Array.from('0.-', (char) => char.charCodeAt(0));

/** The leading 26 bits. */
function highHalf(value: number): number {
  const scaled = 134_217_729 * value;
  return scaled - (scaled - value);
}

/** Exactly what rounding took from a × b (Dekker, 1971). */
function productError(a: number, b: number): number {
  const aHigh = highHalf(a);
  const bHigh = highHalf(b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

function writeText(bytes: Uint8Array, at: number, text: string): number {
  for (let i = 0; i < text.length; i++) bytes[at++] = text.charCodeAt(i);
  return at;
}

/** The last `count` digits of a 31-bit number, ending before `end`. */
function writeDigits(bytes: Uint8Array, end: number, value: number, count: number): void {
  for (let left = value | 0; count > 0; count--) {
    const rest = (left / 10) | 0;
    bytes[--end] = ZERO + left - 10 * rest;
    left = rest;
  }
}

/** Writes a number in ASCII, with 17 significant digits unless 15 or fewer do. Returns where it ends. */
export function writeDecimal(bytes: Uint8Array, at: number, value: number): number {
  const size = Math.abs(value);
  if (!(size >= 1e-5 && size < 1e13)) return writeText(bytes, at, String(value));
  let decimals = 16;
  while (size * POWERS[decimals] >= 1e17) decimals--;
  while (size * POWERS[decimals] < 1e16) decimals++;
  const shorter = POWERS[decimals - 2];
  if (Math.floor(size * shorter + 0.5) / shorter === size) return writeText(bytes, at, String(value));

  // The 17 digits, as 8 and 9.
  const scaled = size * POWERS[decimals];
  let upper = Math.floor(scaled / 1e9);
  let lower = scaled - upper * 1e9 + Math.floor(productError(size, POWERS[decimals]) + 0.5);
  const carry = Math.floor(lower / 1e9);
  upper += carry;
  lower -= carry * 1e9;

  if (value < 0) bytes[at++] = MINUS;
  const whole = Math.max(17 - decimals, 1);
  const end = at + whole + 1 + decimals;
  writeDigits(bytes, end, lower, 9);
  writeDigits(bytes, end - 9, upper, whole + decimals - 9);
  for (const point = at + whole; at < point; at++) bytes[at] = bytes[at + 1];
  bytes[at] = POINT;
  return end;
}
