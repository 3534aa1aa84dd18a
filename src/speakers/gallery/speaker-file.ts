import { concatBytes } from '../../core/arrays/bytes.js';
import { SonorantError } from '../../core/errors.js';
import type { ByteSink } from '../../core/io/files.js';
import { files } from '../../core/platform.js';
import { createRecordOutput, openInput, saveRecord, type FileInput } from '../../models/model-file.js';
import { decodeRecord, encodeRecord, type RecordFormat } from '../../store/records/record-file.js';
import type { Speaker } from './enroll.js';

export const SPEAKERS_FORMAT: RecordFormat = {
  name: 'sonorant-speakers',
  version: 1,
  noun: 'a speakers file',
};

function recordOf(speakers: readonly Speaker[]): object {
  const names = new Set<string>();
  for (const { name } of speakers) {
    if (names.has(name)) {
      throw new SonorantError('bad-data', {
        problem: `Two speakers are named "${name}".`,
        remedy: 'To add recordings, give enroll the speaker itself, and keep only its result.',
      });
    }
    names.add(name);
  }
  return { speakers };
}

/** Saves enrolled speakers as a safetensors file, in place of those that it held. */
export function saveSpeakers(path: string, speakers: readonly Speaker[]): void {
  saveRecord(path, SPEAKERS_FORMAT, recordOf(speakers));
}

/** The file's contents, in parts that share the speakers' memory. */
export function speakerParts(speakers: readonly Speaker[]): Uint8Array[] {
  return encodeRecord(SPEAKERS_FORMAT, recordOf(speakers));
}

/** The bytes that `saveSpeakers` would write, for a browser or a database. */
export function encodeSpeakers(speakers: readonly Speaker[]): Uint8Array {
  return concatBytes(speakerParts(speakers));
}

/** The file's one writer. Whoever reads, changes and writes it back opens this first, so as to lose no speaker. */
export function createSpeakersOutput(path: string): ByteSink {
  try {
    return createRecordOutput(path, SPEAKERS_FORMAT);
  } catch (error) {
    // If it is another kind of file, this says which.
    if (files().stat(path)?.size) loadSpeakers(path);
    throw error;
  }
}

export function loadSpeakers(input: FileInput): Speaker[] {
  return decodeRecord<{ speakers: Speaker[] }>(SPEAKERS_FORMAT, openInput(input, 'the speakers')).speakers;
}
