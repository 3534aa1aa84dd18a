import { diarizeWith, type DiarizeInput, type DiarizeOptions } from '../speakers/diarisation/diarize.js';
import type { Diarization } from '../speakers/diarisation/diarize-sources.js';
import { NODE_MODELS } from './open-recogniser.js';

/**
 * Finds who spoke when, in one recording or in each of a corpus. Files of any length take bounded memory and every
 * core. The neural models are downloaded once, into Hugging Face's cache.
 *
 * @example
 * ```ts
 * import { diarize } from 'sonorant/speakers';
 *
 * const { turns } = await diarize('call.wav', { model: 'starter', maxCount: 2 });
 * for (const { speaker, start, end } of turns) console.log(speaker, start, end);
 * ```
 */
export function diarize(input: DiarizeInput, options: DiarizeOptions = {}): Promise<Diarization> {
  return diarizeWith(NODE_MODELS, input, options);
}
