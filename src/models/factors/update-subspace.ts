// The M-step for one subspace: loadings_c = (Σ F_c E[w]ᵀ) (Σ N_c E[w wᵀ])⁻¹, for each component.
import { defineTask, type Task } from '../../core/work/executor.js';
import { rowOf, rowRange, zeroMatrix, type Matrix } from '../../core/arrays/matrix.js';
import { runInOrder } from '../../core/work/work.js';
import type { EmStatistics, EmUpdateContext } from '../../em/contract.js';
import { cholesky, gaussianPosteriors, packedLength, unpackSymmetric } from '../../numeric/cholesky.js';
import { multiply } from '../../numeric/multiply.js';
import { dot } from '../../numeric/vectors.js';
import { componentParts, type SubspaceSizes } from './subspace-expectation.js';

/** A component with fewer frames than this in all the data says nothing about its loadings. */
export const LEAST_FRAMES = 1;

interface PartInput extends Omit<SubspaceSizes, 'components'> {
  readonly counts: Float64Array;
  readonly moments: Float64Array;
  readonly cross: Float64Array;
  readonly rotation: Matrix | undefined;
  readonly withExplained: boolean;
}

interface PartOutput {
  readonly loadings: Float64Array;
  readonly explained: Float64Array;
  readonly unused: number;
}

// This task runs exactly once, in this process, so it can overwrite `cross` with the loadings.
export const solveLoadings: Task<PartInput, PartOutput> = defineTask(
  import.meta.url,
  'solveLoadings',
  ({ dimensions, rank, counts, moments, cross, rotation, withExplained }) => {
    const all = { rows: counts.length * dimensions, cols: rank, data: cross };
    const packed = { rows: counts.length, cols: packedLength(rank), data: moments };
    const [inverse, solved, origin] = [rank, dimensions, 1].map((rows) => zeroMatrix(rows, rank));
    const explained = new Float64Array(all.rows);
    let unused = 0;
    counts.forEach((count, c) => {
      const own = rowRange(all, c * dimensions, (c + 1) * dimensions);
      if (!(count >= LEAST_FRAMES && gaussianPosteriors(rowRange(packed, c, c + 1), origin, 'covariance'))) {
        own.data.fill(0);
        return void unused++;
      }
      multiply(own, unpackSymmetric(rowOf(packed, c), rank, inverse), { into: solved });
      for (let d = 0; withExplained && d < dimensions; d++)
        explained[c * dimensions + d] = dot(rowOf(solved, d), rowOf(own, d));
      if (rotation) multiply(solved, rotation, { into: own });
      else own.data.set(solved.data);
    });
    return { loadings: cross, explained, unused };
  },
);

/** Minimum divergence: the factors' prior is fitted too, then folded into the loadings to be standard again. */
export function divergenceRotation(secondMoments: Matrix, count: number): Matrix | undefined {
  return cholesky({ ...secondMoments, data: secondMoments.data.map((value) => value / count) })?.lower;
}

/**
 * Overwrites `loadings` and the large sums. With `withExplained`, returns diag(loadings · crossᵀ): the
 * part of the second-order sums that they explain.
 */
export async function updateLoadings(
  loadings: Matrix,
  sums: EmStatistics,
  settings: SubspaceSizes & Readonly<Record<'minimumDivergence' | 'withExplained', boolean>>,
  context: EmUpdateContext,
): Promise<Float64Array> {
  const { dimensions, rank, minimumDivergence, withExplained } = settings;
  const rotation = minimumDivergence
    ? divergenceRotation(unpackSymmetric(sums.prior, rank), sums.rows[0])
    : undefined;
  sums.counts.forEach((count, c) => {
    const dropped =
      count > 0 && count < LEAST_FRAMES && rowRange(loadings, c * dimensions, (c + 1) * dimensions);
    if (dropped && dropped.data.some((value) => value !== 0)) context.restructured();
  });
  const inputs = componentParts(settings).map(({ description: { start, end }, ranges }) => ({
    dimensions,
    rank,
    rotation,
    withExplained,
    counts: sums.counts.subarray(start, end),
    moments: sums.moments.subarray(...ranges.moments),
    cross: sums.cross.subarray(...ranges.cross),
  }));
  const explained = new Float64Array(loadings.rows);
  let row = 0;
  for await (const part of runInOrder(solveLoadings, inputs, context.work)) {
    loadings.data.set(part.loadings, row * rank);
    explained.set(part.explained, row);
    row += part.explained.length;
    context.report('unused components given no loadings', part.unused);
  }
  return explained;
}
