import {
  expectList,
  expectMatrix,
  expectNumber,
  expectRecord,
  expectThat,
  expectVector,
} from '../../core/arrays/structure.js';
import { SonorantError } from '../../core/errors.js';
import type { WarningCode } from '../cautions.js';
import { checkIsRecogniser } from '../load-recogniser.js';
import { statisticsBranches, type Recogniser } from '../recogniser-model.js';
import type { RecordingEvidence } from '../scoring/gather-evidence.js';
import type { Enrolled } from '../scoring/systems.js';

export interface EnrolledRecording extends RecordingEvidence {
  readonly fingerprint: string;
  readonly speechSeconds: number;
}

/** An enrolled speaker. It is plain data: keep a list of them, and `saveSpeakers` it. JSON cannot hold it. */
export interface Speaker {
  readonly name: string;
  /** The `id` of the recogniser that it was enrolled with. */
  readonly recogniser: string;
  readonly speechSeconds: number;
  /** What was doubtful about the recordings last added. */
  readonly warnings: readonly string[];
  /** The code of each of `warnings`. A speaker that the first release enrolled has none. */
  readonly warningCodes?: readonly WarningCode[];
  readonly recordings: readonly EnrolledRecording[];
  /** For each branch, then each system. */
  readonly enrolled: readonly (readonly Enrolled[])[];
  /** For each system, in the telephone band, if a network heard the speaker in both bands. */
  readonly narrowEnrolled?: readonly Enrolled[];
}

/** Whether a network heard this speaker by telephone alone, so that tests must be heard in that band too. */
export function isTelephoneOnly({ recordings }: Speaker): boolean {
  return recordings.every(({ embeddings }) => embeddings && !embeddings.full);
}

function expectRecording(recording: EnrolledRecording, at: string, branches: number): void {
  expectRecord(recording, at);
  const { speechSeconds, statistics, embeddings } = recording;
  expectNumber(speechSeconds, `${at}.speechSeconds`);
  if (embeddings) {
    expectMatrix(embeddings.full ?? embeddings.narrow, `${at}.embeddings`);
    return expectMatrix(
      embeddings.narrow ?? embeddings.full,
      `${at}.embeddings`,
      undefined,
      embeddings.full?.cols,
    );
  }
  expectList(statistics, `${at}.statistics`, branches);
  statistics?.forEach((sums, i) => {
    for (const order of ['zeroth', 'first'] as const)
      expectMatrix(sums?.[order], `${at}.statistics.${i}.${order}`, 1);
  });
}

function expectSpeaker({ name, recogniser, speechSeconds, recordings, enrolled }: Speaker): void {
  expectThat(typeof name === 'string' && typeof recogniser === 'string', 'name', 'a text');
  expectNumber(speechSeconds, 'speechSeconds');
  expectThat(Array.isArray(enrolled) && enrolled.length > 0, 'enrolled', 'a list');
  enrolled.forEach((systems: readonly Enrolled[], i) => {
    expectList(systems, `enrolled.${i}`);
    systems.forEach((system, k) => {
      expectMatrix(system?.vectors, `enrolled.${i}.${k}.vectors`, 1);
      for (const part of ['means', 'deviations'] as const)
        if (system.means !== undefined) expectVector(system[part], `enrolled.${i}.${k}.${part}`, 1);
    });
  });
  expectThat(Array.isArray(recordings) && recordings.length > 0, 'recordings', 'a list');
  recordings.forEach((recording: EnrolledRecording, i) =>
    expectRecording(recording, `recordings.${i}`, enrolled.length),
  );
}

const known = new WeakSet<Speaker>();

/** Refuses what is not a whole speaker, such as one whose arrays JSON has turned into objects. */
export function checkWholeSpeaker(speaker: Speaker): void {
  if (typeof speaker?.recogniser !== 'string') {
    throw new SonorantError('bad-option', {
      problem: 'An enrolled speaker is needed.',
      remedy: 'Give what enroll returns.',
    });
  }
  if (known.has(speaker)) return;
  try {
    expectSpeaker(speaker);
    known.add(speaker);
  } catch (error) {
    if (!(error instanceof SonorantError)) throw error;
    throw new SonorantError('bad-data', {
      where: `The speaker "${speaker.name}"`,
      problem: error.problem,
      remedy:
        'JSON cannot hold a speaker: keep the bytes from encodeSpeakers, and read them with loadSpeakers.',
    });
  }
}

function fits(recogniser: Recogniser, { enrolled, recordings }: Speaker): boolean {
  const mixtures = statisticsBranches(recogniser).map(({ ubm }) => ubm.means);
  return (
    enrolled.length === recogniser.streams.length &&
    recogniser.streams.every(({ systems }, i) => systems.length === enrolled[i].length) &&
    recordings.every(({ statistics = [] }) =>
      mixtures.every(({ data }, i) => statistics[i]?.first.cols === data.length),
    )
  );
}

/** Refuses a speaker that this recogniser did not enroll. */
export function checkSpeaker(recogniser: Recogniser, speaker: Speaker): void {
  checkIsRecogniser(recogniser);
  checkWholeSpeaker(speaker);
  if (speaker.recogniser === recogniser.id && fits(recogniser, speaker)) return;
  throw new SonorantError('mismatch', {
    problem: `"${speaker.name}" was enrolled with another model.`,
    remedy: 'Use that model, or enroll again from the recordings with this one.',
  });
}
