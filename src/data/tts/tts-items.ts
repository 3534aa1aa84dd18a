import { SonorantError } from '../../core/errors.js';
import { findColumn, textAt, type TextColumn } from '../../core/text/table.js';
import { namedColumn } from '../../corpus/csv/column-names.js';
import { openStore } from '../../store/open-store.js';
import type { Store } from '../../store/store.js';
import { andThen } from '../dataset/dataset.js';
import type { ArraySpec, Items } from '../items/items.js';
import { labelItems } from '../steps/label-items.js';
import type { LabelVocabulary } from '../items/label-vocabulary.js';
import { withRecipe } from '../dataset/recipe.js';
import { storeItems } from '../items/store-items.js';
import {
  encodeCharacters,
  fitCharacterVocabulary,
  listCharacters,
  type CharacterVocabulary,
  type TextNormalisation,
} from './characters.js';

export interface TtsItemsOptions extends TextNormalisation {
  /** The column of transcripts. `text` by default. */
  readonly column?: string;
  /** By default fitted on all of the store's texts, so make the items before you select a split. */
  readonly characters?: CharacterVocabulary;
  /** By default the store's speakers, if it names any. */
  readonly speakers?: LabelVocabulary;
}

export function textSpec(characters: CharacterVocabulary | undefined): ArraySpec {
  return {
    dtype: 'int32',
    shape: ['text'],
    label: true,
    vocabulary: characters,
    fill: characters?.paddingId,
  };
}

/** The vocabulary that encoded the items' texts, if it is known. */
export function charactersOf(items: Items): CharacterVocabulary | undefined {
  return items.arrays.text?.vocabulary as CharacterVocabulary | undefined;
}

/** Adds `text`, and gives `features` its name here, `mel`. */
export function transcribedItems(items: Items, column: string, characters: CharacterVocabulary): Items {
  const texts = namedColumn(items.table(), column);
  const { features, ...others } = items.arrays;
  const transcribed: Items = {
    ...items,
    arrays: { text: textSpec(characters), mel: features, ...others },
    get: (index, epoch, range, borrow) =>
      andThen(items.get(index, epoch, range, borrow), ({ id, arrays: { features: mel, ...rest } }) => {
        const { codes } = encodeCharacters(characters, textAt(texts, index));
        return { id, arrays: { text: { shape: [codes.length], data: codes }, mel, ...rest } };
      }),
  };
  return withRecipe(transcribed, import.meta.url, transcribedItems, [items, column, characters]);
}

function* textsIn(column: TextColumn): Generator<string> {
  for (let row = 0; row + 1 < column.offsets.length; row++) yield textAt(column, row);
}

function checkTexts(store: Store, texts: TextColumn, characters: CharacterVocabulary): void {
  for (let index = 0; index < store.length; index++) {
    const { codes, unknown } = encodeCharacters(characters, textAt(texts, index));
    if (codes.length > 0 && unknown.length === 0) continue;
    const [problem, remedy] =
      unknown.length > 0
        ? [
            `The vocabulary lacks ${listCharacters(unknown)}.`,
            'Correct the text, or fit the vocabulary on the whole corpus.',
          ]
        : ['It has no text.', 'Fill in its text, or remove it from the manifest.'];
    throw new SonorantError('bad-data', { where: `item ${store.idAt(index)}`, problem, remedy });
  }
}

/**
 * Text-to-speech items from a store of `tacotron` features: `text` (characters), `mel` and `linear` (frames ×
 * bins), and `speaker` if the manifest names speakers.
 */
export function ttsItems(from: string | Store, options: TtsItemsOptions = {}): Items {
  const store = typeof from === 'string' ? openStore(from) : from;
  if (!store.arrays.some(({ name }) => name === 'linear')) {
    throw new SonorantError('mismatch', {
      where: store.path,
      problem: 'The store has no linear spectrum.',
      remedy: 'Extract it with `preset: "tacotron"`.',
    });
  }
  const texts = namedColumn(store.table, options.column ?? 'text', store.path);
  const characters = options.characters ?? fitCharacterVocabulary(textsIn(texts), options);
  checkTexts(store, texts, characters);
  const items = transcribedItems(
    storeItems(store, { arrays: ['features', 'linear'] }),
    texts.name,
    characters,
  );
  const hasSpeakers = options.speakers ?? findColumn(store.table, 'speaker')?.bytes.length;
  return hasSpeakers ? labelItems(items, 'speaker', { vocabulary: options.speakers }) : items;
}
