import { files } from '../core/platform.js';
import type { StageTimer } from '../core/work/stage-timer.js';
import type { WorkOptions } from '../core/work/work.js';
import type { CorpusAudit } from '../corpus/audit/audit-corpus.js';
import { encodeTrials } from '../speakers/batch/encode-trials.js';
import { encodeCorpus, type BranchStores } from '../speakers/batch/extract-branches.js';
import type { Skipped } from '../speakers/batch/skipped.js';
import type { Recogniser } from '../speakers/recogniser-model.js';
import { auditedFeatures } from '../speakers/training/audited-features.js';
import { copiesOf, type BranchRecipe } from '../speakers/training/recipe.js';
import type { TrainRecogniserOptions } from '../speakers/training/train-recogniser.js';
import { settleParts, trainingSetOf, type TrainingSet } from '../speakers/training/training-set.js';
import { cachedAudit } from './cached-audit.js';
import type { RunPlan } from './plan-run.js';
import type { Parts } from './hold-out.js';
import { PART_NAMES } from './report/run-report.js';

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

async function classicalData(
  { parts, keys }: RunPlan,
  settings: Settings,
  { opened }: Context,
): Promise<Omit<RunData, 'skipped'>> {
  const corpora = (['train', 'enroll', 'test'] as const).map((name) => ({
    name,
    stage: `${PART_NAMES[name]} features`,
    corpus: parts[name],
    keys: keys[name],
  }));
  const { recipes, features, audits } = await auditedFeatures(corpora, settings);
  opened.push(...features);
  const train = trainingSetOf(parts.train, features[0], settings.seed, copiesOf(recipes));
  return {
    recipes,
    audits: { train: audits[0], enroll: audits[1], test: audits[2] },
    features: { train, enroll: features[1], test: features[2] },
  };
}

async function networkEvidence(
  { parts, enrollment }: RunPlan,
  encoder: Recogniser,
  { cache, seed }: Settings,
  { work, opened }: Context,
): Promise<RunData['features']> {
  const train = await encodeCorpus(encoder, parts.train, files().path.join(cache, 'train'), {
    ...work,
    stage: 'Training features',
  });
  opened.push(train);
  const { side, tests } = await encodeTrials(encoder, enrollment, parts.test, {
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

async function networkData(
  plan: RunPlan,
  encoder: Recogniser,
  settings: Settings,
  context: Context,
): Promise<Omit<RunData, 'skipped'>> {
  const [{ parts }, { timer }] = [plan, context];
  const audits = await timer.time('Audit', async () => ({
    train: await cachedAudit(parts.train, settings),
    enroll: await cachedAudit(parts.enroll, settings),
    test: await cachedAudit(parts.test, settings),
  }));
  const features = await timer.time('Features', () => networkEvidence(plan, encoder, settings, context));
  return { recipes: [], audits, features };
}

/** Reads every part before any training, so that all bad files are listed at once. The caller closes `opened`. */
export async function prepareData(plan: RunPlan, settings: Settings, context: Context): Promise<RunData> {
  const data = await (settings.encoder
    ? networkData(plan, settings.encoder, settings, context)
    : context.timer.time('Features', () => classicalData(plan, settings, context)));
  const { train, enroll, test } = data.features;
  return { ...data, skipped: settleParts([train, enroll, test], settings) };
}
