// Both kinds of PLDA say that a vector is mean + F h + noise, where h is standard normal and the speaker's own.
import { SonorantError } from '../../core/errors.js';
import { rowOf, zeroMatrix, type Matrix } from '../../core/arrays/matrix.js';
import { cholesky, type Cholesky } from '../../numeric/cholesky.js';
import { plusDiagonal, scaledRows } from '../../numeric/combine.js';
import { symmetricEigen } from '../../numeric/eigen.js';
import { multiply } from '../../numeric/multiply.js';
import { dot, transpose } from '../../numeric/vectors.js';
import { checkVectors, type VectorTransform } from '../backend/transform.js';
import { checkKind } from '../check-kind.js';
import { preparedOnce } from '../prepared-once.js';

/** Two-covariance PLDA, as in Kaldi (Ioffe, 2006). */
export interface Plda {
  readonly kind: 'plda';
  /** What vectors go through first. */
  readonly transform?: VectorTransform;
  readonly mean: Float64Array;
  /** The covariance of speakers' means. */
  readonly between: Matrix;
  /** The covariance of a speaker's vectors. */
  readonly within: Matrix;
}

/** PLDA with speaker and channel subspaces and diagonal noise (Prince and Elder, 2007). */
export interface SubspacePlda extends Pick<Plda, 'transform' | 'mean'> {
  readonly kind: 'subspace-plda';
  /** F: dimensions × rank. */
  readonly speakerLoadings: Matrix;
  /** G: dimensions × rank. */
  readonly channelLoadings: Matrix;
  readonly variances: Float64Array;
}

/** The model with h rotated so that its elements stay independent given any number of vectors. */
export interface DiagonalPlda {
  /** F: dimensions × rank. */
  readonly loadings: Matrix;
  /** Fᵀ within⁻¹, which turns a centred vector into its evidence about h. */
  readonly weighted: Matrix;
  /** ψ, the diagonal of Fᵀ within⁻¹ F: between- over within-speaker variance. */
  readonly ratios: Float64Array;
  readonly within: Cholesky;
}

function refuse(problem: string): never {
  throw new SonorantError('bad-data', {
    where: 'PLDA',
    problem,
    remedy: 'Give a model as training returns it.',
  });
}

function withinFactor(model: Plda | SubspacePlda): Cholesky {
  checkKind(model, 'plda', 'subspace-plda');
  const size = model.mean.length;
  const parts =
    model.kind === 'plda' ? [model.between, model.within] : [model.speakerLoadings, model.channelLoadings];
  for (const part of parts) checkVectors(part, 'PLDA');
  const agree =
    model.kind === 'plda' ? parts.every(({ cols }) => cols === size) : model.variances.length === size;
  if (!agree || parts.some(({ rows }) => rows !== size)) refuse('The shapes of the model disagree.');
  const within =
    model.kind === 'plda'
      ? model.within
      : plusDiagonal(multiply(parts[1], parts[1], { transposeB: true }), model.variances);
  return cholesky(within) ?? refuse('The within-speaker covariance is singular.');
}

function diagonalise(model: Plda | SubspacePlda): DiagonalPlda {
  const within = withinFactor(model);
  const whitener = within.inverseLower;
  let ratios: Float64Array;
  /** (lower⁻¹ F)ᵀ, whose rows are orthogonal. */
  let whitened: Matrix;
  if (model.kind === 'plda') {
    const { values, vectors } = symmetricEigen(
      multiply(multiply(whitener, model.between), whitener, { transposeB: true }),
    );
    ratios = values.map((value) => Math.max(value, 0));
    whitened = scaledRows(vectors, ratios.map(Math.sqrt));
  } else {
    const given = transpose(multiply(whitener, model.speakerLoadings));
    const { values, vectors } = symmetricEigen(multiply(given, given, { transposeB: true }));
    ratios = values.map((value) => Math.max(value, 0));
    whitened = multiply(vectors, given);
  }
  return {
    loadings: multiply(within.lower, whitened, { transposeB: true }),
    weighted: multiply(whitened, whitener),
    ratios,
    within,
  };
}

export const diagonalised: typeof diagonalise = preparedOnce(diagonalise);

/** The posterior variances of h given `count` vectors. */
export function posteriorVariances(ratios: Float64Array, count: number): Float64Array {
  return ratios.map((ratio) => 1 / (1 + count * ratio));
}

/**
 * rows × rank: the evidence of each centred mean of `counts` vectors, summed over them. With `normaliseLength`,
 * each mean is first scaled to the length that the model expects of it, as Kaldi does.
 */
export function evidenceOf(
  plda: DiagonalPlda,
  centred: Matrix,
  counts: Float64Array,
  normaliseLength: boolean,
): Matrix {
  const evidence = multiply(centred, plda.weighted, { transposeB: true });
  const whitened = normaliseLength
    ? multiply(centred, plda.within.inverseLower, { transposeB: true })
    : zeroMatrix(0, 0);
  counts.forEach((count, row) => {
    const b = rowOf(evidence, row);
    let scale = count;
    if (normaliseLength) {
      // xᵀ (between + within / count)⁻¹ x, by the matrix inversion lemma.
      let squared = count * dot(rowOf(whitened, row), rowOf(whitened, row));
      for (let k = 0; k < b.length; k++) squared -= (count * b[k]) ** 2 / (1 + count * plda.ratios[k]);
      if (squared > 0) scale *= Math.sqrt(centred.cols / squared);
    }
    for (let k = 0; scale !== 1 && k < b.length; k++) b[k] *= scale;
  });
  return evidence;
}
