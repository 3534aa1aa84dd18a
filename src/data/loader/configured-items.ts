// The items that `sonorant batches` batches: each setting is one step of the library.
import { SonorantError } from '../../core/errors.js';
import { indexRange } from '../../core/random.js';
import { categoriesOf } from '../../core/text/table.js';
import { counted } from '../../core/text/text.js';
import { warn, workOf, type WorkOptions } from '../../core/work/work.js';
import { readAlignments } from '../../corpus/alignments/read-alignments.js';
import { namedColumn } from '../../corpus/csv/column-names.js';
import type { CorpusOptions } from '../../corpus/corpus.js';
import { readCorpus } from '../../corpus/read-corpus.js';
import { readItemList } from '../../corpus/read-item-list.js';
import { contextItems } from '../steps/context.js';
import { corpusItems } from '../items/corpus-items.js';
import { cropItems } from '../steps/crop.js';
import { fitScaler } from '../steps/fit-scaler.js';
import { mainArray, specOf, type Items } from '../items/items.js';
import { frameLabelItems } from '../steps/frame-label-items.js';
import { labelItems } from '../steps/label-items.js';
import { fitLabelVocabulary, labelCode, loadLabelVocabulary } from '../items/label-vocabulary.js';
import { loadScaler, saveScaler } from '../steps/scaler-file.js';
import { scaleItems } from '../steps/scaler.js';
import { frameItems, sentenceItems } from '../steps/segments.js';
import { selectItems } from '../items/select-items.js';
import { specAugmentItems } from '../steps/spec-augment.js';
import { storeItems } from '../items/store-items.js';
import { subsetItems } from '../items/subset-items.js';
import { augmentItems, featureItems } from '../steps/waveform-steps.js';
import { featureSettings } from '../../features/settings/presets.js';
import { readFeatureSettings } from '../../features/settings/read-settings.js';
import { isStore } from '../../store/description.js';
import type { BatchSettings } from './batch-settings.js';

type Name = keyof BatchSettings;

/** Settings that do nothing without one of some others. */
const NEEDS: Partial<Record<Name, readonly Name[]>> = {
  withCopies: ['subset'],
  skipMissing: ['subset'],
  minSentence: ['sentences'],
  vocabularies: ['labels'],
  labelEncoding: ['labels', 'alignments'],
  tier: ['alignments'],
  skipUnaligned: ['alignments'],
  frameVocabulary: ['alignments'],
  frameRate: ['alignments'],
  scaleSample: ['scale'],
  saveScaler: ['scale'],
  contextPad: ['left', 'right'],
  cropAt: ['crop'],
};
const CLASHES: readonly (readonly [Name, Name])[] = [
  ['scale', 'scaler'],
  ['singleFrames', 'crop'],
  ['singleFrames', 'specAugment'],
  ['endless', 'epochs'],
];

export const flagOf = (name: string): string =>
  `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

export function refuseSetting(problem: string, remedy: string): never {
  throw new SonorantError('bad-option', { problem, remedy });
}

function checkCombination(settings: BatchSettings, fromStore: boolean): void {
  const has = (name: Name): boolean => settings[name] !== undefined && settings[name] !== false;
  for (const [name, needed] of Object.entries(NEEDS) as [Name, Name[]][]) {
    if (!has(name) || needed.some(has)) continue;
    refuseSetting(
      `${flagOf(name)} does nothing alone.`,
      `Add ${needed.map(flagOf).join(' or ')}, or leave it out.`,
    );
  }
  const clash = CLASHES.find((names) => names.every(has));
  if (clash) refuseSetting(`${clash.map(flagOf).join(' and ')} do not go together.`, 'Give one of them.');
  const others: Name[] = fromStore
    ? ['sampleRate', 'channel', 'augment', 'preset', 'featureConfig']
    : ['arrays', 'untimed', 'withCopies', 'singleFrames'];
  const stray = others.find(has);
  if (stray)
    refuseSetting(
      `${flagOf(stray)} is for a ${fromStore ? 'corpus' : 'store'}.`,
      'Give one, or leave it out.',
    );
}

async function fromCorpus(path: string, settings: BatchSettings, options: CorpusOptions): Promise<Items> {
  const { sampleRate, channel, augment, preset, featureConfig, seed } = settings;
  const features = featureConfig
    ? await readFeatureSettings(featureConfig, { preset })
    : preset && featureSettings(preset);
  if (channel !== undefined && !/^(\d+|mix|all)$/.test(channel)) {
    refuseSetting(`\`channel\` is "${channel}".`, 'Give a number from 0, mix or all.');
  }
  let items = await corpusItems(await readCorpus(path, options), {
    ...workOf(options),
    sampleRate: sampleRate ?? features?.sampleRate ?? undefined,
    channel: channel === 'mix' || channel === 'all' ? channel : channel ? Number(channel) : features && 'mix',
  });
  if (augment) items = augmentItems(items, augment, { seed });
  return features ? featureItems(items, features) : items;
}

/** Vocabularies are fitted on `whole`, so that every subset of it gets the same codes. */
async function withLabels(
  items: Items,
  whole: Items,
  settings: BatchSettings,
  work: WorkOptions,
): Promise<Items> {
  const {
    labels = [],
    vocabularies,
    labelEncoding: encoding = 'int64',
    alignments,
    frameVocabulary,
  } = settings;
  if (vocabularies && vocabularies.length !== labels.length) {
    const counts = `${counted(vocabularies.length, 'vocabulary', 'vocabularies')} for ${counted(labels.length, 'column')}`;
    refuseSetting(`There are ${counts}.`, 'Give one for each of `labels`.');
  }
  labels.forEach((column, i) => {
    const vocabulary = vocabularies
      ? loadLabelVocabulary(vocabularies[i], work)
      : fitLabelVocabulary(categoriesOf(namedColumn(whole.table(), column)).names.filter(Boolean));
    items = labelItems(items, column, { vocabulary, encoding });
  });
  if (alignments === undefined) return items;
  const { tier, skipUnaligned, frameRate } = settings;
  const vocabulary = frameVocabulary === undefined ? undefined : loadLabelVocabulary(frameVocabulary, work);
  const options = { tier, skipUnaligned, frameRate, vocabulary, encoding, onEvent: work.onEvent };
  return frameLabelItems(items, await readAlignments(alignments, work), options);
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

async function scaled(
  items: Items,
  array: string,
  settings: BatchSettings,
  work: WorkOptions,
): Promise<Items> {
  const { scale: kind, scaleSample: sample, seed } = settings;
  if (settings.scaler !== undefined) return scaleItems(items, loadScaler(settings.scaler), { array });
  if (kind === undefined) return items;
  const scaler = await fitScaler(items, { ...workOf(work), kind, sample, seed, array });
  if (settings.saveScaler !== undefined) saveScaler(settings.saveScaler, scaler);
  return scaleItems(items, scaler, { array });
}

/** The items of a store or corpus after every step that the settings name, and the array that those steps act on. */
export async function configuredItems(
  path: string,
  settings: BatchSettings,
  options: CorpusOptions,
): Promise<{ items: Items; array: string }> {
  const { subset, minFrames, sentences, left, right, margin, crop, specAugment, seed } = settings;
  checkCombination(settings, isStore(path));
  const whole = isStore(path)
    ? storeItems(path, { arrays: settings.arrays ?? settings.channels, untimed: settings.untimed })
    : await fromCorpus(path, settings, options);
  const array = mainArray(whole.arrays);

  const choice = { ...settings, onEvent: options.onEvent };
  let items = subset === undefined ? whole : subsetItems(whole, await readItemList(subset, options), choice);
  if (minFrames !== undefined) {
    const { length, lengthAt } = items;
    items = selectItems(
      items,
      indexRange(length).filter((index) => lengthAt(index) >= minFrames),
    );
    const shorter = `${counted(length - items.length, 'item')} of under ${counted(minFrames, 'frame')}`;
    if (items.length < length) warn(options, `Left out ${shorter}.`);
  }
  items = await withLabels(items, whole, settings, options);
  if (sentences !== undefined) items = await sentencesOf(items, sentences, settings.minSentence, options);
  items = await scaled(items, array, settings, options);
  if (left || right || margin)
    items = contextItems(items, { left, right, margin, pad: settings.contextPad, array });
  if (crop !== undefined) items = cropItems(items, { length: crop, at: settings.cropAt, seed });
  if (specAugment)
    items = specAugmentItems(items, { ...(specAugment === true ? {} : specAugment), array, seed });
  return { items: settings.singleFrames ? frameItems(items) : items, array };
}
