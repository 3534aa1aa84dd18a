import type { TrialPairs } from '../../evaluation/trials/trials.js';

/** Recordings by speaker: those that a fold's models train on, and those that they then enroll from and test. */
export interface Fold {
  readonly train: readonly Uint32Array[];
  readonly heldOut: readonly { readonly enrollments: readonly Uint32Array[]; readonly tests: Uint32Array }[];
}

export const FOLDS = 3;
/** Recordings in an enrollment, unless a speaker has too few. */
export const ENROLLMENT_RECORDINGS = 3;
/** Of a speaker's recordings, how many to enroll from when the rest are tests. */
export const enrollmentSize = (recordings: number): number =>
  Math.min(ENROLLMENT_RECORDINGS, Math.ceil(recordings / 2));
/** With this many, half of them train a model like the final one, and two folds take half the time of three. */
const AMPLE_SPEAKERS_A_SYSTEM = 40;
const ENROLLMENTS_A_SPEAKER = 3;
const MOST_TESTS_A_SPEAKER = 20;
const MOST_SPEAKERS_A_FOLD = 60;

/** Whether each fold can hold out two speakers, with a target trial among them. */
export function canFoldSpeakers(speakers: readonly Uint32Array[]): boolean {
  return speakers.filter((rows) => rows.length > 1).length >= 2 * FOLDS;
}

function enrollmentsFrom(rows: Uint32Array, size: number): Uint32Array[] {
  const count = Math.min(ENROLLMENTS_A_SPEAKER, Math.floor(rows.length / size));
  return Array.from({ length: count }, (_, i) => rows.subarray(i * size, (i + 1) * size));
}

/** Speakers who have one recording go last, so that every fold gets its share of the others. */
function repeatedFirst(speakers: readonly Uint32Array[]): Uint32Array[] {
  return speakers.toSorted((a, b) => Number(a.length < 2) - Number(b.length < 2));
}

/** Each fold holds out whole speakers. `systems` is how many weights they have to fit. */
export function speakerFolds(speakers: readonly Uint32Array[], systems: number): Fold[] {
  const ordered = repeatedFirst(speakers);
  const count = speakers.length >= AMPLE_SPEAKERS_A_SYSTEM * systems ? 2 : FOLDS;
  return Array.from({ length: count }, (_, fold) => ({
    train: ordered.filter((_, s) => s % count !== fold),
    heldOut: ordered
      .filter((_, s) => s % count === fold)
      .slice(0, MOST_SPEAKERS_A_FOLD)
      .map((rows) => ({
        enrollments: enrollmentsFrom(rows, Math.max(1, Math.min(ENROLLMENT_RECORDINGS, rows.length - 1))),
        tests: rows.subarray(-MOST_TESTS_A_SPEAKER),
      })),
  }));
}

/** For a few speakers: each fold holds out some of everyone's recordings, and enrolls from the others. */
export function utteranceFolds(speakers: readonly Uint32Array[]): Fold[] {
  const ordered = repeatedFirst(speakers);
  const folds = Array.from({ length: FOLDS }, (_, fold) => {
    // Staggered, so that speakers with two recordings do not all lose one to the same fold.
    const isHeld = (s: number, i: number): boolean => ordered[s].length > 1 && (s + i) % FOLDS === fold;
    const train = ordered.map((rows, s) => rows.filter((_, i) => !isHeld(s, i)));
    const heldOut = ordered.slice(0, MOST_SPEAKERS_A_FOLD).map((rows, s) => ({
      enrollments: enrollmentsFrom(train[s], Math.min(ENROLLMENT_RECORDINGS, train[s].length)),
      tests: rows.filter((_, i) => isHeld(s, i)).subarray(0, MOST_TESTS_A_SPEAKER),
    }));
    return { train, heldOut };
  });
  return folds.filter(
    ({ train, heldOut }) =>
      train.some((rows) => rows.length > 1) && heldOut.some(({ tests }) => tests.length > 0),
  );
}

export interface FoldTrials {
  readonly enrollments: readonly Uint32Array[];
  readonly tests: Uint32Array;
  /** Utterance u is version `u % versions` of test `u / versions`. */
  readonly pairs: Pick<TrialPairs, 'speakerIndex' | 'utteranceIndex'>;
  readonly isTarget: Uint8Array;
  /** The version of each trial's test. */
  readonly condition: Uint8Array;
}

/** Every enrollment against every version of every test recording that is not part of it. */
export function foldTrials({ heldOut }: Fold, versions: number): FoldTrials {
  const enrollments = heldOut.flatMap(({ enrollments }, speaker) =>
    enrollments.map((rows) => ({ speaker, rows })),
  );
  const tests = heldOut.flatMap(({ tests }, speaker) => Array.from(tests, (row) => ({ speaker, row })));
  const [speakerIndex, utteranceIndex, isTarget]: number[][] = [[], [], []];
  enrollments.forEach(({ speaker, rows }, enrollment) =>
    tests.forEach((test, t) => {
      for (let version = 0; version < versions && !rows.includes(test.row); version++) {
        speakerIndex.push(enrollment);
        utteranceIndex.push(t * versions + version);
        isTarget.push(Number(test.speaker === speaker));
      }
    }),
  );
  return {
    enrollments: enrollments.map(({ rows }) => rows),
    tests: Uint32Array.from(tests, ({ row }) => row),
    pairs: { speakerIndex: Uint32Array.from(speakerIndex), utteranceIndex: Uint32Array.from(utteranceIndex) },
    isTarget: Uint8Array.from(isTarget),
    condition: Uint8Array.from(utteranceIndex, (utterance) => utterance % versions),
  };
}
