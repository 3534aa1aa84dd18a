import { rowOf, toFloat64, zeroMatrix, type Frames, type Matrix } from '../../core/arrays/matrix.js';
import { checkNumber } from '../../core/options.js';
import type { EmOptions, EmResult, EmSteps, EmUpdateContext } from '../../em/contract.js';
import { dimensionsOf, type FrameSource } from '../../em/frame-source.js';
import { checkTrainingCapacity } from '../../em/capacity.js';
import { emOptionsOf } from '../../em/train.js';
import { cholesky, unpackSymmetric } from '../../numeric/cholesky.js';
import { diagonalOf, plusDiagonal, scaledRows, symmetrised } from '../../numeric/combine.js';
import { symmetricEigen } from '../../numeric/eigen.js';
import { multiply } from '../../numeric/multiply.js';
import { addScaled, sum, transpose } from '../../numeric/vectors.js';
import { checkDimensions } from '../check-frames.js';
import { sumTerms } from '../device/gpu-mixture.js';
import { trainOnDevice, type GpuExpectation } from '../device/train-on-device.js';
import { DEFAULT_VARIANCE_FLOOR, dimensionScales } from '../gmm/gmm-steps.js';
import { checkGmm, type Gmm } from '../gmm/gmm.js';
import { trainGmm } from '../gmm/train-gmm.js';
import { componentsWanted } from '../kmeans/train-kmeans.js';
import {
  checkFullGmm,
  evaluateFullGmm,
  fullGmmOnGpu,
  mixtureMean,
  prepareFullGmm,
  termCount,
  type FullGmm,
  type PreparedFullGmm,
} from './full-gmm.js';

export interface FullGmmOptions extends EmOptions {
  /** How many Gaussians, started from a diagonal GMM. Give this or `start`. */
  readonly components?: number;
  /** A model to go on from, full or diagonal. */
  readonly start?: Omit<FullGmm, 'kind'> | Omit<Gmm, 'kind'>;
  readonly seed?: number;
  /** The least variance in any direction, with each dimension scaled to the data's variance. 0.001 by default. */
  readonly varianceFloor?: number;
  /** A component with fewer frames than this keeps its mean and covariance. The dimensions plus 1 by default. */
  readonly minFrames?: number;
  /** Drops posteriors under this fraction of their frame's largest. 0 by default. */
  readonly prune?: number;
}

type Settings = Required<Pick<FullGmmOptions, 'varianceFloor' | 'minFrames' | 'prune'>>;

const DIAGONAL_ITERATIONS = 10;
const SHARD_OPERATIONS = 2e10;
/** Below this the covariance could not be inverted accurately. */
const LEAST_FLOOR = 1e-10;

export const fullGmmExpectation: Omit<EmSteps<FullGmm, PreparedFullGmm, Frames>, 'prepare' | 'update'> = {
  module: import.meta.url,
  name: 'fullGmmExpectation',
  zeros: ({ coefficients }) => ({ terms: new Float64Array(coefficients.data.length) }),
  accumulate(prepared, frames, { terms }) {
    const { rows, cols } = prepared.coefficients;
    return {
      objective: sum(evaluateFullGmm(prepared, frames, { rows: cols, cols: rows, data: terms })),
      count: frames.rows,
    };
  },
};

export const gpuFullGmmExpectation: GpuExpectation<FullGmm, PreparedFullGmm> = {
  ...fullGmmExpectation,
  name: 'gpuFullGmmExpectation',
  async accumulateShard(gmm, blocks, { terms }) {
    const { sums, logLikelihood, count } = await sumTerms(fullGmmOnGpu(gmm), blocks, 'products', {
      gpu: gmm.gpu,
    });
    addScaled(terms, sums.data);
    return { objective: logLikelihood, count };
  },
};

/** The likeliest covariance that is at least diag(`floors`) in every direction. */
function floored(covariance: Matrix, floors: Float64Array, context: EmUpdateContext): Matrix {
  if (
    cholesky(
      plusDiagonal(
        covariance,
        floors.map((floor) => -floor),
      ),
    )
  )
    return covariance;
  const rescaled = (matrix: Matrix, by: Float64Array): Matrix =>
    scaledRows(transpose(scaledRows(matrix, by)), by);
  const { values, vectors } = symmetricEigen(
    rescaled(
      covariance,
      floors.map((floor) => floor ** -0.5),
    ),
  );
  context.report('covariance eigenvalues floored', values.filter((value) => value < 1).length);
  const raised = multiply(
    vectors,
    scaledRows(
      vectors,
      values.map((value) => Math.max(value, 1)),
    ),
    { transposeA: true },
  );
  return symmetrised(rescaled(raised, floors.map(Math.sqrt)));
}

function updated(gmm: FullGmm, sums: Float64Array, settings: Settings, context: EmUpdateContext): FullGmm {
  const { rows, cols } = gmm.means;
  const terms = { rows, cols: termCount(cols), data: sums };
  const origin = mixtureMean(gmm);
  const counts = gmm.weights.map((_, c) => rowOf(terms, c)[0]);
  const [means, variances] = [zeroMatrix(rows, cols), zeroMatrix(rows, cols)];
  const estimates = Array.from(counts, (count, c) => {
    const averages = rowOf(terms, c).map((value) => (count > 0 ? value / count : 0));
    const shift = { rows: 1, cols, data: averages.subarray(1, 1 + cols) };
    const covariance = unpackSymmetric(averages.subarray(1 + cols), cols);
    multiply(shift, shift, { transposeA: true, scale: -1, addTo: covariance });
    rowOf(means, c).set(origin.map((value, d) => value + shift.data[d]));
    rowOf(variances, c).set(diagonalOf(covariance));
    return covariance;
  });
  const fraction = Math.max(settings.varianceFloor, LEAST_FLOOR);
  const floors = dimensionScales({ counts, means, variances }).map((scale) => fraction * scale);
  const covariances = zeroMatrix(rows, cols * cols);
  counts.forEach((count, c) => {
    if (count > 0 && count >= settings.minFrames)
      return rowOf(covariances, c).set(floored(estimates[c], floors, context).data);
    rowOf(means, c).set(rowOf(gmm.means, c));
    rowOf(covariances, c).set(rowOf(gmm.covariances, c));
    context.report('starved components left as they were', 1);
  });
  const total = sum(counts);
  return { kind: 'full-gmm', weights: counts.map((count) => count / total), means, covariances };
}

function asFull(start: NonNullable<FullGmmOptions['start']>): FullGmm {
  if ('covariances' in start) checkFullGmm(start, 'start');
  else checkGmm(start, 'start');
  const { rows, cols } = start.means;
  const covariances = 'covariances' in start ? toFloat64(start.covariances) : zeroMatrix(rows, cols * cols);
  if ('variances' in start)
    start.variances.data.forEach((variance, at) => (covariances.data[at * cols + (at % cols)] = variance));
  const total = sum(start.weights);
  const weights = Float64Array.from(start.weights, (weight) => weight / total);
  return { kind: 'full-gmm', weights, means: toFloat64(start.means), covariances };
}

/**
 * A full-covariance GMM by maximum likelihood, on the rows of a matrix or the speech frames of a store.
 * The objective is the mean log-likelihood of a frame.
 */
export async function trainFullGmm(source: FrameSource, options: FullGmmOptions): Promise<EmResult<FullGmm>> {
  const dimensions = dimensionsOf(source);
  const components = componentsWanted(options.components, options.start?.means.rows);
  const settings: Settings = {
    varianceFloor: checkNumber('varianceFloor', options.varianceFloor ?? DEFAULT_VARIANCE_FLOOR, 0),
    minFrames: checkNumber('minFrames', options.minFrames ?? dimensions + 1, 0),
    prune: options.prune ?? 0,
  };
  checkTrainingCapacity('Full GMM', components * termCount(dimensions), 'Lower `components`', options);
  const diagonal = {
    ...emOptionsOf({ ...options, stage: undefined }, 'Diagonal start'),
    iterations: DIAGONAL_ITERATIONS,
  };
  const start = asFull(
    options.start ?? (await trainGmm(source, { ...diagonal, components, seed: options.seed })).model,
  );
  checkDimensions(dimensions, start.means.cols);
  return trainOnDevice(
    {
      ...fullGmmExpectation,
      settings,
      prepare: (gmm) => prepareFullGmm(gmm, settings.prune),
      update: (gmm, { terms }, context) => updated(gmm, terms, settings, context),
    },
    gpuFullGmmExpectation,
    start,
    source,
    emOptionsOf(options, 'Full GMM'),
    Math.ceil(SHARD_OPERATIONS / (4 * components * termCount(dimensions))),
  );
}
