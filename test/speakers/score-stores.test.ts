// `score` on stores, for every model that `train` makes, against the library's own scorers.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import * as s from '../../src/node/index.js';
import { sonorant, sonorantJson } from '../support/cli.js';
import { expectClose } from '../support/numbers.js';
import { scratchFolder } from '../support/scratch.js';

const cwd = scratchFolder();
const at = (name) => join(cwd, name);
const work = { executor: s.inlineExecutor };
const [TAKES, DIMENSIONS] = [4, 3];

/** Frames about four sounds, moved by the speaker and by the session. */
function framesOf(speaker, take) {
  const [voice, own] = [s.keyedRandom(0, 'voice', speaker), s.keyedRandom(0, 'take', speaker, take)];
  const offsets = Array.from({ length: 4 * DIMENSIONS }, () => 0.7 * voice.normal() + 0.2 * own.normal());
  const data = Float32Array.from({ length: 80 * DIMENSIONS }, (_, i) => {
    const part = i % (4 * DIMENSIONS);
    return 8 * Math.cos(part * part) + offsets[part] + own.normal();
  });
  return { rows: 80, cols: DIMENSIONS, data };
}

const [features, statistics, models] = [{}, {}, {}];
const groups = (count) =>
  Array.from({ length: count }, (_, speaker) =>
    [...Array(TAKES).keys()].map((take) => speaker * TAKES + take),
  );

beforeAll(async () => {
  for (const [name, first, count, firstTake] of [
    ['train', 0, 16, 0],
    ['enroll', 20, 3, 0],
    ['test', 20, 4, TAKES],
  ]) {
    const items = groups(count)
      .flat()
      .map((item) => {
        const [speaker, take] = [first + Math.floor(item / TAKES), firstTake + (item % TAKES)];
        return {
          id: `${speaker}-${take}`,
          columns: { speaker: `s${speaker}` },
          arrays: { features: framesOf(speaker, take) },
        };
      });
    features[name] = await s.writeStore(at(`${name}-features`), items);
    models.gmm ??= (await s.trainGmm(features.train, { components: 4, ...work })).model;
    statistics[name] = (
      await s.buildStatistics(features[name], at(name), {
        ubm: models.gmm,
        centred: name !== 'test',
        ...work,
      })
    ).store;
  }
  const options = { ubm: models.gmm, iterations: 3, ...work };
  models.isv = (await s.trainIsv(statistics.train, { ...options, rank: 2 })).model;
  models.jfa = (await s.trainJfa(statistics.train, { ...options, speakerRank: 3, channelRank: 2 })).model;
  models.ivector = (await s.trainIvector(statistics.train, { ...options, rank: 5 })).model;
  for (const [name, model] of Object.entries(models)) s.saveModel(at(`${name}.model`), model);
});

const columnOf = (file, column) =>
  readFileSync(at(file), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split('\t')[column]);
function commandScores(...args) {
  sonorantJson(['score', ...args, '--out', 'scores.txt'], { cwd });
  return columnOf('scores.txt', 2).map(Number);
}

const offsetsOf = (model, name, count) =>
  s.enrollOffsets(model, s.readStatistics(statistics[name]), { speakers: groups(count) }).offsets;
const linear = (model, enrolled, count, tested) =>
  s.linearScores(
    offsetsOf(model, enrolled, count),
    s.testVectors(model, s.readStatistics(statistics[tested])),
  );

it.each(['isv', 'jfa', 'gmm'])(
  "gives the library's linear scores for %s, from statistics or features",
  (name) => {
    const { data } = linear(
      name === 'gmm' ? s.linearMapModel(models.gmm) : models[name],
      'enroll',
      3,
      'test',
    );
    expectClose(commandScores('test', '--enroll', 'enroll', '--model', `${name}.model`), data, 1e-12);
    expectClose(s.scoreStores(features.enroll, features.test, { backend: models[name] }).scores, data, 1e-9);
  },
);

it('gives the cosines of i-vectors', () => {
  const [enrolled, tested] = ['enroll', 'test'].map((name) =>
    s.extractIvectors(models.ivector, s.readStatistics(statistics[name])),
  );
  const { scores } = s.scoreStores(statistics.enroll, statistics.test, { backend: models.ivector });
  expectClose(scores, s.cosineScores(enrolled, tested, { speakers: groups(3) }).data, 1e-9);
});

it("scores one speaker's MAP model against its background model", async () => {
  const { model } = await s.adaptGmm(models.gmm, { store: features.enroll, items: groups(1)[0] }, work);
  s.saveModel(at('s20.model'), model);
  const { data } = linear(s.linearMapModel(models.gmm), 'enroll', 1, 'test');
  expectClose(commandScores('test', '--model', 's20.model', '--ubm', 'gmm.model'), data, 1e-4);
  expect(new Set(columnOf('scores.txt', 0))).toEqual(new Set(['s20']));
});

it('scores a full GMM with diagonal covariances as that GMM, and k-means as one of unit variance', () => {
  const { weights, means, variances } = models.gmm;
  const covariances = {
    rows: 4,
    cols: 9,
    data: Float64Array.from({ length: 36 }, (_, i) =>
      (i % 9) % 4 === 0 ? variances.data[Math.floor(i / 9) * 3 + (i % 9) / 4] : 0,
    ),
  };
  const scored = (backend) => s.scoreStores(features.enroll, features.test, { backend, relevance: 4 }).scores;
  expectClose(scored({ kind: 'full-gmm', weights, means, covariances }), scored(models.gmm), 1e-4);
  // So narrow a mixture gives each frame to its nearest centre.
  const narrow = {
    kind: 'gmm',
    weights: weights.map(() => 0.25),
    means,
    variances: { ...variances, data: variances.data.map(() => 0.001) },
  };
  expectClose(
    scored({ kind: 'kmeans', centres: means }),
    scored(narrow).map((score) => score / 1000),
    1e-4,
  );
});

it('S-normalises against a cohort', () => {
  const against = linear(models.isv, 'train', 16, 'test');
  const turned = s.matrixFromRows(
    Array.from({ length: against.cols }, (_, t) => against.data.filter((_, i) => i % against.cols === t)),
  );
  const stats = {
    speakers: s.cohortStats(linear(models.isv, 'enroll', 3, 'train'), { top: 9 }),
    utterances: s.cohortStats(turned, { top: 9 }),
  };
  const { data } = s.normaliseScores(linear(models.isv, 'enroll', 3, 'test'), stats);
  expectClose(
    commandScores(
      'test',
      '--enroll',
      'enroll',
      '--model',
      'isv.model',
      '--cohort',
      'train',
      '--cohort-top',
      '9',
    ),
    data,
    1e-9,
  );
});

it('calibrates PLDA on vectors, which then reach decisions and verify', async () => {
  const vectors = {};
  for (const name of Object.keys(statistics))
    vectors[name] = (
      await s.buildEmbeddings(statistics[name], at(`${name}-vectors`), { model: models.ivector, ...work })
    ).store;
  const { model: plda } = await s.trainPlda(vectors.train, work);
  s.saveModel(at('plda.model'), plda);
  const lists = ['test-vectors', '--enroll', 'enroll-vectors', '--decide'];
  expect(sonorant(['score', ...lists, '--model', 'plda.model', '--out', 'x'], { cwd }).stderr).toMatch(
    /`sonorant calibrate`/,
  );
  expect(
    sonorantJson(['calibrate', 'train-vectors', '--model', 'plda.model', '--out', 'fitted'], { cwd }),
  ).toMatchObject({ speakers: 16, targetTrials: 32 });

  const scores = commandScores(...lists, '--model', 'fitted');
  const recogniser = await s.openRecogniser(at('fitted'));
  const raw = s.scoreVectors(plda, s.readVectors(vectors.enroll), s.readVectors(vectors.test), {
    speakers: groups(3),
  });
  expectClose(scores, s.applyCalibration(recogniser.model.calibrations[0], [raw.data]), 1e-9);
  const embeddingOf = (name, item) => ({ embedding: vectors[name].read(item).data });
  const others = await Promise.all(
    groups(3).map((items, i) =>
      recogniser.enroll(
        String(i),
        items.map((item) => embeddingOf('enroll', item)),
      ),
    ),
  );
  for (const item of [0, 15]) {
    const { score, decision } = await recogniser.verify(others[0], embeddingOf('test', item), { others });
    expect(score).toBeCloseTo(scores[item], 9);
    expect(decision).toBe(columnOf('scores.txt', 3)[item]);
  }
  expect(sonorantJson(['eval', 'scores.txt', '--test', 'test-vectors'], { cwd })).toMatchObject({
    targetTrials: 12,
    impostorTrials: 36,
  });
});

it('refuses a store that the model cannot score', () => {
  const other = { ...models.gmm, weights: models.gmm.weights.map(() => 0.25) };
  expect(() => s.scoreStores(statistics.enroll, statistics.test, { backend: other })).toThrow(
    /another background model/,
  );
  expect(() => s.scoreStores(statistics.enroll, statistics.test)).toThrow(/holds statistics/);
  expect(() =>
    s.scoreStores(statistics.enroll, statistics.test, { backend: s.loadStarterRecogniser() }),
  ).toThrow(/works on audio/);
});
