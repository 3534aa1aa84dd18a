import { categoriesOf, findColumn } from '../core/text/table.js';
import { counted, listSome } from '../core/text/text.js';
import { warn, type WorkOptions } from '../core/work/work.js';
import { cellAt, utteranceAt, type Corpus } from '../corpus/corpus.js';
import { warnOfSelfTrials, type Enrollment, type Tests } from '../speakers/batch/protocol.js';
import type { Parts } from './hold-out.js';

function speakerNames({ table }: Corpus): readonly string[] {
  const column = findColumn(table, 'speaker');
  return column ? categoriesOf(column).names.map((name) => name.normalize()) : [];
}

/** The test speakers who are also in the training data. */
export function sharedSpeakers({ train, enroll, test }: Parts): string[] {
  const trained = new Set(speakerNames(train));
  return [...new Set([...speakerNames(enroll), ...speakerNames(test)])].filter((name) => trained.has(name));
}

export function warnOfSharedSpeakers(parts: Parts, work: WorkOptions): void {
  const speakers = sharedSpeakers(parts);
  if (speakers.length === 0) return;
  warn(
    work,
    `Training hears ${counted(speakers.length, 'test speaker')} (${listSome(speakers, 3)}), so the figures are optimistic.`,
  );
}

/** For each row that is a segment, its speaker and file. */
function sessionsOf(corpus: Corpus): (string | undefined)[] {
  return Array.from({ length: corpus.table.length }, (_, row) => {
    const { path, command, start, end, embeddedRow } = utteranceAt(corpus, row);
    if (start === undefined && end === undefined) return undefined;
    return JSON.stringify([cellAt(corpus.table, 'speaker', row), path, command, embeddedRow]);
  });
}

/** Warns of test audio that is also in the training or enrollment data, under any file name. */
export function warnOfSharedAudio(
  {
    parts,
    enrollment,
    tests,
    keys,
  }: { parts: Parts; enrollment: Enrollment; tests: Tests; keys: Record<keyof Parts, readonly string[]> },
  work: WorkOptions,
): void {
  const trained = new Set(keys.train);
  const repeats = keys.test.filter((key) => trained.has(key)).length;
  if (repeats > 0) {
    warn(
      work,
      `${counted(repeats, 'test recording is', 'test recordings are')} in the training data too, so the figures are optimistic.`,
    );
  }
  warnOfSelfTrials(enrollment, tests, keys, work);

  // A list of pairs has its recordings on both sides, and that alone is no fault.
  const enrolled = new Set(keys.enroll);
  const sessions = new Set(sessionsOf(parts.enroll));
  const alongside = sessionsOf(parts.test).filter(
    (session, row) => session && sessions.has(session) && !enrolled.has(keys.test[row]),
  ).length;
  if (alongside === 0) return;
  warn(
    work,
    `${counted(alongside, 'test segment is', 'test segments are')} cut from a file that also enrolls the speaker. The room and microphone then match, so the figures are optimistic for a new recording.`,
  );
}
