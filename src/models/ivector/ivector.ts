import { rowRange, zeroMatrix, type Matrix } from '../../core/arrays/matrix.js';
import type { Allocate } from '../../core/work/shared-zeros.js';
import { checkKind } from '../check-kind.js';
import {
  blockRows,
  checkLoadings,
  inferFactors,
  prepareSubspace,
  type Subspace,
  type Sums,
} from '../factors/subspace.js';
import { checkedGroups, dealGroups } from '../groups.js';
import { preparedOnce } from '../prepared-once.js';
import { centredRows, checkStatistics, type BaumWelchStatistics } from '../statistics/statistics.js';
import { identityOf, type Ubm, type UbmIdentity } from '../statistics/ubm.js';

/** A total-variability model: an utterance's means are the UBM's plus `loadings` times its i-vector. */
export interface IvectorExtractor {
  readonly kind: 'ivector';
  readonly ubm: Ubm;
  /** T: (components · dimensions) × rank. */
  readonly loadings: Matrix;
  /** Residual variances, components × dimensions. Without them the UBM's serve. */
  readonly variances?: Matrix;
}

/** Plain data, to share between threads. */
export interface PreparedIvectors {
  readonly kind: 'prepared-ivector';
  readonly ubm: UbmIdentity;
  readonly subspace: Subspace;
}

/** The mixture whose covariances are the model's Σ. */
export function noiseOf({ ubm, variances }: Pick<IvectorExtractor, 'ubm' | 'variances'>): Ubm {
  return variances ? { kind: 'gmm', weights: ubm.weights, means: ubm.means, variances } : ubm;
}

export function prepareIvectors(model: IvectorExtractor, allocate?: Allocate): PreparedIvectors {
  checkKind(model, 'ivector');
  const ubm = identityOf(model.ubm);
  checkLoadings(model.loadings, ubm.means, 'loadings');
  return {
    kind: 'prepared-ivector',
    ubm,
    subspace: prepareSubspace(model.loadings, noiseOf(model), allocate),
  };
}

export const preparedIvectors: typeof prepareIvectors = preparedOnce(prepareIvectors);

/**
 * utterances × rank: the posterior mean of each utterance's factors (Dehak et al., 2011). One with no speech
 * gets zeros, the prior mean. The first call with a model also prepares it.
 */
export function extractIvectors(
  model: IvectorExtractor | PreparedIvectors,
  statistics: BaumWelchStatistics,
): Matrix {
  const { ubm, subspace } = model?.kind === 'prepared-ivector' ? model : preparedIvectors(model);
  checkStatistics(statistics, ubm);
  const rank = subspace.weighted.cols;
  const vectors = zeroMatrix(statistics.zeroth.rows, rank);
  const { zeroth, first, centred } = statistics;
  const isReady = centred && [zeroth, first].every(({ data }) => data instanceof Float64Array);
  const view = (rows: Uint32Array): Sums => ({
    zeroth: rowRange(zeroth, rows[0], rows[0] + rows.length),
    first: rowRange(first, rows[0], rows[0] + rows.length),
  });
  for (const { rows } of dealGroups(checkedGroups(undefined, vectors.rows), blockRows(ubm.means, rank))) {
    const { means } = inferFactors(subspace, isReady ? view(rows) : centredRows(statistics, rows, ubm.means));
    vectors.data.set(means.data, rows[0] * rank);
  }
  return vectors;
}
