// The factor-analysis core of i-vectors, ISV and JFA: a supervector's offset from the UBM is `loadings · w`,
// with w standard normal. Given centred statistics N and F, w is Gaussian with precision I + Σ_c N_c G_c and
// mean precision⁻¹ loadingsᵀ Σ⁻¹ F, where G_c = loadings_cᵀ Σ_c⁻¹ loadings_c (Kenny et al., 2005).
import { SonorantError } from '../../core/errors.js';
import { withHugePages } from '../../core/arrays/huge-pages.js';
import {
  checkFinite,
  checkShape,
  rowOf,
  rowRange,
  zeroMatrix,
  type Matrix,
} from '../../core/arrays/matrix.js';
import { reusableMatrix } from '../../core/arrays/reusable.js';
import type { Allocate } from '../../core/work/shared-zeros.js';
import { gaussianPosteriors, packedLength, packSymmetric } from '../../numeric/cholesky.js';
import { clamp } from '../../numeric/clamp.js';
import { multiply } from '../../numeric/multiply.js';
import { addScaledRows } from '../../numeric/scaled-rows.js';
import { dot, sum } from '../../numeric/vectors.js';
import { precisionOf } from '../full-gmm/full-gmm.js';
import type { BaumWelchStatistics } from '../statistics/statistics.js';
import type { Ubm } from '../statistics/ubm.js';

/** What the posterior of the factors needs. */
export interface Subspace {
  /** Σ⁻¹ loadings: (components · dimensions) × rank. */
  readonly weighted: Matrix;
  /** Each component's G, packed. */
  readonly grams: Matrix;
}

export type Sums = Pick<BaumWelchStatistics, 'zeroth' | 'first'>;

export interface FactorPosteriors {
  /** rows × rank. */
  readonly means: Matrix;
  /** Each row's E[w wᵀ], packed, if that was asked for. The next inference overwrites it. */
  readonly moments: Matrix;
  /** How much the subspace raises the log-likelihood of all the rows, with the factors integrated out. */
  readonly gain: number;
}

const BLOCK_BYTES = 36 << 20;
const MOST_BLOCK_ROWS = 252;
const LEAST_BLOCK_ROWS = 24;

const takeGram = reusableMatrix();
const takeMoments = reusableMatrix();

/** The memory that one utterance takes while its posterior is found. */
export const bytesPerRow = (means: Matrix, rank: number): number =>
  8 * (means.data.length + packedLength(rank));

/** Utterances in one product: enough that reading the model does not dominate the time. */
export function blockRows(means: Matrix, rank: number): number {
  const fitting = Math.floor(BLOCK_BYTES / bytesPerRow(means, rank));
  return clamp(fitting, LEAST_BLOCK_ROWS, MOST_BLOCK_ROWS);
}

export function checkLoadings(loadings: Matrix, means: Matrix, where: string): void {
  checkShape(loadings ?? {}, where);
  checkFinite(loadings, where);
  if (loadings.rows === means.data.length) return;
  throw new SonorantError('mismatch', {
    where,
    problem: `There are ${loadings.rows} rows, but the background model has ${means.rows} × ${means.cols} means.`,
    remedy: 'Give a row for each mean.',
  });
}

export function emptySubspace(
  means: Matrix,
  rank: number,
  allocate: Allocate = (length) => withHugePages(new Float64Array(length)),
): Subspace {
  const matrix = (rows: number, cols: number): Matrix => ({ rows, cols, data: allocate(rows * cols) });
  return { weighted: matrix(means.data.length, rank), grams: matrix(means.rows, packedLength(rank)) };
}

/** Fills in component `c`. The covariances of `noise` are Σ. */
export function fillComponent({ weighted, grams }: Subspace, loadings: Matrix, noise: Ubm, c: number): void {
  const { cols } = noise.means;
  const [own, target] = [loadings, weighted].map((matrix) => rowRange(matrix, c * cols, (c + 1) * cols));
  target.data.fill(0);
  if (noise.kind === 'full-gmm') multiply(precisionOf(noise, c).precision, own, { addTo: target });
  else
    addScaledRows(
      target.data,
      own.data,
      rowOf(noise.variances, c).map((variance) => 1 / variance),
    );
  const gram = multiply(own, target, { transposeA: true, into: takeGram(own.cols, own.cols) });
  packSymmetric(gram, rowOf(grams, c));
}

export function prepareSubspace(loadings: Matrix, noise: Ubm, allocate?: Allocate): Subspace {
  const subspace = emptySubspace(noise.means, loadings.cols, allocate);
  for (let c = 0; c < noise.means.rows; c++) fillComponent(subspace, loadings, noise, c);
  return subspace;
}

/** The posterior of each row's factors. A row's result does not depend on the others. */
export function inferFactors(
  { weighted, grams }: Subspace,
  { zeroth, first }: Sums,
  withMoments = false,
): FactorPosteriors {
  const rank = weighted.cols;
  if (rank === 0) return { means: zeroMatrix(zeroth.rows, 0), moments: zeroMatrix(zeroth.rows, 0), gain: 0 };
  const moments = multiply(zeroth, grams, { into: takeMoments(zeroth.rows, grams.cols) });
  for (let row = 0, at = 0; row < moments.rows; row++) {
    for (let i = 0; i < rank; at += rank - i, i++) moments.data[at] += 1;
  }
  const means = multiply(first, weighted);
  const projections = means.data.slice();
  const logDeterminants = gaussianPosteriors(moments, means, withMoments ? 'second-moment' : 'none');
  if (logDeterminants)
    return { means, moments, gain: (dot(projections, means.data) - sum(logDeterminants)) / 2 };
  throw new SonorantError('bad-data', {
    problem: 'The posterior of the factors is singular: the loadings or the counts are far too large.',
    remedy: 'Check the statistics, and the scale of the starting model.',
  });
}

/** Each row of factors as a supervector offset. */
export function offsetsOf(factors: Matrix, loadings: Matrix): Matrix {
  return multiply(factors, loadings, { transposeB: true });
}

/** F += scale × N · offset, in place. With `starts`, all the rows of a group take that group's offset. */
export function addOffsets(
  { zeroth, first }: Sums,
  offsets: Matrix,
  scale: number,
  starts?: Uint32Array,
): void {
  for (let g = 0; g < offsets.rows; g++) {
    for (let row = starts?.[g] ?? g; row < (starts?.[g + 1] ?? g + 1); row++)
      addScaledRows(rowOf(first, row), rowOf(offsets, g), rowOf(zeroth, row), scale);
  }
}
