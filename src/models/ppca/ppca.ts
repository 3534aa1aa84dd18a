import { SonorantError } from '../../core/errors.js';
import type { Matrix } from '../../core/arrays/matrix.js';
import { cholesky, inverseOf } from '../../numeric/cholesky.js';
import { plusDiagonal } from '../../numeric/combine.js';
import { multiply } from '../../numeric/multiply.js';
import { checkVectors, type VectorTransform } from '../backend/transform.js';
import { checkKind } from '../check-kind.js';

/** Probabilistic PCA: a vector is mean + loadings · z + noise, with z standard normal (Tipping and Bishop, 1999). */
export interface Ppca {
  readonly kind: 'ppca';
  readonly mean: Float64Array;
  /** W: dimensions × rank. After training its columns are orthogonal, the longest first. */
  readonly loadings: Matrix;
  /** σ², the same in every dimension. */
  readonly noiseVariance: number;
}

/** M⁻¹ and log det M, where M = WᵀW + σ² I. */
export function ppcaPosterior({ mean, loadings, noiseVariance }: Omit<Ppca, 'kind'>): {
  inverse: Matrix;
  logDeterminant: number;
} {
  checkVectors(loadings, 'loadings');
  const possible = loadings.rows === mean.length && loadings.cols > 0 && noiseVariance > 0;
  const factor =
    possible && cholesky(plusDiagonal(multiply(loadings, loadings, { transposeA: true }), noiseVariance));
  if (factor) return { inverse: inverseOf(factor), logDeterminant: factor.logDeterminant };
  throw new SonorantError('bad-data', {
    problem: 'This is not a possible PPCA model.',
    remedy: 'Give a mean, loadings of dimensions × rank, and a positive noiseVariance.',
  });
}

/** The transform that takes a vector to the posterior mean of its z. */
export function ppcaTransform(model: Ppca): VectorTransform {
  checkKind(model, 'ppca');
  const matrix = multiply(ppcaPosterior(model).inverse, model.loadings, { transposeB: true });
  return { kind: 'transform', steps: [{ type: 'affine', mean: model.mean, matrix }] };
}
