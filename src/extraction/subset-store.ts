import type { Corpus } from '../corpus/corpus.js';
import { subsetRows, type SubsetOptions } from '../corpus/subset-rows.js';
import type { StoreSubset } from '../em/frame-source.js';
import type { Store } from '../store/store.js';

/** The items of a store that a manifest lists, for whatever trains on, sums, embeds or splits a store. */
export function subsetStore(store: Store, subset: Corpus, options: SubsetOptions = {}): StoreSubset {
  return { store, items: subsetRows(store.table, subset, options) };
}
