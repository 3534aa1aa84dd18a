import { rowOf } from '../../core/arrays/matrix.js';
import { indexRange } from '../../core/random.js';
import { findColumn, textColumn, withColumn } from '../../core/text/table.js';
import { counted } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import { cellAt, type Corpus } from '../../corpus/corpus.js';
import { pickScores, type TrialPairs } from '../../evaluation/trials/trials.js';
import {
  scoreSides,
  type Backend,
  type ScoreSides,
  type ScoreVectorsOptions,
} from '../../models/score-vectors.js';
import { NO_TRANSFORM } from '../../models/backend/transform.js';
import { hasVector, readVectors } from '../../models/backend/vector-source.js';
import { joinGroups } from '../../models/groups.js';
import { multiply } from '../../numeric/multiply.js';
import { dot } from '../../numeric/vectors.js';
import type { Store } from '../../store/store.js';
import {
  enrolmentOf,
  testsOf,
  usableTrials,
  warnOfSelfTrials,
  type Enrolment,
  type MaybeLabelledTrials,
} from './protocol.js';

export interface ScoreStoresOptions
  extends Pick<ScoreVectorsOptions, 'normaliseLength'>, Pick<WorkOptions, 'onEvent'> {
  /** By default, the cosine of the vectors as they are. */
  readonly backend?: Backend;
  /** The comparisons to make, such as `readTrialList` gives. By default every speaker against every test item. */
  readonly trials?: MaybeLabelledTrials;
  /** Leaves out listed trials that have no vector on one side, instead of failing. */
  readonly skipBad?: boolean;
}

/** `isTarget` is there if the list gave it, or if both stores have a `speaker` column. */
export type StoreScores = MaybeLabelledTrials & { readonly scores: Float64Array };

const MOST_CELLS = 2 ** 28;
/** A whole matrix by one product is quicker than dot products until it is this many times the list. */
const MOST_WASTE = 16;

const asCorpus = ({ path, table }: Store): Corpus => ({ source: path, kind: 'csv', root: '', table });

/** An item that names no speaker stands for one. */
function everySpeaker(store: Store): Enrolment {
  const { table } = store;
  const names = Array.from({ length: store.length }, (_, i) => cellAt(table, 'speaker', i) || store.idAt(i));
  const enrolment = enrolmentOf({
    ...asCorpus(store),
    table: withColumn(table, textColumn('speaker', names)),
  });
  return findColumn(table, 'speaker') ? enrolment : { ...enrolment, people: undefined };
}

function scoresOf({ left, right }: ScoreSides, trials: TrialPairs): Float64Array {
  const { speakerIndex, utteranceIndex } = trials;
  if (left.rows * right.rows <= Math.min(MOST_WASTE * speakerIndex.length, MOST_CELLS))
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
  const { backend = NO_TRANSFORM, normaliseLength, trials: list } = options;
  const enrolment = list ? enrolmentOf(asCorpus(enrollment), list) : everySpeaker(enrollment);
  const tests = testsOf(enrolment, asCorpus(test), list);
  if (enrollment.path === test.path)
    warnOfSelfTrials(enrolment, tests, { enroll: enrolment.sourceRows, test: tests.sourceRows }, options);

  // An item with no vector that a listed trial needs is kept, so that reading it says which is at fault.
  const mayDrop = !list || options.skipBad;
  const speakers = enrolment.rows.map((rows) => {
    const items = rows.map((row) => enrolment.sourceRows[row]);
    const usable = items.filter((item) => hasVector(enrollment, item));
    return usable.length > 0 || mayDrop ? usable : items;
  });
  const missing = enrolment.sourceRows.filter((item) => !hasVector(enrollment, item)).length;
  if (missing > 0) warn(options, `${enrollment.path}: left out ${counted(missing, 'item')} with no vector.`);
  const usable = {
    speakers: [...speakers.keys()].filter((s) => speakers[s].length > 0),
    utterances: [...tests.sourceRows.keys()].filter((u) => !mayDrop || hasVector(test, tests.sourceRows[u])),
  };
  const trials = usableTrials(tests.trials, usable, options);

  const { rows, starts } = joinGroups(usable.speakers.map((s) => speakers[s]));
  const positions = indexRange(rows.length);
  const tested = usable.utterances.map((u) => tests.sourceRows[u]);
  const sides = scoreSides(backend, readVectors(enrollment, rows), readVectors(test, tested), {
    speakers: usable.speakers.map((_, s) => positions.subarray(starts[s], starts[s + 1])),
    normaliseLength,
  });
  return { ...trials, scores: scoresOf(sides, trials) };
}
