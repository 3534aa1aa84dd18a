import { concatBytes } from '../../core/arrays/bytes.js';
import { checkLoaded, expectList } from '../../core/arrays/structure.js';
import { SonorantError } from '../../core/errors.js';
import { writeAll, type ByteSink } from '../../core/io/files.js';
import { files } from '../../core/platform.js';
import { createRecordOutput, openInput, type FileInput } from '../../models/model-file.js';
import { decodeRecord, encodeRecord, type RecordFormat } from '../../store/records/record-file.js';
import { checkWholeSpeaker, type Speaker } from './speaker.js';

export const SPEAKERS_FORMAT: RecordFormat = {
  name: 'sonorant-speakers',
  version: 2,
  noun: 'a speakers file',
};

function recordOf(speakers: readonly Speaker[]): object {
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
  return { speakers };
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
  const parts = speakerParts(speakers);
  writeAll(createSpeakersOutput(path), parts);
}

/** The file's contents, in parts that share the speakers' memory. */
export function speakerParts(speakers: readonly Speaker[]): Uint8Array[] {
  const record = recordOf(speakers);
  // Version 2 added embeddings. Speakers of a classical model still open in the first release.
  const version = speakers.some(({ recordings }) => recordings[0].embeddings) ? 2 : 1;
  return encodeRecord({ ...SPEAKERS_FORMAT, version }, record);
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
export function encodeSpeakers(speakers: readonly Speaker[]): Uint8Array {
  return concatBytes(speakerParts(speakers));
}

/** The file's one writer. Whoever reads, changes and writes it back opens this first, so as to lose no speaker. */
export function createSpeakersOutput(path: string): ByteSink {
  try {
    return createRecordOutput(path, SPEAKERS_FORMAT, { private: true });
  } catch (error) {
    // If it is another kind of file, this says which.
    if (files().stat(path)?.size) loadSpeakers(path);
    throw error;
  }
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
  const source = openInput(input, 'the speakers');
  const { speakers } = decodeRecord<{ speakers: Speaker[] }>(SPEAKERS_FORMAT, source);
  checkLoaded(source.name, () => {
    expectList(speakers, 'speakers');
    speakers.forEach(checkWholeSpeaker);
  });
  return speakers;
}
