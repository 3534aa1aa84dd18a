import { countBelow } from '../rates/error-curve.js';

export interface PrecisionCounter {
  /** Takes the cost of one different-word pair. */
  addDifferent(cost: number): void;
  /** The mean, over same-word pairs, of the precision among all pairs that cost no more. */
  averagePrecision(): number;
}

/**
 * Average precision as scikit-learn defines it, exactly, in memory that follows the same-word pairs alone.
 * Sorts `sameCosts` in place.
 */
export function precisionCounter(sameCosts: Float64Array): PrecisionCounter {
  sameCosts.sort();
  // Entry i counts the different-word pairs that are first accepted at the cost of same-word pair i.
  const admitted = new Float64Array(sameCosts.length + 1);
  return {
    addDifferent: (cost) => void admitted[countBelow(sameCosts, cost)]++,
    averagePrecision() {
      let [total, different] = [0, 0];
      for (let start = 0, end = 0; start < sameCosts.length; start = end) {
        while (sameCosts[end] === sameCosts[start]) different += admitted[end++];
        total += ((end - start) * end) / (end + different);
      }
      return total / sameCosts.length;
    },
  };
}
