import type { Corpus } from '../../corpus/corpus.js';
import { subsetRows, type SubsetOptions } from '../../corpus/subset-rows.js';
import type { Items } from './items.js';
import { selectItems } from './select-items.js';

/**
 * The items that a manifest lists, such as the `train.csv` of `splitCorpus`, found by their ids.
 *
 * @example
 * ```ts
 * import { readItemList } from 'sonorant/corpus';
 * import { storeItems, subsetItems } from 'sonorant/data';
 *
 * const train = subsetItems(storeItems('features'), await readItemList('splits/train.csv'));
 * ```
 */
export function subsetItems(items: Items, subset: Corpus, options: SubsetOptions = {}): Items {
  return selectItems(items, subsetRows(items.table(), subset, options));
}
