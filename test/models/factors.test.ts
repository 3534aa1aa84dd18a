import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { inlineExecutor } from '../../src/core/work/executor.js';
import { fingerprint } from '../../src/core/fingerprint.js';
import { pickRows, rowOf, rowRange } from '../../src/core/arrays/matrix.js';
import { fitTransform } from '../../src/models/backend/fit-transform.js';
import { trainFullGmm } from '../../src/models/full-gmm/train-full-gmm.js';
import { extractIvectors } from '../../src/models/ivector/ivector.js';
import { trainIvector } from '../../src/models/ivector/train-ivector.js';
import { enrollOffsets, linearScores, testVectors } from '../../src/models/jfa/linear-scoring.js';
import { trainIsv } from '../../src/models/jfa/train-isv.js';
import { trainJfa } from '../../src/models/jfa/train-jfa.js';
import { loadModel, saveModel } from '../../src/models/model-file.js';
import { trainPlda } from '../../src/models/plda/train-plda.js';
import { trainSubspacePlda } from '../../src/models/plda/train-subspace-plda.js';
import { trainPpca } from '../../src/models/ppca/train-ppca.js';
import { computeStatistics } from '../../src/models/statistics/statistics.js';
import { threadExecutor } from '../../src/node/threads/thread-executor.js';
import { plus, scaled, scaledRows, sideBySide } from '../../src/numeric/combine.js';
import { multiply } from '../../src/numeric/multiply.js';
import { addScaledRows } from '../../src/numeric/scaled-rows.js';
import { sum } from '../../src/numeric/vectors.js';
import { expectClose, randomFrames, randomMatrix } from '../support/numbers.js';
import { scratchFolder } from '../support/scratch.js';
import { describeEachVariant } from '../support/variants.js';
import {
  expectRising,
  listening,
  outer,
  plantedStatistics,
  plantedVectors,
  unitUbm,
  WIDE_RANK,
  wideStatistics,
} from './planted.js';

describeEachVariant('addScaledRows', () => {
  it.each([1, 7, 8, 19])('matches a plain loop at width %d', (cols) => {
    const [target, values, weights] = [
      randomMatrix(3, cols, 1),
      randomMatrix(3, cols, 2),
      randomMatrix(3, 1, 3),
    ];
    const expected = plus(target, scaledRows(values, weights.data), -2);
    addScaledRows(target.data, values.data, weights.data, -2);
    expectClose(target.data, expected.data, 1e-14);
  });
});

describe('i-vectors', () => {
  it('recover a planted subspace, sooner with minimum divergence, and the objective never falls', async () => {
    const { ubm, statistics, v, u } = plantedStatistics({ speakers: 3000, each: 1 });
    const quick = await trainIvector(statistics, { ubm, rank: 4, iterations: 50 });
    const plain = await trainIvector(statistics, {
      ubm,
      rank: 4,
      iterations: quick.history.length,
      minimumDivergence: false,
    });
    for (const { history } of [quick, plain]) expectRising(history);
    expect([quick.converged, plain.converged]).toEqual([true, false]);
    const planted = outer(sideBySide(v, u)).data;
    expectClose(outer(quick.model.loadings).data, planted, 0.08 * Math.max(...planted));
  });

  it('keep the objective rising with residual variances, and leave their start untouched', async () => {
    const ubm = unitUbm(3, 2);
    const statistics = computeStatistics(
      ubm,
      Array.from({ length: 20 }, (_, seed) => randomFrames(30, 2, seed)),
      { second: true },
    );
    const options = { ubm, updateVariances: true, tolerance: 0 };
    const half = await trainIvector(statistics, { ...options, rank: 2, iterations: 3 });
    const before = fingerprint(half.model);
    const rest = await trainIvector(statistics, { ...options, start: half.model, iterations: 3 });
    const whole = await trainIvector(statistics, { ...options, rank: 2, iterations: 6 });
    expectRising(whole.history);
    expect([fingerprint(half.model), fingerprint(rest.model)]).toEqual([before, fingerprint(whole.model)]);
    await expect(trainIvector({ ...statistics, second: undefined }, options)).rejects.toThrow(/`second`/);
  });

  it('under a full-covariance UBM are those of the whitened frames', async () => {
    const ubm = { ...unitUbm(3, 2), variances: { rows: 3, cols: 2, data: new Float64Array(6).fill(1) } };
    const mix = { rows: 2, cols: 2, data: Float64Array.of(2, 0, 1, 0.5) };
    const mixed = (matrix) => multiply(matrix, mix, { transposeB: true });
    const full = {
      kind: 'full-gmm' as const,
      weights: ubm.weights,
      means: mixed(ubm.means),
      covariances: pickRows({ ...outer(mix), rows: 1, cols: 4 }, [0, 0, 0]),
    };
    const utterances = Array.from({ length: 12 }, (_, seed) => randomMatrix(20, 2, seed));
    const loadings = randomMatrix(6, 2, 99);
    const moved = {
      ...loadings,
      data: Float64Array.from(
        [0, 2, 4].flatMap((row) => [...multiply(mix, rowRange(loadings, row, row + 2)).data]),
      ),
    };
    const vectorsOf = async (background, frames, start) => {
      const statistics = computeStatistics(background, frames);
      return extractIvectors(
        (await trainIvector(statistics, { ubm: background, start: { loadings: start }, iterations: 3 }))
          .model,
        statistics,
      ).data;
    };
    expectClose(
      await vectorsOf(full, utterances.map(mixed), moved),
      await vectorsOf(ubm, utterances, loadings),
      1e-4,
    );
  });

  it('lower the rank, drop an unused component and skip silence, and say so', async () => {
    const ubm = unitUbm(3, 2);
    rowOf(ubm.means, 1).fill(1000);
    const statistics = computeStatistics(
      ubm,
      [40, 0, 40, 40].map((rows, seed) => randomFrames(rows, 2, seed)),
    );
    const { warnings, onEvent } = listening();
    const { model } = await trainIvector(statistics, { ubm, rank: 5, onEvent });
    expect(warnings.join('\n')).toMatch(
      /1 item with no speech.*\n.*lowered from 5 to 3.*\n.*unused components/,
    );
    expect(statistics.noSpeech).toEqual([1]);
    expect([...rowRange(model.loadings, 2, 4).data]).toEqual(new Array(6).fill(0));
    const vectors = extractIvectors(model, statistics);
    expect([vectors.data.every(Number.isFinite), [...rowOf(vectors, 1)]]).toEqual([true, [0, 0, 0]]);
  });

  it('refuse statistics of another UBM, and ones that are not finite', async () => {
    const ubm = unitUbm(3, 2);
    const other = { ...ubm, means: scaled(ubm.means, 2) };
    const statistics = computeStatistics(ubm, [randomFrames(9, 2)]);
    const { model } = await trainIvector(statistics, { ubm, rank: 1 });
    await expect(trainIvector(statistics, { ubm: other })).rejects.toThrow(/another background model/);
    expect(() => extractIvectors({ ...model, ubm: other }, statistics)).toThrow(/another background model/);
    expect(() => extractIvectors(model, { ...statistics, first: scaled(statistics.first, NaN) })).toThrow(
      /NaN/,
    );
  });
});

describe('ISV and JFA', () => {
  const { ubm, statistics, labels } = plantedStatistics({ speakers: 60, components: 8 });
  const common = { ubm, speakers: labels };
  const trainers = {
    ISV: () => trainIsv(statistics, { ...common, rank: 2 }),
    JFA: () => trainJfa(statistics, { ...common, speakerRank: 2, channelRank: 2 }),
  };

  it.each(['ISV', 'JFA'])('%s scores a speaker above others', async (name) => {
    const { model } = await trainers[name]();
    const speakers = Array.from({ length: 60 }, (_, s) => [4 * s, 4 * s + 1, 4 * s + 2]);
    const scores = linearScores(
      enrollOffsets(model, statistics, { speakers }).offsets,
      testVectors(model, statistics),
    );
    const beaten = speakers.flatMap((_, s) =>
      speakers.filter((_, t) => rowOf(scores, s)[4 * t + 3] < rowOf(scores, s)[4 * s + 3]),
    );
    expect(beaten.length / (60 * 59)).toBeGreaterThan(0.6);
    expect(() => enrollOffsets(model, statistics, { speakers: [[240]] })).toThrow(/not among the 240/);
  });

  it("JFA's stages each raise their objective", async () => {
    const { stages } = await trainers.JFA();
    for (const { history } of Object.values(stages)) expectRising(history);
  });

  const ratiosToStart = ({ model }) =>
    model.diagonal.map((d, at) => d / Math.sqrt(ubm.variances.data[at] / 4));

  it('JFA keeps a D for new speakers when V has explained all of its own, and says so', async () => {
    const few = { ubm, speakers: labels.map((s) => (s < 6 ? s : '')), speakerRank: 6, channelRank: 2 };
    const { warnings, onEvent } = listening();
    const free = await trainJfa(statistics, { ...few, diagonalFloor: 0, onEvent });
    expect(sum(ratiosToStart(free)) / 24).toBeLessThan(0.5);
    expect([free.flooredDiagonal, warnings.join()]).toEqual([0, expect.not.stringMatching(/floor/)]);
    const held = await trainJfa(statistics, { ...few, onEvent });
    expectClose(ratiosToStart(held), new Array(24).fill(1), 1e-12);
    expect(held.flooredDiagonal).toBe(24);
    expect(warnings.at(-1)).toMatch(/JFA D: held 24 of 24 values at the floor.* 6 training speakers/);
  });

  it('JFA recovers a planted D that lies above the floor', async () => {
    const planted = plantedStatistics({ speakers: 200, each: 2, components: 20, residual: 1 });
    const { model, flooredDiagonal, stages } = await trainJfa(planted.statistics, {
      ubm: planted.ubm,
      speakers: planted.labels,
      speakerRank: 2,
      channelRank: 2,
      relevance: 16,
    });
    expect(flooredDiagonal).toBe(0);
    expectRising(stages.diagonal.history);
    // V and U take up 4 of the 60 directions. D starts near 0.25.
    expectClose([sum(model.diagonal) / 60], [Math.sqrt(56 / 60)], 0.05);
    expectClose(model.diagonal, new Array(60).fill(1), 0.3);
  });

  it('need repeated recordings, and JFA enough speakers for its rank', async () => {
    await expect(trainIsv(statistics, { ubm, speakers: [...labels.keys()] })).rejects.toThrow(
      /one recording/,
    );
    const { warnings, onEvent } = listening();
    const { model } = await trainJfa(statistics, {
      ubm,
      speakers: labels.map((s) => (s < 3 ? s : '')),
      onEvent,
    });
    expect([model.speakerLoadings.cols, model.channelLoadings.cols]).toEqual([3, 9]);
    expect(warnings[0]).toBe('Left out 228 items with no speaker.');
  });
});

describe('every model', () => {
  const executors = [threadExecutor(2), threadExecutor(5)];
  afterAll(() => Promise.all(executors.map((executor) => executor.close())));
  const small = plantedStatistics({ speakers: 150 });
  const large = wideStatistics();
  const { vectors, labels } = plantedVectors({ speakers: 1200 });
  const frames = randomFrames(20_000, 3);
  const sessions = { ubm: small.ubm, speakers: small.labels };
  const trainers = {
    'i-vector': (options) => trainIvector(small.statistics, { ubm: small.ubm, rank: 3, ...options }),
    'wide i-vector': (options) =>
      trainIvector(large.statistics, { ubm: large.ubm, rank: WIDE_RANK, ...options }),
    ISV: (options) => trainIsv(small.statistics, { ...sessions, rank: 2, ...options }),
    JFA: (options) => trainJfa(small.statistics, { ...sessions, speakerRank: 2, channelRank: 2, ...options }),
    PLDA: (options) => trainPlda(vectors, { speakers: labels, ...options }),
    'subspace PLDA': (options) => trainSubspacePlda(vectors, { speakers: labels, ...options }),
    PPCA: (options) => trainPpca(frames, { rank: 2, ...options }),
    'full GMM': (options) => trainFullGmm(frames, { start: unitUbm(2, 3), ...options }),
  };

  it.each(Object.keys(trainers))(
    '%s has the same bytes on 1, 2 and 5 threads, resumed, and saved',
    async (name) => {
      const train = (options) => trainers[name]({ iterations: 2, ...options });
      const expected = fingerprint(await train({ executor: inlineExecutor }));
      for (const executor of executors) expect(fingerprint(await train({ executor }))).toBe(expected);

      const folder = scratchFolder();
      const checkpoints = join(folder, 'checkpoints');
      const controller = new AbortController();
      const onEvent = ({ type }) => type === 'iteration' && controller.abort();
      await expect(train({ checkpoints, onEvent, signal: controller.signal })).rejects.toThrow(/cancelled/);
      const resumed = await train({ checkpoints });
      expect(fingerprint(resumed)).toBe(expected);
      saveModel(join(folder, 'model'), resumed.model);
      expect(fingerprint(loadModel(join(folder, 'model')))).toBe(fingerprint(resumed.model));
    },
    120_000,
  );

  it('a transform has the same bytes on threads', async () => {
    const many = randomMatrix(70_000, 32);
    const fit = async (executor) => fingerprint(await fitTransform(many, { steps: ['whiten'], executor }));
    expect(await fit(executors[0])).toBe(await fit(inlineExecutor));
  });
});
