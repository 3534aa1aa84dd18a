// The settings of `sonorant batches`. This one table gives both its flags and the keys of its file.
import type { ZodType } from 'zod';
import { checkAugmentSettings, type AugmentSettings } from '../../audio/augment.js';
import { files } from '../../core/platform.js';
import { readSettingsFile } from '../../core/io/settings-file.js';
import { splitNames } from '../../core/text/text.js';
import { BATCH_ORDERS } from '../batches/batch-orders.js';
import { LAST_BATCH_CHOICES } from '../batches/batch-plan.js';
import { CROP_PLACES } from '../steps/crop.js';
import { SCALER_KINDS } from '../steps/fit-scaler.js';
import { PAD_MODES } from '../items/items.js';
import { LABEL_ENCODINGS } from '../items/label-vocabulary.js';
import { LAYOUTS } from '../batches/layouts.js';
import type { SpecAugmentOptions } from '../steps/spec-augment.js';
import { FEATURE_PRESETS } from '../../features/settings/presets.js';
import type { TextOptions } from '../../core/io/text-file.js';

interface ValueOfKind {
  count: number;
  number: number;
  text: string;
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
    subset: ['path', 'only the ids of this manifest, such as train.csv'],
    withCopies: ['switch', 'and their augmented copies in the store'],
    skipMissing: ['switch', 'leave out its ids that have no features'],
    arrays: ['list', "the store's arrays to batch (default: features)"],
    untimed: ['list', 'further arrays whose rows are not frames'],
    minFrames: ['count', 'leave out shorter items'],
    sentences: ['text', 'cut items where a label begins, as ARRAY=LABEL'],
    minSentence: ['count', 'the fewest frames in a sentence (default: 26)'],
    singleFrames: ['switch', 'make each frame an item'],
  },
  'From a corpus, in place of a store:': {
    sampleRate: ['count', 'resample to this rate'],
    channel: ['text', 'a channel from 0, mix or all (default: all)'],
    augment: ['effects', 'any of speed, reverb, channel, noise and gain'],
    preset: [FEATURE_PRESETS, 'compute these features, rather than batch waveforms'],
    featureConfig: ['path', 'compute the features of this settings file'],
  },
  'Labels:': {
    labels: ['list', 'columns, each written as COLUMN.npy'],
    vocabularies: ['paths', 'their vocabularies, in order (default: the sorted values of the whole store)'],
    labelEncoding: [LABEL_ENCODINGS, 'of all labels (default: int64)'],
    alignments: ['path', 'a file or folder of alignments, written as phones.npy'],
    tier: ['text', 'the tier of the alignments'],
    skipUnaligned: ['switch', 'give items with no alignment the empty label'],
    frameVocabulary: ['path', 'the vocabulary of the alignments'],
    frameRate: ['number', 'frames a second, for imported features'],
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

export type BatchSettings = { readonly [Name in NameIn<Groups>]?: ValueOf<KindOf<Name>> };

/** The effects of a list such as `noise,reverb`, each with its defaults. */
export const effectsNamed = (text: string): AugmentSettings =>
  Object.fromEntries(splitNames(text).map((name) => [name, {}]));

/** Reads settings from YAML or JSON. Paths in the file are relative to it. */
export function readBatchSettings(path: string, options: TextOptions = {}): Promise<BatchSettings> {
  return readSettingsFile(path, options, (z) => {
    const beside = (given: string): string => files().path.resolve(files().path.dirname(path), given);
    const count = z.int().min(0);
    const list = z.union([z.string().transform(splitNames), z.array(z.string())]);
    const withFolder = <Effect extends { folder?: string }>(effect?: Effect): Effect | undefined =>
      effect?.folder ? { ...effect, folder: beside(effect.folder) } : effect;
    const masks = z.strictObject({
      frequencyMasks: count,
      frequencyWidth: count,
      timeMasks: count,
      timeWidth: count,
      timeShare: z.number(),
      timeWarp: count,
      fill: z.enum(['mean', 'zero']),
    });
    const schemas: Record<keyof ValueOfKind, ZodType> = {
      count,
      number: z.number(),
      text: z.union([z.string(), count.transform(String)]),
      path: z.string().transform(beside),
      list,
      paths: list.transform((paths) => paths.map(beside)),
      switch: z.boolean(),
      effects: z
        .unknown()
        .transform((given) =>
          checkAugmentSettings(list.safeParse(given).success ? effectsNamed(String(given)) : given),
        )
        .transform((all) => ({ ...all, noise: withFolder(all.noise), reverb: withFolder(all.reverb) })),
      masks: z.union([z.boolean(), masks.partial()]),
    };
    const entries = Object.values(BATCH_SETTINGS)
      .flatMap((group) => Object.entries<readonly [SettingKind, string]>(group))
      .map(
        ([name, [kind]]) =>
          [name, (typeof kind === 'string' ? schemas[kind] : z.enum(kind)).optional()] as const,
      );
    return z.strictObject(Object.fromEntries(entries));
  });
}
