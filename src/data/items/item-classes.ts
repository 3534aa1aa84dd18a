import { SonorantError } from '../../core/errors.js';
import { categoriesOf, type Categories } from '../../core/text/table.js';
import { namedColumn } from '../../corpus/csv/column-names.js';
import type { Items } from './items.js';

/** The classes in a column that every item must have a value in. */
export function itemClasses(items: Pick<Items, 'table' | 'idAt'>, column: string): Categories {
  const classes = categoriesOf(namedColumn(items.table(), column));
  if (classes.names[0] !== '') return classes;
  throw new SonorantError('bad-data', {
    where: `item ${items.idAt(classes.codes.indexOf(0))}`,
    problem: `It has no ${column}.`,
    remedy: 'Fill in the column, or leave the item out.',
  });
}
