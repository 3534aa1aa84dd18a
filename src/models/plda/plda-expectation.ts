// The E-step that both kinds of PLDA share. It needs only each speaker's mean, and the scatter about those.
import { fingerprint } from '../../core/fingerprint.js';
import { rowOf, rowRange, zeroMatrix, type Matrix } from '../../core/arrays/matrix.js';
import type { EmData, EmOptions, EmSteps, ShardReader, EmStatistics } from '../../em/contract.js';
import { inverseOf } from '../../numeric/cholesky.js';
import { plus, scaled, symmetrised } from '../../numeric/combine.js';
import { multiply } from '../../numeric/multiply.js';
import { addVector } from '../../numeric/scaled-rows.js';
import { dot, sum } from '../../numeric/vectors.js';
import { betweenScatter, scatterOf, weightedMean, weightedProducts } from '../backend/scatter.js';
import { regularised, type ShrinkageOptions } from '../backend/shrinkage.js';
import { centredOn, NO_TRANSFORM, type VectorTransform } from '../backend/transform.js';
import { openVectors, type VectorSource } from '../backend/vector-source.js';
import { joinGroups } from '../groups.js';
import { checkSpeakers, itemsBySpeaker, type SpeakerLabels } from '../speaker-labels.js';
import { diagonalised, type Plda, type SubspacePlda } from './plda.js';

/** Options that both kinds of PLDA share. `shrinkage` acts on the within-speaker scatter. */
export interface PldaDataOptions extends EmOptions, ShrinkageOptions {
  /** `speaker` by default. */
  readonly speakers?: SpeakerLabels;
  /** What the vectors go through first. The model keeps it, and so scores raw vectors. By default that of `start`. */
  readonly transform?: VectorTransform;
}

/** Centred means, a row for each speaker. */
interface SpeakerMeans {
  readonly counts: Float64Array;
  readonly means: Matrix;
}

export interface PldaData extends EmData<SpeakerMeans> {
  readonly vectors: number;
  readonly speakers: number;
  /** The mean of the speakers' means. */
  readonly mean: Float64Array;
  /** The sum of the vectors' outer products about `mean`. */
  readonly total: Matrix;
  /** Moment estimates, to start from. */
  readonly between: Matrix;
  readonly within: Matrix;
}

interface PreparedPlda {
  readonly weighted: Matrix;
  readonly ratios: Float64Array;
  /** The mean log-likelihood of a vector if h were zero. */
  readonly baseline: number;
}

export type PldaSteps<Model> = EmSteps<Model, PreparedPlda, SpeakerMeans>;

const SHARD_SPEAKERS = 512;

export const speakerReader: ShardReader<SpeakerMeans, number, SpeakerMeans> = {
  module: import.meta.url,
  name: 'speakerReader',
  blocks({ counts, means }, start) {
    const end = Math.min(start + SHARD_SPEAKERS, means.rows);
    return [{ counts: counts.subarray(start, end), means: rowRange(means, start, end) }];
  },
};

export async function pldaData(source: VectorSource, options: PldaDataOptions): Promise<PldaData> {
  const opened = openVectors(source, options);
  const groups = itemsBySpeaker(opened, options.speakers, opened.hasVector, options);
  checkSpeakers('PLDA', groups, 2);
  const scatter = await scatterOf(opened, joinGroups(groups), options.transform ?? NO_TRANSFORM, options);
  const { counts } = scatter;
  const [vectors, speakers] = [sum(counts), counts.length];
  const freedom = vectors - speakers;
  const within = regularised(
    scaled(scatter.within, 1 / freedom),
    freedom,
    'within-speaker covariance',
    options,
  ).covariance;
  const mean = weightedMean(
    scatter.means,
    counts.map(() => 1),
  );
  const means = centredOn(scatter.means, mean);
  const total = symmetrised(plus(betweenScatter(scatter, mean), within, freedom));
  return {
    reader: speakerReader,
    source: { counts, means },
    shards: Array.from(
      { length: Math.ceil(speakers / SHARD_SPEAKERS) },
      (_, shard) => shard * SHARD_SPEAKERS,
    ),
    fingerprint: () => fingerprint([counts, means, total]),
    vectors,
    speakers,
    mean,
    total,
    within,
    between: multiply(means, means, { transposeA: true, scale: 1 / speakers }),
  };
}

export const pldaExpectation: Omit<PldaSteps<unknown>, 'prepare' | 'update' | 'finish'> = {
  module: import.meta.url,
  name: 'pldaExpectation',
  zeros: ({ weighted: { rows, cols } }) => ({
    prior: new Float64Array(rows * rows),
    moments: new Float64Array(rows * rows),
    cross: new Float64Array(cols * rows),
  }),
  accumulate({ weighted, ratios, baseline }, { counts, means }, { prior, moments, cross }) {
    const factors = multiply(means, weighted, { transposeB: true });
    let gain = 0;
    counts.forEach((count, s) => {
      const h = rowOf(factors, s);
      for (let k = 0; k < h.length; k++) {
        const variance = 1 / (1 + count * ratios[k]);
        gain += ((count * h[k]) ** 2 * variance + Math.log(variance)) / 2;
        h[k] *= count * variance;
        prior[k * (h.length + 1)] += variance;
        moments[k * (h.length + 1)] += count * variance;
      }
    });
    addVector(prior, multiply(factors, factors, { transposeA: true }).data);
    addVector(moments, weightedProducts(factors, factors, counts).data);
    addVector(cross, weightedProducts(means, factors, counts).data);
    return { objective: gain + sum(counts) * baseline, count: sum(counts) };
  },
};

export function preparePlda(model: Plda | SubspacePlda, { total, vectors }: PldaData): PreparedPlda {
  const { weighted, ratios, within } = diagonalised(model);
  const distance = dot(inverseOf(within).data, total.data) / vectors;
  return {
    weighted,
    ratios,
    baseline: -(total.rows * Math.log(2 * Math.PI) + within.logDeterminant + distance) / 2,
  };
}

/** The E-step's sums as matrices, with h in the basis of `loadings`. */
export interface PldaSums {
  readonly loadings: Matrix;
  /** Σ E[h hᵀ] over speakers. */
  readonly prior: Matrix;
  /** Σ E[h hᵀ] over vectors. */
  readonly moments: Matrix;
  /** Σ x E[h]ᵀ. */
  readonly cross: Matrix;
  /** Σ x E[r]ᵀ, where r = x − F h. */
  readonly crossResidual: Matrix;
  /** Σ E[r hᵀ]. */
  readonly residualFactor: Matrix;
  /** Σ E[r rᵀ]. */
  readonly residual: Matrix;
}

export function pldaSums(model: Plda | SubspacePlda, sums: EmStatistics, { total }: PldaData): PldaSums {
  const { loadings } = diagonalised(model);
  const square = zeroMatrix(loadings.cols, loadings.cols);
  const [prior, moments] = [sums.prior, sums.moments].map((data) => ({ ...square, data }));
  const cross = { ...loadings, data: sums.cross };
  const crossResidual = plus(total, multiply(cross, loadings, { transposeB: true }), -1);
  const residualFactor = plus(cross, multiply(loadings, moments), -1);
  const residual = symmetrised(
    plus(crossResidual, multiply(loadings, residualFactor, { transposeB: true }), -1),
  );
  return { loadings, prior, moments, cross, crossResidual, residualFactor, residual };
}
