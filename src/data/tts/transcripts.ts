import { SonorantError } from '../../core/errors.js';
import { checkChoice } from '../../core/options.js';
import { textAt, type TextColumn } from '../../core/text/table.js';
import { listSome } from '../../core/text/text.js';
import { namedColumn } from '../../corpus/csv/column-names.js';
import { andThen } from '../dataset/dataset.js';
import { withRecipe } from '../dataset/recipe.js';
import { withArray, type ArraySpec, type Items } from '../items/items.js';
import {
  encodeUnits,
  fitUnitVocabulary,
  listCharacters,
  TEXT_UNITS,
  type CharacterVocabulary,
  type TextNormalisation,
  type TextUnits,
} from './characters.js';

export interface TranscriptOptions extends TextNormalisation {
  /** The column of transcripts. `text` by default. */
  readonly column?: string;
  /** `characters` by default. */
  readonly units?: TextUnits;
  /** By default fitted on these items' texts, so add transcripts before you select a split. */
  readonly vocabulary?: CharacterVocabulary;
}

export function textSpec(vocabulary: CharacterVocabulary | undefined): ArraySpec {
  return { dtype: 'int32', shape: ['text'], label: true, vocabulary, fill: vocabulary?.paddingId };
}

export function* textsIn(column: TextColumn): Generator<string> {
  for (let row = 0; row + 1 < column.offsets.length; row++) yield textAt(column, row);
}

/** Refuses an item with no text, or with a unit that has no code. */
export function checkTexts(
  items: Items,
  column: string,
  vocabulary: CharacterVocabulary,
  units: TextUnits,
): void {
  const texts = namedColumn(items.table(), column);
  for (let index = 0; index < items.length; index++) {
    const { codes, unknown } = encodeUnits(vocabulary, textAt(texts, index), units);
    if (codes.length > 0 && unknown.length === 0) continue;
    const lacking =
      units === 'words' ? listSome(unknown.map((word) => `"${word}"`)) : listCharacters(unknown);
    const [problem, remedy] =
      unknown.length > 0
        ? [`The vocabulary lacks ${lacking}.`, 'Correct the text, or fit the vocabulary on the whole corpus.']
        : ['It has no text.', 'Fill in its text, or remove it from the manifest.'];
    throw new SonorantError('bad-data', { where: `item ${items.idAt(index)}`, problem, remedy });
  }
}

/** Adds `text`, for texts that were checked. */
export function codedItems(
  items: Items,
  column: string,
  vocabulary: CharacterVocabulary,
  units: TextUnits,
): Items {
  if (Object.hasOwn(items.arrays, 'text')) {
    const problem = 'The items already have an array "text".';
    throw new SonorantError('bad-option', { problem, remedy: 'Leave out that label or array.' });
  }
  const texts = namedColumn(items.table(), column);
  const coded: Items = {
    ...items,
    arrays: { ...items.arrays, text: textSpec(vocabulary) },
    get: (index, epoch, range, borrow) =>
      andThen(items.get(index, epoch, range, borrow), (item) => {
        const { codes } = encodeUnits(vocabulary, textAt(texts, index), units);
        return withArray(item, 'text', { shape: [codes.length], data: codes });
      }),
  };
  return withRecipe(coded, import.meta.url, codedItems, [items, column, vocabulary, units]);
}

/**
 * Adds each item's transcript as the codes `text`, which a batch pads and measures in `textLengths`. No unit has
 * the code 0, so that is both the padding and CTC's blank. `arrays.text.vocabulary` decodes them.
 */
export function transcriptItems(items: Items, options: TranscriptOptions = {}): Items {
  const texts = namedColumn(items.table(), options.column ?? 'text');
  const units = checkChoice('units', options.units ?? 'characters', TEXT_UNITS);
  const vocabulary = options.vocabulary ?? fitUnitVocabulary(textsIn(texts), options, units);
  checkTexts(items, texts.name, vocabulary, units);
  return codedItems(items, texts.name, vocabulary, units);
}
