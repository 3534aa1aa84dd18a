import type { AbxRow } from './abx-cells.js';
import { countBelow } from '../rates/error-curve.js';

export const ABX_AVERAGINGS = ['fastabx', 'abxpy', 'weighted'] as const;

/**
 * How cells become one figure. The first two end with a plain mean over the ordered pairs of categories.
 * - `fastabx`: over contexts and X's speaker together, then over A's speaker, as in ZeroSpeech 2021.
 * - `abxpy`: over speakers, then over contexts, as in ZeroSpeech 2015.
 * - `weighted`: every triplet counts alike.
 */
export type AbxAveraging = (typeof ABX_AVERAGINGS)[number];

/**
 * Adds the mistakes of the X at `position` to `errors`, by rival: 1 where B is nearer than A, and 1/2 for a tie.
 * `costs` runs from that X to every token of the rivals.
 */
export function countAbxErrors(
  { a, rivals }: AbxRow,
  position: number,
  costs: Float64Array,
  errors: Float64Array,
): void {
  const offset = rivals[0].start;
  const toA = costs.slice(a.start - offset, a.end - offset);
  // X cannot be its own A. A cost of minus infinity keeps that pair from counting as an error.
  if (position >= a.start && position < a.end) toA[position - a.start] = -Infinity;
  toA.sort();
  const negated = toA.map((cost) => -cost).reverse();
  rivals.forEach((b, rival) => {
    if (b === a) return;
    for (let at = b.start - offset; at < b.end - offset; at++) {
      const notNearer = toA.length - countBelow(toA, costs[at]);
      const further = countBelow(negated, -costs[at]);
      errors[rival] += (notNearer + further) / 2;
    }
  });
}

/** The error when A and X are of category `a`, and B of `b`. */
export interface AbxContrast<Category = string> {
  readonly a: Category;
  readonly b: Category;
  readonly error: number;
  readonly cells: number;
  readonly triplets: number;
}

export interface ContrastAverager {
  /** Takes rows in the order of their category, each with its errors by rival. */
  add(row: AbxRow, errors: Float64Array): void;
  finish(): void;
}

interface Tally {
  cells: number;
  triplets: number;
  /** By the value of the condition that is averaged last. */
  readonly means: Map<number, { sum: number; weight: number }>;
}

/** Averages cells into contrasts, holding one category's at a time. */
export function contrastAverager(
  averaging: AbxAveraging,
  onContrast: (contrast: AbxContrast<number>) => void,
): ContrastAverager {
  const tallies = new Map<number, Tally>();
  let category = -1;

  function finish(): void {
    for (const [b, { cells, triplets, means }] of [...tallies].sort(([p], [q]) => p - q)) {
      let total = 0;
      for (const { sum, weight } of means.values()) total += sum / weight;
      onContrast({ a: category, b, error: total / means.size, cells, triplets });
    }
    tallies.clear();
  }

  function add({ a, x, rivals }: AbxRow, errors: Float64Array): void {
    if (a.on !== category) finish();
    category = a.on;
    const last = { fastabx: a.speaker, abxpy: a.context, weighted: 0 }[averaging];
    const pairs = (x.end - x.start) * (a.end - a.start - Number(x === a));
    rivals.forEach((b, rival) => {
      if (b === a) return;
      const triplets = pairs * (b.end - b.start);
      const weight = averaging === 'weighted' ? triplets : 1;
      const tally: Tally = tallies.get(b.on) ?? { cells: 0, triplets: 0, means: new Map() };
      const mean = tally.means.get(last) ?? { sum: 0, weight: 0 };
      mean.sum += (weight * errors[rival]) / triplets;
      mean.weight += weight;
      tally.cells++;
      tally.triplets += triplets;
      tally.means.set(last, mean);
      tallies.set(b.on, tally);
    });
  }

  return { add, finish };
}
