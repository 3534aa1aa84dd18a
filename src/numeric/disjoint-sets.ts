import { indexRange } from '../core/random.js';

/** Positions that are joined into ever larger sets, by union-find. */
export interface DisjointSets {
  join(a: number, b: number): void;
  /** The lowest position in its set. */
  firstOf(position: number): number;
}

export function disjointSets(count: number): DisjointSets {
  const parents = indexRange(count);
  function firstOf(position: number): number {
    while (parents[position] !== position) position = parents[position] = parents[parents[position]];
    return position;
  }
  return {
    firstOf,
    join(a, b) {
      const [p, q] = [firstOf(a), firstOf(b)];
      parents[Math.max(p, q)] = Math.min(p, q);
    },
  };
}
