import { describe, expect, it } from 'vitest';
import { identityMatrix, matrixFromRows, pickRows, rowOf, rowRange } from '../../src/core/arrays/matrix.js';
import { fitTransform } from '../../src/models/backend/fit-transform.js';
import { weightedMean } from '../../src/models/backend/scatter.js';
import { cosineScores } from '../../src/models/score-vectors.js';
import { applyTransform, centredOn, composeTransforms } from '../../src/models/backend/transform.js';
import { fullGmmLogLikelihoods } from '../../src/models/full-gmm/full-gmm.js';
import { trainFullGmm } from '../../src/models/full-gmm/train-full-gmm.js';
import { ppcaTransform } from '../../src/models/ppca/ppca.js';
import { trainPpca } from '../../src/models/ppca/train-ppca.js';
import { plus, scaled, scaledRows, sideBySide } from '../../src/numeric/combine.js';
import { symmetricEigen } from '../../src/numeric/eigen.js';
import { multiply } from '../../src/numeric/multiply.js';
import { sum, transpose } from '../../src/numeric/vectors.js';
import { describeWith } from '../support/needs.js';
import { expectClose, randomMatrix } from '../support/numbers.js';
import { reference } from '../support/reference.js';
import { expectRising, listening, outer, plantedVectors, unitUbm } from './planted.js';

const meanOf = (vectors) => weightedMean(vectors, new Float64Array(vectors.rows).fill(1));
const scatterOf = (vectors) => outer(transpose(centredOn(vectors, meanOf(vectors))));
const covarianceOf = (vectors) => scaled(scatterOf(vectors), 1 / vectors.rows);

describe('transforms', () => {
  const { vectors, labels } = plantedVectors({ speakers: 400 });
  const withinOf = (moved) =>
    [...new Set(labels)]
      .map((name) =>
        scaled(
          scatterOf(rowRange(moved, labels.indexOf(name), labels.lastIndexOf(name) + 1)),
          1 / moved.rows,
        ),
      )
      .reduce((a, b) => plus(a, b));
  const after = async (options) =>
    applyTransform(await fitTransform(vectors, { speakers: labels, ...options }), vectors);

  it('whitening gives zero mean and unit covariance', async () => {
    const moved = await after({ steps: ['whiten'] });
    expectClose(meanOf(moved), new Array(6).fill(0), 1e-12);
    expectClose(covarianceOf(moved).data, identityMatrix(6).data, 1e-12);
  });

  it('WCCN and LDA give unit within-speaker covariance, and LDA puts the speakers first', async () => {
    expectClose(withinOf(await after({ steps: ['wccn'] })).data, identityMatrix(6).data, 1e-12);
    const moved = await after({ steps: ['lda'], dimensions: 3 });
    expectClose(withinOf(moved).data, identityMatrix(3).data, 1e-12);
    const { data } = covarianceOf(moved);
    expect([data[0] > data[4], data[4] > 2, data[8] < 1.6]).toEqual([true, true, true]);
  });

  it('each step is fitted on what the earlier ones give, and chains compose', async () => {
    const first = await fitTransform(vectors, { steps: ['centre', 'length'] });
    const moved = applyTransform(first, vectors);
    expect(Math.hypot(...rowOf(moved, 5))).toBeCloseTo(Math.sqrt(6), 12);
    const second = await fitTransform(moved, { steps: ['lda'], speakers: labels, dimensions: 2 });
    const expected = await after({ steps: ['centre', 'length', 'lda'], dimensions: 2 });
    expectClose(applyTransform(composeTransforms(first, second), vectors).data, expected.data, 1e-12);
    expect(() => composeTransforms(second, first)).toThrow(/2 dimensions, where 6/);
  });

  it('full shrinkage leaves directions alone', async () => {
    const moved = await after({ steps: ['wccn'], shrinkage: 1 });
    const centred = centredOn(vectors, meanOf(vectors));
    expectClose(moved.data, scaled(centred, moved.data[0] / centred.data[0]).data, 1e-10);
  });

  it.each([
    ['a repeated dimension', sideBySide(vectors, vectors)],
    [
      'a constant dimension',
      sideBySide(vectors, { rows: vectors.rows, cols: 1, data: new Float64Array(vectors.rows).fill(0.1) }),
    ],
  ])('%s is shrunk, with a warning', async (_, data) => {
    for (const step of ['whiten', 'wccn', 'lda'] as const) {
      const { warnings, onEvent } = listening();
      const moved = applyTransform(
        await fitTransform(data, { steps: [step], speakers: labels, onEvent }),
        data,
      );
      expect(warnings).toEqual([expect.stringMatching(/covariance is singular/)]);
      expect(moved.data.every((value) => Math.abs(value) < 100)).toBe(true);
    }
  });

  it("the cosine is to the mean of a speaker's directions", () => {
    const enrolled = matrixFromRows([
      [10, 0],
      [0, 1],
      [0, 0],
    ]);
    const scores = cosineScores(
      enrolled,
      matrixFromRows([
        [3, 3],
        [-2, 0],
      ]),
      { speakers: [[0, 1], [0], [2]] },
    );
    expectClose(scores.data, [1, -Math.SQRT1_2, Math.SQRT1_2, -1, 0, 0], 1e-15);
  });
});

describe('PPCA', () => {
  const planted = randomMatrix(8, 3, 1);
  const signal = multiply(randomMatrix(5000, 3, 2), planted, { transposeB: true });
  const noisy = plus(signal, randomMatrix(5000, 8, 3), 0.5);
  const data = { ...noisy, data: noisy.data.map((value) => Math.fround(value + 100)) };

  it('reaches the closed form, which is near the planted model', async () => {
    const { model, history, converged } = await trainPpca(data, {
      rank: 3,
      tolerance: 1e-13,
      iterations: 200,
    });
    expectRising(history);
    expect(converged).toBe(true);
    const { values, vectors } = symmetricEigen(covarianceOf(data));
    const noise = sum(values.subarray(3)) / 5;
    const loadings = transpose(
      scaledRows(
        rowRange(vectors, 0, 3),
        values.map((value) => Math.sqrt(value - noise)),
      ),
    );
    expect(model.noiseVariance).toBeCloseTo(noise, 7);
    expectClose(model.loadings.data.map(Math.abs), loadings.data.map(Math.abs), 1e-5);
    expectClose(model.mean, meanOf(data), 1e-9);
    const logDeterminant = sum(values.subarray(0, 3).map(Math.log)) + 5 * Math.log(noise);
    expect(history.at(-1).objective).toBeCloseTo(-(8 * Math.log(2 * Math.PI) + logDeterminant + 8) / 2, 8);
    expectClose(outer(model.loadings).data, outer(planted).data, 0.4);
    expect(model.noiseVariance).toBeCloseTo(0.25, 1);
    const { data: spread } = covarianceOf(applyTransform(ppcaTransform(model), data));
    expectClose([spread[0], spread[1]], [1 - noise / values[0], 0], 1e-5);
  });

  it('floors the noise of exact data, lowers its rank, and refuses constant data', async () => {
    const { warnings, onEvent } = listening();
    const { model } = await trainPpca(signal, { rank: 9, onEvent });
    expect(model.loadings.data.every(Number.isFinite)).toBe(true);
    expect(warnings).toEqual([
      expect.stringMatching(/from 9 to 7/),
      expect.stringMatching(/noise variances floored/),
    ]);
    await expect(trainPpca(pickRows(data, [0, 0, 0, 0]), { rank: 1 })).rejects.toThrow(/does not vary/);
  });
});

describe('the full-covariance GMM', () => {
  it('with one component is the sample mean and covariance, however far from zero', async () => {
    const mixed = multiply(randomMatrix(500, 3), randomMatrix(3, 3, 1));
    const data = { ...mixed, data: mixed.data.map((value) => Math.fround(value + 1000)) };
    const { model, history } = await trainFullGmm(data, { components: 1, varianceFloor: 0 });
    expectClose(model.covariances.data, covarianceOf(data).data, 1e-9);
    expect(sum(fullGmmLogLikelihoods(model, data)) / 500).toBeCloseTo(history.at(-1).objective, 9);
  });

  it('floors a singular covariance and keeps a starved component, and the objective never falls', async () => {
    const plane = randomMatrix(400, 2);
    const start = unitUbm(3, 4);
    rowOf(start.means, 2).fill(500);
    const { warnings, onEvent } = listening();
    const { model, history } = await trainFullGmm(sideBySide(plane, plane), {
      start,
      onEvent,
      iterations: 8,
    });
    expectRising(history);
    expect(warnings).toEqual([
      expect.stringMatching(/eigenvalues floored/),
      expect.stringMatching(/starved/),
    ]);
    expect([model.weights[2], model.means.data[8]]).toEqual([0, 500]);
  });
});

describeWith(['shared'], 'the reference values', () => {
  it('are matched by the full-covariance GMM', async () => {
    const means = reference('start_means');
    const start = {
      weights: new Float64Array(means.rows).fill(1),
      means,
      variances: { ...means, data: means.data.map(() => 1) },
    };
    const { model, history } = await trainFullGmm(reference('frames'), {
      start,
      iterations: 5,
      tolerance: 0,
      varianceFloor: 0,
    });
    expectRising(history);
    for (const name of ['weights', 'means', 'covariances'])
      expectClose(model[name].data ?? model[name], reference(`full_${name}`).data, 1e-8);
  });
});
