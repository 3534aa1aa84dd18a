import { expect, it } from 'vitest';
import { meanSample, meanSquare, scaleInPlace } from '../../src/numeric/samples.js';
import { describeEachVariant } from '../support/variants.js';

describeEachVariant('passes over samples', () => {
  it.each([1, 15, 16, 77, 65539])('equal their closed forms on a ramp of %i', (n) => {
    const ramp = () => Float32Array.from({ length: n + 1 }, (_, i) => i).subarray(1);
    expect(meanSample(ramp())).toBe((n + 1) / 2);
    expect(meanSquare(ramp())).toBe(((n + 1) * (2 * n + 1)) / 6);
    expect(scaleInPlace(ramp(), -0.5).findIndex((value, i) => value !== -(i + 1) / 2)).toBe(-1);
    expect(scaleInPlace(ramp(), 2, ramp()).findIndex((value, i) => value !== 3 * (i + 1))).toBe(-1);
  });

  it('take nothing, and refuse too little to add', () => {
    expect(meanSquare(new Float32Array())).toBe(0);
    expect(() => scaleInPlace(new Float32Array(9), 1, new Float32Array(8))).toThrow(RangeError);
  });
});
