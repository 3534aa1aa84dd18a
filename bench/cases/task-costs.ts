// The processor time of each kind of task, and of the coordinator's share of it, for the sums in docs/scale.md.
import { join } from 'node:path';
import * as sonorant from '../../dist/node/index.js';
import { packParcel, readParcel, writeParcel } from '../../dist/node/queue/parcel.js';
import { addVector } from '../../dist/numeric/scaled-rows.js';
import type { BenchCase } from '../harness.js';

const COMPONENTS = 2048;
const RANK = 400;
/** An i-vector's cost is nearly in proportion to the components, so an eighth of them are timed. */
const TIMED_COMPONENTS = 256;
const UTTERANCES = 400;

function processorSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** Runs a job inline, and returns the processor seconds that each kind of task took. */
async function taskSeconds(
  job: (work: sonorant.WorkOptions) => Promise<unknown>,
): Promise<Record<string, number>> {
  const seconds: Record<string, number> = {};
  const run: sonorant.Executor['run'] = async (task, input) => {
    const started = processorSeconds();
    const output = await task.run(input);
    seconds[task.name] = (seconds[task.name] ?? 0) + processorSeconds() - started;
    return output;
  };
  await job({ executor: { ...sonorant.inlineExecutor, run } });
  return seconds;
}

async function mergeSeconds(path: string, values: number): Promise<number> {
  const rounds = 200;
  const totals = new Float64Array(values);
  await writeParcel(path, packParcel('', totals));
  const started = processorSeconds();
  for (let i = 0; i < rounds; i++) addVector(totals, (await readParcel(path, '')).value as Float64Array);
  return (processorSeconds() - started) / rounds;
}

const taskCosts: BenchCase = async (scratch) => {
  const row = (what: string, seconds: number): void => console.log(`| ${what} | ${seconds.toPrecision(2)} |`);
  console.log(
    `\n### Task costs at ${COMPONENTS} Gaussians and rank ${RANK}\n\n| | Core seconds |\n|---|---|`,
  );
  const corpus = await sonorant.readCorpus(
    sonorant.writeSyntheticCorpus(scratch, { speakers: 8, utterances: 5, wordsPerUtterance: 20 }),
  );
  const augment = { copies: 3, settings: { gain: {} } };
  const extract = (name: string) => (work: sonorant.WorkOptions) =>
    sonorant.extractFeatures(corpus, join(scratch, name), { ...work, settings: 'speaker', augment });
  await taskSeconds(extract('warm-up'));
  const { extractionTask } = await taskSeconds(extract('features'));
  const store = sonorant.openStore(join(scratch, 'features'));
  const { rows, cols, data } = store.readFrames(0);
  const frames = store.rowCounts().reduce((total, count) => total + count, 0);
  row(`An hour's features (${cols} dimensions)`, extractionTask * (360_000 / frames));

  const random = sonorant.keyedRandom(0, 'task costs');
  const noise = (count: number): sonorant.Frames => ({
    rows: count,
    cols,
    data: new Float32Array(count * cols).map((_, i) => data[i % (rows * cols)] + random.normal()),
  });
  const sample = noise(36_000);
  const gmmOf = (components: number): sonorant.Gmm => ({
    kind: 'gmm',
    weights: new Float64Array(components).fill(1 / components),
    means: { rows: components, cols, data: Float64Array.from(noise(components).data) },
    variances: { rows: components, cols, data: new Float64Array(components * cols).fill(4) },
  });
  const ubm = gmmOf(COMPONENTS);
  const gmm = await taskSeconds((work) => sonorant.trainGmm(sample, { ...work, start: ubm, iterations: 1 }));
  row("An hour's GMM E-step", gmm.accumulateShard * (360_000 / sample.rows));
  const { statisticsShard } = await taskSeconds((work) =>
    sonorant.buildStatistics(store, join(scratch, 'statistics'), { ...work, ubm, dtype: 'float32' }),
  );
  row("An hour's statistics", statisticsShard * (360_000 / frames));

  const small = gmmOf(TIMED_COMPONENTS);
  const statistics = sonorant.computeStatistics(
    small,
    Array.from({ length: UTTERANCES }, () => noise(100)),
  );
  const ivector = await taskSeconds((work) =>
    sonorant.trainIvector(statistics, { ...work, ubm: small, rank: RANK, iterations: 1 }),
  );
  const perUtterance = COMPONENTS / TIMED_COMPONENTS / UTTERANCES;
  row("An utterance's i-vector posterior", ivector.accumulateShard * perUtterance);
  row('Adding it to the accumulators', ivector.accumulatePart * perUtterance);
  row(
    "Reading and merging one GMM task's sums",
    await mergeSeconds(join(scratch, 'sums'), COMPONENTS * (2 * cols + 1)),
  );
};

export default taskCosts;
