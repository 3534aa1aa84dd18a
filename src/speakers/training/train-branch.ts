import { files } from '../../core/platform.js';
import { fingerprint } from '../../core/fingerprint.js';
import { indexRange, keyedRandom, permutation } from '../../core/random.js';
import { sharedMemoryOf } from '../../core/work/shared-zeros.js';
import { executorOf, note, warn, workOf, type WorkEvent, type WorkOptions } from '../../core/work/work.js';
import { trainGmm } from '../../models/gmm/train-gmm.js';
import type { Gmm } from '../../models/gmm/gmm.js';
import { buildStatistics } from '../../extraction/vectors/build-statistics.js';
import type { Gpu } from '../../numeric/onnx/runtime.js';
import { cachedRecord } from '../../store/cache/record-cache.js';
import type { StatisticsBranch } from '../recogniser-model.js';
import { chainOf, type Chain } from '../scoring/chain.js';
import type { System } from '../scoring/systems.js';
import { isCosine } from '../scoring/scorer-models.js';
import { probeTask } from '../batch/block-tasks.js';
import { storedRows } from '../batch/extract-branches.js';
import { enrollSide, type NamedSide } from '../batch/score-sides.js';
import { singleSide, storedSide, type Side } from '../batch/sides.js';
import { COPIES, type BranchRecipe } from './recipe.js';
import type { Sizes } from './sizes.js';
import { trainScorer, SYSTEM_NAMES, type LabelledStatistics } from './train-scorer.js';
import { itemsWithCopies, type TrainingSet } from './training-set.js';
import { plainViewNames } from './view-names.js';

export interface BranchJob {
  readonly set: TrainingSet;
  /** Which of the set's stores. */
  readonly index: number;
  readonly recipe: BranchRecipe;
  /** The recordings to train on, by speaker. */
  readonly speakers: readonly Uint32Array[];
  readonly sizes: Sizes;
  readonly withCohort: boolean;
  readonly seed: number;
  readonly cache: string;
  readonly gpu?: Gpu;
}

export interface Curve {
  readonly stage: string;
  readonly objectives: readonly number[];
}

export interface TrainedBranch {
  /** The branch. Caches hold it under this name. */
  readonly stream: StatisticsBranch;
  readonly curves: readonly Curve[];
  /** Kept so that a resumed run gives them too. */
  readonly warnings: readonly string[];
}

const UBM_ITERATIONS = 10;
/** More would not change the background model. */
const UBM_FRAMES_A_COMPONENT = 2500;
const MOST_COHORT_SPEAKERS = 200;
const COHORT_RECORDINGS = 3;
const COHORT_PROBES = 2;

const allRows = (speakers: readonly Uint32Array[]): Uint32Array =>
  Uint32Array.from(speakers.flatMap((rows) => Array.from(rows))).sort();

/** What the model calls a part of a branch. */
function nameOf(part: string, { set, recipe }: BranchJob): string {
  return set.stores.length > 1 ? `${part} (${recipe.name})` : part;
}

/** What events call it. */
const stageOf = (part: string, job: BranchJob): string => plainViewNames(nameOf(part, job));

async function trainUbm(job: BranchJob, work: WorkOptions): Promise<Gmm> {
  const { set, index, sizes, seed, cache } = job;
  const store = set.stores[index];
  const all = itemsWithCopies(set, index, allRows(job.speakers), 1);
  let frames = 0;
  const items = permutation(all.length, keyedRandom(seed, 'background items'))
    .map((position) => all[position])
    .filter(
      (item) =>
        (frames += store.rowCount(item)) - store.rowCount(item) < UBM_FRAMES_A_COMPONENT * sizes.components,
    )
    .sort();
  const options = { components: sizes.components, iterations: UBM_ITERATIONS, seed, checkpoints: cache };
  return (await trainGmm({ store, items }, { ...options, ...work, stage: stageOf('Background model', job) }))
    .model;
}

async function trainSystems(job: BranchJob, ubm: Gmm, folder: string, work: WorkOptions): Promise<System[]> {
  const { set, index, recipe, speakers, sizes, seed, cache } = job;
  const rows = allRows(speakers);
  const speakerOf = new Map(
    speakers.flatMap((own, speaker) => Array.from(own, (row) => [row, speaker] as const)),
  );
  const versions = Math.max(...recipe.systems.map(({ copies }) => copies)) + 1;

  async function statisticsOf(copies: number): Promise<LabelledStatistics> {
    const source = { store: set.stores[index], items: itemsWithCopies(set, index, rows, versions - 1) };
    store ??= (
      await buildStatistics(source, folder, {
        ...work,
        ubm,
        dtype: 'float32',
        stage: stageOf('Statistics', job),
      })
    ).store;
    const items = Array.from(source.items.keys()).filter(
      (at) => at % versions <= copies && source.store.rowCount(source.items[at]) > 0,
    );
    const voiceOf = (copy: number): number => (COPIES[copy - 1]?.speed ? copy : 0);
    const labels = items.map(
      (at) => `${speakerOf.get(rows[Math.floor(at / versions)])} ${voiceOf(at % versions)}`,
    );
    return { store, items, speakers: labels };
  }

  let store: LabelledStatistics['store'] | undefined;
  try {
    const systems: System[] = [];
    for (const { kind, copies } of recipe.systems) {
      const name = nameOf(SYSTEM_NAMES[kind], job);
      const options = { ...work, ubm, seed, checkpoints: cache, stage: plainViewNames(name) };
      systems.push({ name, scorer: await trainScorer(kind, () => statisticsOf(copies), sizes, options) });
    }
    return systems;
  } finally {
    store?.close();
  }
}

/** A branch at work on the items of its store of training features. */
export function branchSides(
  branch: StatisticsBranch,
  { set, index }: BranchJob,
  work: WorkOptions,
): {
  chain: Chain;
  speakersOf: (items: readonly Uint32Array[]) => NamedSide;
  testsOf: (items: Uint32Array) => Side;
} {
  const executor = executorOf(work);
  const model = { streams: [branch], calibrations: [] };
  const rows = storedRows(model, {
    stores: [set.stores[index]],
    items: [new Int32Array(indexRange(set.stores[index].length))],
  });
  return {
    chain: executor.share(chainOf(model, sharedMemoryOf(executor))),
    speakersOf: (items) => ({ ...storedSide(rows, items), names: [] }),
    testsOf: (items) => singleSide(rows, items),
  };
}

async function withCohorts(
  branch: StatisticsBranch,
  job: BranchJob,
  work: WorkOptions,
): Promise<StatisticsBranch> {
  const { set, index, speakers } = job;
  const { chain, speakersOf, testsOf } = branchSides(branch, job, work);
  const members = speakers.slice(0, MOST_COHORT_SPEAKERS);
  const side = speakersOf(
    members.map((rows) => itemsWithCopies(set, index, rows.subarray(0, COHORT_RECORDINGS), 1)),
  );
  const { enrolled } = (await enrollSide(chain, side, work)).packed.own;
  const items = itemsWithCopies(set, index, allRows(members.map((rows) => rows.subarray(-COHORT_PROBES))), 0);
  const block = testsOf(items).blockOf(indexRange(items.length));
  const symmetric = branch.systems.every((system) => isCosine(system.scorer));
  const probes = symmetric
    ? []
    : await executorOf(work).run(probeTask, { chain, block, gpu: job.gpu }, work.signal);
  const systems = branch.systems.map((system, i) => ({
    ...system,
    cohort: { speakers: enrolled[i].vectors, probes: probes[i] },
  }));
  return { ...branch, systems };
}

/** Identifies all that a job's result depends on. */
export function jobKey({ set, index, recipe, speakers, sizes, withCohort, seed, gpu }: BranchJob): string {
  const features = [set.stores[index].fingerprint, set.items[index]];
  return fingerprint(['stream', features, recipe, speakers, sizes, withCohort, seed, ...(gpu ? [gpu] : [])]);
}

/** Trains one branch's background model, systems and cohorts on some speakers, unless the cache holds them. */
export async function trainBranch(job: BranchJob, options: WorkOptions): Promise<TrainedBranch> {
  const key = jobKey(job);
  const record = cachedRecord<TrainedBranch>(job.cache, key);
  const statisticsFolder = files().path.join(job.cache, `statistics-${key}`);
  let trained = record.load();
  if (trained) {
    note(options, `${stageOf('Training', job)}: reused from an earlier run.`);
    for (const message of trained.warnings) warn(options, message);
  } else {
    const curves = new Map<string, number[]>();
    const warnings: string[] = [];
    function onEvent(event: WorkEvent): void {
      if (event.type === 'warning') warnings.push(event.message);
      if (event.type === 'iteration')
        curves.set(event.stage, [...(curves.get(event.stage) ?? []), event.objective]);
      options.onEvent?.(event);
    }
    const work = { ...workOf(options), onEvent };
    const ubm = await trainUbm(job, work);
    const plain = {
      features: job.recipe.features,
      ubm,
      systems: await trainSystems(job, ubm, statisticsFolder, work),
    };
    const stream = job.withCohort ? await withCohorts(plain, job, work) : plain;
    trained = {
      stream,
      curves: Array.from(curves, ([stage, objectives]) => ({ stage, objectives })),
      warnings,
    };
    record.save(trained);
  }
  files().remove(statisticsFolder);
  return trained;
}
