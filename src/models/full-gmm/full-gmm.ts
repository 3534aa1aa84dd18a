// A Gaussian's log-density is linear in the terms 1, x and x xᵀ, and its sufficient statistics are their sums.
// So the E-step is two matrix products. It is float64, about the mixture's mean, since those terms cancel.
import { SonorantError } from '../../core/errors.js';
import {
  checkShape,
  rowOf,
  rowRange,
  toFrames,
  zeroMatrix,
  type FloatArray,
  type Matrix,
} from '../../core/arrays/matrix.js';
import { checkNumber } from '../../core/options.js';
import { cholesky, inverseOf, packedLength, packSymmetric } from '../../numeric/cholesky.js';
import { multiply } from '../../numeric/multiply.js';
import { addScaled, dot, indexOfLargest, sum, transpose } from '../../numeric/vectors.js';
import { checkFrames } from '../check-frames.js';
import type { GpuMixture } from '../device/gpu-mixture.js';

/** A Gaussian mixture with full covariances. */
export interface FullGmm {
  readonly kind: 'full-gmm';
  /** One for each component; they sum to 1. */
  readonly weights: Float64Array;
  /** components × dimensions. */
  readonly means: Matrix;
  /** components × dimensions²: each row is a symmetric matrix. */
  readonly covariances: Matrix;
}

export interface PreparedFullGmm {
  /** What the terms are taken about. */
  readonly origin: Float64Array;
  /** terms × components. */
  readonly coefficients: Matrix;
  /** Log posteriors this far below a frame's largest are dropped. */
  readonly cut: number;
}

const BLOCK_FRAMES = 252;
/** Smaller posteriors add nothing to a float64 sum, and their products could be denormal. */
const NEGLIGIBLE = 1e-30;
const IMPOSSIBLE = -1e30;

export const termCount = (dimensions: number): number => 1 + dimensions + packedLength(dimensions);

/** A view of one component's covariance. */
export function covarianceOf({ means, covariances }: Omit<FullGmm, 'kind'>, component: number): Matrix {
  return { rows: means.cols, cols: means.cols, data: rowOf(covariances, component) };
}

/** Refuses a user's mixture unless its shapes agree and its values are possible. */
export function checkFullGmm(gmm: Omit<FullGmm, 'kind'>, where: string): void {
  const { weights, means, covariances } = gmm;
  checkShape(means, `${where}.means`);
  checkShape(covariances, `${where}.covariances`);
  const agree =
    weights.length === means.rows && covariances.rows === means.rows && covariances.cols === means.cols ** 2;
  const possible =
    agree &&
    weights.some((weight) => weight > 0) &&
    means.data.every(Number.isFinite) &&
    weights.every((weight, c) => weight >= 0 && weight < Infinity && cholesky(covarianceOf(gmm, c)));
  if (possible) return;
  throw new SonorantError('bad-data', {
    where,
    problem: agree
      ? 'The GMM has an impossible weight, mean or covariance.'
      : 'The shapes of the GMM disagree.',
    remedy: 'Give each component a weight, a finite mean and a positive definite covariance.',
  });
}

/** The inverse and log determinant of one component's covariance. */
export function precisionOf(gmm: FullGmm, component: number): { precision: Matrix; logDeterminant: number } {
  const factor = cholesky(covarianceOf(gmm, component));
  if (factor) return { precision: inverseOf(factor), logDeterminant: factor.logDeterminant };
  throw new SonorantError('bad-data', {
    problem: `The covariance of component ${component} is singular.`,
    remedy: 'Train with a varianceFloor above 0.',
  });
}

export function mixtureMean({ weights, means }: FullGmm): Float64Array {
  const mean = new Float64Array(means.cols);
  weights.forEach((weight, c) => addScaled(mean, rowOf(means, c), weight));
  return mean;
}

/** With `prune`, posteriors under that fraction of their frame's largest are dropped and the rest rescaled. */
export function prepareFullGmm(gmm: FullGmm, prune = 0): PreparedFullGmm {
  const { rows: components, cols: dimensions } = gmm.means;
  const origin = mixtureMean(gmm);
  const coefficients = zeroMatrix(components, termCount(dimensions));
  for (let c = 0; c < components; c++) {
    const { precision, logDeterminant } = precisionOf(gmm, c);
    const mean = rowOf(gmm.means, c).map((value, d) => value - origin[d]);
    const linear = mean.map((_, d) => dot(rowOf(precision, d), mean));
    const constant = dimensions * Math.log(2 * Math.PI) + logDeterminant + dot(linear, mean);
    const row = rowOf(coefficients, c);
    row[0] = Math.max(Math.log(gmm.weights[c]), IMPOSSIBLE) - constant / 2;
    row.set(linear, 1);
    // An element off the diagonal stands for two.
    const quadratic = precision.data.map((value, at) => (at % (dimensions + 1) === 0 ? -value / 2 : -value));
    packSymmetric({ ...precision, data: quadratic }, row.subarray(1 + dimensions));
  }
  const cut = Math.log(Math.max(checkNumber('prune', prune, 0, 0.99), NEGLIGIBLE));
  return { origin, coefficients: transpose(coefficients), cut };
}

function fillTerms({ data }: Matrix, frames: Matrix<FloatArray>, origin: Float64Array): void {
  const { rows, cols } = frames;
  for (let t = 0, at = 0; t < rows; t++) {
    data[at++] = 1;
    const x = at;
    for (let d = 0; d < cols; d++) data[at++] = frames.data[t * cols + d] - origin[d];
    for (let i = x; i < x + cols; i++) {
      const value = data[i];
      for (let j = i; j < x + cols; j++) data[at++] = value * data[j];
    }
  }
}

/** Turns joint log-likelihoods into posteriors, in place, and returns the log of their sum. */
function normalise(joint: Float64Array, cut: number): number {
  const largest = joint[indexOfLargest(joint)];
  for (let c = 0; c < joint.length; c++)
    joint[c] = joint[c] - largest < cut ? 0 : Math.exp(joint[c] - largest);
  const total = sum(joint);
  for (let c = 0; c < joint.length; c++) joint[c] /= total;
  return largest + Math.log(total);
}

/** Each frame's log-likelihood. Adds the terms, weighted by posterior, to `sums` (components × terms) if given. */
export function evaluateFullGmm(
  gmm: PreparedFullGmm,
  frames: Matrix<FloatArray>,
  sums?: Matrix,
): Float64Array {
  const logLikelihoods = new Float64Array(frames.rows);
  const buffer = zeroMatrix(Math.min(BLOCK_FRAMES, frames.rows), gmm.coefficients.rows);
  for (let start = 0; start < frames.rows; start += BLOCK_FRAMES) {
    const block = rowRange(frames, start, Math.min(start + BLOCK_FRAMES, frames.rows));
    const terms = rowRange(buffer, 0, block.rows);
    fillTerms(terms, block, gmm.origin);
    const posteriors = multiply(terms, gmm.coefficients);
    for (let t = 0; t < block.rows; t++) logLikelihoods[start + t] = normalise(rowOf(posteriors, t), gmm.cut);
    if (sums) multiply(posteriors, terms, { transposeA: true, addTo: sums });
  }
  return logLikelihoods;
}

export function fullGmmOnGpu({ origin, coefficients, cut }: PreparedFullGmm): GpuMixture {
  return {
    origin,
    terms: 'products',
    coefficients: toFrames(coefficients),
    prune: Math.exp(cut),
    prunesLikelihood: true,
  };
}

/** The natural log-likelihood of each row of `frames` (rows × dimensions). */
export function fullGmmLogLikelihoods(gmm: FullGmm, frames: Matrix<FloatArray>): Float64Array {
  checkFrames(frames, gmm.means.cols);
  return evaluateFullGmm(prepareFullGmm(gmm), frames);
}
