// The items that `sonorant batches` batches: each setting is one step of the library.
import { indexRange } from '../../core/random.js';
import { counted } from '../../core/text/text.js';
import { warn, workOf, type WorkOptions } from '../../core/work/work.js';
import type { CorpusOptions } from '../../corpus/corpus.js';
import { readItemList } from '../../corpus/read-item-list.js';
import { specOf, type Items } from '../items/items.js';
import { labelCode } from '../items/label-vocabulary.js';
import { selectItems } from '../items/select-items.js';
import { subsetItems } from '../items/subset-items.js';
import { alignedPairItems } from '../pairs/aligned-pairs.js';
import { labelPairs, labelTriplets } from '../pairs/label-pairs.js';
import { contextItems } from '../steps/context.js';
import { cropItems } from '../steps/crop.js';
import { fitScaler } from '../steps/fit-scaler.js';
import { loadScaler, saveScaler } from '../steps/scaler-file.js';
import { scaleItems, type Scaler } from '../steps/scaler.js';
import { frameItems, sentenceItems } from '../steps/segments.js';
import { specAugmentItems } from '../steps/spec-augment.js';
import { readTokens } from '../tokens/read-tokens.js';
import type { TtsSetup } from '../tts/tts-setup.js';
import type { BatchSettings } from './batch-settings.js';
import { refuseSetting } from './check-settings.js';
import {
  saveVocabularies,
  withFrameLabels,
  withLabels,
  withTranscripts,
  withTtsInputs,
} from './labelled-items.js';
import { wholeCorpus } from './vocabularies.js';

function longEnough(items: Items, least: number, work: WorkOptions): Items {
  const rows = indexRange(items.length).filter((index) => items.lengthAt(index) >= least);
  const shorter = `${counted(items.length - rows.length, 'item')} of under ${counted(least, 'frame')}`;
  if (rows.length < items.length) warn(work, `Left out ${shorter}.`);
  return selectItems(items, rows);
}

function sentencesOf(
  items: Items,
  cut: string,
  minLength: number | undefined,
  work: WorkOptions,
): Promise<Items> {
  const [, array, label] =
    /^([^=]+)=(.*)$/.exec(cut) ?? refuseSetting(`\`sentences\` is "${cut}".`, 'Give ARRAY=LABEL.');
  const { vocabulary } = specOf(items.arrays, array);
  const marker = vocabulary ? labelCode(vocabulary, label) : Number(label);
  return sentenceItems(items, { array, marker, minLength, onEvent: work.onEvent });
}

/** The items that the settings choose from all those of `source`, with their labels and text. */
export async function chosenItems(
  source: string,
  all: Items,
  settings: BatchSettings & { readonly setup?: TtsSetup },
  options: CorpusOptions,
): Promise<Items> {
  const { subset, withCopies, skipMissing, tokens, skipLabels, frameRate, minFrames, sentences } = settings;
  const { onEvent, encoding } = options;
  let items = all;
  let table = all.table();
  if (subset !== undefined)
    items = subsetItems(all, await readItemList(subset, options), { withCopies, skipMissing, onEvent });
  if (tokens !== undefined) {
    const tier = settings.alignments ? undefined : settings.tier;
    const cutting = { tier, skipLabels, frameRate, trimLastFrame: settings.trimLastFrame, encoding };
    items = await withFrameLabels(items, settings, options);
    items = await readTokens(items, tokens, { ...cutting, skipMissing, ...workOf(options) });
    const hasMore = subset !== undefined && settings.labels !== undefined;
    table = (hasMore ? await readTokens(all, tokens, { ...cutting, skipMissing: true }) : items).table();
  }
  if (minFrames !== undefined) items = longEnough(items, minFrames, options);
  const whole = wholeCorpus(source, table, subset, options);
  items = await withLabels(items, whole, settings, options);
  if (tokens === undefined) items = await withFrameLabels(items, settings, options);
  items = await (settings.tts ? withTtsInputs : withTranscripts)(items, whole, settings, settings.setup);
  if (settings.saveVocabularies !== undefined) saveVocabularies(settings.saveVocabularies, items);
  return sentences === undefined ? items : sentencesOf(items, sentences, settings.minSentence, options);
}

export async function scalerOf(
  items: Items,
  array: string,
  settings: BatchSettings,
  work: WorkOptions,
): Promise<Scaler | undefined> {
  const { scale: kind, scaleSample: sample, seed } = settings;
  if (settings.scaler !== undefined) return loadScaler(settings.scaler);
  if (kind === undefined) return undefined;
  const scaler = await fitScaler(items, { ...workOf(work), kind, sample, seed, array });
  if (settings.saveScaler !== undefined) saveScaler(settings.saveScaler, scaler);
  return scaler;
}

function paired(items: Items, array: string, settings: BatchSettings, { onEvent }: WorkOptions): Items {
  const { pairs, triplets, secondLabel, partners, tooFew, seed } = settings;
  const options = { array, partners, tooFew, seed, onEvent };
  if (pairs !== undefined) return labelPairs(items, { ...options, label: pairs, secondLabel });
  return triplets === undefined ? items : labelTriplets(items, { ...options, label: triplets });
}

/** The items after every step that the settings name. The steps act on `array`. */
export async function steppedItems(
  items: Items,
  array: string,
  settings: BatchSettings,
  work: WorkOptions,
): Promise<Items> {
  const { left, right, margin, contextPad: pad, crop, specAugment, seed } = settings;
  const scaler = await scalerOf(items, array, settings, work);
  if (settings.alignedPairs)
    items = alignedPairItems(items, { scaler, context: { left, right, pad }, margin });
  else {
    if (scaler) items = scaleItems(items, scaler, { array });
    if (left || right || margin) items = contextItems(items, { left, right, margin, pad, array });
  }
  if (crop !== undefined) items = cropItems(items, { length: crop, at: settings.cropAt, seed });
  if (specAugment) {
    const masks = specAugment === true ? {} : specAugment;
    items = specAugmentItems(items, { ...masks, array, seed, onEvent: work.onEvent });
  }
  return paired(settings.singleFrames ? frameItems(items) : items, array, settings, work);
}
