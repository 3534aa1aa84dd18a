import { indexRange, keyedRandom, permutation } from '../../core/random.js';
import { executorOf, note, warn, workOf, type WorkEvent, type WorkOptions } from '../../core/work/work.js';
import { trainGmm } from '../../models/gmm/train-gmm.js';
import type { Gmm } from '../../models/gmm/gmm.js';
import { cachedRecord } from '../../store/cache/record-cache.js';
import type { StatisticsBranch } from '../recogniser-model.js';
import type { System } from '../scoring/systems.js';
import { isCosine } from '../scoring/scorer-models.js';
import { probeTask } from '../batch/block-tasks.js';
import { enrollSide } from '../batch/score-sides.js';
import { allRows, jobKey, nameOf, stageOf, type BranchData, type BranchJob } from './branch-data.js';
import { REFIT_ITERATIONS, trainScorer, SYSTEM_NAMES } from './train-scorer.js';
import { itemsWithCopies } from './training-set.js';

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
/** With fewer recordings, saving a refit would take a good part of its time. */
const LEAST_ROWS_TO_KEEP_A_REFIT = 5000;
/** Of recordings and copies × Gaussians × rank. A smaller system trains in seconds, and is saved with its branch. */
const LEAST_WORK_TO_KEEP = 1e8;
const MOST_COHORT_SPEAKERS = 200;
const COHORT_RECORDINGS = 3;
const COHORT_PROBES = 2;

/** On these speakers, from nothing or by refitting `start`. */
export async function trainUbm(
  job: BranchJob,
  { speakers, start }: { speakers: readonly Uint32Array[]; start?: Gmm },
  work: WorkOptions,
): Promise<Gmm> {
  const { set, index, sizes, exact, seed, cache } = job;
  const store = set.stores[index];
  const all = itemsWithCopies(set, index, allRows(speakers), 1);
  let frames = 0;
  const items = permutation(all.length, keyedRandom(seed, 'background items'))
    .map((position) => all[position])
    .filter(
      (item) =>
        (frames += store.rowCount(item)) - store.rowCount(item) < UBM_FRAMES_A_COMPONENT * sizes.components,
    )
    .sort();
  const options = start
    ? { start, iterations: REFIT_ITERATIONS }
    : { components: sizes.components, iterations: UBM_ITERATIONS, seed, checkpoints: cache };
  return (
    await trainGmm(
      { store, items },
      { ...options, ...work, ...(exact && { prune: 0 }), stage: stageOf('Background model', job) },
    )
  ).model;
}

/** Some speakers to fit systems to, under a background model. */
export interface Fitting {
  readonly ubm: Gmm;
  readonly speakers: readonly Uint32Array[];
  /** Systems to refit, in place of training from nothing. */
  readonly start?: readonly System[];
}

async function withCohorts(
  branch: StatisticsBranch,
  data: BranchData,
  { speakers, gpu }: Pick<Fitting, 'speakers'> & Pick<BranchJob, 'gpu'>,
  work: WorkOptions,
): Promise<StatisticsBranch> {
  const sides = await data.sidesOf(branch, work);
  const { chain } = sides;
  const members = speakers.slice(0, MOST_COHORT_SPEAKERS);
  const side = sides.speakersOf(
    members.map((rows) => rows.subarray(0, COHORT_RECORDINGS)),
    1,
  );
  const { enrolled } = (await enrollSide(chain, side, work)).packed.own;
  const rows = allRows(members.map((own) => own.subarray(-COHORT_PROBES)));
  const block = sides.testsOf(rows, 0).blockOf(indexRange(rows.length));
  const symmetric = branch.systems.every((system) => isCosine(system.scorer));
  const probes = symmetric ? [] : await executorOf(work).run(probeTask, { chain, block, gpu }, work.signal);
  const systems = branch.systems.map((system, i) => ({
    ...system,
    cohort: { speakers: enrolled[i].vectors, probes: probes[i] },
  }));
  return { ...branch, systems };
}

/** A branch's systems and their cohorts. */
export async function fitBranch(
  job: BranchJob,
  data: BranchData,
  { ubm, speakers, start }: Fitting,
  work: WorkOptions,
): Promise<StatisticsBranch> {
  const { recipe, sizes, exact, seed, cache } = job;
  const { length } = allRows(speakers);
  const isQuick = start
    ? length < LEAST_ROWS_TO_KEEP_A_REFIT
    : length * (1 + job.set.copies) * sizes.components * sizes.rank < LEAST_WORK_TO_KEEP;
  const checkpoints = isQuick ? undefined : cache;
  const systems: System[] = [];
  for (const [i, { kind, copies }] of recipe.systems.entries()) {
    const name = nameOf(SYSTEM_NAMES[kind], job);
    const options = {
      ...work,
      ubm,
      exact,
      seed,
      checkpoints,
      stage: stageOf(SYSTEM_NAMES[kind], job),
      from: start?.[i].scorer,
    };
    systems.push({
      name,
      scorer: await trainScorer(kind, () => data.statisticsOf(ubm, speakers, copies, work), sizes, options),
    });
  }
  const plain = { features: recipe.features, ubm, systems };
  return job.withCohort ? withCohorts(plain, data, { speakers, gpu: job.gpu }, work) : plain;
}

/** Trains one branch's background model, systems and cohorts on every speaker, unless the cache holds them. */
export async function trainBranch(
  job: BranchJob,
  data: BranchData,
  options: WorkOptions,
): Promise<TrainedBranch> {
  const record = cachedRecord<TrainedBranch>(job.cache, jobKey(job));
  const earlier = record.load();
  if (earlier) {
    note(options, `${stageOf('Training', job)}: reused from an earlier run.`);
    for (const message of earlier.warnings) warn(options, message);
    return earlier;
  }
  const curves = new Map<string, number[]>();
  const warnings: string[] = [];
  function onEvent(event: WorkEvent): void {
    if (event.type === 'warning') warnings.push(event.message);
    if (event.type === 'iteration')
      curves.set(event.stage, [...(curves.get(event.stage) ?? []), event.objective]);
    options.onEvent?.(event);
  }
  const work = { ...workOf(options), onEvent };
  const { speakers } = job.set;
  const stream = await fitBranch(job, data, { ubm: await trainUbm(job, { speakers }, work), speakers }, work);
  const trained = {
    stream,
    curves: Array.from(curves, ([stage, objectives]) => ({ stage, objectives })),
    warnings,
  };
  record.save(trained);
  return trained;
}
