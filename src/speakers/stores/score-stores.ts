import { SonorantError } from '../../core/errors.js';
import { counted } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import { listOfStore } from '../../corpus/read-item-list.js';
import { dimensionsOf } from '../../em/frame-source.js';
import { checkWidth } from '../../models/backend/transform.js';
import type { BuiltInModel } from '../../models/model-structure.js';
import type { Store } from '../../store/store.js';
import { standardOf } from '../decisions/judge.js';
import { demandOf, type ThresholdOptions } from '../decisions/verdict.js';
import type { Recogniser } from '../recogniser-model.js';
import { chainOf, type Chain } from '../scoring/chain.js';
import {
  enrollmentOf,
  testsOf,
  usableTrials,
  warnOfSelfTrials,
  type MaybeLabelledTrials,
} from '../batch/protocol.js';
import { warnOfDemand } from '../batch/demand-warnings.js';
import { decideOptionsOf } from '../batch/score-corpus.js';
import type { DecidedTrials } from '../batch/score-encoded.js';
import { judgeOfSides, scoreSidesNow, type Deciding, type NamedSide } from '../batch/score-sides.js';
import { singleSide, storedSide } from '../batch/sides.js';
import {
  everySpeaker,
  openSupplied,
  suppliedBranch,
  type StoreModelOptions,
  type SuppliedStore,
} from './supplied-stores.js';

export interface ScoreStoresOptions
  extends StoreModelOptions, ThresholdOptions, Pick<WorkOptions, 'onEvent'> {
  /** Any model that training makes, or a recogniser calibrated on such a store. By default, the cosine of vectors. */
  readonly backend?: BuiltInModel | Recogniser;
  /** The comparisons to make, such as `readTrialList` gives. By default every speaker against every test item. */
  readonly trials?: MaybeLabelledTrials;
  /** Leaves out listed trials that have no evidence on one side, instead of failing. */
  readonly skipBad?: boolean;
  /** Decides each trial too. The model must have been calibrated. */
  readonly decide?: boolean;
}

/** `isTarget` is there if the list gave it, or if both stores have a `speaker` column. */
export type StoreScores = DecidedTrials;

function refuseEmpty(store: Store, item: number): never {
  throw new SonorantError('bad-data', {
    where: `${store.path}, "${store.idAt(item)}"`,
    problem: 'This item has no vector, since it has no speech.',
    remedy: 'Leave it out, replace its recording, or pass `skipBad`.',
  });
}

function decidingFor(chain: Chain, speakers: NamedSide, options: ScoreStoresOptions): Deciding | undefined {
  const [asked, { backend }] = [decideOptionsOf(options), options];
  if (!asked) return undefined;
  if (backend?.kind !== 'recogniser') {
    const remedy = 'Fit it to a labelled store with `calibrateRecogniser`, and give the result as the model.';
    throw new SonorantError('bad-option', {
      problem: 'Nothing says how strangers score with this model.',
      remedy,
    });
  }
  const demand = demandOf(backend, asked);
  warnOfDemand(options, demand);
  return {
    judge: judgeOfSides(chain, standardOf(backend), [speakers]),
    demand,
    speechSecondsOf: () => Infinity,
    hasSeveralVoices: () => false,
  };
}

/**
 * Scores the items of one store against the speakers of another, which may be the same store. They hold vectors for a
 * transform or PLDA, and statistics or features for the other models. A speaker is all the items with that name in the
 * `speaker` column, or else one item, by id or path.
 */
export function scoreStores(enrollment: Store, test: Store, options: ScoreStoresOptions = {}): StoreScores {
  const { backend, trials: list } = options;
  const branch = suppliedBranch(backend, options);
  const [enrolled, tested] = [enrollment, test].map((store): SuppliedStore => openSupplied(branch, store));
  if (branch.systems[0].scorer.method === 'backend')
    checkWidth(dimensionsOf(test), dimensionsOf(enrollment), test.path);
  const grouped = list ? enrollmentOf(listOfStore(enrollment), list) : everySpeaker(enrollment);
  const tests = testsOf(grouped, listOfStore(test), list);
  if (enrollment.path === test.path)
    warnOfSelfTrials(grouped, tests, { enroll: grouped.sourceRows, test: tests.sourceRows }, options);

  const mayDrop = !list || options.skipBad;
  const groups = grouped.rows.map((rows) => {
    const items = rows.map((row) => grouped.sourceRows[row]);
    return items.some(enrolled.has) || mayDrop
      ? items.filter(enrolled.has)
      : refuseEmpty(enrollment, items[0]);
  });
  const missing = grouped.sourceRows.filter((item) => !enrolled.has(item)).length;
  if (missing > 0) warn(options, `${enrollment.path}: left out ${counted(missing, 'item')} with no vector.`);
  const isUsable = (item: number): boolean => tested.has(item) || (!mayDrop && refuseEmpty(test, item));
  const usable = {
    speakers: [...groups.keys()].filter((s) => groups[s].length > 0),
    utterances: [...tests.sourceRows.keys()].filter((u) => isUsable(tests.sourceRows[u])),
  };
  const trials = usableTrials(tests.trials, usable, options);

  const chain = chainOf({
    streams: [branch],
    calibrations: backend?.kind === 'recogniser' ? backend.calibrations : [],
  });
  const speakers = {
    ...storedSide(
      enrolled,
      usable.speakers.map((s) => groups[s]),
    ),
    names: trials.speakers,
  };
  const { scores, decided } = scoreSidesNow({
    chain,
    speakers,
    tests: singleSide(
      tested,
      usable.utterances.map((u) => tests.sourceRows[u]),
    ),
    pairs: trials,
    deciding: decidingFor(chain, speakers, options),
  });
  return { ...trials, scores, ...decided };
}
