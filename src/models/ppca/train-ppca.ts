import { SonorantError } from '../../core/errors.js';
import { rowRange, toFloat64, zeroMatrix, type Frames } from '../../core/arrays/matrix.js';
import { keyedRandom } from '../../core/random.js';
import { counted } from '../../core/text/text.js';
import type { EmOptions, EmResult, EmSteps } from '../../em/contract.js';
import { frameData } from '../../em/frame-data.js';
import { countFrames, dimensionsOf, sampleFrames, type FrameSource } from '../../em/frame-source.js';
import { checkTrainingCapacity } from '../../em/capacity.js';
import { emOptionsOf, trainEm } from '../../em/train.js';
import { cholesky } from '../../numeric/cholesky.js';
import { plus, scaled } from '../../numeric/combine.js';
import { symmetricEigen } from '../../numeric/eigen.js';
import { multiply } from '../../numeric/multiply.js';
import { addVector } from '../../numeric/scaled-rows.js';
import { dot } from '../../numeric/vectors.js';
import { weightedMean } from '../backend/scatter.js';
import { centredOn } from '../backend/transform.js';
import { checkDimensions } from '../check-frames.js';
import { supportedRank } from '../factors/starting-loadings.js';
import { ppcaPosterior, type Ppca } from './ppca.js';

export interface PpcaOptions extends EmOptions {
  /** How many components. Give this or `start`. */
  readonly rank?: number;
  /** A model to go on from. */
  readonly start?: Omit<Ppca, 'kind'>;
  readonly seed?: number;
}

type PreparedPpca = Omit<Ppca, 'kind'> & ReturnType<typeof ppcaPosterior>;

const BLOCK_VALUES = 1 << 20;
const SHARD_OPERATIONS = 2e10;
const START_SAMPLE = 1024;
/** The least noise, as a fraction of the data's mean variance. */
const NOISE_FLOOR = 1e-8;

export const ppcaSteps: EmSteps<Ppca, PreparedPpca, Frames> = {
  module: import.meta.url,
  name: 'ppcaSteps',
  prepare: (model) => ({ ...model, ...ppcaPosterior(model) }),
  zeros: ({ loadings: { rows, cols } }) => ({
    count: new Float64Array(1),
    squares: new Float64Array(1),
    first: new Float64Array(rows),
    cross: new Float64Array(rows * cols),
  }),
  accumulate({ mean, loadings, noiseVariance, inverse, logDeterminant }, frames, sums) {
    const step = Math.max(Math.floor(BLOCK_VALUES / frames.cols), 48);
    let distance = 0;
    for (let start = 0; start < frames.rows; start += step) {
      const x = centredOn(rowRange(frames, start, Math.min(start + step, frames.rows)), mean);
      const projected = multiply(x, loadings);
      const z = multiply(projected, inverse);
      const squares = dot(x.data, x.data);
      distance += (squares - dot(projected.data, z.data)) / noiseVariance;
      sums.squares[0] += squares;
      addVector(
        sums.first,
        multiply({ rows: 1, cols: x.rows, data: new Float64Array(x.rows).fill(1) }, x).data,
      );
      multiply(x, z, { transposeA: true, addTo: { ...loadings, data: sums.cross } });
    }
    sums.count[0] += frames.rows;
    const constant =
      frames.cols * Math.log(2 * Math.PI) + (frames.cols - loadings.cols) * Math.log(noiseVariance);
    return { objective: -(frames.rows * (constant + logDeterminant) + distance) / 2, count: frames.rows };
  },
  // The mean and covariance of z are fitted too and folded into the model, as minimum divergence does for i-vectors.
  update(model, { count: [count], squares: [squares], first, cross }, context) {
    const { inverse } = ppcaPosterior(model);
    const projection = multiply(model.loadings, inverse);
    const shift = { rows: 1, cols: first.length, data: first.map((value) => value / count) };
    const covariance = scaled({ ...model.loadings, data: cross }, 1 / count);
    multiply(shift, multiply(shift, projection), { transposeA: true, scale: -1, addTo: covariance });
    const factor = cholesky(
      plus(multiply(projection, covariance, { transposeA: true }), inverse, model.noiseVariance),
    );
    const total = squares / count - dot(shift.data, shift.data);
    if (!factor || !(total > 0)) throw noVariation();
    const loadings = multiply(covariance, factor.inverseLower, { transposeB: true });
    const left = total - dot(loadings.data, loadings.data);
    if (left < NOISE_FLOOR * total) context.report('noise variances floored', 1);
    const noiseVariance = Math.max(left, NOISE_FLOOR * total) / loadings.rows;
    // Orthogonal columns keep M diagonal, and so accurate to invert however small the noise.
    const { vectors } = symmetricEigen(multiply(loadings, loadings, { transposeA: true }));
    const mean = model.mean.map((value, d) => value + shift.data[d]);
    return { kind: 'ppca', mean, loadings: multiply(loadings, vectors, { transposeB: true }), noiseVariance };
  },
};

function noVariation(): SonorantError {
  return new SonorantError('bad-data', {
    where: 'PPCA',
    problem: 'The data does not vary enough to have components.',
    remedy: 'Give at least three different rows, with at least two dimensions.',
  });
}

function randomStart(source: FrameSource, wanted: number, options: PpcaOptions): Ppca {
  const { seed = 0 } = options;
  const dimensions = dimensionsOf(source);
  // With a component for every direction in the data, no noise would be left.
  const most = Math.min(dimensions - 1, countFrames(source, dimensions + 1) - 2);
  if (most < 1) throw noVariation();
  const reason = most === dimensions - 1 ? counted(dimensions, 'dimension') : counted(most + 2, 'row');
  const rank = supportedRank('rank', wanted, most, reason, options);
  checkTrainingCapacity('PPCA', dimensions * rank, 'Lower `rank`', options);
  const loadings = zeroMatrix(dimensions, rank);
  const sample = toFloat64(sampleFrames(source, START_SAMPLE, seed));
  const mean = weightedMean(sample, new Float64Array(sample.rows).fill(1));
  const { data } = centredOn(sample, mean);
  const variance = dot(data, data) / data.length || 1;
  const random = keyedRandom(seed, 'PPCA start');
  loadings.data.set(loadings.data.map(() => Math.sqrt(variance / loadings.cols) * random.normal()));
  // Noise above a component's variance would shrink it to nearly nothing, and EM is slow to bring one back.
  return { kind: 'ppca', mean, loadings, noiseVariance: 1e-4 * variance };
}

/**
 * Probabilistic PCA by EM, on the rows of a matrix or the speech frames of a store. It never forms a
 * dimensions × dimensions matrix. The objective is the mean log-likelihood of a row.
 */
export async function trainPpca(source: FrameSource, options: PpcaOptions): Promise<EmResult<Ppca>> {
  const { start: given, rank = given?.loadings.cols } = options;
  if (rank === undefined || rank !== (given?.loadings.cols ?? rank)) {
    const problem = given
      ? `rank is ${rank}, but the starting model's is ${given.loadings.cols}.`
      : 'The rank is not given.';
    throw new SonorantError('bad-option', { problem, remedy: 'Give either rank or start.' });
  }
  if (given) checkDimensions(dimensionsOf(source), given.mean.length);
  const start: Ppca = given ? { ...given, kind: 'ppca' } : randomStart(source, rank, options);
  const data = frameData(source, Math.ceil(SHARD_OPERATIONS / (4 * start.loadings.data.length)));
  return trainEm(ppcaSteps, start, data, emOptionsOf(options, 'PPCA'));
}
