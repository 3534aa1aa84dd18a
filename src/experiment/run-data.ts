import { files } from '../core/platform.js';
import type { WorkOptions } from '../core/work/work.js';
import type { CorpusAudit } from '../corpus/audit/audit-corpus.js';
import { cachedAudit } from '../speakers/training/cached-audit.js';
import {
  extractBranches,
  settleSkipped,
  type Skipped,
  type BranchStores,
} from '../speakers/batch/extract-branches.js';
import type { StageTimer } from '../core/work/stage-timer.js';
import type { BranchRecipe } from '../speakers/training/recipe.js';
import { checkRecogniserCapacity } from '../speakers/training/capacity.js';
import { recipesFor, type TrainRecogniserOptions } from '../speakers/training/train-recogniser.js';
import { extractTrainingSet, type TrainingSet } from '../speakers/training/training-set.js';
import { PART_NAMES, type Parts } from './hold-out.js';

/** The three parts of a run, measured and turned into features. */
export interface RunData {
  readonly audits: Readonly<Record<keyof Parts, CorpusAudit>>;
  readonly recipes: readonly BranchRecipe[];
  readonly features: Readonly<Record<keyof Parts, BranchStores>> & { readonly train: TrainingSet };
  readonly skipped: readonly Skipped[];
}

/** Reads every part before any training, so that all bad files are listed at once. The caller closes `opened`. */
export async function prepareData(
  parts: Parts,
  settings: TrainRecogniserOptions & { readonly seed: number },
  { work, timer, opened }: { work: WorkOptions; timer: StageTimer; opened: BranchStores[] },
): Promise<RunData> {
  const audits = await timer.time('Audit', async () => ({
    train: await cachedAudit(parts.train, settings),
    enroll: await cachedAudit(parts.enroll, settings),
    test: await cachedAudit(parts.test, settings),
  }));
  const recipes = recipesFor(parts.train, audits.train, settings);
  checkRecogniserCapacity(audits.train, recipes, settings);

  async function keep<Stores extends BranchStores>(extract: () => Promise<Stores>): Promise<Stores> {
    const stores = await timer.time('Features', extract);
    opened.push(stores);
    return stores;
  }
  const heldOut = (name: keyof Parts) => (): Promise<BranchStores> =>
    extractBranches(parts[name], recipes, files().path.join(settings.cache, name), {
      ...work,
      stage: `${PART_NAMES[name]} features`,
    });
  const features = {
    train: await keep(() => extractTrainingSet(parts.train, recipes, settings)),
    enroll: await keep(heldOut('enroll')),
    test: await keep(heldOut('test')),
  };
  return { audits, recipes, features, skipped: settleSkipped(opened, settings) };
}
