import { files } from '../core/platform.js';
import type { StageTimer } from '../core/work/stage-timer.js';
import type { WorkOptions } from '../core/work/work.js';
import type { CorpusAudit } from '../corpus/audit/audit-corpus.js';
import { encodeTrials } from '../speakers/batch/encode-trials.js';
import { encodeCorpus, extractBranches, type BranchStores } from '../speakers/batch/extract-branches.js';
import type { Skipped } from '../speakers/batch/skipped.js';
import type { Recogniser } from '../speakers/recogniser-model.js';
import { cachedAudit } from '../speakers/training/cached-audit.js';
import { checkRecogniserCapacity } from '../speakers/training/capacity.js';
import type { BranchRecipe } from '../speakers/training/recipe.js';
import { recipesFor, type TrainRecogniserOptions } from '../speakers/training/train-recogniser.js';
import {
  extractTrainingSet,
  settleParts,
  trainingSetOf,
  type TrainingSet,
} from '../speakers/training/training-set.js';
import type { RunPlan } from './plan-run.js';
import { PART_NAMES, type Parts } from './hold-out.js';

/** The three parts of a run, measured and turned into features. */
export interface RunData {
  readonly audits: Readonly<Record<keyof Parts, CorpusAudit>>;
  readonly recipes: readonly BranchRecipe[];
  readonly features: Readonly<Record<keyof Parts, BranchStores>> & { readonly train: TrainingSet };
  readonly skipped: readonly Skipped[];
}

type Settings = TrainRecogniserOptions & { readonly seed: number };

interface Context {
  readonly work: WorkOptions;
  readonly timer: StageTimer;
  readonly opened: BranchStores[];
}

async function classicalFeatures(
  { parts }: RunPlan,
  recipes: readonly BranchRecipe[],
  settings: Settings,
  { work, opened }: Context,
): Promise<RunData['features']> {
  const keep = <Stores extends BranchStores>(stores: Stores): Stores => (opened.push(stores), stores);
  const heldOut = (name: keyof Parts): Promise<BranchStores> =>
    extractBranches(parts[name], recipes, files().path.join(settings.cache, name), {
      ...work,
      stage: `${PART_NAMES[name]} features`,
    });
  return {
    train: keep(await extractTrainingSet(parts.train, recipes, settings)),
    enroll: keep(await heldOut('enroll')),
    test: keep(await heldOut('test')),
  };
}

async function networkEvidence(
  { parts, enrolment }: RunPlan,
  encoder: Recogniser,
  { cache, seed }: Settings,
  { work, opened }: Context,
): Promise<RunData['features']> {
  const train = await encodeCorpus(encoder, parts.train, files().path.join(cache, 'train'), {
    ...work,
    stage: 'Training features',
  });
  opened.push(train);
  const { side, tests } = await encodeTrials(encoder, enrolment, parts.test, {
    ...work,
    cache,
    opened,
    forDecisions: true,
  });
  return {
    train: trainingSetOf(parts.train, train, seed),
    enroll: (side as { features: BranchStores }).features,
    test: tests,
  };
}

/** Reads every part before any training, so that all bad files are listed at once. The caller closes `opened`. */
export async function prepareData(plan: RunPlan, settings: Settings, context: Context): Promise<RunData> {
  const [{ parts }, { encoder }, { timer }] = [plan, settings, context];
  const audits = await timer.time('Audit', async () => ({
    train: await cachedAudit(parts.train, settings),
    enroll: await cachedAudit(parts.enroll, settings),
    test: await cachedAudit(parts.test, settings),
  }));
  const recipes = encoder ? [] : recipesFor(parts.train, audits.train, settings);
  if (!encoder) checkRecogniserCapacity(audits.train, recipes, settings);
  const features = await timer.time('Features', () =>
    encoder
      ? networkEvidence(plan, encoder, settings, context)
      : classicalFeatures(plan, recipes, settings, context),
  );
  const skipped = settleParts([features.train, features.enroll, features.test], settings);
  return { audits, recipes, features, skipped };
}
