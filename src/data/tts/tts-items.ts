import { SonorantError } from '../../core/errors.js';
import { findColumn } from '../../core/text/table.js';
import { namedColumn } from '../../corpus/csv/column-names.js';
import { openStore } from '../../store/open-store.js';
import type { Store } from '../../store/store.js';
import { andThen } from '../dataset/dataset.js';
import type { Items } from '../items/items.js';
import { labelItems } from '../steps/label-items.js';
import type { LabelVocabulary } from '../items/label-vocabulary.js';
import { withRecipe } from '../dataset/recipe.js';
import { storeItems } from '../items/store-items.js';
import {
  fitCharacterVocabulary,
  type CharacterVocabulary,
  type TextNormalisation,
  type TextUnits,
} from './characters.js';
import { checkTexts, codedItems, textsIn } from './transcripts.js';

export interface TtsItemsOptions extends TextNormalisation {
  /** The column of transcripts. `text` by default. */
  readonly column?: string;
  /** By default fitted on all of the store's texts, so make the items before you select a split. */
  readonly characters?: CharacterVocabulary;
  /** By default the store's speakers, if it names any. */
  readonly speakers?: LabelVocabulary;
}

/** The vocabulary that encoded the items' texts, if it is known. */
export function charactersOf(items: Items): CharacterVocabulary | undefined {
  return items.arrays.text?.vocabulary as CharacterVocabulary | undefined;
}

/** Adds `text`, and gives `features` its name here, `mel`. */
export function transcribedItems(
  ...args: [items: Items, column: string, characters: CharacterVocabulary, units?: TextUnits]
): Items {
  const [items, column, characters, units = 'characters'] = args;
  const coded = codedItems(items, column, characters, units);
  const renamed = <Value>({ text, features, ...others }: Record<string, Value>): Record<string, Value> => ({
    text,
    mel: features,
    ...others,
  });
  const transcribed: Items = {
    ...coded,
    arrays: renamed(coded.arrays),
    get: (index, epoch, range, borrow) =>
      andThen(coded.get(index, epoch, range, borrow), ({ id, arrays }) => ({ id, arrays: renamed(arrays) })),
  };
  return withRecipe(transcribed, import.meta.url, transcribedItems, args);
}

export function noLinearSpectrum(where: string): SonorantError {
  return new SonorantError('mismatch', {
    where,
    problem: 'The features have no linear spectrum.',
    remedy: 'Extract them with `preset: "tacotron"`.',
  });
}

/**
 * Text-to-speech items from a store of `tacotron` features: `text` (characters), `mel` and `linear` (frames ×
 * bins), and `speaker` if the manifest names speakers.
 */
export function ttsItems(from: string | Store, options: TtsItemsOptions = {}): Items {
  const store = typeof from === 'string' ? openStore(from) : from;
  if (!store.arrays.some(({ name }) => name === 'linear')) throw noLinearSpectrum(store.path);
  const texts = namedColumn(store.table, options.column ?? 'text', store.path);
  const characters = options.characters ?? fitCharacterVocabulary(textsIn(texts), options);
  const spectra = storeItems(store, { arrays: ['features', 'linear'] });
  checkTexts(spectra, texts.name, characters, 'characters');
  const items = transcribedItems(spectra, texts.name, characters);
  const hasSpeakers = options.speakers ?? findColumn(store.table, 'speaker')?.bytes.length;
  return hasSpeakers ? labelItems(items, 'speaker', { vocabulary: options.speakers }) : items;
}
