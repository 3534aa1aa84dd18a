// The slow part of `sonorant batches`: reading lists, measuring audio, and fitting vocabularies and scalers.
import { workOf } from '../../core/work/work.js';
import type { CorpusOptions } from '../../corpus/corpus.js';
import { storeFeatureSettings } from '../../extraction/store-timing.js';
import { isStore, readDescription } from '../../store/description.js';
import { mainArray, type Items } from '../items/items.js';
import { openWordPairs, pairedTokens } from '../pairs/word-pairs.js';
import { loadCharacterVocabulary } from '../tts/character-file.js';
import { readPrompts } from '../tts/prompts.js';
import { fitTtsSetup, loadTtsSetup, saveTtsSetup, type TtsSetup } from '../tts/tts-setup.js';
import { batchOptionsOf } from './batch-options.js';
import type { BatchSettings } from './batch-settings.js';
import { checkSettings } from './check-settings.js';
import { chosenItems, scalerOf, steppedItems } from './configured-items.js';
import type { Prepared } from './prepared-batches.js';
import { featuresOf, sourceItems } from './source-items.js';
import { holdsWordPairs, openTokens, tokensFor } from './token-source.js';

async function prepareWordPairs(
  source: string,
  path: string,
  settings: BatchSettings,
  options: CorpusOptions,
): Promise<Prepared> {
  const tokens = tokensFor(path, source, {
    ...settings,
    array: settings.arrays?.[0],
    encoding: options.encoding,
  });
  const items = await openTokens(tokens, workOf(options));
  const pairs = await openWordPairs(path, items);
  const scaler = await scalerOf(pairedTokens(pairs), pairs.array, settings, options);
  return { kind: 'word-pairs', settings, items, path, tokens, scaler };
}

async function fitSetup(
  source: string,
  items: Items,
  settings: BatchSettings,
  options: CorpusOptions,
): Promise<TtsSetup> {
  const features = isStore(source)
    ? storeFeatureSettings(readDescription(source))
    : await featuresOf(settings, options);
  return fitTtsSetup(items, {
    settings: features,
    sample: settings.scaleSample,
    seed: settings.seed,
    ...workOf(options),
  });
}

export async function prepareBatches(
  source: string,
  given: BatchSettings,
  options: CorpusOptions,
): Promise<Prepared> {
  // Naming its arrays asks for the paths themselves.
  const settings = !given.arrays && holdsWordPairs(source) ? { ...given, wordPairs: source } : given;
  checkSettings(settings, isStore(source));
  const { wordPairs, ttsSetup, textVocabulary } = settings;
  const saved = ttsSetup === undefined ? undefined : loadTtsSetup(ttsSetup);
  if (settings.prompts) {
    const characters =
      textVocabulary === undefined ? saved?.characters : loadCharacterVocabulary(textVocabulary);
    return { kind: 'prompts', settings, prompts: readPrompts(source, options), characters };
  }
  // An order that lacks a setting is refused before any audio is measured.
  batchOptionsOf(settings);
  if (wordPairs !== undefined) return prepareWordPairs(source, wordPairs, settings, options);

  const all = await sourceItems(source, settings, options);
  const items = await chosenItems(source, all, { ...settings, setup: saved }, options);
  if (!settings.tts) {
    const isPaired = settings.alignedPairs || (settings.pairs ?? settings.triplets) !== undefined;
    const array = mainArray(all.arrays);
    const stepped = await steppedItems(items, array, settings, options);
    return { kind: 'items', settings, items: stepped, main: isPaired ? undefined : array };
  }
  const setup = saved ?? (await fitSetup(source, items, settings, options));
  if (settings.saveTtsSetup !== undefined) saveTtsSetup(settings.saveTtsSetup, setup);
  return { kind: 'tts', settings, items, setup };
}
