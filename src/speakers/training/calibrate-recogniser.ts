// Fits a finished model's scores and thresholds to a user's own labelled recordings. Nothing is retrained.
import { SonorantError } from '../../core/errors.js';
import { fingerprint } from '../../core/fingerprint.js';
import { checkInteger } from '../../core/options.js';
import { files } from '../../core/platform.js';
import { counted } from '../../core/text/text.js';
import { note, workOf, type WorkOptions } from '../../core/work/work.js';
import { selectUtterances, type Corpus } from '../../corpus/corpus.js';
import { listOfStore } from '../../corpus/read-item-list.js';
import { fitCalibration } from '../../evaluation/calibration/calibration.js';
import { checkFalseAcceptRate, summariseImpostors } from '../../evaluation/calibration/threshold.js';
import { evaluateTrials, type Evaluation } from '../../evaluation/rates/evaluate.js';
import { allPairs, targetsOf } from '../../evaluation/trials/trials.js';
import type { BuiltInModel } from '../../models/model-structure.js';
import { claimCacheFolder } from '../../store/cache/cache-folder.js';
import type { Store } from '../../store/store.js';
import { warnOfDemand } from '../batch/demand-warnings.js';
import {
  closeBranches,
  encodeCorpus,
  hasTelephoneRows,
  skippedOf,
  storedRows,
  type BranchStores,
} from '../batch/extract-branches.js';
import { scoreSides } from '../batch/score-sides.js';
import { singleSide, storedSide, type StoredRows } from '../batch/sides.js';
import { settleSkipped, type Skipped } from '../batch/skipped.js';
import { openSupplied, suppliedBranch, type StoreModelOptions } from '../stores/supplied-stores.js';
import { standardOf } from '../decisions/judge.js';
import { DEFAULT_FALSE_ACCEPT_RATE, demandOf } from '../decisions/verdict.js';
import { checkIsRecogniser } from '../load-recogniser.js';
import type { Recogniser } from '../recogniser-model.js';
import { checkTakesAudio } from '../recogniser/listener.js';
import { chainOf } from '../scoring/chain.js';
import { fuseScores } from '../scoring/fusion.js';
import {
  alone,
  decisionRates,
  fitMargins,
  galleryTrials,
  type DecisionRates,
  type Person,
} from './fit-margins.js';
import { enrollmentSize } from './folds.js';
import { shuffledSpeakers } from './training-set.js';

export interface CalibrateOptions extends StoreModelOptions, WorkOptions {
  /** For recordings: a folder for their features. The same call resumes from it, and `clean` removes it. */
  readonly cache?: string;
  /** The rate at which thresholds are fitted and measured. 0.01 by default. Other rates can still be asked for. */
  readonly falseAcceptRate?: number;
  readonly seed?: number;
  /** Leaves out bad files and lists them, instead of failing. */
  readonly skipBad?: boolean;
}

export interface CalibratedRecogniser extends Pick<
  Evaluation,
  'eer' | 'eerInterval' | 'targetTrials' | 'impostorTrials'
> {
  /** It has the model's `id`, so enrolled speakers still work. Its scores are log-likelihood ratios. */
  readonly recogniser: Recogniser;
  readonly speakers: number;
  readonly falseAcceptRate: number;
  /** For a lone speaker, and for half of the speakers enrolled. Each half is decided with margins fitted on the other. */
  readonly lone: DecisionRates;
  readonly gallery: DecisionRates;
  readonly skipped: readonly Skipped[];
}

const LEAST_SPEAKERS = 6;
/** These keep the trials to a few hundred thousand. */
const MOST_SPEAKERS = 200;
const MOST_TESTS = 10;

function peopleOf(speakers: readonly Uint32Array[], where: string): Person[] {
  const repeated = speakers.filter(({ length }) => length > 1).slice(0, MOST_SPEAKERS);
  if (repeated.length < LEAST_SPEAKERS) {
    throw new SonorantError('bad-data', {
      where,
      problem: `Only ${counted(repeated.length, 'speaker has', 'speakers have')} several recordings, and calibration needs ${LEAST_SPEAKERS}.`,
      remedy: 'Add speakers: thirty, with five recordings each, show a rate of 1%.',
    });
  }
  return repeated.map((rows) => {
    const size = enrollmentSize(rows.length);
    return { enrollment: rows.subarray(0, size), tests: rows.subarray(size, size + MOST_TESTS) };
  });
}

type Unfitted = Omit<Recogniser, 'impostors'>;

async function fit(
  model: Unfitted,
  rows: StoredRows,
  people: readonly Person[],
  options: CalibrateOptions,
): Promise<Omit<CalibratedRecogniser, 'skipped'>> {
  const { falseAcceptRate = DEFAULT_FALSE_ACCEPT_RATE, seed = 0 } = options;
  const names = people.map((_, person) => String(person));
  const utteranceSpeakers = people.flatMap(({ tests }, person) => Array.from(tests, () => names[person]));
  const pairs = allPairs({ speakers: names, utterances: utteranceSpeakers });
  const isTarget = targetsOf(pairs, utteranceSpeakers);
  const sides = {
    speakers: {
      ...storedSide(
        rows,
        people.map(({ enrollment }) => enrollment),
      ),
      names,
    },
    tests: singleSide(
      rows,
      people.flatMap(({ tests }) => [...tests]),
    ),
  };
  const { systems } = await scoreSides({ chain: chainOf(model), ...sides, pairs }, workOf(options));
  const calibrations = [fitCalibration(systems, isTarget)];
  if (calibrations[0].weights.every((weight) => weight <= 0)) {
    const problem = 'Strangers scored no lower than true speakers did.';
    throw new SonorantError('bad-data', {
      problem,
      remedy: 'Check the speaker labels, and the settings of the encoder.',
    });
  }
  const trials = { ...pairs, utteranceSpeakers, isTarget, scores: fuseScores(calibrations, systems) };
  const impostors = summariseImpostors(trials);
  const scaled: Recogniser = {
    ...model,
    formatVersion: 2,
    calibrations,
    impostors,
    margins: undefined,
    isUncalibrated: undefined,
  };
  const demand = demandOf(scaled, { falseAcceptRate });
  warnOfDemand(options, demand);
  const { rule } = standardOf(scaled);
  const halves = [0, 1].map((half) =>
    galleryTrials(
      scaled,
      { enrollment: rows, tests: rows },
      people,
      [...people.keys()].filter((person) => person % 2 === half),
    ),
  );
  const crossed = halves.map((own, half) => ({
    trials: own,
    margins: fitMargins(rule, halves[1 - half], falseAcceptRate),
  }));
  const { eer, eerInterval, targetTrials, impostorTrials } = evaluateTrials(trials, { seed });
  return {
    recogniser: { ...scaled, margins: fitMargins(rule, halves.flat(), falseAcceptRate) },
    ...{ speakers: people.length, eer, eerInterval, targetTrials, impostorTrials, falseAcceptRate },
    lone: decisionRates(
      rule,
      crossed.map((part) => ({ ...part, trials: alone(part.trials) })),
      demand,
      seed,
    ),
    gallery: decisionRates(rule, crossed, demand, seed),
  };
}

async function calibrateOnStore(
  model: BuiltInModel | Recogniser | undefined,
  store: Store,
  options: CalibrateOptions,
): Promise<CalibratedRecogniser> {
  const branch = suppliedBranch(model, options);
  const rows = openSupplied(branch, store);
  const people = peopleOf(shuffledSpeakers(listOfStore(store), rows.has, options.seed ?? 0), store.path);
  const [{ name, cohort }] = branch.systems;
  const unfitted: Unfitted = {
    kind: 'recogniser',
    id: fingerprint(branch),
    description: `${model ? name : 'cosine'} scores of a store${cohort ? ', S-normalised' : ''}`,
    sampleRate: 0,
    bandwidth: 0,
    training: { speakers: 0, utterances: 0, speechSeconds: 0 },
    streams: [branch],
    calibrations: [],
  };
  return {
    ...(await fit(model?.kind === 'recogniser' ? model : unfitted, rows, people, options)),
    skipped: [],
  };
}

async function calibrateOnAudio(
  model: Recogniser,
  whole: Corpus,
  cache: string,
  options: CalibrateOptions,
): Promise<CalibratedRecogniser> {
  const { seed = 0 } = options;
  const planned = peopleOf(
    shuffledSpeakers(whole, () => true, seed),
    whole.source,
  );
  const corpus = selectUtterances(
    whole,
    Uint32Array.from(planned.flatMap(({ enrollment, tests }) => [...enrollment, ...tests])).sort(),
  );
  if (corpus.table.length < whole.table.length)
    note(
      options,
      `Calibrating on ${counted(corpus.table.length, 'recording')} of ${counted(planned.length, 'speaker')}, a sample of the corpus.`,
    );
  const opened: BranchStores[] = [];
  async function encode(narrowed: boolean): Promise<BranchStores> {
    const work = { ...workOf(options), stage: 'Features', forms: { warped: true, narrowed } };
    opened.push(await encodeCorpus(model, corpus, files().path.join(cache, 'calibration'), work));
    return opened[opened.length - 1];
  }
  const release = claimCacheFolder(cache);
  try {
    const plain = await encode(false);
    const every = plain.items[0].map((_, row) => row);
    const stores =
      hasTelephoneRows(plain, every) && !hasTelephoneRows(plain, every, true) ? await encode(true) : plain;
    const skipped = settleSkipped([skippedOf(stores)], options);
    const people = peopleOf(shuffledSpeakers(corpus, stores.has, seed), corpus.source);
    return { ...(await fit(model, storedRows(model, stores), people, options)), skipped };
  } finally {
    closeBranches(opened);
    release();
  }
}

/**
 * Fits a model's likelihood ratios and thresholds to recordings that name their speakers, and measures its errors there.
 * Given a store, it makes a recogniser of any model that `scoreStores` takes.
 *
 * @example
 * ```ts
 * import { readCorpus } from 'sonorant/corpus';
 * import { saveModel } from 'sonorant/models';
 * import { calibrateRecogniser, loadStarterRecogniser } from 'sonorant/speakers';
 *
 * const fitted = await calibrateRecogniser(loadStarterRecogniser(), await readCorpus('recordings'), { cache: 'cache' });
 * console.log(fitted.lone.falseAccepts);
 * saveModel('calibrated.safetensors', fitted.recogniser);
 * ```
 */
export async function calibrateRecogniser(
  model: Recogniser | BuiltInModel | undefined,
  data: Corpus | Store,
  options: CalibrateOptions = {},
): Promise<CalibratedRecogniser> {
  checkFalseAcceptRate(options.falseAcceptRate ?? DEFAULT_FALSE_ACCEPT_RATE);
  checkInteger('seed', options.seed ?? 0);
  if ('arrays' in data) return calibrateOnStore(model, data, options);
  checkIsRecogniser(model as Recogniser);
  checkTakesAudio(model as Recogniser, data.source);
  const stray = (['cohort', 'cohortTop', 'relevance', 'normaliseLength'] as const).find(
    (name) => options[name] !== undefined,
  );
  if (stray)
    throw new SonorantError('bad-option', {
      problem: `\`${stray}\` is for stores, and these are recordings.`,
      remedy: 'Leave it out.',
    });
  if (options.cache !== undefined) return calibrateOnAudio(model as Recogniser, data, options.cache, options);
  throw new SonorantError('bad-option', {
    problem: 'Recordings need a folder for their features.',
    remedy: 'Give it as the cache.',
  });
}
