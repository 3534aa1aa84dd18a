import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  sampleSameWordPairs,
  WORD_WEIGHTINGS,
  type WordPairSampling,
} from '../../../src/data/pairs/same-word-pairs.js';

const wordsOf = (sizes: number[]) => ({
  names: sizes.map((_, i) => `w${i}`),
  codes: Int32Array.from(sizes.flatMap((size, word) => Array(size).fill(word))),
});

function countsOf(sizes: number[], sampling: WordPairSampling) {
  const words = wordsOf(sizes);
  const counts = sizes.map(() => 0);
  for (const token of sampleSameWordPairs(words, sampling).first) counts[words.codes[token]]++;
  return counts;
}

test('pairs are distinct, of one word, within the cap, and as many as asked for or possible', () => {
  const sampling = fc.record({
    count: fc.integer({ min: 1, max: 200 }),
    maxPerWord: fc.integer({ min: 1, max: 60 }),
    weighting: fc.constantFrom(...WORD_WEIGHTINGS),
    seed: fc.nat(),
  });
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 14 })), sampling, (others, options) => {
      const sizes = [2, ...others];
      const words = wordsOf(sizes);
      const { first, second } = sampleSameWordPairs(words, options);
      const room = sizes.reduce((total, n) => total + Math.min((n * (n - 1)) / 2, options.maxPerWord), 0);
      expect(new Set(Array.from(first, (a, i) => String([a, second[i]].sort()))).size).toBe(
        Math.min(room, options.count),
      );
      expect(first.every((a, i) => a !== second[i] && words.codes[a] === words.codes[second[i]])).toBe(true);
      expect(Math.max(...countsOf(sizes, options))).toBeLessThanOrEqual(options.maxPerWord);
    }),
    { numRuns: 300 },
  );
});

test('words are weighted by their frequency', () => {
  expect(countsOf([99, 9999], { count: 300, weighting: 'uniform' })).toEqual([150, 150]);
  expect(countsOf([100, 400], { count: 300, weighting: 'proportional' })).toEqual([60, 240]);
  expect(countsOf([100, 400], { count: 300 })).toEqual([100, 200]);
  expect(countsOf([99, 9999], { count: 300, weighting: 'log' })).toEqual([100, 200]);
  expect(countsOf([3, 100, 100], { count: 303, weighting: 'uniform' })).toEqual([3, 150, 150]);
  expect(countsOf([100, 400], { maxPerWord: 50, weighting: 'sqrt' })).toEqual([25, 50]);
  expect(countsOf([1, 4, 20], { maxPerWord: 50 })).toEqual([0, 6, 50]);
  expect(countsOf([1, 4, 20], {})).toEqual([0, 6, 190]);
});

test('a word of 300,000 tokens is sampled without listing its pairs', () => {
  expect(countsOf([300_000], { count: 10 })).toEqual([10]);
  expect(() => countsOf([300_000], {})).toThrow('44,999,850,000 same-word pairs');
  expect(() => countsOf([1, 1], {})).toThrow('No word occurs twice among 2 tokens');
});
