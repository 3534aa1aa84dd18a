import { SonorantError } from '../core/errors.js';
import { rowOf } from '../core/matrix.js';
import { indexRange } from '../core/random.js';
import { findColumn, textAt } from '../core/table.js';
import { counted, formatCount } from '../core/text.js';
import { warn, type WorkOptions } from '../core/work.js';
import type { Corpus } from '../corpus/corpus.js';
import { enrollmentRows, utteranceRows } from '../evaluation/match-corpus.js';
import { allPairs, pickScores, targetsOf, type TrialPairs, type Trials } from '../evaluation/trials.js';
import {
  scoreSides,
  type Backend,
  type ScoreSides,
  type ScoreVectorsOptions,
} from '../models/backend/score-vectors.js';
import { NO_TRANSFORM } from '../models/backend/transform.js';
import { hasVector, readVectors } from '../models/backend/vector-source.js';
import { joinGroups } from '../models/groups.js';
import { multiply } from '../numeric/multiply.js';
import { dot } from '../numeric/vectors.js';
import type { Store } from '../store/store.js';

/** @inline */
type MaybeLabelled = TrialPairs & Partial<Pick<Trials, 'isTarget' | 'utteranceSpeakers'>>;

export interface ScoreStoresOptions
  extends Pick<ScoreVectorsOptions, 'normaliseLength'>, Pick<WorkOptions, 'onEvent'> {
  /** By default, the cosine of the vectors as they are. */
  readonly backend?: Backend;
  /** The comparisons to make, such as `readTrialList` gives. By default every speaker against every test item. */
  readonly trials?: MaybeLabelled;
}

/** `isTarget` is there if the list gave it, or without a list if both stores have a `speaker` column. */
export type StoreScores = MaybeLabelled & { readonly scores: Float64Array };

interface Protocol {
  readonly trials: MaybeLabelled;
  readonly speakers: readonly Uint32Array[];
  readonly tests: Uint32Array;
}

const MOST_PAIRS = 2 ** 28;
/** A whole matrix by one product is quicker than dot products until it is this many times the list. */
const MOST_WASTE = 16;

const asCorpus = ({ path, table }: Store): Corpus => ({ source: path, kind: 'csv', root: '', table });

function withVectors(store: Store, work: WorkOptions): Uint32Array {
  const items = indexRange(store.length).filter((item) => hasVector(store, item));
  if (items.length < store.length)
    warn(work, `${store.path}: left out ${counted(store.length - items.length, 'item')} with no vector.`);
  return items;
}

function everyPair(enrollment: Store, test: Store, work: WorkOptions): Protocol {
  const [enrolled, tests] = [enrollment, test].map((store) => withVectors(store, work));
  const [claimed, truth] = [enrollment, test].map(({ table }) => findColumn(table, 'speaker'));
  const bySpeaker = new Map<string, number[]>();
  for (const item of enrolled) {
    const name = (claimed && textAt(claimed, item)) || enrollment.idAt(item);
    const items = bySpeaker.get(name) ?? [];
    bySpeaker.set(name, items);
    items.push(item);
  }
  if (bySpeaker.size * tests.length > MOST_PAIRS) {
    throw new SonorantError('limit', {
      problem: `Every speaker against every item makes over ${formatCount(MOST_PAIRS)} trials.`,
      remedy: 'Give a trial list.',
    });
  }
  const pairs = allPairs({
    speakers: [...bySpeaker.keys()],
    utterances: Array.from(tests, (item) => test.idAt(item)),
  });
  const utteranceSpeakers = claimed && truth && Array.from(tests, (item) => textAt(truth, item));
  const labels = utteranceSpeakers && { utteranceSpeakers, isTarget: targetsOf(pairs, utteranceSpeakers) };
  return {
    trials: { ...pairs, ...labels },
    speakers: [...bySpeaker.values()].map((items) => Uint32Array.from(items)),
    tests,
  };
}

function listed(enrollment: Store, test: Store, trials: MaybeLabelled, work: WorkOptions): Protocol {
  const usable = new Set(withVectors(enrollment, work));
  // A speaker with no vector at all keeps its items, so that reading them says which is at fault.
  const speakers = enrollmentRows(asCorpus(enrollment), trials.speakers).map((items) =>
    items.some((item) => usable.has(item)) ? items.filter((item) => usable.has(item)) : items,
  );
  return { trials, speakers, tests: utteranceRows(asCorpus(test), trials.utterances) };
}

function scoresOf({ left, right }: ScoreSides, trials: TrialPairs): Float64Array {
  const { speakerIndex, utteranceIndex } = trials;
  if (left.rows * right.rows <= Math.min(MOST_WASTE * speakerIndex.length, MOST_PAIRS))
    return pickScores(multiply(left, right, { transposeB: true }), trials);
  return Float64Array.from(speakerIndex, (speaker, i) =>
    dot(rowOf(left, speaker), rowOf(right, utteranceIndex[i])),
  );
}

/**
 * Scores the vectors of one store against the speakers of another, which may be the same store. A speaker is all
 * the items with that name in the `speaker` column, or else one item, by id or path.
 */
export function scoreStores(enrollment: Store, test: Store, options: ScoreStoresOptions = {}): StoreScores {
  const { backend = NO_TRANSFORM, normaliseLength } = options;
  const { trials, speakers, tests } = options.trials
    ? listed(enrollment, test, options.trials, options)
    : everyPair(enrollment, test, options);
  const { rows, starts } = joinGroups(speakers);
  const positions = indexRange(rows.length);
  const sides = scoreSides(backend, readVectors(enrollment, rows), readVectors(test, tests), {
    speakers: speakers.map((_, s) => positions.subarray(starts[s], starts[s + 1])),
    normaliseLength,
  });
  return { ...trials, scores: scoresOf(sides, trials) };
}
