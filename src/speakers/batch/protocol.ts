// Who is enrolled from which rows, and tested on which: the same for recordings and for stored vectors.
import { SonorantError } from '../../core/errors.js';
import { indexRange } from '../../core/random.js';
import { columnTexts, findColumn, rowsByCategory, textsOf } from '../../core/text/table.js';
import { counted, formatCount, listSome } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import { cellAt, selectUtterances, type Corpus } from '../../corpus/corpus.js';
import { enrollmentRows, utteranceRows } from '../../evaluation/trials/match-corpus.js';
import { allPairs, trialName, type TrialPairs, type Trials } from '../../evaluation/trials/trials.js';
import { speakersOf } from '../../corpus/corpus-speakers.js';

/** Trials, with their answers where the corpus or the list gives them. */
export type MaybeLabelledTrials = TrialPairs & Partial<Trials>;

/** Some rows of a corpus. */
interface Selection {
  readonly corpus: Corpus;
  /** Where each was in the whole. */
  readonly sourceRows: Uint32Array;
}

/** The enrolled side of some trials. */
export interface Claims {
  readonly speakers: readonly string[];
  /** Who each truly is, if known. That differs from its name where a recording stands for a speaker. */
  readonly people?: readonly string[];
}

/** The recordings that enroll some speakers, and no others. */
export interface Enrollment extends Selection, Claims {
  /** For each speaker. */
  readonly rows: readonly Uint32Array[];
}

/** Trials, and their utterances as a corpus in the same order. */
export interface Tests extends Selection {
  readonly trials: MaybeLabelledTrials;
}

const MOST_TRIALS = 50_000_000;

const everyRow = (corpus: Corpus): Selection => ({ corpus, sourceRows: indexRange(corpus.table.length) });

function someRows(corpus: Corpus, sourceRows: Uint32Array): Selection {
  return { corpus: selectUtterances(corpus, sourceRows), sourceRows };
}

/** Every speaker of a corpus, or those that a trial list names. */
export function enrollmentOf(corpus: Corpus, list?: TrialPairs): Enrollment {
  if (!list) {
    const speakers = speakersOf(corpus);
    const { names } = speakers;
    return { ...everyRow(corpus), speakers: names, people: names, rows: rowsByCategory(speakers) };
  }
  const rows = enrollmentRows(corpus, list.speakers);
  const used = Uint32Array.from(new Set(rows.flatMap((own) => Array.from(own)))).sort();
  const position = new Uint32Array(corpus.table.length);
  used.forEach((row, at) => (position[row] = at));
  const people = rows.map((own) => cellAt(corpus.table, 'speaker', own[0]));
  return {
    ...someRows(corpus, used),
    speakers: list.speakers,
    people: people.includes('') ? undefined : people,
    rows: rows.map((own) => own.map((row) => position[row])),
  };
}

function everyPair(speakers: readonly string[], corpus: Corpus): TrialPairs {
  const count = speakers.length * corpus.table.length;
  if (count <= MOST_TRIALS) return allPairs({ speakers, utterances: columnTexts(corpus.table, 'id') });
  throw new SonorantError('limit', {
    where: corpus.source,
    problem: `Every speaker against every recording makes ${formatCount(count)} trials, and the limit is ${formatCount(MOST_TRIALS)}.`,
    remedy: 'Name the trials that you want with `trials`.',
  });
}

/** 1 for each trial whose two sides are one person, whichever way the accents of the name are stored. */
function samePerson(pairs: TrialPairs, people: readonly string[], speaking: readonly string[]): Uint8Array {
  const numbers = new Map(people.map((name, number) => [name.normalize(), number]));
  const [claimed, truth] = [people, speaking].map((names) =>
    Int32Array.from(names, (name) => numbers.get(name.normalize()) ?? -1),
  );
  const { speakerIndex, utteranceIndex } = pairs;
  const isTarget = new Uint8Array(speakerIndex.length);
  for (let i = 0; i < isTarget.length; i++)
    isTarget[i] = Number(claimed[speakerIndex[i]] === truth[utteranceIndex[i]]);
  return isTarget;
}

/** The trials of a list, or else every speaker against every recording. */
export function testsOf({ speakers, people }: Claims, whole: Corpus, list?: MaybeLabelledTrials): Tests {
  const selection = list ? someRows(whole, utteranceRows(whole, list.utterances)) : everyRow(whole);
  const pairs: MaybeLabelledTrials = list ?? everyPair(speakers, whole);
  const column = findColumn(selection.corpus.table, 'speaker');
  const utteranceSpeakers = column && textsOf(column);
  if (!utteranceSpeakers || utteranceSpeakers.includes('')) return { ...selection, trials: pairs };
  const isTarget = pairs.isTarget ?? (people && samePerson(pairs, people, utteranceSpeakers));
  return { ...selection, trials: { ...pairs, utteranceSpeakers, isTarget } };
}

/**
 * Warns of trials whose test recording helped to enroll the speaker, as when a Kaldi list is given one corpus for
 * both sides. The keys identify the recording in each row of the two corpora.
 */
export function warnOfSelfTrials<Key>(
  { rows }: Enrollment,
  { trials }: Tests,
  keys: Readonly<Record<'enroll' | 'test', ArrayLike<Key>>>,
  work: WorkOptions,
): void {
  const own = rows.map((some) => new Set(Array.from(some, (row) => keys.enroll[row])));
  const { speakerIndex, utteranceIndex } = trials;
  let count = 0;
  let example = '';
  for (let i = 0; i < speakerIndex.length; i++) {
    if (own[speakerIndex[i]].has(keys.test[utteranceIndex[i]]) && count++ === 0)
      example = trialName(trials, i);
  }
  if (count === 0) return;
  warn(
    work,
    `In ${counted(count, 'trial')}, such as ${example}, the test recording helped to enroll the speaker, so the figures are optimistic. Give \`enroll\` other recordings.`,
  );
}

/** The trials whose speaker and utterance are both usable, with the other names gone too. */
export function usableTrials(
  trials: MaybeLabelledTrials,
  usable: { readonly speakers: readonly number[]; readonly utterances: readonly number[] },
  work: WorkOptions,
): MaybeLabelledTrials {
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
  if (kept.length === 0) {
    throw new SonorantError('bad-data', {
      problem: 'Every trial needs a recording that cannot be used.',
      remedy: `Mend the ${usable.speakers.length === 0 ? 'enrollment' : 'test'} recordings.`,
    });
  }
  const lost = speakers.filter((_, s) => speakerNumbers[s] < 0);
  const unenrolled = lost.length > 0 ? ` Nothing was left to enroll ${listSome(lost)}.` : '';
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
