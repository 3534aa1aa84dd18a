import { SonorantError } from '../../core/errors.js';
import {
  checkShape,
  rowRange,
  toFrames,
  type FloatArray,
  type Frames,
  type Matrix,
} from '../../core/arrays/matrix.js';
import { checkNumber } from '../../core/options.js';
import { callKernel } from '../../numeric/kernels.js';
import { addScaledRows } from '../../numeric/scaled-rows.js';
import { checkFrames } from '../check-frames.js';
import type { ClusterSums } from '../kmeans/kmeans.js';
import { BLOCK_FRAMES, mixtureTable, paddedComponents } from '../mixture-table.js';

/** A Gaussian mixture with diagonal covariances. */
export interface Gmm {
  readonly kind: 'gmm';
  /** One for each component; they sum to 1. */
  readonly weights: Float64Array;
  /** components × dimensions. */
  readonly means: Matrix;
  /** components × dimensions. */
  readonly variances: Matrix;
}

/** A GMM as kernels/mixture.c reads it. */
export interface PreparedGmm {
  readonly components: number;
  readonly dimensions: number;
  readonly prune: number;
  readonly constants: Float32Array;
  readonly scales: Float32Array;
  readonly shifts: Float32Array;
  readonly means: Float32Array;
  /** Each float32 mean minus the true one. */
  readonly rounding: Float64Array;
}

/** Sums over frames, the second-order ones only where they are wanted. */
export type FrameSums = Omit<ClusterSums, 'second'> & { readonly second?: Float64Array };

/** Posteriors this far below a frame's largest are lost in float32 sums anyway. */
const NEGLIGIBLE = 1e-10;
/** With fewer components there is little to save, so by default nothing is pruned. */
export const LEAST_PRUNED_COMPONENTS = 32;
/** The log weight of a component that cannot occur. */
const IMPOSSIBLE = -1e30;
const NO_SUMS = new Float64Array(0);

/** Refuses a user's GMM unless its shapes agree and its values are possible. */
export function checkGmm({ weights, means, variances }: Omit<Gmm, 'kind'>, where: string): void {
  checkShape(means, `${where}.means`);
  checkShape(variances, `${where}.variances`);
  const agree =
    weights.length === means.rows && variances.rows === means.rows && variances.cols === means.cols;
  const possible =
    weights.every((weight) => weight >= 0 && weight < Infinity) &&
    weights.some((weight) => weight > 0) &&
    means.data.every(Number.isFinite) &&
    variances.data.every((variance) => variance > 0 && variance < Infinity);
  if (agree && possible) return;
  throw new SonorantError('bad-data', {
    where,
    problem: agree
      ? 'The GMM has an impossible weight, mean or variance.'
      : 'The shapes of the GMM disagree.',
    remedy:
      'Give a weight for each component, and finite means and positive variances of components × dimensions.',
  });
}

/** With `prune`, posteriors under that fraction of their frame's largest are dropped and the rest rescaled. */
export function prepareGmm({ weights, means, variances }: Gmm, prune = 0): PreparedGmm {
  const { rows: components, cols: dimensions } = means;
  const constants = new Float32Array(paddedComponents(components)).fill(IMPOSSIBLE);
  for (let c = 0; c < components; c++) {
    let constant = Math.log(weights[c]);
    for (let d = 0; d < dimensions; d++)
      constant -= Math.log(2 * Math.PI * variances.data[c * dimensions + d]) / 2;
    constants[c] = Math.max(constant, IMPOSSIBLE);
  }
  const scales = new Float32Array(variances.data.length);
  for (let at = 0; at < scales.length; at++) scales[at] = Math.sqrt(0.5 / variances.data[at]);
  return {
    components,
    dimensions,
    prune: Math.max(checkNumber('prune', prune, 0, 0.99), NEGLIGIBLE),
    constants,
    scales: mixtureTable(components, dimensions, (at) => scales[at]),
    shifts: mixtureTable(components, dimensions, (at) => means.data[at] * scales[at]),
    means: mixtureTable(components, dimensions, (at) => means.data[at]),
    rounding: means.data.map((mean) => Math.fround(mean) - mean),
  };
}

/**
 * The E-step. Returns the frames' total log-likelihood, and writes each one's to `perFrame` if given.
 * Adds to `sums` if given; those are about the float32 means, as `momentsOf` expects.
 */
export function evaluateFrames(
  gmm: PreparedGmm,
  frames: Frames,
  sums?: FrameSums,
  perFrame?: Float32Array,
): number {
  const logLikelihoods = perFrame ?? new Float32Array(frames.rows);
  let total = 0;
  for (let start = 0; start < frames.rows; start += BLOCK_FRAMES) {
    const block = rowRange(frames, start, Math.min(start + BLOCK_FRAMES, frames.rows));
    total += callKernel(
      'gmm_statistics',
      block.rows,
      gmm.components,
      gmm.dimensions,
      sums?.second ? 2 : sums ? 1 : 0,
      gmm.prune,
      block.data,
      gmm.constants,
      gmm.scales,
      gmm.shifts,
      gmm.means,
      logLikelihoods.subarray(start),
      sums?.zeroth ?? NO_SUMS,
      sums?.first ?? NO_SUMS,
      sums?.second ?? NO_SUMS,
    );
  }
  return total;
}

/** Fills zeroed `sums` with γ, γ(x − mean) and γ(x − mean)² over the blocks. Returns their log-likelihood. */
export function centredSums(gmm: PreparedGmm, blocks: Iterable<Frames>, sums: FrameSums): number {
  const { components, dimensions, rounding } = gmm;
  let logLikelihood = 0;
  for (const frames of blocks) logLikelihood += evaluateFrames(gmm, frames, sums);
  const { zeroth, first, second } = sums;
  for (let c = 0; second && c < components; c++) {
    for (let at = c * dimensions; at < (c + 1) * dimensions; at++)
      second[at] += rounding[at] * (2 * first[at] + zeroth[c] * rounding[at]);
  }
  addScaledRows(first, rounding, zeroth);
  return logLikelihood;
}

/** The natural log-likelihood of each row of `frames` (rows × dimensions). */
export function gmmLogLikelihoods(gmm: Gmm, frames: Matrix<FloatArray>): Float32Array {
  checkFrames(frames, gmm.means.cols);
  const perFrame = new Float32Array(frames.rows);
  evaluateFrames(prepareGmm(gmm), toFrames(frames), undefined, perFrame);
  return perFrame;
}
