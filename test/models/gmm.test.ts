import { describe, expect, it } from 'vitest';
import { matrixFromRows, rowOf, rowRange } from '../../src/core/arrays/matrix.js';
import { keyedRandom } from '../../src/core/random.js';
import { adaptGmm } from '../../src/models/gmm/adapt-gmm.js';
import { gmmLogLikelihoods } from '../../src/models/gmm/gmm.js';
import { trainGmm } from '../../src/models/gmm/train-gmm.js';
import { trainKMeans } from '../../src/models/kmeans/train-kmeans.js';
import { sum } from '../../src/numeric/vectors.js';
import { describeWith } from '../support/needs.js';
import { expectClose, randomFrames } from '../support/numbers.js';
import { reference, referenceUbm } from '../support/reference.js';
import { describeEachVariant } from '../support/variants.js';

const PLANTED = [
  { weight: 0.5, mean: [-6, 0], deviation: [1, 0.5] },
  { weight: 0.3, mean: [0, 7], deviation: [0.5, 1.5] },
  { weight: 0.2, mean: [6, -1], deviation: [1, 1] },
];

function draw(components, count) {
  const random = keyedRandom(1, 'planted');
  return matrixFromRows(
    components.flatMap(({ weight, mean, deviation }) =>
      Array.from({ length: weight * count }, () =>
        mean.map((centre, d) => centre + deviation[d] * random.normal()),
      ),
    ),
  );
}

const byFirstMean = ({ rows, cols, data }) =>
  Array.from({ length: rows }, (_, c) => c).sort((a, b) => data[a * cols] - data[b * cols]);
const column = (...values) => matrixFromRows(values.map((value) => [value]));
const gmmOf = (weights, means, variances) => ({
  kind: 'gmm',
  weights: Float64Array.from(weights),
  means: column(...means),
  variances: column(...variances),
});

describeWith(['shared'], 'the reference values', () => {
  describeEachVariant('are matched', () => {
    const plain = { iterations: 5, tolerance: 0 };

    it('by k-means', async () => {
      const { model } = await trainKMeans(reference('frames'), {
        ...plain,
        start: { centres: reference('start_means') },
      });
      expectClose(model.centres.data, reference('kmeans_means').data, 1e-3);
    });

    it('by the GMM', async () => {
      const means = reference('start_means');
      const start = {
        weights: new Float64Array(means.rows).fill(1 / means.rows),
        means,
        variances: { ...means, data: means.data.map(() => 1) },
      };
      const { model } = await trainGmm(reference('frames'), { ...plain, start, varianceFloor: 0, prune: 0 });
      expectClose(model.weights, reference('ubm_weights').data, 1e-3);
      expectClose(model.means.data, reference('ubm_means').data, 1e-3);
      expectClose(model.variances.data, reference('ubm_variances').data, 1e-3);
      expectClose(gmmLogLikelihoods(model, reference('frames')), reference('ubm_frame_loglik').data, 1e-3);
    });

    it('by MAP', async () => {
      const frames = rowRange(reference('frames'), 0, sum(reference('lengths').data.subarray(0, 6)));
      const update = ['weights', 'means', 'variances'];
      const { model } = await adaptGmm(referenceUbm(), frames, { relevance: 4, update, varianceFloor: 0 });
      expectClose(model.weights, reference('map_weights').data, 1e-3);
      expectClose(model.means.data, reference('map_means').data, 1e-3);
      expectClose(model.variances.data, reference('map_variances').data, 1e-3);
    });
  });
});

describe('trainKMeans', () => {
  it('finds planted centres from k-means++', async () => {
    const { model, converged } = await trainKMeans(draw(PLANTED, 20_000), { components: 3 });
    expect(converged).toBe(true);
    byFirstMean(model.centres).forEach((c, i) => expectClose(rowOf(model.centres, c), PLANTED[i].mean, 0.06));
  });

  it('reseeds an empty cluster and counts it', async () => {
    const { model, history } = await trainKMeans(column(0, 1, 10, 11), {
      start: { centres: column(5, 1000) },
    });
    expect(history[0].adjustments).toEqual({ 'empty clusters reseeded': 1 });
    expect([...model.centres.data]).toEqual([0.5, 10.5]);
  });

  it('converges on an objective of zero, with more clusters than distinct frames', async () => {
    const { model, history, converged } = await trainKMeans(column(2, 2, 5, 5), { components: 3 });
    expect([converged, history.length, history[1].objective]).toEqual([true, 2, 0]);
    expect(new Set(model.centres.data)).toEqual(new Set([2, 5]));
  });
});

describe('trainGmm', () => {
  it.each(['kmeans', 'split'])('recovers a planted mixture, started by %s', async (initialise) => {
    const { model, history } = await trainGmm(draw(PLANTED, 20_000), { components: 3, initialise });
    byFirstMean(model.means).forEach((c, i) => {
      expect(model.weights[c]).toBeCloseTo(PLANTED[i].weight, 2);
      expectClose(rowOf(model.means, c), PLANTED[i].mean, 0.06);
      expectClose(rowOf(model.variances, c).map(Math.sqrt), PLANTED[i].deviation, 0.04);
    });
    history
      .slice(1)
      .forEach(({ objective }, i) => expect(objective).toBeGreaterThan(history[i].objective - 1e-6));
  });

  it('keeps a variance of 0.01 at means of 1,000 and -1,000', async () => {
    const far = [-1000, 1000].map((mean) => ({ weight: 0.5, mean: [mean], deviation: [0.1] }));
    const { model } = await trainGmm(draw(far, 20_000), { components: 2, varianceFloor: 0 });
    expectClose(model.variances.data, [0.01, 0.01], 4e-4);
  });

  it('floors constant dimensions, as image borders have, and counts them', async () => {
    const frames = randomFrames(500, 4);
    frames.data.forEach((_, at) => at % 4 === 0 && (frames.data[at] = 255));
    const warnings = [];
    const onEvent = (event) => event.type === 'warning' && warnings.push(event.message);
    const { model, history } = await trainGmm(frames, { components: 2, onEvent });
    expect(history[0].adjustments).toEqual({ 'variances floored': 2 });
    expect(model.variances.data[0]).toBeCloseTo(1e-3, 3);
    expect(warnings).toEqual([expect.stringMatching(/variances floored: up to 2/)]);
  });

  it('replaces a starved component', async () => {
    const two = [-3, 3].map((mean) => ({ weight: 0.5, mean: [mean], deviation: [1] }));
    const { model, history } = await trainGmm(draw(two, 4000), { start: gmmOf([1, 1], [0, 500], [1, 1]) });
    expect(history[0].adjustments).toEqual({ 'starved components replaced': 1 });
    expectClose(model.means.data, [-3, 3], 0.1);
  });

  it.each([31, 32])('prunes at 0.01 from 32 components, and not with prune: 0 (%i)', async (components) => {
    // The second component's posterior is 0.005 of the first's. The rest are out of reach.
    const means = Array.from({ length: components }, (_, c) => (c < 2 ? 0 : 100 * c));
    const start = gmmOf(
      means.map((_, c) => (c === 1 ? 0.005 : 1)),
      means,
      means.map(() => 1),
    );
    const frames = column(...means.map((_, t) => (t % 2) - 0.5));
    const secondWeight = async (prune?: number) =>
      (await trainGmm(frames, { start, iterations: 1, update: ['weights'], prune })).model.weights[1];
    expect(await secondWeight(0)).toBeCloseTo(0.005 / 1.005, 7);
    expect(await secondWeight()).toBeCloseTo(components < 32 ? 0.005 / 1.005 : 0, 7);
  });

  it('updates only what it is asked to', async () => {
    const start = gmmOf([1], [1], [7]);
    const { model } = await trainGmm(column(2, 4, 6), { start, update: ['variances'] });
    expect(model.means).toEqual(start.means);
    expect(model.variances.data[0]).toBeCloseTo((1 + 9 + 25) / 3, 5);
    const other = await trainGmm(column(2, 4, 6), { start, update: ['means'] });
    expect([other.model.means.data[0], other.model.variances.data[0]]).toEqual([4, 7]);
  });

  it('refuses bad input with the cause', async () => {
    await expect(trainGmm(column(1, 2), { components: 3 })).rejects.toThrow(
      /3 components cannot be fitted to 2 frames/,
    );
    await expect(trainGmm(column(1, NaN), { components: 1 })).rejects.toThrow(/Frame 1, dimension 0 is NaN/);
    await expect(trainGmm(randomFrames(9, 2), { start: gmmOf([1], [0], [1]) })).rejects.toThrow(
      /2 dimensions/,
    );
    await expect(trainGmm(column(1, 2), { start: gmmOf([1], [0], [0]) })).rejects.toThrow(/impossible/);
    await expect(trainGmm(column(1, 2), {})).rejects.toThrow(/components or start/);
    await expect(trainGmm([[1], [2]], { components: 1 })).rejects.toThrow(/matrixFromRows/);
  });
});

describe('adaptGmm', () => {
  const prior = gmmOf([0.5, 0.5], [0, 1000], [1, 1]);

  it('moves a mean by n / (n + relevance), and leaves an unseen component', async () => {
    const { model } = await adaptGmm(prior, column(1, 2, 3, 2), { relevance: 12 });
    expectClose(model.means.data, [0.5, 1000], 1e-6);
    expect([model.weights, model.variances]).toEqual([prior.weights, prior.variances]);
  });

  it('moves by a fixed alpha', async () => {
    const options = { alpha: 0.5, update: ['means', 'variances'], varianceFloor: 0 };
    const { model } = await adaptGmm(prior, column(1, 3), options);
    expectClose(model.means.data, [1, 1000], 1e-6);
    expectClose(model.variances.data, [0.5 * 5 + 0.5 * 1 - 1, 1], 1e-6);
  });
});
