import { SonorantError } from '../../core/errors.js';
import { checkChoice } from '../../core/options.js';
import type { Tensor } from '../../core/arrays/tensor.js';
import { andThen } from '../dataset/dataset.js';
import { itemClasses } from '../items/item-classes.js';
import { withArray, type ArraySpec, type ArraySpecs, type Items } from '../items/items.js';
import {
  encodeLabels,
  fitLabelVocabulary,
  LABEL_ENCODINGS,
  labelCode,
  type LabelEncoding,
  type LabelVocabulary,
} from '../items/label-vocabulary.js';
import { withRecipe } from '../dataset/recipe.js';

export interface LabelItemsOptions {
  /** By default the sorted labels of these items or alignments, so label a corpus before you select a split. */
  readonly vocabulary?: LabelVocabulary;
  /** `int32` by default. */
  readonly encoding?: LabelEncoding;
  /** The name of the new array. */
  readonly name?: string;
}

export function withLabelSpec(
  specs: ArraySpecs,
  name: string,
  axes: ArraySpec['shape'],
  vocabulary: LabelVocabulary,
  encoding: LabelEncoding,
): ArraySpecs {
  if (Object.hasOwn(specs, name)) {
    throw new SonorantError('bad-option', {
      problem: `The items already have an array "${name}".`,
      remedy: 'Give the label another name.',
    });
  }
  const dtype = checkChoice('encoding', encoding, LABEL_ENCODINGS) === 'one-hot' ? 'float32' : encoding;
  const shape = encoding === 'one-hot' ? [...axes, vocabulary.labels.length] : axes;
  return { ...specs, [name]: { dtype: dtype as ArraySpec['dtype'], shape, label: true, vocabulary } };
}

/**
 * The column's labels as an array of each item, named after it. `arrays[name].vocabulary` decodes them.
 *
 * @example
 * ```ts
 * import { labelItems, storeItems } from 'sonorant/data';
 *
 * const items = labelItems(storeItems('features'), 'speaker'); // batches now have `arrays.speaker`
 * ```
 */
export function labelItems(items: Items, column: string, options: LabelItemsOptions = {}): Items {
  const { name = column, encoding = 'int32' } = options;
  const { names, codes } = itemClasses(items, column);
  const placeOf = (code: number): string => `item ${items.idAt(codes.indexOf(code))}`;
  const vocabulary = options.vocabulary ?? fitLabelVocabulary(names);
  const known = new Set(vocabulary.labels);
  const unknown = names.findIndex((label) => !known.has(label));
  if (unknown >= 0) labelCode(vocabulary, names[unknown], placeOf(unknown));

  function labelAt(index: number): Tensor {
    const { shape, data } = encodeLabels(vocabulary, [names[codes[index]]], encoding);
    return { shape: shape.slice(1), data };
  }

  const labelled: Items = {
    ...items,
    arrays: withLabelSpec(items.arrays, name, [], vocabulary, encoding),
    get: (index, epoch, range, borrow) =>
      andThen(items.get(index, epoch, range, borrow), (item) => withArray(item, name, labelAt(index))),
  };
  return withRecipe(labelled, import.meta.url, labelItems, [items, column, options]);
}
