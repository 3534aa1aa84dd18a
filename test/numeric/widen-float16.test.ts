import { expect, it } from 'vitest';
import { decodeFloat16 } from '../../src/core/arrays/float16.js';
import { widenFloat16 } from '../../src/numeric/widen-float16.js';
import { describeEachVariant } from '../support/variants.js';

describeEachVariant('widenFloat16', () => {
  it.each([0, 1, 63, 64, 77, 65536, 65539, 65703])('equals the plain decoder on %i values', (count) => {
    const bits = Uint16Array.from({ length: count + 1 }, (_, i) => i * 40503).subarray(1);
    const values = widenFloat16(bits, new Float32Array(count + 1).fill(7));
    expect(decodeFloat16(bits).findIndex((value, i) => !Object.is(value, values[i]))).toBe(-1);
    expect(values[count]).toBe(7);
  });
});
