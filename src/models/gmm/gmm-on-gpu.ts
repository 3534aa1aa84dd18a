// A diagonal GMM in the form that a GPU takes, and its sums in the form that the kernels give.
import { rowOf, zeroFrames, type Matrix } from '../../core/arrays/matrix.js';
import { addScaled, indexOfLargest, sum } from '../../numeric/vectors.js';
import { sumTerms, type GpuMixture } from '../device/gpu-mixture.js';
import type { GpuExpectation } from '../device/train-on-device.js';
import { unpaddedTable } from '../mixture-table.js';
import { gmmExpectation } from './gmm-steps.js';
import type { FrameSums, Gmm, PreparedGmm } from './gmm.js';

/** Expands log p(x, c) = constant − Σ scale² (x − mean)² about the mixture's mean. */
export function gmmOnGpu(gmm: PreparedGmm): GpuMixture {
  const { components, dimensions, constants, prune, rounding } = gmm;
  const [means, scales] = [gmm.means, gmm.scales].map((table) =>
    unpaddedTable(table, components, dimensions),
  );
  addScaled(means.data, rounding, -1);
  const logWeights = Float64Array.from(
    { length: components },
    (_, c) => constants[c] - sum(rowOf(scales, c).map(Math.log)),
  );
  const heaviest = logWeights[indexOfLargest(logWeights)];
  const weights = logWeights.map((value) => Math.exp(value - heaviest));
  const total = sum(weights);
  const origin = new Float64Array(dimensions);
  weights.forEach((weight, c) => addScaled(origin, rowOf(means, c), weight / total));

  const coefficients = zeroFrames(1 + 2 * dimensions, components);
  for (let c = 0, at = 0; c < components; c++) {
    let constant = constants[c];
    for (let d = 0; d < dimensions; d++, at++) {
      const [mean, curvature] = [means.data[at] - origin[d], scales.data[at] ** 2];
      constant -= curvature * mean * mean;
      coefficients.data[(1 + d) * components + c] = 2 * curvature * mean;
      coefficients.data[(1 + dimensions + d) * components + c] = -curvature;
    }
    coefficients.data[c] = constant;
  }
  return { origin, terms: 'squares', coefficients, prune, prunesLikelihood: false };
}

/** Adds each component's sums of 1, x and x², taken about `origin`, to its sums about its own mean. */
export function addAboutMeans(
  { zeroth, first, second }: FrameSums,
  terms: Matrix,
  origin: Float64Array,
  means: Matrix,
): void {
  const dimensions = origin.length;
  for (let c = 0, at = 0; c < terms.rows; c++) {
    const row = rowOf(terms, c);
    zeroth[c] += row[0];
    for (let d = 0; d < dimensions; d++, at++) {
      const shift = means.data[at] - origin[d];
      first[at] += row[1 + d] - row[0] * shift;
      if (second) second[at] += row[1 + dimensions + d] + shift * (row[0] * shift - 2 * row[1 + d]);
    }
  }
}

export const gpuGmmExpectation: GpuExpectation<Gmm, PreparedGmm> = {
  ...gmmExpectation,
  module: import.meta.url,
  name: 'gpuGmmExpectation',
  async accumulateShard(gmm, blocks, statistics) {
    const mixture = gmmOnGpu(gmm);
    const { sums, logLikelihood, count } = await sumTerms(mixture, blocks, 'squares', { gpu: gmm.gpu });
    const means = unpaddedTable(gmm.means, gmm.components, gmm.dimensions);
    addAboutMeans(statistics as FrameSums, sums, mixture.origin, means);
    return { objective: logLikelihood, count };
  },
};
