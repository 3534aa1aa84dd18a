// Calibration and fusion, fitted on scores of training speakers by models that were trained without them.
import { reportProgress, warn, type WorkOptions } from '../../core/work/work.js';
import { fitCalibration, type Calibration } from '../../evaluation/calibration/calibration.js';
import { equalErrorRate } from '../../evaluation/rates/error-curve.js';
import { summariseImpostors, type ImpostorSummary } from '../../evaluation/calibration/threshold.js';
import { cachedRecord } from '../../store/cache/record-cache.js';
import { fuseScores } from '../scoring/fusion.js';
import { scoreSides } from '../batch/score-sides.js';
import { foldTrials, type Fold } from './folds.js';
import { branchSides, jobKey, trainBranch, type BranchJob } from './train-branch.js';
import { itemsWithCopies } from './training-set.js';

export interface Calibrated {
  readonly calibrations: readonly Calibration[];
  readonly impostors: ImpostorSummary;
  /** The fused scores' EER, with test recordings as they are and, after that, augmented. */
  readonly eers: readonly number[];
}

interface FoldScores {
  readonly systems: readonly Float64Array[];
  readonly isTarget: Uint8Array;
  /** 0 where the test recording is as it was, and 1 where it is augmented. */
  readonly condition: Uint8Array;
}

/** Models with more Gaussians are trained one fold at a time, to save memory. */
const MOST_COMPONENTS_AT_ONCE = 256;

async function scoreFold(
  jobs: readonly BranchJob[],
  fold: Fold,
  work: WorkOptions,
  onBranch: () => void,
): Promise<FoldScores> {
  const { set } = jobs[0];
  const copies = Math.min(set.copies, 1);
  const { enrolments, tests, pairs, isTarget, condition } = foldTrials(fold, copies + 1);
  const systems: Float64Array[] = [];
  for (const job of jobs) {
    const { stream } = await trainBranch({ ...job, speakers: fold.train }, work);
    const { chain, speakersOf, testsOf } = branchSides(stream, job, work);
    const speakers = speakersOf(enrolments.map((rows) => itemsWithCopies(set, job.index, rows, 0)));
    const tested = testsOf(itemsWithCopies(set, job.index, tests, copies));
    systems.push(...(await scoreSides({ chain, speakers, tests: tested, pairs }, work)).systems);
    onBranch();
  }
  return { systems, isTarget, condition };
}

/** The trials of all folds that have this condition. */
function pooled(folds: readonly FoldScores[], condition: number): Omit<FoldScores, 'condition'> {
  const pick = (values: (fold: FoldScores) => ArrayLike<number>): number[] =>
    folds.flatMap((fold) =>
      Array.from(values(fold)).filter((_, trial) => fold.condition[trial] === condition),
    );
  return {
    systems: folds[0].systems.map((_, system) => Float64Array.from(pick((fold) => fold.systems[system]))),
    isTarget: Uint8Array.from(pick((fold) => fold.isTarget)),
  };
}

async function scoreFolds(
  jobs: readonly BranchJob[],
  folds: readonly Fold[],
  options: WorkOptions,
): Promise<FoldScores[]> {
  const quietly = { executor: options.executor, signal: options.signal };
  let done = 0;
  const report = (): void => reportProgress(options, 'Calibration', done++, folds.length * jobs.length);
  report();
  // Side by side, one fold's tasks keep the threads busy during another's updates.
  const scored: Promise<FoldScores>[] = [];
  for (const fold of folds) {
    if (jobs[0].sizes.components > MOST_COMPONENTS_AT_ONCE) await scored.at(-1);
    scored.push(scoreFold(jobs, fold, quietly, report));
  }
  await Promise.allSettled(scored);
  return Promise.all(scored);
}

/** `jobs` are those of the final streams. Each fold repeats them on its own part of the recordings. */
export async function calibrate(
  jobs: readonly BranchJob[],
  folds: readonly Fold[],
  work: WorkOptions,
): Promise<Calibrated> {
  const record = cachedRecord<FoldScores[]>(jobs[0].cache, ['fold scores', jobs.map(jobKey), folds]);
  let scored = record.load();
  if (!scored) record.save((scored = await scoreFolds(jobs, folds, work)));

  const conditions = jobs[0].set.copies > 0 ? [pooled(scored, 0), pooled(scored, 1)] : [pooled(scored, 0)];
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
