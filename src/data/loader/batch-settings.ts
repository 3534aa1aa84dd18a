// The settings of `sonorant batches`. This one table gives both its flags and the keys of its file.
import type { AugmentSettings } from '../../audio/augment.js';
import { FEATURE_PRESETS } from '../../features/settings/presets.js';
import type { FeatureSettings } from '../../features/settings/settings.js';
import { BATCH_ORDERS } from '../batches/batch-orders.js';
import { LAST_BATCH_CHOICES } from '../batches/batch-plan.js';
import { LAYOUTS } from '../batches/layouts.js';
import { PAD_MODES } from '../items/items.js';
import { LABEL_ENCODINGS } from '../items/label-vocabulary.js';
import { DIFFERENT_WARPS, STACKING_ORDERS } from '../pairs/warp.js';
import { CROP_PLACES } from '../steps/crop.js';
import { SCALER_KINDS } from '../steps/fit-scaler.js';
import type { SpecAugmentOptions } from '../steps/spec-augment.js';
import { TEXT_UNITS, UNICODE_FORMS } from '../tts/characters.js';

export interface ValueOfKind {
  count: number;
  number: number;
  rate: number | 'none';
  share: number | 'any';
  text: string;
  /** May be given as a switch, for the column `text`. */
  textColumn: string;
  path: string;
  list: string[];
  paths: string[];
  switch: boolean;
  /** As a flag, the names of effects. */
  effects: AugmentSettings;
  /** As a flag, a switch. */
  masks: boolean | SpecAugmentOptions;
}

export type SettingKind = keyof ValueOfKind | readonly string[];

export const BATCH_SETTINGS = {
  'Items:': {
    subset: ['path', 'only the ids of this manifest, list or store, such as train.csv'],
    withCopies: ['switch', 'and their augmented copies in the store'],
    skipMissing: ['switch', 'leave out its ids that have no features'],
    arrays: ['list', "the store's arrays to batch (default: features)"],
    untimed: ['list', 'further arrays whose rows are not frames'],
    tokens: ['path', 'cut tokens by a ZeroSpeech .item or class file, or by word alignments'],
    skipLabels: ['list', 'labels of those alignments to leave out, such as sil,sp'],
    trimLastFrame: ['switch', 'end each token a frame early'],
    minFrames: ['count', 'leave out shorter items'],
    sentences: ['text', 'cut items where a label begins, as ARRAY=LABEL'],
    minSentence: ['count', 'the fewest frames in a sentence (default: 26)'],
    singleFrames: ['switch', 'make each frame an item'],
  },
  'From a corpus, in place of a store:': {
    sampleRate: ['rate', "resample to this rate (none: keep the files' own)"],
    channel: ['text', 'a channel from 0, mix or all (default: all)'],
    augment: ['effects', 'any of speed, reverb, channel, noise and gain'],
    preset: [FEATURE_PRESETS, 'compute these features, rather than batch waveforms'],
    featureConfig: ['path', 'compute the features of this settings file'],
  },
  'Labels:': {
    labels: ['list', 'columns, each written as COLUMN.npy'],
    vocabularies: ['paths', 'their vocabularies, in order (default: of the whole store, or of all splits)'],
    saveVocabularies: ['path', 'save each vocabulary in this folder, as NAME.json'],
    labelEncoding: [LABEL_ENCODINGS, 'of all labels (default: int64)'],
    alignments: ['path', 'a file or folder of alignments, written as phones.npy'],
    tier: ['text', 'the tier of --alignments, or else of --tokens'],
    skipUnaligned: ['switch', 'give items with no alignment the empty label'],
    frameVocabulary: ['path', 'the vocabulary of the alignments'],
    frameRate: ['number', 'frames a second, for imported features'],
  },
  'Text:': {
    transcripts: ['textColumn', 'write this column (default: text) as codes in text.npy, and as texts.json'],
    textUnits: [TEXT_UNITS, 'what has a code (default: characters)'],
    textVocabulary: ['path', 'their vocabulary (default: of the whole store, or of all splits)'],
    lowercase: ['switch', 'lower-case the text'],
    unicodeForm: [UNICODE_FORMS, 'default: NFC'],
  },
  'Steps, in the order in which they apply:': {
    scale: [SCALER_KINDS, 'fit a scaler on the chosen items'],
    scaleSample: ['count', 'fit it on this many frames'],
    saveScaler: ['path', 'save it, for dev and test'],
    scaler: ['path', 'use a saved scaler'],
    left: ['count', 'frames of context before each frame'],
    right: ['count', 'frames of context after each frame'],
    contextPad: [['edge', 'zero'], 'context beyond the ends (default: edge)'],
    margin: ['count', 'frames at each end that are context only'],
    crop: ['count', 'cut items to this many frames'],
    cropAt: [CROP_PLACES, 'where (default: random)'],
    specAugment: ['masks', 'mask random bands and frames'],
  },
  'Pairs:': {
    pairs: ['text', 'pair items that are the same, and different, in this column'],
    secondLabel: ['text', 'and in this one, for four kinds of pair'],
    triplets: ['text', 'give each item a positive and a negative in this column'],
    partners: ['count', 'of each kind for each item (default: 1)'],
    tooFew: [['fail', 'reuse', 'skip'], 'for an item with too few partners (default: fail)'],
    alignedPairs: ['switch', "the store's x1, x2 and y are pairs that you aligned"],
  },
  'Word pairs from `sonorant pairs`:': {
    wordPairs: ['path', 'the pairs, if the source is their features rather than the pairs themselves'],
    different: ['count', 'different-word pairs for each same-word pair (default: 1)'],
    differentWarp: [DIFFERENT_WARPS, 'how they get equal lengths (default: cut)'],
    sameSpeakerShare: ['share', 'their share with one speaker (default: that of the same-word pairs)'],
    stack: [STACKING_ORDERS, 'when context is stacked (default: before-warping)'],
    pairedTokens: ['switch', "each paired token once, as a network's input, to embed for re-alignment"],
  },
  'Text to speech:': {
    tts: ['switch', 'text, normalised spectra and stop targets, from tacotron features or a padded data set'],
    reduction: ['count', 'frames for each decoder step (default: 1)'],
    paddedTargets: ['switch', 'count the padding in speechLengths'],
    saveTtsSetup: ['path', 'save the vocabularies and statistics'],
    ttsSetup: ['path', 'use saved ones'],
    prompts: ['switch', 'the source is a text file with a prompt on each line'],
    promptLength: ['count', 'characters that a prompt is padded or cut to (default: 140)'],
  },
  'Order:': {
    batchSize: ['count', 'items in a batch'],
    order: [BATCH_ORDERS, 'default: shuffled, or the one that other flags imply'],
    last: [LAST_BATCH_CHOICES, 'what becomes of a short batch (default: keep)'],
    replacement: ['switch', 'blocks: draw them with replacement'],
    maxFrames: ['count', 'bucketed: the most frames in a batch, padding included'],
    buckets: ['count', 'bucketed: how many (default: 10)'],
    by: ['text', 'per-class, balanced, weighted: the column of classes'],
    classes: ['count', 'balanced: classes in a batch'],
    perClass: ['count', 'balanced: items of each'],
    weights: ['text', 'weighted: a column of numbers'],
    batchesPerEpoch: ['count', 'balanced, weighted: the length of an epoch'],
    seed: ['count', 'seed of every random draw (default: 0)'],
  },
  'Layout:': {
    layout: [LAYOUTS, 'default: sequence, which is (batch, time, feature)'],
    dtype: [['float32', 'float64'], "default: the store's"],
    pad: [PAD_MODES, 'how short items are padded (default: zero; reflect for images)'],
    minLength: ['count', 'the least size of the time axis'],
    lengthMultiple: ['count', 'round the time axis up to a multiple of this'],
    channels: ['list', 'images: the arrays that become channels'],
    channelAxis: ['count', 'images: the channel axis of 3-D items (default: 2)'],
    minWidth: ['count', 'images: the least size of the feature axis'],
  },
  'Which batches:': {
    epoch: ['count', 'the first epoch (default: 0)'],
    epochs: ['count', 'how many epochs (default: 1, or as many as --steps needs)'],
    endless: ['switch', 'repeat until the reader leaves'],
    steps: ['count', 'stop after this many batches'],
    shard: ['text', 'this part of each epoch, as I/N with I from 0'],
    resume: ['path', 'carry on after the batch whose batch.json this is'],
  },
} as const satisfies Record<string, Record<string, readonly [SettingKind, string]>>;

type Groups = (typeof BATCH_SETTINGS)[keyof typeof BATCH_SETTINGS];
type NameIn<Group> = Group extends unknown ? keyof Group : never;
type KindOf<Name extends string> = Extract<Groups, Record<Name, unknown>>[Name] extends readonly [
  infer Kind,
  string,
]
  ? Kind
  : never;
type ValueOf<Kind> = Kind extends readonly (infer Choice)[] ? Choice : ValueOfKind[Kind & keyof ValueOfKind];

/** Any feature setting changes the `preset`. One that may be null takes `none`. */
type FeatureChanges = {
  readonly [Name in Exclude<keyof FeatureSettings, NameIn<Groups>>]?: FeatureSettings[Name] | 'none';
};

export type BatchSettings = { readonly [Name in NameIn<Groups>]?: ValueOf<KindOf<Name>> } & FeatureChanges;
export type SettingName = keyof BatchSettings;

export const SETTING_KINDS = new Map(
  Object.values(BATCH_SETTINGS)
    .flatMap((group) => Object.entries<readonly [SettingKind, string]>(group))
    .map(([name, [kind]]) => [name as SettingName, kind]),
);
