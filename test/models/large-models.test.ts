// Models large enough for float32 products and the wide route.
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { rowOf, rowRange, zeroMatrix } from '../../src/core/arrays/matrix.js';
import { fingerprint } from '../../src/core/fingerprint.js';
import * as sonorant from '../../src/node/index.js';
import { cholesky, inverseOf } from '../../src/numeric/cholesky.js';
import { plus, plusDiagonal, scaled, scaledRows } from '../../src/numeric/combine.js';
import { multiply } from '../../src/numeric/multiply.js';
import { startRedis, startWorker } from '../node/cluster.js';
import { sonorantJson } from '../support/cli.js';
import { describeWith } from '../support/needs.js';
import { expectClose, largestDifference, randomFrames, randomMatrix } from '../support/numbers.js';
import { scratchFolder } from '../support/scratch.js';
import { WIDE_RANK as rank, wideStatistics } from './planted.js';

const { ubm, statistics, labels: speakers } = wideStatistics();
const common = { ubm, iterations: 1, executor: sonorant.inlineExecutor };
const trainers = {
  'i-vector': (options) => sonorant.trainIvector(statistics, { ...common, rank, ...options }),
  ISV: (options) => sonorant.trainIsv(statistics, { ...common, speakers, rank, ...options }),
  JFA: (options) =>
    sonorant.trainJfa(statistics, { ...common, speakers, speakerRank: rank, channelRank: rank, ...options }),
};

/** Float32 shows, and leaves at least three digits of the largest value. */
function expectRounded(actual, exact) {
  const error =
    largestDifference(actual.data, exact.data) / largestDifference(exact.data, scaled(exact, 0).data);
  expect(error).toBeGreaterThan(1e-9);
  expect(error).toBeLessThan(1e-3);
}

describe('a large model', () => {
  it("takes the textbook's step with `exact`, and by default that step rounded", async () => {
    const loadings = scaled(randomMatrix(1024, rank), 0.05);
    const weighted = scaledRows(
      loadings,
      ubm.variances.data.map((variance) => 1 / variance),
    );
    const c = 321;
    let [moments, cross] = [zeroMatrix(rank, rank), zeroMatrix(2, rank)];
    const means = zeroMatrix(statistics.zeroth.rows, rank);
    for (let u = 0; u < means.rows; u++) {
      const counts = rowOf(statistics.zeroth, u);
      const counted = scaledRows(
        weighted,
        rowOf(statistics.first, u).map((_, at) => counts[at >> 1]),
      );
      const covariance = inverseOf(
        cholesky(plusDiagonal(multiply(loadings, counted, { transposeA: true }), 1)),
      );
      const mean = multiply(multiply(rowRange(statistics.first, u, u + 1), weighted), covariance);
      rowOf(means, u).set(mean.data);
      moments = plus(moments, multiply(mean, mean, { transposeA: true, addTo: covariance }), counts[c]);
      cross = plus(
        cross,
        multiply({ rows: 2, cols: 1, data: rowOf(statistics.first, u).slice(2 * c, 2 * c + 2) }, mean),
      );
    }
    const expected = multiply(cross, inverseOf(cholesky(moments)));
    const step = async (exact) => {
      const { model } = await trainers['i-vector']({ start: { loadings }, minimumDivergence: false, exact });
      return rowRange(model.loadings, 2 * c, 2 * c + 2);
    };
    expectClose((await step(true)).data, expected.data, 1e-10);
    expectRounded(await step(undefined), expected);

    const model = { kind: 'ivector' as const, ubm, loadings };
    expectClose(sonorant.extractIvectors(model, statistics, { exact: true }).data, means.data, 1e-10);
    expectRounded(sonorant.extractIvectors(model, statistics), means);
  });

  it.each(['ISV', 'JFA'])('of %s is by default the exact one, rounded', async (name) => {
    const [usual, exact] = [await trainers[name]({}), await trainers[name]({ exact: true })];
    expectRounded(usual.model.channelLoadings, exact.model.channelLoadings);
  });

  it('takes --exact on the command line', async () => {
    const cwd = scratchFolder();
    const items = Array.from({ length: rank }, (_, u) => ({
      id: `u${u}`,
      arrays: { features: randomFrames(40, 2, u) },
    }));
    const features = await sonorant.writeStore(join(cwd, 'features'), items);
    const { store } = await sonorant.buildStatistics(features, join(cwd, 'stats'), {
      ubm,
      prune: 0,
      executor: common.executor,
    });
    sonorant.saveModel(join(cwd, 'ubm'), ubm);
    const run = (line: string) => sonorantJson([...line.split(' '), '--exact', '--threads', '1'], { cwd });

    run(`train ivector stats --ubm ubm --rank ${rank} --iterations 1 --out model`);
    const { model } = await sonorant.trainIvector(store, { ...common, rank, exact: true });
    expectClose(sonorant.loadModel(join(cwd, 'model')).loadings.data, model.loadings.data, 0);

    run('embed features --model model --dtype float64 --out vectors');
    const expected = sonorant.extractIvectors(model, sonorant.readStatistics(store), { exact: true });
    expectClose(sonorant.readVectors(sonorant.openStore(join(cwd, 'vectors'))).data, expected.data, 1e-12);
  });

  it('has by default the statistics of no pruning, to within rounding', () => {
    const zerothOf = (prune?: number) =>
      sonorant.computeStatistics(ubm, [sonorant.matrixFromRows([[3, 3]])], { prune }).zeroth.data;
    const [usual, exact] = [zerothOf(), zerothOf(0)];
    const least = 1e-6 * Math.max(...exact);
    expect(exact.some((posterior) => posterior > 0 && posterior < least)).toBe(true);
    expect([...usual].map(Boolean)).toEqual([...exact].map((posterior) => posterior > least));
    expectClose(usual, exact, 1e-6);
  });
});

describeWith(['redis-server'], 'on a queue', () => {
  it('workers find the posteriors and sum them, and give the bytes of one thread', async () => {
    const { url } = await startRedis();
    const workers = await Promise.all([startWorker(url), startWorker(url)]);
    const queue = sonorant.queueExecutor(url, { folder: scratchFolder(), threads: 1 });
    try {
      for (const [name, train] of Object.entries(trainers)) {
        const running = new Map<string, number>();
        const most = {};
        async function run(task, ...rest) {
          running.set(task.name, (running.get(task.name) ?? 0) + 1);
          most[task.name] = Math.max(most[task.name] ?? 0, running.get(task.name));
          return queue.run(task, ...rest).finally(() => running.set(task.name, running.get(task.name) - 1));
        }
        const result = await train({ executor: Object.create(queue, { run: { value: run } }) });
        expect(fingerprint(result), name).toBe(fingerprint(await train({})));
        expect(most.accumulateShard, name).toBeGreaterThan(1);
        expect(most.accumulatePart, name).toBeGreaterThan(1);
      }
    } finally {
      await queue.close();
    }
    for (const worker of workers) expect((await worker.stop('SIGTERM')).output).toMatch(/Completed [1-9]/);
  });
});
