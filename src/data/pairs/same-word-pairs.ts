import { SonorantError } from '../../core/errors.js';
import { checkChoice, checkInteger } from '../../core/options.js';
import { keyedRandom, sampleDistinct } from '../../core/random.js';
import { rowsByCategory, type Categories } from '../../core/text/table.js';
import { counted, formatCount } from '../../core/text/text.js';
import { sum } from '../../numeric/vectors.js';

const WEIGHTS = {
  uniform: () => 1,
  proportional: (tokens: number) => tokens,
  sqrt: Math.sqrt,
  log: Math.log1p,
} as const;

/** A word's weight, from its number of tokens n: 1, n, √n or ln(1 + n). */
export type WordWeighting = keyof typeof WEIGHTS;
export const WORD_WEIGHTINGS = Object.keys(WEIGHTS) as WordWeighting[];
export const MOST_WORD_PAIRS = 5_000_000;

/** How many same-word pairs each word gets. With none of these, it gets every pair of its tokens. */
export interface WordPairSampling {
  /** Pairs in all. What one word cannot supply goes to the others. */
  readonly count?: number;
  readonly maxPerWord?: number;
  /**
   * How `count` is divided between words; by default `sqrt`. Without `count`, the heaviest word gets
   * `maxPerWord` and the others their share of that; by default `uniform`.
   */
  readonly weighting?: WordWeighting;
  readonly seed?: number;
}

/** Pair p joins tokens `first[p]` and `second[p]`. */
export interface PairList {
  readonly first: Uint32Array;
  readonly second: Uint32Array;
}

export const pairsAmong = (tokens: number): number => (tokens * (tokens - 1)) / 2;

/** Whole numbers that add up to `total`, in proportion to the weights as far as each one's limit allows. */
function apportion(total: number, weights: number[], limits: number[], phase: number): number[] {
  const order = weights
    .map((_, word) => word)
    .sort((a, b) => limits[a] / weights[a] - limits[b] / weights[b] || a - b);
  const quotas = weights.map(() => 0);
  let [left, weightLeft] = [total, sum(weights)];
  let next = 0;
  for (; next < order.length && limits[order[next]] * weightLeft <= left * weights[order[next]]; next++) {
    left -= quotas[order[next]] = limits[order[next]];
    weightLeft -= weights[order[next]];
  }
  // Rounding the running total keeps the sum exact, and each quota within 1 of its share.
  let [weightSoFar, given] = [0, 0];
  for (; next < order.length; next++) {
    weightSoFar += weights[order[next]];
    const due = next === order.length - 1 ? left : Math.floor((left * weightSoFar) / weightLeft + phase);
    given += quotas[order[next]] = Math.min(due - given, limits[order[next]]);
  }
  return quotas;
}

function quotasOf(sizes: number[], { count, maxPerWord, weighting, seed = 0 }: WordPairSampling): number[] {
  const cap = maxPerWord === undefined ? Infinity : checkInteger('maxPerWord', maxPerWord, 1);
  const limits = sizes.map((size) => Math.min(pairsAmong(size), cap));
  const weigh = WEIGHTS[checkChoice('weighting', weighting ?? 'sqrt', WORD_WEIGHTINGS)];
  const weights = sizes.map((size) => weigh(size));
  if (count !== undefined) {
    const phase = keyedRandom(seed, 'word quotas').uniform();
    return apportion(checkInteger('count', count, 1, MOST_WORD_PAIRS), weights, limits, phase);
  }
  if (weighting === undefined) return limits;
  if (cap === Infinity) {
    throw new SonorantError('bad-option', {
      problem: 'A weighting has no effect when every pair is taken.',
      remedy: 'Give count or maxPerWord with it.',
    });
  }
  const heaviest = weights.reduce((most, weight) => Math.max(most, weight));
  return limits.map((most, word) => Math.min(most, Math.ceil(cap * (weights[word] / heaviest))));
}

/** Distinct pairs of distinct tokens of one word. They are sampled by index, so the full list is never built. */
export function sampleSameWordPairs(words: Categories, sampling: WordPairSampling, where?: string): PairList {
  const repeated = rowsByCategory(words).filter((tokens) => tokens.length > 1);
  if (repeated.length === 0) {
    throw new SonorantError('bad-data', {
      where,
      problem: `No word occurs twice among ${counted(words.codes.length, 'token')}.`,
      remedy: 'Add recordings, or name the column that holds the word.',
    });
  }
  const quotas = quotasOf(
    repeated.map((tokens) => tokens.length),
    sampling,
  );
  const total = sum(quotas);
  if (total > MOST_WORD_PAIRS) {
    throw new SonorantError('limit', {
      where,
      problem: `That would be ${formatCount(total)} same-word pairs, and the limit is ${formatCount(MOST_WORD_PAIRS)}.`,
      remedy: 'Give a count, or lower the most pairs for each word.',
    });
  }
  const pairs = { first: new Uint32Array(total), second: new Uint32Array(total) };
  let filled = 0;
  repeated.forEach((tokens, word) => {
    const random = keyedRandom(sampling.seed ?? 0, 'same-word pairs', words.names[words.codes[tokens[0]]]);
    for (const number of sampleDistinct(pairsAmong(tokens.length), quotas[word], random)) {
      // Pairs are numbered (0, 1), (0, 2), (1, 2), (0, 3) and so on.
      const later = Math.floor((1 + Math.sqrt(1 + 8 * number)) / 2);
      const both = [tokens[number - pairsAmong(later)], tokens[later]];
      const side = random.integer(2);
      pairs.first[filled] = both[side];
      pairs.second[filled++] = both[1 - side];
    }
  });
  return pairs;
}
