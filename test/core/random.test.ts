import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fillUniform, keyedRandom, permutation, sampleDistinct } from '../../src/core/random.js';

const mean = (values) => values.reduce((a, b) => a + b) / values.length;

describe('keyedRandom', () => {
  it('gives another stream for any other key, including swapped and run-together ones', () => {
    const keys = [
      [0, 'a'],
      [1, 'a'],
      [0, 'b'],
      [0, 'a', 0],
      [0, 'a', 1, 2],
      [0, 'a', 2, 1],
      [1, 'a', 0],
      [0, 'a', 1],
      [0, 'ab', 'c'],
      [0, 'a', 'bc'],
      [2 ** 32, 'a'],
    ];
    expect(new Set(keys.map((key) => keyedRandom(...key).uniform())).size).toBe(keys.length);
  });

  it('has uniform first draws over consecutive keys', () => {
    const bins = new Array(50).fill(0);
    for (let index = 0; index < 50_000; index++) bins[keyedRandom(0, 'test', index).integer(50)]++;
    // Chi-squared with 49 degrees of freedom passes 85.4 once in a thousand.
    expect(bins.reduce((total, count) => total + (count - 1000) ** 2 / 1000, 0)).toBeLessThan(85.4);
  });

  it('has the moments of a standard normal', () => {
    const random = keyedRandom(0, 'test');
    const draws = Array.from({ length: 100_000 }, () => random.normal());
    expect(Math.abs(mean(draws))).toBeLessThan(0.01);
    expect(mean(draws.map((x) => x ** 2))).toBeCloseTo(1, 1);
    expect(Math.abs(mean(draws.map((x) => x ** 4)) - 3)).toBeLessThan(0.1);
  });

  it('reaches every permutation about equally', () => {
    const counts = new Map();
    for (let i = 0; i < 6000; i++) {
      const order = permutation(3, keyedRandom(0, 'test', i)).join('');
      counts.set(order, (counts.get(order) ?? 0) + 1);
    }
    expect(counts.size).toBe(6);
    for (const count of counts.values()) expect(Math.abs(count - 1000)).toBeLessThan(100);
  });

  it('fills an array with the draws that it gives one by one', () => {
    const [random, filled] = [keyedRandom(3, 'fill', 'a', 2), new Float64Array(101)];
    fillUniform(filled, 3, 'fill', 'a', 2);
    expect(filled).toEqual(filled.map(() => random.uniform()));
  });

  it('samples the same first numbers, whether few are wanted or most', () => {
    const [few, most] = [40, 900].map((size) => sampleDistinct(1000, size, keyedRandom(1, 'sample')));
    expect(most.slice(0, 40)).toEqual(few);
  });

  it('samples distinct numbers in range', () => {
    fc.assert(
      fc.property(fc.nat(40), fc.nat(40), (count, size) => {
        const sample = sampleDistinct(count, size, keyedRandom(0, 'test'));
        expect(new Set(sample.filter((value) => value >= 0 && value < count)).size).toBe(
          Math.min(count, size),
        );
      }),
    );
  });
});
