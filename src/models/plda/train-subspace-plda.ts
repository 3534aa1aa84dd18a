import { SonorantError } from '../../core/errors.js';
import { identityMatrix, rowOf, rowRange, type Matrix } from '../../core/arrays/matrix.js';
import { counted } from '../../core/text/text.js';
import type { EmResult, EmUpdateContext } from '../../em/contract.js';
import { emOptionsOf, trainEm } from '../../em/train.js';
import { cholesky, inverseOf } from '../../numeric/cholesky.js';
import {
  columnRange,
  diagonalOf,
  plus,
  plusDiagonal,
  scaledRows,
  sideBySide,
} from '../../numeric/combine.js';
import { symmetricEigen } from '../../numeric/eigen.js';
import { multiply } from '../../numeric/multiply.js';
import { dot, transpose } from '../../numeric/vectors.js';
import { checkVectors, checkWidth } from '../backend/transform.js';
import type { VectorSource } from '../backend/vector-source.js';
import { supportedRank } from '../factors/starting-loadings.js';
import { divergenceRotation } from '../factors/update-subspace.js';
import {
  pldaData,
  pldaExpectation,
  pldaSums,
  preparePlda,
  type PldaData,
  type PldaDataOptions,
  type PldaSteps,
  type PldaSums,
} from './plda-expectation.js';
import type { SubspacePlda } from './plda.js';

/** @inline */
type Subspaces = Pick<SubspacePlda, 'speakerLoadings' | 'channelLoadings' | 'variances'>;

export interface SubspacePldaOptions extends PldaDataOptions {
  /** The rank of F. By default all that the speakers support. */
  readonly speakerRank?: number;
  /** The rank of G, which may be 0. Half the dimensions by default. */
  readonly channelRank?: number;
  /** A model to go on from. By default the leading eigenvectors of the between- and within-speaker covariances. */
  readonly start?: Subspaces & Pick<SubspacePlda, 'transform'>;
  /** Also fits the factors' priors in each iteration, which converges much sooner. On by default. */
  readonly minimumDivergence?: boolean;
}

/** The least noise, as a fraction of the within-speaker variance in its dimension. */
const NOISE_FLOOR = 1e-6;
/** At the start the channel subspace takes this share of the variance along its directions, and noise the rest. */
const START_CHANNEL_SHARE = 0.5;

/** dimensions × rank: the leading eigenvectors, scaled to `share` of their variance. */
function leadingLoadings(covariance: Matrix, rank: number, share: number): Matrix {
  const { values, vectors } = symmetricEigen(covariance);
  return transpose(
    scaledRows(
      rowRange(vectors, 0, rank),
      values.map((value) => Math.sqrt(share * Math.max(value, 0))),
    ),
  );
}

function startingSubspaces(data: PldaData, options: SubspacePldaOptions): Subspaces {
  const { start, speakerRank, channelRank } = options;
  const size = data.mean.length;
  if (start) {
    const { speakerLoadings, channelLoadings, variances } = start;
    for (const loadings of [speakerLoadings, channelLoadings]) checkVectors(loadings, 'start');
    checkWidth(size, speakerLoadings.rows);
    const agree = (rank: number | undefined, { cols }: Matrix): boolean => cols === (rank ?? cols);
    if (agree(speakerRank, speakerLoadings) && agree(channelRank, channelLoadings))
      return { speakerLoadings, channelLoadings, variances };
    throw new SonorantError('bad-option', {
      problem: 'The starting model has other ranks.',
      remedy: 'Give either ranks or start.',
    });
  }
  const reason = `${counted(data.vectors, 'vector')} of ${counted(data.speakers, 'speaker')} in ${counted(size, 'dimension')}`;
  const [mostSpeaker, mostChannel] = [data.speakers - 1, data.vectors - data.speakers].map((most) =>
    Math.min(most, size),
  );
  const speakers = supportedRank('speakerRank', speakerRank ?? mostSpeaker, mostSpeaker, reason, options);
  const wanted = channelRank ?? Math.min(size >> 1, mostChannel);
  const channels = wanted === 0 ? 0 : supportedRank('channelRank', wanted, mostChannel, reason, options);
  const channelLoadings = leadingLoadings(data.within, channels, START_CHANNEL_SHARE);
  const variances = diagonalOf(data.within).map(
    (variance, d) => variance - dot(rowOf(channelLoadings, d), rowOf(channelLoadings, d)),
  );
  return { speakerLoadings: leadingLoadings(data.between, speakers, 1), channelLoadings, variances };
}

function inverse(matrix: Matrix): Matrix {
  const factor =
    matrix.rows > 0 ? cholesky(matrix) : { lower: matrix, inverseLower: matrix, logDeterminant: 0 };
  if (factor) return inverseOf(factor);
  throw new SonorantError('bad-data', {
    where: 'PLDA',
    problem: 'The factors have become dependent.',
    remedy: 'Lower the ranks, or give a shrinkage.',
  });
}

// Given h, the channel factors are w = K (x − F h) plus noise of their own. [F G] is the regression of x on both.
function updated(
  model: Subspaces,
  sums: PldaSums,
  data: PldaData,
  minimumDivergence: boolean,
  context: EmUpdateContext,
): Subspaces {
  const weighted = scaledRows(
    model.channelLoadings,
    model.variances.map((variance) => 1 / variance),
  );
  const posterior = inverse(plusDiagonal(multiply(model.channelLoadings, weighted, { transposeA: true }), 1));
  const k = multiply(posterior, weighted, { transposeB: true });
  const channelMoments = plus(
    multiply(multiply(k, sums.residual), k, { transposeB: true }),
    posterior,
    data.vectors,
  );
  const mixed = multiply(k, sums.residualFactor);
  const moments = sideBySide(
    transpose(sideBySide(sums.moments, transpose(mixed))),
    transpose(sideBySide(mixed, channelMoments)),
  );
  const cross = sideBySide(sums.cross, multiply(sums.crossResidual, k, { transposeB: true }));
  const loadings = multiply(cross, inverse(moments));

  const floors = diagonalOf(data.within).map((variance) => NOISE_FLOOR * variance);
  const variances = diagonalOf(data.total).map((total, d) => {
    const variance = (total - dot(rowOf(loadings, d), rowOf(cross, d))) / data.vectors;
    if (variance < floors[d]) context.report('variances floored', 1);
    return Math.max(variance, floors[d]);
  });
  const part = (start: number, prior: Matrix, count: number): Matrix => {
    const rotation = minimumDivergence && prior.rows > 0 ? divergenceRotation(prior, count) : undefined;
    return multiply(columnRange(loadings, start, start + prior.rows), rotation ?? identityMatrix(prior.rows));
  };
  return {
    speakerLoadings: part(0, sums.prior, data.speakers),
    channelLoadings: part(sums.prior.rows, channelMoments, data.vectors),
    variances,
  };
}

/**
 * PLDA with speaker and channel subspaces by EM (Prince and Elder, 2007), on vectors labelled by speaker.
 * The objective is the mean log-likelihood of a vector.
 */
export async function trainSubspacePlda(
  source: VectorSource,
  options: SubspacePldaOptions = {},
): Promise<EmResult<SubspacePlda>> {
  const { transform = options.start?.transform, minimumDivergence = true } = options;
  const data = await pldaData(source, { ...options, transform });
  const steps: PldaSteps<SubspacePlda> = {
    ...pldaExpectation,
    settings: { minimumDivergence },
    prepare: (model) => preparePlda(model, data),
    update: (model, sums, context) => ({
      ...model,
      ...updated(model, pldaSums(model, sums, data), data, minimumDivergence, context),
    }),
  };
  const start = { ...(transform && { transform }), mean: data.mean, ...startingSubspaces(data, options) };
  return trainEm(steps, { kind: 'subspace-plda', ...start }, data, emOptionsOf(options, 'PLDA'));
}
