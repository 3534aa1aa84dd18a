import { SonorantError } from '../../core/errors.js';
import { fingerprint } from '../../core/fingerprint.js';
import { files } from '../../core/platform.js';
import { checkChoice, checkInteger } from '../../core/options.js';
import { rowsByCategory } from '../../core/text/table.js';
import { counted, formatDuration } from '../../core/text/text.js';
import { note, warn, workOf, type WorkOptions } from '../../core/work/work.js';
import { resolveDevice } from '../../numeric/onnx/device.js';
import { speakersOf } from '../../corpus/corpus-speakers.js';
import type { Corpus } from '../../corpus/corpus.js';
import { frameTiming } from '../../features/spectra/framing.js';
import { sum } from '../../numeric/vectors.js';
import { claimCacheFolder } from '../../store/cache/cache-folder.js';
import type { Recogniser } from '../recogniser-model.js';
import { auditedFeatures } from './audited-features.js';
import { stageTimer, type StageTimer } from '../../core/work/stage-timer.js';
import { typicalBandwidth } from '../batch/bandwidths.js';
import { closeBranches, encodeCorpus, skippedOf } from '../batch/extract-branches.js';
import type { BranchJob } from './branch-data.js';
import { trainCalibrated } from './calibrate.js';
import { canFoldSpeakers, FOLDS, speakerFolds, utteranceFolds } from './folds.js';
import { copiesOf, MODEL_NAMES, SCORINGS, type ModelName, type BranchRecipe } from './recipe.js';
import { supportedSizes, type Sizes } from './sizes.js';
import { networkFor, trainBackend } from './train-backend.js';
import type { TrainedRecogniser } from './trained-recogniser.js';
import { SYSTEM_NAMES } from './train-scorer.js';
import { checkTrainable, settleParts, trainingSetOf, type TrainingSet } from './training-set.js';

/** What to train. Whatever is left out is chosen from the training data. */
export interface RecogniserChoices {
  /** A neural model, such as `openRecogniser` loads. Then only its back end is fitted, and the other choices do not apply. */
  readonly encoder?: Recogniser;
  /** `fusion` by default. */
  readonly model?: ModelName;
  /** Gaussians in the background model. */
  readonly components?: number;
  /** Of i-vectors, of ISV's channel subspace, or of JFA's speaker subspace. */
  readonly rank?: number;
  /** For `gmm`: `linear` (the default), or `llr`, the log-likelihood ratio frame by frame. */
  readonly scoring?: (typeof SCORINGS)[number];
  /** Whether to train on altered copies of the recordings too. On by default. */
  readonly augment?: boolean;
  /** Trains with every posterior, and with float64 products. It is slower, and no more accurate. Off by default. */
  readonly exact?: boolean;
  readonly seed?: number;
  /** Leaves out bad files and lists them, instead of failing. */
  readonly skipBad?: boolean;
}

export interface TrainRecogniserOptions extends RecogniserChoices, WorkOptions {
  /** A folder for features and checkpoints. The same call resumes from it, and `clean` removes it. */
  readonly cache: string;
}

/** Fewer impostors than this give no usable mean and deviation. */
const LEAST_COHORT_SPEAKERS = 10;

/** Refuses bad choices before any work. */
export function checkChoices(choices: RecogniserChoices): void {
  const { encoder, model = 'fusion', components, rank, scoring, seed = 0 } = choices;
  const stray =
    encoder &&
    (['model', 'components', 'rank', 'scoring'] as const).find((name) => choices[name] !== undefined);
  if (stray)
    throw new SonorantError('bad-option', {
      problem: `A neural encoder takes no \`${stray}\`.`,
      remedy: 'Leave it out.',
    });
  if (encoder) networkFor(encoder);
  checkChoice('model', model, MODEL_NAMES);
  checkChoice('scoring', scoring ?? 'linear', SCORINGS);
  checkInteger('components', components ?? 1, 1, 8192);
  checkInteger('rank', rank ?? 1, 1, 4096);
  checkInteger('seed', seed);
  if (model === 'gmm' ? rank === undefined : scoring === undefined) return;
  const name = model === 'gmm' ? 'rank' : 'scoring';
  throw new SonorantError('bad-option', {
    problem: `The ${model} model has no ${name}.`,
    remedy: 'Leave it out.',
  });
}

function describe(recipes: readonly BranchRecipe[], { components, rank, channelRank }: Sizes): string {
  const kinds = [...new Set(recipes.flatMap(({ systems }) => systems.map(({ kind }) => kind)))];
  const ranks = {
    ivector: ` of rank ${rank}`,
    jfa: ` of ranks ${rank} and ${channelRank}`,
    isv: ` of rank ${channelRank}`,
  };
  const parts = kinds.map(
    (kind) => SYSTEM_NAMES[kind] + (kind in ranks ? ranks[kind as keyof typeof ranks] : ''),
  );
  const systems =
    recipes.length > 1 ? `Fusion of ${parts.join(' and ')} on ${recipes.length} sets of features` : parts[0];
  return `${systems}, ${counted(components, 'Gaussian')}`;
}

/** `trainRecogniser` from its features on, for a caller that holds the cache's lock. */
export async function trainOnFeatures(
  set: TrainingSet,
  recipes: readonly BranchRecipe[],
  options: TrainRecogniserOptions,
  timer: StageTimer,
): Promise<TrainedRecogniser> {
  const { encoder, model, seed = 0, cache } = options;
  if (encoder) return trainBackend(encoder, set, options, timer);
  const { speakers } = set;
  checkTrainable(speakers, set.source);
  const rows = speakers.flatMap((own) => Array.from(own));
  // The last branch has the strictest speech detector.
  const last = recipes.length - 1;
  const frames = sum(rows.map((row) => set.stores[last].rowCount(set.items[last][row])));
  const supported = supportedSizes(
    { speakers: speakers.length, utterances: rows.length, frames },
    recipes.length > 1,
  );
  const bySpeaker = canFoldSpeakers(speakers);
  const folds = bySpeaker
    ? speakerFolds(speakers, recipes.flatMap(({ systems }) => systems).length)
    : utteranceFolds(speakers);
  const foldSpeakers = Math.min(...folds.map(({ train }) => train.length));
  const sizes: Sizes = {
    components: options.components ?? supported.components,
    rank:
      options.rank ??
      (model === 'jfa' ? Math.min(supported.rank, Math.ceil(foldSpeakers / 2)) : supported.rank),
    channelRank: (model === 'isv' ? options.rank : undefined) ?? supported.channelRank,
  };
  const speechSeconds = frames * frameTiming(recipes[last].features).frameShift;
  const description = describe(recipes, sizes);
  note(
    options,
    `Training on ${formatDuration(speechSeconds)} of speech by ${counted(speakers.length, 'speaker')}: ${description}.`,
  );
  if (!bySpeaker) {
    warn(
      options,
      `With fewer than ${2 * FOLDS} speakers who have several recordings, scores are calibrated on voices that the model has heard. Strangers will be accepted more often than asked.`,
    );
  }

  const withCohort = bySpeaker && foldSpeakers >= LEAST_COHORT_SPEAKERS;
  const gpu = await resolveDevice(options);
  const jobs = recipes.map((recipe, index): BranchJob => ({
    set,
    index,
    recipe,
    sizes,
    withCohort,
    exact: options.exact || undefined,
    seed,
    cache,
    gpu,
  }));
  const { trained, calibrations, impostors, eers } = await trainCalibrated(jobs, folds, options, timer);
  const streams = trained.map(({ stream }) => stream);
  const recogniser: Recogniser = {
    kind: 'recogniser',
    id: fingerprint(streams),
    description,
    sampleRate: recipes[0].features.sampleRate as number,
    bandwidth: typicalBandwidth(set, rows),
    training: {
      speakers: speakers.length,
      utterances: rows.length,
      speechSeconds: Math.round(speechSeconds),
    },
    streams,
    calibrations,
    impostors,
  };
  const crossValidation = { eer: eers[0], augmentedEer: eers[1] };
  return {
    recogniser,
    sizes,
    curves: trained.flatMap(({ curves }) => curves),
    crossValidation,
    ...skippedOf(set),
  };
}

async function prepareTraining(
  corpus: Corpus,
  options: TrainRecogniserOptions,
): Promise<{ set: TrainingSet; recipes: readonly BranchRecipe[] }> {
  const { encoder, cache, seed = 0 } = options;
  if (encoder) {
    checkTrainable(rowsByCategory(speakersOf(corpus)), corpus.source);
    const work = { ...workOf(options), stage: 'Training features' };
    return {
      set: trainingSetOf(
        corpus,
        await encodeCorpus(encoder, corpus, files().path.join(cache, 'train'), work),
        seed,
      ),
      recipes: [],
    };
  }
  const { recipes, features } = await auditedFeatures(
    [{ name: 'train', stage: 'Training features', corpus }],
    { ...options, seed },
  );
  return { set: trainingSetOf(corpus, features[0], seed, copiesOf(recipes)), recipes };
}

/**
 * Trains a recogniser on every recording of a corpus that names its speakers. It is calibrated on folds of those
 * speakers, each scored by models trained without it. `runExperiment` also tests it and writes a report.
 */
export async function trainRecogniser(
  corpus: Corpus,
  options: TrainRecogniserOptions,
): Promise<TrainedRecogniser> {
  checkChoices(options);
  const release = claimCacheFolder(options.cache);
  try {
    const { set, recipes } = await prepareTraining(corpus, options);
    try {
      settleParts([set], options);
      return await trainOnFeatures(set, recipes, options, stageTimer());
    } finally {
      closeBranches([set]);
    }
  } finally {
    release();
  }
}
