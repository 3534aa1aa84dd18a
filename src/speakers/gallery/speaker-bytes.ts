// One speaker as bytes, for a database of the user's own.
import { concatBytes } from '../../core/arrays/bytes.js';
import { SonorantError } from '../../core/errors.js';
import { checkChoice } from '../../core/options.js';
import { counted } from '../../core/text/text.js';
import { encodeEntry } from './entry.js';
import { logParts } from './log.js';
import { loadSpeakers } from './speaker-file.js';
import { checkWholeSpeaker, type Speaker } from './speaker.js';

export interface EncodeSpeakerOptions {
  /** `float16` halves what is kept of each recording, and moves scores by about a thousandth. `float32` by default. */
  readonly dtype?: 'float32' | 'float16';
}

/**
 * A speaker as bytes, with a version and checksums, to keep in a database.
 *
 * @example
 * ```ts
 * import { decodeSpeaker, encodeSpeaker, loadSpeakers } from 'sonorant/speakers';
 *
 * const [anna] = loadSpeakers('speakers.safetensors');
 * console.log(decodeSpeaker(encodeSpeaker(anna, { dtype: 'float16' })).name);
 * ```
 */
export function encodeSpeaker(speaker: Speaker, options: EncodeSpeakerOptions = {}): Uint8Array<ArrayBuffer> {
  const dtype = checkChoice('dtype', options.dtype ?? 'float32', ['float32', 'float16']);
  checkWholeSpeaker(speaker);
  return concatBytes(logParts([encodeEntry(speaker, dtype === 'float16')]));
}

/** The speaker that `encodeSpeaker` was given. */
export function decodeSpeaker(bytes: Uint8Array | ArrayBuffer): Speaker {
  const speakers = loadSpeakers(bytes);
  if (speakers.length === 1) return speakers[0];
  throw new SonorantError('bad-data', {
    problem: `These bytes hold ${counted(speakers.length, 'speaker')}.`,
    remedy: 'Read them with `loadSpeakers`.',
  });
}
