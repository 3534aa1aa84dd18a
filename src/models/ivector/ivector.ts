import { rowRange, zeroMatrix, type FloatArray, type Matrix } from '../../core/arrays/matrix.js';
import type { Allocate } from '../../core/work/shared-zeros.js';
import { precisionOfData } from '../../numeric/precision.js';
import type { Store } from '../../store/store.js';
import { checkKind } from '../check-kind.js';
import { inferFactors } from '../factors/infer-factors.js';
import { blockRows, checkLoadings, precisionFor, prepareSubspace } from '../factors/subspace.js';
import type { ExactOption, Subspace, Sums } from '../factors/subspace.js';
import { checkedGroups, dealGroups } from '../groups.js';
import { preparedOnce } from '../prepared-once.js';
import { readCentred } from '../statistics/statistics-store.js';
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

export function prepareIvectors(
  model: IvectorExtractor,
  allocate?: Allocate,
  options: ExactOption = {},
): PreparedIvectors {
  checkKind(model, 'ivector');
  const ubm = identityOf(model.ubm);
  checkLoadings(model.loadings, ubm.means, 'loadings');
  return {
    kind: 'prepared-ivector',
    ubm,
    subspace: prepareSubspace(
      model.loadings,
      noiseOf(model),
      precisionFor(model.loadings, options),
      allocate,
    ),
  };
}

export const preparedIvectors = preparedOnce<IvectorExtractor, PreparedIvectors>(prepareIvectors);
const preparedExactly = preparedOnce((model: IvectorExtractor) =>
  prepareIvectors(model, undefined, { exact: true }),
);

/** The i-vectors of `count` rows, whose centred sums come a block at a time. */
export function ivectorsOf(
  { ubm, subspace }: PreparedIvectors,
  count: number,
  sumsOf: (rows: Uint32Array) => Sums<FloatArray>,
): Matrix {
  const rank = subspace.weighted.cols;
  const vectors = zeroMatrix(count, rank);
  const size = blockRows(ubm.means, rank, precisionOfData(subspace.weighted));
  for (const { rows } of dealGroups(checkedGroups(undefined, count), size))
    vectors.data.set(inferFactors(subspace, sumsOf(rows)).means.data, rows[0] * rank);
  return vectors;
}

/** For some items of a store of statistics, which must be under the model's UBM. */
export function storedIvectors(model: PreparedIvectors, store: Store, items: ArrayLike<number>): Matrix {
  const precision = precisionOfData(model.subspace.weighted);
  return ivectorsOf(model, items.length, (rows) =>
    readCentred(
      store,
      Array.from(rows, (row) => items[row]),
      model.ubm.means,
      precision,
    ),
  );
}

/**
 * utterances × rank: the posterior mean of each utterance's factors (Dehak et al., 2011). One with no speech
 * gets zeros, the prior mean. The first call with a model also prepares it.
 */
export function extractIvectors(
  model: IvectorExtractor | PreparedIvectors,
  statistics: BaumWelchStatistics,
  options: ExactOption = {},
): Matrix {
  const prepare = options.exact ? preparedExactly : preparedIvectors;
  const prepared = model?.kind === 'prepared-ivector' ? model : prepare(model);
  checkStatistics(statistics, prepared.ubm);
  const { zeroth, first, centred } = statistics;
  const isReady = centred && [zeroth, first].every(({ data }) => data instanceof Float64Array);
  return ivectorsOf(prepared, zeroth.rows, (rows) => {
    if (!isReady) return centredRows(statistics, rows, prepared.ubm.means);
    const [start, end] = [rows[0], rows[0] + rows.length];
    return { zeroth: rowRange(zeroth, start, end), first: rowRange(first, start, end) };
  });
}
