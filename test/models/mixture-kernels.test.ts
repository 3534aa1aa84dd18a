import fc from 'fast-check';
import { expect, it } from 'vitest';
import { rowOf, rowRange } from '../../src/core/arrays/matrix.js';
import { centredSums, evaluateFrames, gmmLogLikelihoods, prepareGmm } from '../../src/models/gmm/gmm.js';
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

/** Every variant meets the same cases, so each is worked out once. */
function remembered(make) {
  const cases = new Map();
  return (...sizes) =>
    cases.get(String(sizes)) ?? cases.set(String(sizes), make(...sizes)).get(String(sizes));
}

const eStepCase = remembered((count, components, dimensions, prune) => {
  const [gmm, frames] = [randomGmm(components, dimensions), randomFrames(count, dimensions, 4)];
  return { gmm, frames, expected: naiveStatistics(gmm, frames, prune) };
});

const nearestCase = remembered((count, clusters, dimensions) => {
  const [centres, frames] = [randomMatrix(clusters, dimensions, 1), randomFrames(count, dimensions, 2)];
  const distances = Array.from({ length: count }, (_, t) => {
    const frame = rowOf(frames, t);
    return Array.from({ length: clusters }, (_, c) =>
      sum(rowOf(centres, c).map((centre, d) => (centre - frame[d]) ** 2)),
    );
  });
  const least = distances.map((row) => Math.min(...row));
  return { centres, frames, least, nearest: distances.map((row, t) => row.indexOf(least[t])) };
});

const frameCounts = fc.constantFrom(0, 1, 15, 64, 65, 130);
const componentCounts = fc.constantFrom(1, 5, 6, 7, 13);
const dimensionCounts = fc.constantFrom(1, 3, 13, 16, 17, 49, 65, 81);

describeEachVariant('mixture kernels', () => {
  it('match the plain E-step at awkward sizes', () => {
    const check = (count, components, dimensions, prune) => {
      const { gmm, frames, expected } = eStepCase(count, components, dimensions, prune);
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
    fc.assert(property, {
      examples: [
        [4200, 7, 3, 0],
        [130, 40, 49, 1e-6],
      ],
    });
  });

  it('find the nearest centre at awkward sizes', () => {
    fc.assert(
      fc.property(frameCounts, componentCounts, dimensionCounts, (count, clusters, dimensions) => {
        const { centres, frames, least, nearest } = nearestCase(count, clusters, dimensions);
        const actual = nearestCentres({ kind: 'kmeans', centres }, frames);
        expect([...actual.clusters]).toEqual(nearest);
        expectClose(actual.squaredDistances, least, 5e-4);
      }),
    );
  });

  it('give a frame the same bits wherever it sits in the block', () => {
    // In 60 dimensions some components are within reach of one frame, and out of reach of its neighbour.
    const [gmm, frames] = [randomGmm(40, 60), randomFrames(70, 60)];
    const prepared = prepareGmm(gmm, 0.01);
    const together = new Float32Array(70);
    evaluateFrames(prepared, frames, undefined, together);
    const alone = together.map((_, t) => evaluateFrames(prepared, rowRange(frames, t, t + 1)));
    expect(together).toEqual(alone);
  });
});
