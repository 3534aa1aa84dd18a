import { VERSION } from '../core/version.js';
import { workOf, type WorkEvent, type WorkOptions } from '../core/work/work.js';
import type { Corpus } from '../corpus/corpus.js';
import { equalErrorRate } from '../evaluation/rates/error-curve.js';
import { evaluateTrials, type Evaluation } from '../evaluation/rates/evaluate.js';
import { checkFalseAcceptRate } from '../evaluation/calibration/threshold.js';
import type { ScoredTrials } from '../evaluation/trials/trials.js';
import { kernelVariant } from '../numeric/kernels.js';
import type { CorpusPart, RunReport } from './report/run-report.js';
import { claimCacheFolder } from '../store/cache/cache-folder.js';
import { DEFAULT_FALSE_ACCEPT_RATE, type ThresholdOptions } from '../speakers/decisions/verdict.js';
import type { Recogniser } from '../speakers/recogniser-model.js';
import { closeBranches, type BranchStores } from '../speakers/batch/extract-branches.js';
import type { Skipped } from '../speakers/batch/skipped.js';
import { scoreEncoded } from '../speakers/batch/score-encoded.js';
import { stageTimer, type StageTime } from '../core/work/stage-timer.js';
import type { Sizes } from '../speakers/training/sizes.js';
import {
  checkChoices,
  trainOnFeatures,
  type RecogniserChoices,
} from '../speakers/training/train-recogniser.js';
import type { TrainedRecogniser } from '../speakers/training/trained-recogniser.js';
import type { Parts } from './hold-out.js';
import { checkOutputs, runFiles, writeOutputs, type RunFiles } from './outputs.js';
import { sharedSpeakers } from './overlap.js';
import { planRun, type Protocol } from './plan-run.js';
import {
  auditRows,
  byPart,
  describeFeatures,
  measurePart,
  ratesOfDecisions,
  speakerMap,
} from './report-facts.js';
import { prepareData } from './run-data.js';

export interface ExperimentOptions
  extends Protocol, RecogniserChoices, Pick<ThresholdOptions, 'falseAcceptRate'>, WorkOptions {
  /** The folder for the results. */
  readonly out: string;
  /** Has the report say that the voices are synthetic. */
  readonly synthetic?: boolean;
}

/** What `metrics.json` holds. Rates are fractions. It has no timings, so a run repeats it to the byte. */
export interface Metrics extends Evaluation {
  readonly format: 'sonorant-metrics';
  readonly version: 1;
  readonly system: string;
  readonly sizes: Sizes;
  /** `utterances` if the test speakers are in the training data, which makes the figures optimistic. */
  readonly heldOut: 'speakers' | 'utterances';
  readonly synthetic: boolean;
  readonly parts: Readonly<Record<keyof Parts, CorpusPart>>;
  readonly subsystems: readonly { readonly name: string; readonly eer: number }[];
  readonly crossValidation: TrainedRecogniser['crossValidation'];
  readonly skipped: readonly Skipped[];
}

export interface Experiment {
  readonly recogniser: Recogniser;
  readonly trials: ScoredTrials;
  readonly metrics: Metrics;
  readonly stages: readonly StageTime[];
  readonly files: RunFiles;
}

async function runClaimed(
  corpus: Corpus,
  options: ExperimentOptions,
  paths: RunFiles,
  opened: BranchStores[],
): Promise<Experiment> {
  const {
    seed = 0,
    synthetic = false,
    augment = true,
    falseAcceptRate = DEFAULT_FALSE_ACCEPT_RATE,
  } = options;
  const said = { note: [] as string[], warning: [] as string[] };
  function onEvent(event: WorkEvent): void {
    if ('message' in event) said[event.type].push(event.message);
    options.onEvent?.(event);
  }
  const work = { ...workOf(options), onEvent };
  const settings = { ...options, ...work, seed, cache: paths.cache };
  const timer = stageTimer();

  const plan = await planRun(corpus, options, seed, work);
  const { parts, enrollment, tests } = plan;
  const { audits, recipes, features, skipped } = await prepareData(plan, settings, { work, timer, opened });

  const { recogniser, sizes, curves, crossValidation } = await trainOnFeatures(
    features.train,
    recipes,
    settings,
    timer,
  );
  const scored = await timer.time('Scoring', () =>
    scoreEncoded(
      recogniser,
      { ...enrollment, features: features.enroll },
      { ...tests, features: features.test },
      work,
      { falseAcceptRate },
    ),
  );
  const { decisions = [], thresholds = new Float64Array() } = scored.trials;
  const trials = {
    ...scored.trials,
    decisions: undefined,
    reasons: undefined,
    thresholds: undefined,
  } as ScoredTrials;
  const evaluation = await timer.time('Evaluation', () => ({
    ...evaluateTrials(trials, { seed }),
    atThreshold: ratesOfDecisions(trials, decisions, thresholds),
  }));
  const map = await timer.time('Evaluation', () => speakerMap(recogniser, trials, features.test, work));

  const facts = {
    system: recogniser.description,
    heldOut: sharedSpeakers(parts).length > 0 ? ('utterances' as const) : ('speakers' as const),
    synthetic,
    parts: byPart((name) => measurePart(parts[name], features[name], audits[name].seconds)),
    subsystems:
      scored.systems.length > 1
        ? scored.systems.map(({ name, scores }) => ({ name, eer: equalErrorRate({ ...trials, scores }) }))
        : [],
    skipped,
  };
  const { det, ...figures } = evaluation;
  const metrics: Metrics = {
    format: 'sonorant-metrics',
    version: 1,
    ...figures,
    ...facts,
    sizes,
    crossValidation,
    det,
  };
  const report: RunReport = {
    ...facts,
    title: synthetic ? 'Synthetic voices' : corpus.source,
    trials,
    evaluation,
    thresholdVaries: true,
    calibrated: true,
    falseAcceptRate,
    pretrained: options.encoder !== undefined,
    augmented: options.encoder ? undefined : augment,
    audit: auditRows(audits),
    curves,
    map,
    warnings: said.warning,
    notes: said.note,
    stages: timer.stages(),
    settings: {
      version: VERSION,
      kernels: kernelVariant(),
      model: options.encoder ? 'neural' : (options.model ?? 'fusion'),
      seed,
      ...(options.device && { device: options.device }),
      ...(!options.encoder && {
        augment,
        ...(options.exact && { exact: true }),
        ...sizes,
        features: Object.fromEntries(recipes.map(({ name, features }) => [name, describeFeatures(features)])),
      }),
    },
  };
  await timer.time('Writing', () => writeOutputs(paths, recogniser, metrics, report, parts));
  return { recogniser, trials, metrics, stages: timer.stages(), files: paths };
}

/**
 * The whole chain, as `sonorant run` does it: trains a recogniser, enrolls and scores speakers that it was not
 * trained on, and writes the model, scores, metrics and a report. The same call resumes where it was stopped.
 */
export async function runExperiment(corpus: Corpus, options: ExperimentOptions): Promise<Experiment> {
  checkChoices(options);
  checkFalseAcceptRate(options.falseAcceptRate ?? DEFAULT_FALSE_ACCEPT_RATE);
  const paths = runFiles(options.out, !options.test);
  const release = claimCacheFolder(paths.cache);
  const opened: BranchStores[] = [];
  try {
    checkOutputs(paths);
    return await runClaimed(corpus, options, paths, opened);
  } finally {
    closeBranches(opened);
    release();
  }
}
