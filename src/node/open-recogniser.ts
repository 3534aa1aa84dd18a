import {
  openWith,
  type OpenRecogniser,
  type OpenRecogniserOptions,
} from '../speakers/recogniser/open-recogniser.js';
import type { BuiltInModels, ModelSource } from '../speakers/recogniser/resolve-model.js';
import { cachedHubFile } from './hub-cache.js';
import { loadStarterRecogniser } from './starter-model.js';

export const NODE_MODELS: BuiltInModels = { starter: loadStarterRecogniser, download: cachedHubFile };

/**
 * Opens any model for enrolling, verifying and identifying. `neural` is downloaded once, into Hugging Face's cache.
 *
 * @example
 * ```ts
 * import { openRecogniser } from 'sonorant/speakers';
 *
 * const recogniser = await openRecogniser('starter');
 * const anna = await recogniser.enroll('anna', ['anna.wav']);
 * const { decision } = await recogniser.verify(anna, 'call.wav');
 * console.log(decision);
 * await recogniser.close();
 * ```
 */
export function openRecogniser(
  model: ModelSource = 'starter',
  options: OpenRecogniserOptions = {},
): Promise<OpenRecogniser> {
  return openWith(NODE_MODELS, model, options);
}
