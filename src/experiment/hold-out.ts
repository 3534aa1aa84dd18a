import { SonorantError } from '../core/errors.js';
import { keyedRandom, shuffleInPlace } from '../core/random.js';
import { columnTexts, findColumn, rowsByCategory, type Table } from '../core/text/table.js';
import { counted } from '../core/text/text.js';
import { note, warn, type WorkOptions } from '../core/work/work.js';
import { selectUtterances, type Corpus } from '../corpus/corpus.js';
import { ENROLLMENT_RECORDINGS, enrollmentSize } from '../speakers/training/folds.js';
import { speakersOf } from '../corpus/corpus-speakers.js';
import { checkTrainable } from '../speakers/training/training-set.js';

export interface Parts {
  readonly train: Corpus;
  readonly enroll: Corpus;
  readonly test: Corpus;
}

type Rows = Record<keyof Parts, Uint32Array[]>;

/** With fewer, holding some out would leave too few on both sides. */
const LEAST_SPEAKERS = 10;
const HELD_OUT_SHARE = 1 / 3;
/** These keep the trials of a large corpus to a few million. */
const MOST_TEST_SPEAKERS = 300;
const MOST_TESTS_A_SPEAKER = 100;

/** The column that tells one sitting of a speaker from another. `recording` is one only for segments cut from it. */
function sittingColumn(table: Table): string | undefined {
  const names = ['session', 'chapter', 'video', ...(findColumn(table, 'start') ? ['recording'] : [])];
  return names.find((name) => findColumn(table, name));
}

type Sides = [enroll: Uint32Array, test: Uint32Array];

/** One sitting enrolls and the others test. Undefined for a speaker who has only one. */
function acrossSittings(rows: Uint32Array, sittings: readonly string[]): Sides | undefined {
  const first = sittings[rows.find((row) => Boolean(sittings[row])) ?? rows[0]];
  const later = rows.filter((row) => sittings[row] && sittings[row] !== first);
  if (later.length === 0) return undefined;
  return [rows.filter((row) => sittings[row] === first).subarray(0, ENROLLMENT_RECORDINGS), later];
}

function withinSitting(rows: Uint32Array): Sides {
  const count = enrollmentSize(rows.length);
  return [rows.subarray(0, count), rows.subarray(count)];
}

function holdOutSpeakers(speakers: Uint32Array[], { table }: Corpus, work: WorkOptions): Rows {
  const repeated = speakers.filter((rows) => rows.length > 1);
  const held = repeated.slice(0, Math.min(Math.round(HELD_OUT_SHARE * repeated.length), MOST_TEST_SPEAKERS));
  const isHeld = new Set(held);
  const column = sittingColumn(table);
  const sittings = column ? columnTexts(table, column) : [];
  const across = held.map((rows) => acrossSittings(rows, sittings));
  const sides = held.map((rows, s) => across[s] ?? withinSitting(rows));
  const enroll = sides.map(([rows]) => rows);
  const test = sides.map(([, rows]) => rows.subarray(0, MOST_TESTS_A_SPEAKER));
  const unused = held.reduce((count, rows, s) => count + rows.length - enroll[s].length - test[s].length, 0);
  note(work, `Holding out ${held.length} of ${counted(speakers.length, 'speaker')} to test on.`);
  const apart = across.filter(Boolean).length;
  if (apart > 0) note(work, `${apart} of them are enrolled from one ${column} and tested on others.`);
  if (column && apart < held.length)
    warn(
      work,
      `${counted(held.length - apart, 'test speaker has', 'test speakers have')} only one ${column}, so their figures are optimistic for another day.`,
    );
  if (unused > 0)
    note(
      work,
      `Each enrolls from at most ${ENROLLMENT_RECORDINGS} recordings and is tested on at most ${MOST_TESTS_A_SPEAKER}, which leaves ${counted(unused, 'recording')} unused.`,
    );
  return { train: speakers.filter((rows) => !isHeld.has(rows)), enroll, test };
}

function holdOutUtterances(speakers: Uint32Array[], where: string, work: WorkOptions): Rows {
  // Training needs two recordings of a speaker, so only a third can be spared.
  const test = speakers.map((rows) =>
    rows.subarray(0, Math.min(Math.floor(HELD_OUT_SHARE * rows.length), MOST_TESTS_A_SPEAKER)),
  );
  const train = speakers.map((rows, s) => rows.subarray(test[s].length));
  if (test.every((rows) => rows.length === 0)) {
    throw new SonorantError('bad-data', {
      where,
      problem: `With ${counted(speakers.length, 'speaker')} and at most two recordings of each, nothing is left to test on.`,
      remedy:
        'Add recordings or speakers. To recognise a few people, skip training: enroll and verify have a starter model.',
    });
  }
  warn(
    work,
    `With fewer than ${LEAST_SPEAKERS} speakers who have several recordings, utterances are held out rather than speakers. The model has heard every voice, so the figures are optimistic.`,
  );
  return { train, enroll: train.map((rows) => rows.subarray(0, MOST_TESTS_A_SPEAKER)), test };
}

/** Divides one corpus: by speaker if there are enough, and otherwise by utterance. */
export function holdOut(corpus: Corpus, seed: number, work: WorkOptions): Parts {
  const categories = speakersOf(corpus);
  const speakers = rowsByCategory(categories).map((rows, s) =>
    shuffleInPlace(rows, keyedRandom(seed, 'held-out recordings', categories.names[s])),
  );
  checkTrainable(speakers, corpus.source);
  shuffleInPlace(speakers, keyedRandom(seed, 'held-out speakers'));
  const enough = speakers.filter((rows) => rows.length > 1).length >= LEAST_SPEAKERS;
  const rows = enough
    ? holdOutSpeakers(speakers, corpus, work)
    : holdOutUtterances(speakers, corpus.source, work);
  const part = (name: keyof Parts): Corpus =>
    selectUtterances(corpus, Uint32Array.from(rows[name].flatMap((own) => Array.from(own))).sort());
  return { train: part('train'), enroll: part('enroll'), test: part('test') };
}
