import type { Frames } from '../../core/arrays/matrix.js';
import { checkChoice } from '../../core/options.js';
import type { EmSteps, EmUpdateContext } from '../../em/contract.js';
import type { ClusterSums } from '../kmeans/kmeans.js';
import { pooledMoments, sumLengths, type Moments } from '../moments.js';
import { evaluateFrames, type Gmm, type PreparedGmm } from './gmm.js';

export const GMM_PARAMETERS = ['weights', 'means', 'variances'] as const;
export type GmmParameter = (typeof GMM_PARAMETERS)[number];

export const DEFAULT_VARIANCE_FLOOR = 1e-3;
/** Below this fraction of its mean, a deviation is finer than float32 features can show. */
const RESOLUTION = 2 ** -22;

/** The E-step that maximum likelihood and MAP share. Each adds its own `prepare` and `update`. */
export const gmmExpectation: Omit<EmSteps<Gmm, PreparedGmm, Frames>, 'prepare' | 'update'> = {
  module: import.meta.url,
  name: 'gmmExpectation',
  zeros: () => ({}),
  large: ({ components, dimensions }) => sumLengths(components, dimensions),
  accumulate: (prepared, frames, sums) => ({
    objective: evaluateFrames(prepared, frames, sums as ClusterSums),
    count: frames.rows,
  }),
};

export function parametersToUpdate(names: readonly string[]): GmmParameter[] {
  const chosen = names.map((name) => checkChoice('update', name, GMM_PARAMETERS));
  return GMM_PARAMETERS.filter((name) => chosen.includes(name));
}

/** Each dimension's variance over all the data. A constant dimension borrows the average of the others. */
export function dimensionScales(moments: Moments): Float64Array {
  const { mean, variance } = pooledMoments(moments);
  const varies = (value: number, d: number): boolean => value > (RESOLUTION * mean[d]) ** 2;
  const varying = variance.filter(varies);
  const typical = varying.length > 0 ? varying.reduce((a, b) => a + b) / varying.length : 1;
  return variance.map((value, d) => (varies(value, d) ? value : typical));
}

/** Raises variances to `fraction` of their dimension's scale, in place. Even at 0 they stay positive. */
export function floorVariances(
  { means, variances }: Pick<Moments, 'means' | 'variances'>,
  scales: Float64Array,
  fraction: number,
  context?: Pick<EmUpdateContext, 'report'>,
): void {
  let floored = 0;
  for (let at = 0; at < variances.data.length; at++) {
    const scale = scales[at % variances.cols];
    const floor = Math.max(fraction * scale, RESOLUTION ** 2 * Math.max(scale, means.data[at] ** 2));
    if (variances.data[at] >= floor) continue;
    variances.data[at] = floor;
    floored++;
  }
  context?.report('variances floored', floored);
}
