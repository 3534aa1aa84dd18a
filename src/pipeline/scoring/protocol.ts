import { SonorantError } from '../../core/errors.js';
import { indexRange } from '../../core/random.js';
import { columnOf, findColumn, rowsByCategory, textsOf } from '../../core/table.js';
import { counted, formatCount, listSome } from '../../core/text.js';
import { warn, type WorkOptions } from '../../core/work.js';
import { selectUtterances, type Corpus } from '../../corpus/corpus.js';
import { enrollmentRows, utteranceRows } from '../../evaluation/match-corpus.js';
import type { TrialList } from '../../evaluation/read-trials.js';
import { allPairs, targetsOf, type TrialPairs, type Trials } from '../../evaluation/trials.js';
import { speakersOf } from '../training/training-set.js';

/** Trials, with their answers where the corpus or the list gives them. */
export type MaybeLabelled = TrialPairs & Partial<Trials>;

/** The recordings that enrol some speakers, and no others. */
export interface Enrolment {
  readonly corpus: Corpus;
  readonly speakers: readonly string[];
  /** For each speaker. */
  readonly rows: readonly Uint32Array[];
}

/** Trials, and their utterances as a corpus in the same order. */
export interface Tests {
  readonly corpus: Corpus;
  readonly trials: MaybeLabelled;
}

const MOST_TRIALS = 50_000_000;

/** Every speaker of a corpus, or those that a trial list names. */
export function enrolmentOf(corpus: Corpus, list?: TrialList): Enrolment {
  if (!list) {
    const speakers = speakersOf(corpus);
    return { corpus, speakers: speakers.names, rows: rowsByCategory(speakers) };
  }
  const rows = enrollmentRows(corpus, list.speakers);
  const used = Uint32Array.from(new Set(rows.flatMap((own) => Array.from(own)))).sort();
  const position = new Uint32Array(corpus.table.length);
  used.forEach((row, at) => (position[row] = at));
  return {
    corpus: selectUtterances(corpus, used),
    speakers: list.speakers,
    rows: rows.map((own) => own.map((row) => position[row])),
  };
}

function everyPair(speakers: readonly string[], corpus: Corpus): TrialPairs {
  const count = speakers.length * corpus.table.length;
  if (count <= MOST_TRIALS) return allPairs({ speakers, utterances: textsOf(columnOf(corpus.table, 'id')) });
  throw new SonorantError('limit', {
    where: corpus.source,
    problem: `Every speaker against every recording makes ${formatCount(count)} trials, and the limit is ${formatCount(MOST_TRIALS)}.`,
    remedy: 'Name the trials that you want with --trials.',
  });
}

/** The trials of a list, or else every speaker against every recording. */
export function testsOf(speakers: readonly string[], whole: Corpus, list?: TrialList): Tests {
  const corpus = list ? selectUtterances(whole, utteranceRows(whole, list.utterances)) : whole;
  const pairs: MaybeLabelled = list ?? everyPair(speakers, corpus);
  const column = findColumn(corpus.table, 'speaker');
  const utteranceSpeakers = column && textsOf(column);
  if (!utteranceSpeakers || utteranceSpeakers.includes('')) return { corpus, trials: pairs };
  return {
    corpus,
    trials: { ...pairs, utteranceSpeakers, isTarget: pairs.isTarget ?? targetsOf(pairs, utteranceSpeakers) },
  };
}

/** The trials whose speaker and utterance are both usable, with the other names gone too. */
export function usableTrials(
  trials: MaybeLabelled,
  usable: { readonly speakers: readonly number[]; readonly utterances: readonly number[] },
  work: WorkOptions,
): MaybeLabelled {
  const { speakers, utterances, speakerIndex, utteranceIndex, isTarget, utteranceSpeakers } = trials;
  if (usable.speakers.length === speakers.length && usable.utterances.length === utterances.length)
    return trials;
  const renumber = (kept: readonly number[], count: number): Int32Array => {
    const numbers = new Int32Array(count).fill(-1);
    kept.forEach((old, now) => (numbers[old] = now));
    return numbers;
  };
  const speakerNumbers = renumber(usable.speakers, speakers.length);
  const utteranceNumbers = renumber(usable.utterances, utterances.length);
  const kept = indexRange(speakerIndex.length).filter(
    (trial) => speakerNumbers[speakerIndex[trial]] >= 0 && utteranceNumbers[utteranceIndex[trial]] >= 0,
  );
  const lost = speakers.filter((_, s) => speakerNumbers[s] < 0);
  const unenrolled = lost.length > 0 ? ` Nothing was left to enrol ${listSome(lost)}.` : '';
  warn(
    work,
    `Dropped ${formatCount(speakerIndex.length - kept.length)} of ${counted(speakerIndex.length, 'trial')} with the skipped recordings.${unenrolled}`,
  );
  return {
    speakers: usable.speakers.map((s) => speakers[s]),
    utterances: usable.utterances.map((u) => utterances[u]),
    speakerIndex: kept.map((trial) => speakerNumbers[speakerIndex[trial]]),
    utteranceIndex: kept.map((trial) => utteranceNumbers[utteranceIndex[trial]]),
    isTarget: isTarget && Uint8Array.from(kept, (trial) => isTarget[trial]),
    utteranceSpeakers: utteranceSpeakers && usable.utterances.map((u) => utteranceSpeakers[u]),
  };
}
