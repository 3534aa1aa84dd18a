// Encoded recordings as blocks of evidence: to enroll speakers from, or to test.
import { rowRange, toFloat64, type FloatArray, type Frames, type Matrix } from '../../core/arrays/matrix.js';
import { joinGroups } from '../../models/groups.js';
import type { Embeddings } from '../encoders/encoder.js';
import { joinEvidence, stackRows, type Evidence } from '../encoders/evidence.js';
import type { Banded } from './bands.js';

/** What is kept of a recording: sums or embeddings, from which its words cannot be played back. */
export interface RecordingEvidence {
  /** For each branch. */
  readonly statistics?: readonly {
    readonly zeroth: Matrix<FloatArray>;
    readonly first: Matrix<FloatArray>;
    readonly frames?: readonly Frames[];
  }[];
  readonly embeddings?: Embeddings;
}

/** The recordings of some speakers. Speaker s has rows `starts[s]` up to `starts[s + 1]`. */
export interface EnrollmentEvidence {
  /** For each branch. */
  readonly evidence: readonly Evidence[];
  readonly starts: Uint32Array;
  /** The same for each warped copy that a network encoded. */
  readonly warped?: readonly (readonly Evidence[])[];
}

function statisticsEvidence(recordings: readonly RecordingEvidence[]): Evidence[] {
  const all = recordings.flatMap(({ statistics }) => (statistics ? [statistics] : []));
  return all[0].map((_, branch) =>
    joinEvidence(
      all.map((branches) => {
        const { zeroth, first, frames } = branches[branch];
        return {
          kind: 'statistics',
          statistics: { zeroth: toFloat64(zeroth), first: toFloat64(first), centred: true },
          frames,
        };
      }),
    ),
  );
}

function embeddingEvidence(speakers: readonly (readonly Frames[])[]): EnrollmentEvidence {
  const all = speakers.flat();
  const copies = all.reduce((least, { rows }) => Math.min(least, rows), Infinity);
  const [evidence, ...warped] = Array.from({ length: copies }, (_, copy): Evidence[] => [
    { kind: 'embeddings', vectors: stackRows(all.map((rows) => rowRange(rows, copy, copy + 1))) },
  ]);
  return { evidence, starts: startsOf(speakers), warped };
}

function startsOf(speakers: readonly (readonly unknown[])[]): Uint32Array {
  return joinGroups(speakers.map(({ length }) => new Uint8Array(length))).starts;
}

/** A speaker's wide-band form leaves out their telephone recordings, unless they have no others. */
export function gatherEvidence(
  speakers: readonly (readonly RecordingEvidence[])[],
): Banded<EnrollmentEvidence> {
  if (speakers[0][0].statistics)
    return { own: { evidence: statisticsEvidence(speakers.flat()), starts: startsOf(speakers) } };
  const embeddings = speakers.map((recordings) => recordings.map(({ embeddings = {} }) => embeddings));
  const full = embeddings.map((own) => own.flatMap(({ full }) => full ?? []));
  const narrow = embeddings.map((own) => own.flatMap(({ full, narrow }) => narrow ?? full ?? []));
  const isNarrow = Uint8Array.from(full, ({ length }) => Number(length === 0));
  const hasBoth = embeddings.some((own, s) => !isNarrow[s] && own.some(({ narrow }) => narrow));
  return {
    own: embeddingEvidence(full.map((own, s) => (isNarrow[s] ? narrow[s] : own))),
    narrow: hasBoth ? embeddingEvidence(narrow) : undefined,
    isNarrow,
  };
}
