// The rows on bob.learn.em in docs/coming-from.md. test/fixtures/bob/make.py ran bob's side.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import * as sonorant from '../../src/index.js';
import { multiply } from '../../src/numeric/multiply.js';
import { expectClose, largestDifference } from '../support/numbers.js';
import { scratchFolder } from '../support/scratch.js';

const { matrixFromRows, trainGmm, adaptGmm, enrollOffsets, linearScores, testVectors } = sonorant;
const bob = JSON.parse(readFileSync(new URL('../fixtures/bob/results.json', import.meta.url), 'utf8'));
const { speakers } = bob;
const flat = (nested) => nested.flat(Infinity);
const matches = (ours, theirs, tolerance = 1e-4) => expectClose(ours.data ?? ours, flat(theirs), tolerance);
const differs = (ours, theirs) => expect(largestDifference(ours.data, flat(theirs))).toBeGreaterThan(0.005);
const gmmOf = ({ weights, means, variances }) =>
  ({
    kind: 'gmm',
    weights: Float64Array.from(weights),
    means: matrixFromRows(means),
    variances: matrixFromRows(variances),
  }) as const;
const sameGmm = (ours, theirs) => Object.keys(theirs).forEach((name) => matches(ours[name], theirs[name]));

const sessions = bob.sessions.map(matrixFromRows);
const frames = matrixFromRows(bob.sessions.flat());
const start = gmmOf({ weights: [0.5, 0.5], means: bob.centres, variances: bob.centres.map(() => [1, 1]) });
const ubm = gmmOf(bob.ubm);
const stats = sonorant.computeStatistics(ubm, sessions, { centred: false, second: true });
const scores = (model, options) =>
  linearScores(enrollOffsets(model, stats, options).offsets, testVectors(model, stats));

it('k-means, and a GMM that by default updates only its means', async () => {
  const centres = matrixFromRows(bob.centres);
  matches(
    (await sonorant.trainKMeans(frames, { start: { kind: 'kmeans', centres } })).model.centres,
    bob.kmeans,
  );
  sameGmm((await trainGmm(frames, { start, iterations: 2, update: ['means'] })).model, bob.gmm);
  matches(sonorant.gmmLogLikelihoods(ubm, sessions[0]), bob.logLikelihoods);
});

it('the same threshold stops at the same step, on a matrix or a store', async () => {
  sameGmm((await trainGmm(frames, { start, tolerance: 1e-3 })).model, bob.ubm);
  const items = sessions.map((features, i) => ({ id: `s${i}`, arrays: { features } }));
  const store = await sonorant.writeStore(join(scratchFolder(), 'frames'), items);
  sameGmm((await trainGmm(store, { start, tolerance: 1e-3 })).model, bob.daskUbm);
});

it('MAP has relevance 4, repeats until it converges, and leaves the prior mean unsquared', async () => {
  const adapt = async (options) => (await adaptGmm(ubm, sessions[0], { relevance: 4, ...options })).model;
  matches((await adapt({})).means, bob.map);
  differs((await adapt({})).means, bob.mapByDefault);
  matches((await adapt({ iterations: 200 })).means, bob.mapByDefault);
  const { weights, variances } = await adapt({ update: ['weights', 'means', 'variances'] });
  matches(weights, bob.mapOfAll.weights);
  const unsquared = variances.data.map((variance, at) => {
    const [mean, count] = [ubm.means.data[at], stats.zeroth.data[at >> 1]];
    return Math.max(0, variance + (4 / (count + 4)) * (mean - mean ** 2));
  });
  matches(unsquared, bob.mapOfAll.variances);
});

it('raw statistics, and linear scores that are not divided by the frames', () => {
  matches(stats.zeroth, bob.stats.n);
  matches(stats.first, bob.stats.sum_px);
  matches(stats.second, bob.stats.sum_pxx, 1e-3);
  const divided = scores(sonorant.linearMapModel(ubm, 4), { speakers: [[0]] });
  matches(
    divided.data.map((score) => score * sessions[0].rows),
    bob.linearScores,
  );
});

const plain = { ubm, tolerance: 0, minimumDivergence: false, exact: true };

it('i-vectors', async () => {
  const { model } = await sonorant.trainIvector(stats, {
    ...plain,
    start: { loadings: matrixFromRows(bob.ivector.start.flat()) },
    iterations: 25,
    updateVariances: true,
    varianceFloor: 0,
  });
  matches(model.loadings, bob.ivector.T);
  matches(model.variances, bob.ivector.sigma);
  matches(sonorant.extractIvectors(model, stats), bob.ivector.vectors);
});

it('ISV, with one round of enrollment', async () => {
  const start = { channelLoadings: matrixFromRows(bob.isv.start.U) };
  const { model } = await sonorant.trainIsv(stats, { ubm, tolerance: 0, exact: true, speakers, start });
  matches(model.channelLoadings, bob.isv.U);
  matches(model.diagonal, bob.isv.D);
  matches(scores(model, { speakers: [[0, 4]], rounds: 1 }), bob.isv.scores);
  differs(scores(model, { speakers: [[0, 4]] }), bob.isv.scores);
  matches(scores(model, { speakers: [[0, 4]] }), bob.isv.scoresAfterThreeRounds);
});

it('JFA, whose enrollment agrees in the first round only', async () => {
  const { U, V } = bob.jfa.start;
  const start = { channelLoadings: matrixFromRows(U), speakerLoadings: matrixFromRows(V) };
  const { model } = await sonorant.trainJfa(stats, { ...plain, speakers, start, diagonalFloor: 0 });
  matches(model.speakerLoadings, bob.jfa.V);
  matches(model.channelLoadings, bob.jfa.U);
  matches(model.diagonal, bob.jfa.D);
  const withDiagonal = { ...model, diagonal: Float64Array.from(bob.isv.D) };
  matches(scores(withDiagonal, { speakers: [[0, 4]], rounds: 1 }), bob.jfa.scores);
  differs(scores(withDiagonal, { speakers: [[0, 4]] }), bob.jfa.scoresAfterThreeRounds);
});

it('whitening and WCCN agree up to a rotation and a scale', async () => {
  const vectors = matrixFromRows(bob.vectors);
  const products = (rows, scale = 1) =>
    multiply(rows, rows, { transposeB: true }).data.map((value) => scale * value);
  const moved = async (options) =>
    sonorant.applyTransform(await sonorant.fitTransform(vectors, options), vectors);
  // bob divides the scatter by 12 - 1 vectors, and the within-speaker scatter by the 4 speakers.
  expectClose(
    products(await moved({ steps: ['whiten'] }), 11 / 12),
    products(matrixFromRows(bob.whitened)),
    1e-9,
  );
  const wccn = products(matrixFromRows(bob.wccn));
  expectClose(products(await moved({ steps: ['wccn'], speakers, centre: false }), 4 / 12), wccn, 1e-9);
  expect(
    largestDifference(products(await moved({ steps: ['wccn'], speakers }), 4 / 12), wccn),
  ).toBeGreaterThan(1);
});
