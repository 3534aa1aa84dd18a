// The quick part of `sonorant batches`, which each process that reads an epoch repeats.
import type { WorkOptions } from '../../core/work/work.js';
import { batchItems, type Batch } from '../batches/batch-items.js';
import type { Batched } from '../dataset/dataset.js';
import type { Items } from '../items/items.js';
import type { WordPairBatchOptions } from '../pairs/word-pair-batches.js';
import { contextItems } from '../steps/context.js';
import { scaleItems, type Scaler } from '../steps/scaler.js';
import type { CharacterVocabulary } from '../tts/characters.js';
import { promptBatches } from '../tts/prompts.js';
import type { TtsSetup } from '../tts/tts-setup.js';
import { batchOptionsOf } from './batch-options.js';
import type { BatchSettings } from './batch-settings.js';
import type { TokenSource } from './token-source.js';

/** All that is slow to find out. Apart from `items`, it is plain data. */
export type Prepared = { readonly settings: BatchSettings } & (
  | { readonly kind: 'items'; readonly items: Items; readonly main?: string }
  | { readonly kind: 'tts'; readonly items: Items; readonly setup: TtsSetup }
  | {
      readonly kind: 'word-pairs';
      readonly items: Items;
      readonly path: string;
      readonly tokens: TokenSource;
      readonly scaler?: Scaler;
    }
  | { readonly kind: 'prompts'; readonly prompts: string[]; readonly characters?: CharacterVocabulary }
);

export interface ConfiguredBatches {
  readonly batches: Batched<Batch>;
  /** The array that readers get as `features`. */
  readonly main?: string;
  /** What the codes of each label array mean. */
  readonly labels: Readonly<Record<string, readonly string[]>>;
  /** What stands between the units of `text`, if that holds the codes of transcripts. */
  readonly textSeparator?: string;
}

type Kind<Name> = Extract<Prepared, { kind: Name }>;

function labelsOf({ arrays }: Items): ConfiguredBatches['labels'] {
  const labelled = Object.entries(arrays).flatMap(([name, { vocabulary }]) =>
    vocabulary ? [[name, vocabulary.labels] as const] : [],
  );
  return Object.fromEntries(labelled);
}

/** The pairs are opened here, so that a reader gets the paths of the latest re-alignment. */
async function ofWordPairs({
  settings,
  items,
  path,
  scaler,
}: Kind<'word-pairs'>): Promise<ConfiguredBatches> {
  const { batchSize: size = 0, left, right, contextPad: pad, order, last, seed } = settings;
  const { batchWordPairs } = await import('../pairs/word-pair-batches.js');
  const { openWordPairs, pairedTokens } = await import('../pairs/word-pairs.js');
  const pairs = await openWordPairs(path, items);
  const { array, margin, words, speakers } = pairs;
  if (settings.pairedTokens) {
    const scaled = scaler ? scaleItems(pairedTokens(pairs), scaler, { array }) : pairedTokens(pairs);
    const inputs = contextItems(scaled, { left, right, pad, margin, array });
    return {
      batches: batchItems(inputs, { size, order: 'sequential', dtype: 'float32' }),
      main: array,
      labels: {},
    };
  }
  const { different, differentWarp, sameSpeakerShare, stack } = settings;
  const options = { size, order, last, seed, different, differentWarp, sameSpeakerShare, stack, scaler };
  return {
    batches: batchWordPairs(pairs, { ...options, context: { left, right, pad } } as WordPairBatchOptions),
    labels: { word1: words.names, word2: words.names, speaker1: speakers.names, speaker2: speakers.names },
  };
}

function ofPrompts(
  { settings, prompts, characters }: Kind<'prompts'>,
  { onEvent }: WorkOptions,
): ConfiguredBatches {
  const encoded = promptBatches(prompts, characters, {
    size: settings.batchSize,
    length: settings.promptLength,
    onEvent,
  });
  function get(index: number, epoch: number): Batch {
    const { prompts: ids, text, textLengths } = encoded.get(index);
    const width = text.shape[1];
    const data = new Uint8Array(text.data.length).map((_, at) =>
      Number(at % width < textLengths.data[Math.floor(at / width)]),
    );
    const place = { epoch, index, count: encoded.length, size: ids.length };
    return {
      ids,
      arrays: { text, textLengths },
      lengths: textLengths,
      mask: { shape: text.shape, data },
      ...place,
    };
  }
  return {
    batches: { length: encoded.length, get },
    labels: { text: characters?.labels ?? [] },
    textSeparator: '',
  };
}

export async function preparedBatches(prepared: Prepared, work: WorkOptions): Promise<ConfiguredBatches> {
  if (prepared.kind === 'word-pairs') return ofWordPairs(prepared);
  if (prepared.kind === 'prompts') return ofPrompts(prepared, work);
  const { items, settings } = prepared;
  const { reduction, paddedTargets, textUnits } = settings;
  const options = batchOptionsOf(settings, items);
  const hasTranscripts = 'paddingId' in (items.arrays.text?.vocabulary ?? {});
  const labelling = {
    labels: labelsOf(items),
    textSeparator: hasTranscripts ? (textUnits === 'words' ? ' ' : '') : undefined,
  };
  if (prepared.kind === 'items')
    return { batches: batchItems(items, options), main: prepared.main, ...labelling };
  const { ttsBatches } = await import('../tts/tts-batches.js');
  return {
    batches: ttsBatches(items, prepared.setup, { ...options, reduction, paddedTargets }),
    ...labelling,
  };
}
