import { concatBytes } from '../../core/bytes.js';
import { SonorantError } from '../../core/errors.js';
import { openInput, saveRecord, type FileInput } from '../../models/model-file.js';
import { decodeRecord, encodeRecord, type RecordFormat } from '../../store/record-file.js';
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

/** The bytes that `saveSpeakers` would write, for a browser or a database. */
export function encodeSpeakers(speakers: readonly Speaker[]): Uint8Array {
  return concatBytes(encodeRecord(SPEAKERS_FORMAT, recordOf(speakers)));
}

export function loadSpeakers(input: FileInput): Speaker[] {
  return decodeRecord<{ speakers: Speaker[] }>(SPEAKERS_FORMAT, openInput(input, 'the speakers')).speakers;
}
