// Calibration and fusion, fitted on scores of training speakers by systems that were fitted without them.
import { fingerprint } from '../../core/fingerprint.js';
import { indexRange } from '../../core/random.js';
import { runTogether } from '../../core/work/run-together.js';
import type { StageTimer } from '../../core/work/stage-timer.js';
import { reportProgress, warn, workOf, type WorkOptions } from '../../core/work/work.js';
import { fitCalibration, type Calibration } from '../../evaluation/calibration/calibration.js';
import { equalErrorRate } from '../../evaluation/rates/error-curve.js';
import { summariseImpostors, type ImpostorSummary } from '../../evaluation/calibration/threshold.js';
import { sum } from '../../numeric/vectors.js';
import { cachedRecord } from '../../store/cache/record-cache.js';
import { fuseScores } from '../scoring/fusion.js';
import { scoreSides } from '../batch/score-sides.js';
import { foldTrials, type Fold } from './folds.js';
import { branchData, jobKey, stageOf, type BranchData, type BranchJob } from './branch-data.js';
import { fitBranch, trainBranch, trainUbm, type TrainedBranch } from './train-branch.js';
import type { StatisticsBranch } from '../recogniser-model.js';

export interface Calibrated {
  readonly calibrations: readonly Calibration[];
  readonly impostors: ImpostorSummary;
  /** The fused scores' EER, with test recordings as they are and, after that, augmented. */
  readonly eers: readonly number[];
}

/** For each fold, each of a branch's systems' scores of its trials. */
type HeldOutScores = readonly (readonly Float64Array[])[];

/** Models with more Gaussians are fitted one at a time, to save memory. */
const MOST_COMPONENTS_AT_ONCE = 128;

/** Groups of jobs to run at once. */
const together = <Job>(jobs: readonly Job[], { sizes }: BranchJob): (readonly Job[])[] =>
  sizes.components <= MOST_COMPONENTS_AT_ONCE ? [jobs] : jobs.map((job) => [job]);

/** A test is tried as it was and, if the set has copies, through another channel. */
const versionsIn = ({ set }: BranchJob): number => Math.min(set.copies, 1) + 1;

/** With fewer, each voice shapes a model too much for a refit to forget it, so folds train from nothing. */
const LEAST_SPEAKERS_TO_REFIT = 50;

const refits = ({ set }: BranchJob): boolean => set.speakers.length >= LEAST_SPEAKERS_TO_REFIT;

/**
 * With more Gaussians than speakers, many come to stand for one voice. That voice's statistics then say little
 * about it, unlike a stranger's, so each fold must refit the background model too.
 */
const sharesUbm = (job: BranchJob): boolean => refits(job) && job.sizes.components <= job.set.speakers.length;

async function scoreFold(
  job: BranchJob,
  data: BranchData,
  final: StatisticsBranch,
  fold: Fold,
  work: WorkOptions,
): Promise<readonly Float64Array[]> {
  const speakers = fold.train;
  const start = refits(job) ? final : undefined;
  const ubm = sharesUbm(job) ? final.ubm : await trainUbm(job, { speakers, start: start?.ubm }, work);
  const sides = await data.sidesOf(
    await fitBranch(job, data, { ubm, speakers, start: start?.systems }, work),
    work,
  );
  const versions = versionsIn(job);
  const { enrollments, tests, pairs } = foldTrials(fold, versions);
  const trials = {
    speakers: sides.speakersOf(enrollments, 0),
    tests: sides.testsOf(tests, versions - 1),
    pairs,
  };
  return (await scoreSides({ chain: sides.chain, ...trials }, work)).systems;
}

/** Fits the branch without each fold, and scores that fold's trials, unless the cache holds them. */
async function scoreFolds(
  job: BranchJob,
  data: BranchData,
  final: StatisticsBranch,
  folds: readonly Fold[],
  options: WorkOptions,
): Promise<HeldOutScores> {
  const work = { ...workOf(options), onEvent: undefined };
  const key = fingerprint(['held-out scores', jobKey(job), refits(job), final.ubm]);
  let done = 0;
  const report = (): void => reportProgress(options, stageOf('Calibration', job), done++, folds.length);
  async function scoresOf(fold: Fold): Promise<readonly Float64Array[]> {
    const record = cachedRecord<readonly Float64Array[]>(job.cache, [key, fold]);
    const own = sharesUbm(job) ? undefined : branchData(job, folds.indexOf(fold));
    let scores = record.load();
    try {
      if (!scores) record.save((scores = await scoreFold(job, own ?? data, final, fold, work)));
    } finally {
      own?.close(scores !== undefined);
    }
    report();
    return scores;
  }
  report();
  const scored: (readonly Float64Array[])[] = [];
  for (const group of together(folds, job)) scored.push(...(await runTogether(group, scoresOf, work)));
  return scored;
}

/** `branches` has each job's held-out scores. */
function calibrate(
  job: BranchJob,
  folds: readonly Fold[],
  branches: readonly HeldOutScores[],
  work: WorkOptions,
): Calibrated {
  const trials = folds.map((fold) => foldTrials(fold, versionsIn(job)));
  const conditions = Array.from({ length: versionsIn(job) }, (_, version) => {
    const chosen = trials.map(({ condition }) =>
      indexRange(condition.length).filter((trial) => condition[trial] === version),
    );
    /** Of all folds' trials whose test is this version. */
    function pooled(valuesOf: (fold: number) => ArrayLike<number>): Float64Array {
      const all = new Float64Array(sum(chosen.map(({ length }) => length)));
      let at = 0;
      for (const [fold, own] of chosen.entries()) {
        const values = valuesOf(fold);
        for (let i = 0; i < own.length; i++) all[at++] = values[own[i]];
      }
      return all;
    }
    return {
      systems: branches.flatMap((scores) =>
        scores[0].map((_, system) => pooled((fold) => scores[fold][system])),
      ),
      isTarget: new Uint8Array(pooled((fold) => trials[fold].isTarget)),
    };
  });
  const calibrations = conditions.map(({ systems, isTarget }) => fitCalibration(systems, isTarget));
  // A regression turns scores upside down if strangers outscored true speakers.
  if (calibrations.some(({ weights }) => weights.every((weight) => weight <= 0))) {
    warn(
      work,
      'Among the training speakers this system did no better than chance, so its scores mean nothing. Check the speaker labels, add speech, or use the starter model.',
    );
  }
  const fused = conditions.map(({ systems, isTarget }) => ({
    scores: fuseScores(calibrations, systems),
    isTarget,
  }));
  return { calibrations, impostors: summariseImpostors(fused[0]), eers: fused.map(equalErrorRate) };
}

/** Trains the branches, and fuses them by the scores of these folds. */
export async function trainCalibrated(
  jobs: readonly BranchJob[],
  folds: readonly Fold[],
  options: WorkOptions,
  timer: StageTimer,
): Promise<Calibrated & { readonly trained: readonly TrainedBranch[] }> {
  const trained: TrainedBranch[] = [];
  const heldOut: HeldOutScores[] = [];
  for (const group of together(jobs, jobs[0])) {
    const data = group.map((job) => branchData(job));
    const train = (job: BranchJob, work: WorkOptions, i: number): Promise<TrainedBranch> =>
      trainBranch(job, data[i], work);
    const score = (job: BranchJob, work: WorkOptions, i: number): Promise<HeldOutScores> =>
      scoreFolds(job, data[i], trained[job.index].stream, folds, work);
    try {
      trained.push(...(await timer.time('Training', () => runTogether(group, train, options))));
      heldOut.push(...(await timer.time('Calibration', () => runTogether(group, score, options))));
    } finally {
      for (const own of data) own.close(heldOut.length > group[0].index);
    }
  }
  return { trained, ...(await timer.time('Calibration', () => calibrate(jobs[0], folds, heldOut, options))) };
}
