import fc from 'fast-check';
import { expect, it } from 'vitest';
import { rowOf } from '../../src/core/arrays/matrix.js';
import { centredSums, gmmLogLikelihoods, prepareGmm } from '../../src/models/gmm/gmm.js';
import { nearestCentres } from '../../src/models/kmeans/kmeans.js';
import { zeroSums } from '../../src/models/moments.js';
import { sum } from '../../src/numeric/vectors.js';
import { expectClose, randomFrames, randomMatrix } from '../support/numbers.js';
import { describeEachVariant } from '../support/variants.js';

function randomGmm(components, dimensions) {
  const raw = randomMatrix(1, components, 1).data.map(Math.exp);
  const variances = randomMatrix(components, dimensions, 2);
  return {
    kind: 'gmm',
    weights: raw.map((weight) => weight / sum(raw)),
    means: randomMatrix(components, dimensions, 3),
    variances: { ...variances, data: variances.data.map((x) => 2 * Math.exp(x / 4)) },
  };
}

function naiveStatistics({ weights, means, variances }, frames, prune) {
  const { rows, cols } = means;
  const sums = zeroSums(rows, cols);
  const logLikelihoods = [];
  for (let t = 0; t < frames.rows; t++) {
    const gap = (c, d) => frames.data[t * cols + d] - means.data[c * cols + d];
    const joint = weights.map((weight, c) =>
      rowOf(variances, c).reduce(
        (total, v, d) => total - (Math.log(2 * Math.PI * v) + gap(c, d) ** 2 / v) / 2,
        Math.log(weight),
      ),
    );
    const peak = Math.max(...joint);
    const ratios = joint.map((value) => Math.exp(value - peak));
    logLikelihoods.push(peak + Math.log(sum(ratios)));
    const kept = ratios.map((ratio) => (ratio > prune ? ratio : 0));
    kept.forEach((ratio, c) => {
      const posterior = ratio / sum(kept);
      sums.zeroth[c] += posterior;
      for (let d = 0; d < cols; d++) {
        sums.first[c * cols + d] += posterior * gap(c, d);
        sums.second[c * cols + d] += posterior * gap(c, d) ** 2;
      }
    });
  }
  return { ...sums, logLikelihoods };
}

const frameCounts = fc.constantFrom(0, 1, 15, 64, 65, 130);
const componentCounts = fc.constantFrom(1, 5, 6, 7, 13);
const dimensionCounts = fc.constantFrom(1, 3, 13, 16, 17, 49, 65, 81);

describeEachVariant('mixture kernels', () => {
  it('match the plain E-step at awkward sizes', () => {
    const check = (count, components, dimensions, prune) => {
      const gmm = randomGmm(components, dimensions);
      const frames = randomFrames(count, dimensions, 4);
      const expected = naiveStatistics(gmm, frames, prune);
      const actual = zeroSums(components, dimensions);
      centredSums(prepareGmm(gmm, prune), [frames], actual);
      const withoutSecond = { ...zeroSums(components, dimensions), second: undefined };
      centredSums(prepareGmm(gmm, prune), [frames], withoutSecond);
      expect(withoutSecond).toEqual({ ...actual, second: undefined });
      expectClose(gmmLogLikelihoods(gmm, frames), expected.logLikelihoods, 1e-4);
      for (const name of ['zeroth', 'first', 'second']) expectClose(actual[name], expected[name], 2e-3);
    };
    const property = fc.property(
      frameCounts,
      componentCounts,
      dimensionCounts,
      fc.constantFrom(0, 0.1),
      check,
    );
    fc.assert(property, { examples: [[4200, 7, 3, 0]] });
  });

  it('find the nearest centre at awkward sizes', () => {
    fc.assert(
      fc.property(frameCounts, componentCounts, dimensionCounts, (count, clusters, dimensions) => {
        const centres = randomMatrix(clusters, dimensions, 1);
        const frames = randomFrames(count, dimensions, 2);
        const actual = nearestCentres({ kind: 'kmeans', centres }, frames);
        for (let t = 0; t < count; t++) {
          const distances = Array.from({ length: clusters }, (_, c) =>
            sum(rowOf(centres, c).map((centre, d) => (centre - rowOf(frames, t)[d]) ** 2)),
          );
          expect(actual.clusters[t]).toBe(distances.indexOf(Math.min(...distances)));
          expect(actual.squaredDistances[t]).toBeCloseTo(Math.min(...distances), 3);
        }
      }),
    );
  });

  it('give a frame the same bits wherever it sits in the block', () => {
    const gmm = randomGmm(7, 13);
    const frames = randomFrames(70, 13);
    const alone = gmmLogLikelihoods(gmm, { rows: 1, cols: 13, data: rowOf(frames, 66) });
    expect(gmmLogLikelihoods(gmm, frames)[66]).toBe(alone[0]);
  });
});
