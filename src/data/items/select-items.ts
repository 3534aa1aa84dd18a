import { checkInteger } from '../../core/options.js';
import { indexRange } from '../../core/random.js';
import { recordAt, selectRows } from '../../core/text/table.js';
import { lazily } from '../dataset/dataset.js';
import type { Items } from './items.js';
import { withRecipe } from '../dataset/recipe.js';

/** Decides from an item's columns and length, without loading it. */
export type ItemFilter = (columns: Readonly<Record<string, string>>, length: number) => boolean;

/** The items at the given positions, in that order, or those that a filter keeps. */
export function selectItems(items: Items, which: ArrayLike<number> | ItemFilter): Items {
  const rows =
    typeof which === 'function'
      ? indexRange(items.length).filter((row) => which(recordAt(items.table(), row), items.lengthAt(row)))
      : Uint32Array.from(which, (row) => checkInteger('An item position', row, 0, items.length - 1));
  const { speedAt } = items;
  const selected: Items = {
    ...items,
    length: rows.length,
    table: lazily(() => selectRows(items.table(), rows)),
    idAt: (index) => items.idAt(rows[index]),
    lengthAt: (index) => items.lengthAt(rows[index]),
    speedAt: speedAt && ((index, epoch) => speedAt(rows[index], epoch)),
    get: (index, epoch, range, borrow) =>
      items.get(rows[checkInteger('The item index', index, 0, rows.length - 1)], epoch, range, borrow),
  };
  return withRecipe(selected, import.meta.url, selectItems, [items, rows]);
}
