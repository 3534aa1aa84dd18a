import { SonorantError } from '../../core/errors.js';
import { rowOf, type FloatArray, type Matrix } from '../../core/arrays/matrix.js';
import { checkNumber } from '../../core/options.js';
import { counted } from '../../core/text/text.js';
import type { EmResult } from '../../em/contract.js';
import { dot } from '../../numeric/vectors.js';
import { subspaceExpectation, type SubspaceExpectation } from '../factors/subspace-expectation.js';
import { inferFactors } from '../factors/infer-factors.js';
import { checkStartUbm, startingLoadings, supportedRank } from '../factors/starting-loadings.js';
import { trainSubspace, type FactorOptions, type SubspacePlan } from '../factors/train-subspace.js';
import { LEAST_FRAMES } from '../factors/update-subspace.js';
import { singleGroups } from '../groups.js';
import { openStatistics, type OpenStatistics, type StatisticsSource } from '../statistics/statistics-data.js';
import { checkUbm, identityOf, variancesOf, type Ubm } from '../statistics/ubm.js';
import { noiseOf, type IvectorExtractor } from './ivector.js';

export interface IvectorOptions extends FactorOptions {
  /** The background model that the statistics were computed under. */
  readonly ubm: Ubm;
  /** The length of an i-vector. 100 by default, or that of `start`. */
  readonly rank?: number;
  /** A model to go on from. */
  readonly start?: Pick<IvectorExtractor, 'loadings' | 'variances'> & { readonly ubm?: Ubm };
  /** Also fits the factors' prior in each iteration, which converges much sooner. On by default. */
  readonly minimumDivergence?: boolean;
  /** Also trains residual variances. It needs second-order statistics and a diagonal UBM. Off by default. */
  readonly updateVariances?: boolean;
  /** The least residual variance, as a fraction of the UBM's. 0.1 by default. */
  readonly varianceFloor?: number;
}

/** What residual variances add to the log-likelihood, for each unit of zeroth- and second-order sums. */
interface VarianceTerms {
  readonly zeroth: Float64Array;
  readonly second: Float64Array;
}

function varianceTerms(residual: Matrix, original: Matrix): VarianceTerms {
  const zeroth = new Float64Array(residual.rows);
  const second = residual.data.map((variance, at) => {
    zeroth[Math.floor(at / residual.cols)] += Math.log(original.data[at] / variance) / 2;
    return (1 / original.data[at] - 1 / variance) / 2;
  });
  return { zeroth, second };
}

export const ivectorExpectation: SubspaceExpectation<VarianceTerms | undefined, FloatArray> =
  subspaceExpectation({ module: import.meta.url, name: 'ivectorExpectation' }, (subspace, block, terms) => {
    const posteriors = inferFactors(subspace, block, true);
    let { gain } = posteriors;
    for (let u = 0; terms && block.second && u < block.second.rows; u++)
      gain += dot(terms.zeroth, rowOf(block.zeroth, u)) + dot(terms.second, rowOf(block.second, u));
    return { ...posteriors, gain };
  });

function residualVariances(
  ubm: Ubm,
  statistics: OpenStatistics,
  fraction: number,
): SubspacePlan<unknown>['updateNoise'] {
  if (ubm.kind !== 'gmm' || !statistics.hasSecond) {
    throw new SonorantError('bad-option', {
      where: statistics.store?.path,
      problem: `Residual variances need ${ubm.kind === 'gmm' ? 'second-order statistics' : 'a diagonal UBM'}.`,
      remedy:
        ubm.kind === 'gmm' ? 'Compute the statistics with `second`.' : 'Train without `updateVariances`.',
    });
  }
  return ({ counts, second }, explained, context) => {
    const data = ubm.variances.data.map((original, at) => {
      const count = counts[Math.floor(at / ubm.variances.cols)];
      if (count < LEAST_FRAMES) return original;
      const variance = (second[at] - explained[at]) / count;
      const floor = Math.max(fraction, Number.EPSILON) * original;
      if (variance < floor) context.report('variances floored', 1);
      return Math.max(variance, floor);
    });
    return { ...ubm, variances: { ...ubm.variances, data } };
  };
}

/**
 * Trains a total-variability model on Baum-Welch statistics (Dehak et al., 2011). The objective is how much it
 * raises the log-likelihood of a frame over the UBM's, with the alignment fixed.
 *
 * @example
 * ```ts
 * import { loadModel, saveModel, trainIvector, type Gmm } from 'sonorant/models';
 * import { openStore } from 'sonorant/store';
 *
 * const ubm = loadModel<Gmm>('ubm.safetensors', 'gmm');
 * const { model } = await trainIvector(openStore('statistics'), { ubm, rank: 50 });
 * saveModel('extractor.safetensors', model);
 * ```
 */
export async function trainIvector(
  source: StatisticsSource,
  options: IvectorOptions,
): Promise<EmResult<IvectorExtractor>> {
  const { ubm, start, rank, seed, minimumDivergence = true, updateVariances = false } = options;
  const varianceFloor = checkNumber('varianceFloor', options.varianceFloor ?? 0.1, 0, 1);
  const identity = identityOf(ubm);
  checkStartUbm(start, identity);
  const statistics = openStatistics(source, identity, options);
  const updateNoise = updateVariances ? residualVariances(ubm, statistics, varianceFloor) : undefined;
  const rows = Uint32Array.from(statistics.items).filter(statistics.hasSpeech);
  const size = ubm.means.data.length;
  const reason = rows.length < size ? counted(rows.length, 'utterance') : counted(size, 'mean');
  const loadings = startingLoadings(
    ubm,
    { name: 'loadings', given: start?.loadings, rank, seed },
    options,
    () => supportedRank('rank', rank ?? 100, Math.min(rows.length, size), reason, options),
  );
  const noise = noiseOf({ ubm, variances: start?.variances });
  if (noise !== ubm) checkUbm(noise);
  const { model, ...progress } = await trainSubspace(
    {
      stage: 'i-vector',
      expectation: ivectorExpectation,
      start: { loadings, noise },
      statistics,
      groups: singleGroups(rows),
      rounded: true,
      minimumDivergence,
      settings: updateVariances && [varianceFloor, identity.fingerprint],
      fixed: (state) => updateNoise && varianceTerms(variancesOf(state.noise), variancesOf(ubm)),
      updateNoise,
    },
    options,
  );
  const residual = (updateVariances || noise !== ubm) && { variances: variancesOf(model.noise) };
  return { ...progress, model: { kind: 'ivector', ubm, loadings: model.loadings, ...residual } };
}
