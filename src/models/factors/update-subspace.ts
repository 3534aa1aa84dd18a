// The M-step for one subspace: loadings_c = (Σ F_c E[w]ᵀ) (Σ N_c E[w wᵀ])⁻¹, for each component.
import { defineTask, type Task } from '../../core/work/executor.js';
import { rowOf, rowRange, type FloatArray, type Matrix } from '../../core/arrays/matrix.js';
import { runInOrder } from '../../core/work/work.js';
import type { EmStatistics, EmUpdateContext } from '../../em/contract.js';
import { cholesky, gaussianPosteriors, packedLength, unpackSymmetric } from '../../numeric/cholesky.js';
import { addProduct, multiply } from '../../numeric/multiply.js';
import {
  copyFloats,
  inPrecision,
  newFloats,
  reusableFloats,
  type Precision,
} from '../../numeric/precision.js';
import { dot } from '../../numeric/vectors.js';
import { evenRanges, type SubspaceSizes } from './subspace-expectation.js';

/** A component with fewer frames than this in all the data says nothing about its loadings. */
export const LEAST_FRAMES = 1;

const PART_COMPONENTS = 64;
/** Moments are transposed in tiles, so that their reads from memory overlap. */
const [ROWS_AT_ONCE, COLUMNS_AT_ONCE] = [8, 32];

export interface UpdateSettings extends SubspaceSizes {
  readonly precision: Precision;
  readonly withExplained: boolean;
}

/** For the components from `start`, one for each count. */
interface PartInput extends UpdateSettings {
  readonly start: number;
  readonly counts: Float64Array;
  /** Of all components. */
  readonly moments: Float64Array;
  readonly cross: Float64Array;
  readonly rotation: Matrix | undefined;
}

interface PartOutput {
  readonly loadings: Float64Array;
  readonly explained: Float64Array;
  readonly unused: number;
}

const [takeColumns, takePacked, takeCross, takeInverse, takeSolved] = Array.from(
  { length: 5 },
  reusableFloats,
);

/** The moments of `count` components from `start`, in a row for each. */
function momentsOf(
  { moments, components, rank }: PartInput,
  start: number,
  count: number,
): Matrix<FloatArray> {
  const rows = takeColumns(count, packedLength(rank), 'float64');
  const { cols, data } = rows;
  for (let top = 0; top < cols; top += ROWS_AT_ONCE) {
    const bottom = Math.min(top + ROWS_AT_ONCE, cols);
    for (let c = 0; c < count; c++) {
      for (let at = top; at < bottom; at++) data[c * cols + at] = moments[at * components + start + c];
    }
  }
  return rows;
}

/** cross moments⁻¹, which the next call overwrites. Undefined if the moments are singular in that precision. */
function solved(cross: Matrix, moments: FloatArray, precision: Precision): Matrix<FloatArray> | undefined {
  const { rows, cols } = cross;
  const packed = takePacked(1, moments.length, precision);
  copyFloats(packed.data, moments);
  if (!gaussianPosteriors(packed, newFloats(1, cols, precision), 'covariance')) return undefined;
  const inverse = unpackSymmetric(packed.data, cols, takeInverse(cols, cols, precision));
  return multiply(inPrecision(cross, precision, takeCross), inverse, {
    into: takeSolved(rows, cols, precision),
  });
}

// This task runs exactly once, in this process, so it can overwrite `cross` with the loadings.
export const solveLoadings: Task<PartInput, PartOutput> = defineTask(
  import.meta.url,
  'solveLoadings',
  (input) => {
    const { dimensions, rank, precision, start, counts, cross, withExplained } = input;
    const all = { rows: counts.length * dimensions, cols: rank, data: cross };
    const rotation = input.rotation && inPrecision(input.rotation, precision);
    const explained = new Float64Array(all.rows);
    let unused = 0;
    for (let first = 0; first < counts.length; first += COLUMNS_AT_ONCE) {
      const moments = momentsOf(input, start + first, Math.min(COLUMNS_AT_ONCE, counts.length - first));
      for (let c = first; c < first + moments.rows; c++) {
        const own = rowRange(all, c * dimensions, (c + 1) * dimensions);
        const solvedIn = (wanted: Precision): Matrix<FloatArray> | undefined =>
          solved(own, rowOf(moments, c - first), wanted);
        const loadings = counts[c] >= LEAST_FRAMES && (solvedIn(precision) ?? solvedIn('float64'));
        if (!loadings) {
          own.data.fill(0);
          unused++;
          continue;
        }
        for (let d = 0; withExplained && d < dimensions; d++)
          explained[c * dimensions + d] = dot(rowOf(loadings, d), rowOf(own, d));
        if (!rotation) own.data.set(loadings.data);
        else
          addProduct(
            { ...own, data: own.data.fill(0) },
            inPrecision(loadings, precision, takeCross),
            rotation,
          );
      }
    }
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
  settings: UpdateSettings & { readonly minimumDivergence: boolean },
  context: EmUpdateContext,
): Promise<Float64Array> {
  const { components, dimensions, rank, minimumDivergence } = settings;
  const rotation = minimumDivergence
    ? divergenceRotation(unpackSymmetric(sums.prior, rank), sums.rows[0])
    : undefined;
  sums.counts.forEach((count, c) => {
    const dropped =
      count > 0 && count < LEAST_FRAMES && rowRange(loadings, c * dimensions, (c + 1) * dimensions);
    if (dropped && dropped.data.some((value) => value !== 0)) context.restructured();
  });
  const inputs = evenRanges(components, Math.ceil(components / PART_COMPONENTS)).map(([start, end]) => ({
    ...settings,
    rotation,
    start,
    counts: sums.counts.subarray(start, end),
    moments: sums.moments,
    cross: sums.cross.subarray(start * dimensions * rank, end * dimensions * rank),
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
