import { SonorantError } from '../core/errors.js';
import { indexRange } from '../core/random.js';
import { columnOf, findColumn, textAt, type Table } from '../core/text/table.js';
import { indexTexts } from '../core/text/text-index.js';
import { counted } from '../core/text/text.js';
import { warn, type WorkOptions } from '../core/work/work.js';
import { cellAt, whereIs, type Corpus } from './corpus.js';

export interface SubsetOptions extends Pick<WorkOptions, 'onEvent'> {
  /** Takes a store's augmented copies along with their originals. */
  readonly withCopies?: boolean;
  /** Leaves out ids that are not among the items, such as files that extraction skipped. */
  readonly skipMissing?: boolean;
}

/** The items keep their own columns, so a label that was corrected in the manifest alone would not be used. */
function warnOfChangedCells(
  table: Table,
  subset: Corpus,
  positions: Int32Array,
  options: SubsetOptions,
): void {
  // A path is relative to its manifest, so it differs anyway.
  for (const listed of subset.table.columns.filter(({ name }) => name !== 'id' && name !== 'path')) {
    const own = findColumn(table, listed.name);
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

/** The rows of a table whose ids a list has, in the list's order; with their copies, in the table's. */
export function subsetRows(table: Table, subset: Corpus, options: SubsetOptions): Uint32Array {
  const ids = indexTexts(columnOf(table, 'id'));
  const listed = columnOf(subset.table, 'id');
  const positions = new Int32Array(subset.table.length).map((_, row) => ids.rowOf(textAt(listed, row)));
  const found = new Uint32Array(positions.filter((at) => at >= 0));
  const missing = positions.findIndex((at) => at < 0);
  if (missing >= 0 && (!options.skipMissing || found.length === 0)) {
    throw new SonorantError('mismatch', {
      where: whereIs(subset, missing),
      problem: `There is no item "${textAt(listed, missing)}", and the items' ids look like "${cellAt(table, 'id', 0)}".`,
      remedy: `Split the corpus that the features were made from${found.length > 0 ? ', or pass `skipMissing`' : ''}.`,
    });
  }
  if (missing >= 0) {
    const lost = counted(positions.length - found.length, 'row');
    warn(options, `Left out ${lost} of ${subset.source} with no item, such as "${textAt(listed, missing)}".`);
  }
  warnOfChangedCells(table, subset, positions, options);
  if (!options.withCopies) return found;
  const [chosen, originals] = [new Set(found), columnOf(table, 'original')];
  return indexRange(table.length).filter((row) => chosen.has(ids.rowOf(textAt(originals, row))));
}
