import { SonorantError } from '../../core/errors.js';
import { indexRange } from '../../core/random.js';
import { columnOf, findColumn, textAt } from '../../core/text/table.js';
import { indexTexts } from '../../core/text/text-index.js';
import { counted } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import { whereIs, type Corpus } from '../../corpus/corpus.js';
import type { Items } from './items.js';
import { selectItems } from './select-items.js';

export interface SubsetOptions extends Pick<WorkOptions, 'onEvent'> {
  /** Takes a store's augmented copies along with their originals. */
  readonly withCopies?: boolean;
  /** Leaves out ids that are not among the items, such as files that extraction skipped. */
  readonly skipMissing?: boolean;
}

/** The items keep their own columns, so a label that was corrected in the manifest alone would not be used. */
function warnOfChangedCells(
  items: Items,
  subset: Corpus,
  positions: Int32Array,
  options: SubsetOptions,
): void {
  // A path is relative to its manifest, so it differs anyway.
  for (const listed of subset.table.columns.filter(({ name }) => name !== 'id' && name !== 'path')) {
    const own = findColumn(items.table(), listed.name);
    if (!own) continue;
    const row = positions.findIndex((at, row) => at >= 0 && textAt(own, at) !== textAt(listed, row));
    if (row < 0) continue;
    warn(
      options,
      `${whereIs(subset, row)}: The ${listed.name} is "${textAt(listed, row)}", but the item keeps its own, ` +
        `"${textAt(own, positions[row])}". To change it, extract the features again from the corrected manifest.`,
    );
  }
}

/**
 * The items that a manifest lists, such as the `train.csv` of `splitCorpus`, found by their ids.
 *
 * @example
 * ```ts
 * import { readCorpus } from 'sonorant/corpus';
 * import { storeItems, subsetItems } from 'sonorant/data';
 *
 * const train = subsetItems(storeItems('features'), await readCorpus('splits/train.csv'));
 * ```
 */
export function subsetItems(items: Items, subset: Corpus, options: SubsetOptions = {}): Items {
  const ids = indexTexts(columnOf(items.table(), 'id'));
  const listed = columnOf(subset.table, 'id');
  const positions = new Int32Array(subset.table.length).map((_, row) => ids.rowOf(textAt(listed, row)));
  const found = positions.filter((at) => at >= 0);
  const missing = positions.findIndex((at) => at < 0);
  if (missing >= 0 && (!options.skipMissing || found.length === 0)) {
    throw new SonorantError('mismatch', {
      where: whereIs(subset, missing),
      problem: `There is no item "${textAt(listed, missing)}", and the items' ids look like "${items.idAt(0)}".`,
      remedy: `Split the corpus that the features were made from${found.length > 0 ? ', or pass `skipMissing`' : ''}.`,
    });
  }
  if (missing >= 0) {
    const lost = counted(positions.length - found.length, 'row');
    warn(options, `Left out ${lost} of ${subset.source} with no item, such as "${textAt(listed, missing)}".`);
  }
  warnOfChangedCells(items, subset, positions, options);
  if (!options.withCopies) return selectItems(items, found);
  const [chosen, originals] = [new Set(found), columnOf(items.table(), 'original')];
  const isChosen = (row: number): boolean => chosen.has(ids.rowOf(textAt(originals, row)));
  return selectItems(items, indexRange(items.length).filter(isChosen));
}
