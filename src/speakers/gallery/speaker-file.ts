import { concatBytes } from '../../core/arrays/bytes.js';
import { checkLoaded, expectList } from '../../core/arrays/structure.js';
import { SonorantError } from '../../core/errors.js';
import type { ByteSink, ByteSource } from '../../core/io/files.js';
import { files } from '../../core/platform.js';
import { createRecordOutput, openInput, type FileInput } from '../../models/model-file.js';
import { decodeRecord, encodeRecord } from '../../store/records/record-file.js';
import { encodeEntry, withoutOtherNames, type Payload } from './entry.js';
import { headerOf, logParts, SPEAKERS_FORMAT, writeLog } from './log.js';
import { readSpeaker } from './read-entry.js';
import { despiteWriters, logReader } from './read-log.js';
import type { Entry } from './roster.js';
import { checkWholeSpeaker, type Speaker } from './speaker.js';

/** A larger list is saved as a log, which need not be read whole. */
const MOST_RECORDINGS_IN_A_RECORD = 500;

export function checkSpeakerList(speakers: readonly Speaker[]): void {
  const names = new Set<string>();
  for (const speaker of speakers) {
    checkWholeSpeaker(speaker);
    const { name } = speaker;
    if (names.has(name)) {
      throw new SonorantError('bad-data', {
        problem: `Two speakers are named "${name}".`,
        remedy: 'To add recordings, give enroll the speaker itself, and keep only its result.',
      });
    }
    names.add(name);
  }
}

export function* payloadsOf(speakers: readonly Speaker[]): Generator<Payload> {
  for (const speaker of speakers) yield encodeEntry(speaker);
}

/** The parts of a file of the lowest version that suits these speakers, or undefined if that is a log. */
function recordParts(speakers: readonly Speaker[]): Uint8Array[] | undefined {
  checkSpeakerList(speakers);
  if (speakers.reduce((total, { recordings }) => total + recordings.length, 0) > MOST_RECORDINGS_IN_A_RECORD)
    return undefined;
  // Version 2 added embeddings. Speakers of a classical model still open in the first release.
  const version = speakers.some(({ recordings }) => recordings[0].embeddings) ? 2 : 1;
  const stored = speakers.map((speaker) => ({ ...speaker, warnings: withoutOtherNames(speaker) }));
  return encodeRecord({ ...SPEAKERS_FORMAT, version }, { speakers: stored });
}

/**
 * Saves enrolled speakers as a safetensors file, in place of those that it held. Only its owner can read a new file.
 *
 * @example
 * ```ts
 * import { loadSpeakers, saveSpeakers } from 'sonorant/speakers';
 *
 * const speakers = loadSpeakers('speakers.safetensors');
 * saveSpeakers('speakers.safetensors', speakers.filter(({ name }) => name !== 'anna'));
 * ```
 */
export function saveSpeakers(path: string, speakers: readonly Speaker[]): void {
  const parts = recordParts(speakers);
  const output = createSpeakersOutput(path);
  try {
    if (parts) for (const part of parts) output.write(part);
    else writeLog(output, payloadsOf(speakers));
    output.commit();
  } finally {
    output.abort();
  }
}

/**
 * The bytes that `saveSpeakers` would write, for a browser or a database.
 *
 * @example
 * ```ts
 * import { encodeSpeakers, loadSpeakers } from 'sonorant/speakers';
 *
 * const bytes = encodeSpeakers(loadSpeakers('speakers.safetensors'));
 * console.log(loadSpeakers(bytes).length);
 * ```
 */
export function encodeSpeakers(speakers: readonly Speaker[]): Uint8Array<ArrayBuffer> {
  return concatBytes(recordParts(speakers) ?? logParts(payloadsOf(speakers)));
}

function createSpeakersOutput(path: string): ByteSink {
  try {
    return createRecordOutput(path, SPEAKERS_FORMAT, { private: true });
  } catch (error) {
    // If it is another kind of file, this says which.
    if (files().stat(path)?.size) loadSpeakers(path);
    throw error;
  }
}

/** The speakers of a file of version 1 or 2. Refuses any other kind of file, and closes the source. */
function decodeSpeakersRecord(source: ByteSource): Speaker[] {
  const { speakers } = decodeRecord<{ speakers: Speaker[] }>(SPEAKERS_FORMAT, source);
  checkLoaded(source.name, () => {
    expectList(speakers, 'speakers');
    speakers.forEach(checkWholeSpeaker);
  });
  return speakers;
}

/**
 * The speakers in a file or its bytes.
 *
 * @example
 * ```ts
 * import { loadSpeakers } from 'sonorant/speakers';
 *
 * for (const { name, speechSeconds } of loadSpeakers('speakers.safetensors')) console.log(name, speechSeconds);
 * ```
 */
export function loadSpeakers(input: FileInput): Speaker[] {
  // Kept from one attempt to the next, so that a busy writer cannot hold the reader back for ever.
  const rosterOf = logReader();
  const loaded = new Map<Entry, Speaker>();

  function load(): Speaker[] {
    const source = openInput(input, 'the speakers');
    try {
      const header = headerOf(source);
      if (!header) return decodeSpeakersRecord(source);
      return rosterOf(source, header)
        .entries()
        .map((entry) => {
          const speaker = loaded.get(entry) ?? readSpeaker(source, entry);
          loaded.set(entry, speaker);
          return speaker;
        });
    } finally {
      source.close();
    }
  }
  return typeof input === 'string' ? despiteWriters(input, load) : load();
}
