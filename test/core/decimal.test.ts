import fc from 'fast-check';
import { expect, it } from 'vitest';
import { MOST_DECIMAL_BYTES, writeDecimal } from '../../src/core/io/decimal.js';
import { keyedRandom } from '../../src/core/random.js';

const bytes = Buffer.alloc(3 + MOST_DECIMAL_BYTES);
const text = (value) => bytes.toString('latin1', 3, writeDecimal(bytes, 3, value));

it('keeps short numbers short, and gives others 17 digits', () => {
  expect([0, 0.1, -2.5, 1e21, 1e-7, Math.PI, -1 / 300].map(text).join(' ')).toBe(
    '0 0.1 -2.5 1e+21 1e-7 3.1415926535897931 -0.0033333333333333335',
  );
});

it('reads back to the same bits, at every size and beside every power of ten', () => {
  const random = keyedRandom(0, 'decimals');
  const values = fc.sample(fc.double({ noNaN: true }), { numRuns: 2000, seed: 0 });
  for (let power = -7; power < 17; power++) {
    for (let step = -40; step <= 40; step++) values.push(Number(`1e${power}`) * (1 + step * 2 ** -53));
    for (let i = 0; i < 3000; i++) values.push(random.normal() * 10 ** power);
  }
  expect(values.filter((value) => Number(text(value)) !== value)).toEqual([]);
});
