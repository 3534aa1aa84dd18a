import { SonorantError } from '../../core/errors.js';
import {
  rowOf,
  rowRange,
  toFloat64,
  zeroMatrix,
  type FloatArray,
  type Matrix,
} from '../../core/arrays/matrix.js';
import { attemptPosteriors, packedLength, packedProducts } from '../../numeric/cholesky.js';
import { scaledRows } from '../../numeric/combine.js';
import { addProduct, multiply } from '../../numeric/multiply.js';
import { inPrecision, precisionOfData, reusableFloats } from '../../numeric/precision.js';
import { addVector } from '../../numeric/scaled-rows.js';
import { dot, sum } from '../../numeric/vectors.js';
import type { Subspace, Sums } from './subspace.js';

export interface FactorPosteriors {
  /** rows × rank. */
  readonly means: Matrix;
  /** Each row's E[w wᵀ], packed, if that was asked for. The next inference overwrites it. */
  readonly moments: Matrix<FloatArray>;
  /** How much the subspace raises the log-likelihood of all the rows, with the factors integrated out. */
  readonly gain: number;
}

const [takeZeroth, takeFirst, takeMoments] = [reusableFloats(), reusableFloats(), reusableFloats()];

/** The sums themselves if they have the subspace's precision, else a copy that the next call overwrites. */
export function sumsFor({ weighted }: Subspace, { zeroth, first }: Sums<FloatArray>): Sums<FloatArray> {
  const precision = precisionOfData(weighted);
  return {
    zeroth: inPrecision(zeroth, precision, takeZeroth),
    first: inPrecision(first, precision, takeFirst),
  };
}

/** Σ N G and loadingsᵀ Σ⁻¹ F of one row, in float64 and without the stored G. That takes rank times as long. */
function exactTerms({ weighted, noise }: Subspace, sums: Sums<FloatArray>, row: number): [Matrix, Matrix] {
  const { cols } = noise.means;
  const [grams, gram] = [0, 1].map(() => zeroMatrix(1, packedLength(weighted.cols)));
  const projection = zeroMatrix(1, weighted.cols);
  rowOf(sums.zeroth, row).forEach((count, c) => {
    const own = toFloat64(rowRange(weighted, c * cols, (c + 1) * cols));
    const loadings =
      noise.kind === 'gmm'
        ? scaledRows(own, rowOf(noise.variances, c))
        : multiply({ rows: cols, cols, data: rowOf(noise.covariances, c) }, own);
    packedProducts(loadings, own, gram);
    addVector(grams.data, gram.data, count);
    const first = rowOf(sums.first, row).subarray(c * cols, (c + 1) * cols);
    addProduct(projection, toFloat64({ rows: 1, cols, data: first }), own);
  });
  return [grams, projection];
}

/** Turns each row of Σ N G into moments, in place. A row that is singular has a gain of Infinity. */
function solve(
  moments: Matrix<FloatArray>,
  projections: Matrix,
  withMoments: boolean,
): { means: Matrix; gains: Float64Array } {
  const rank = projections.cols;
  for (let row = 0, at = 0; row < moments.rows; row++) {
    for (let i = 0; i < rank; at += rank - i, i++) moments.data[at] += 1;
  }
  const means = inPrecision({ ...projections, data: projections.data.slice() }, precisionOfData(moments));
  const gains = attemptPosteriors(moments, means, withMoments ? 'second-moment' : 'none').map(
    (logDeterminant, row) => (dot(rowOf(projections, row), rowOf(means, row)) - logDeterminant) / 2,
  );
  return { means: toFloat64(means), gains };
}

/**
 * The posterior of each row's factors. A row's result does not depend on the others. One that is too
 * ill-conditioned for float32 is found again in float64.
 */
export function inferFactors(
  subspace: Subspace,
  sums: Sums<FloatArray>,
  withMoments = false,
): FactorPosteriors {
  const { weighted, grams } = subspace;
  const { rows } = sums.zeroth;
  if (weighted.cols === 0) return { means: zeroMatrix(rows, 0), moments: zeroMatrix(rows, 0), gain: 0 };
  const { zeroth, first } = sumsFor(subspace, sums);
  const moments = multiply(zeroth, grams, { into: takeMoments(rows, grams.cols, precisionOfData(grams)) });
  const projections = addProduct(zeroMatrix(rows, weighted.cols), first, weighted);
  const { means, gains } = solve(moments, projections, withMoments);
  for (let row = 0; row < rows && precisionOfData(grams) === 'float32'; row++) {
    if (Number.isFinite(gains[row])) continue;
    const [own, projection] = exactTerms(subspace, sums, row);
    const again = solve(own, projection, withMoments);
    rowOf(moments, row).set(own.data);
    rowOf(means, row).set(again.means.data);
    gains[row] = again.gains[0];
  }
  if (gains.every(Number.isFinite)) return { means, moments, gain: sum(gains) };
  throw new SonorantError('bad-data', {
    problem: 'The posterior of the factors is singular: the loadings or the counts are far too large.',
    remedy: 'Check the statistics, and the scale of the starting model.',
  });
}
