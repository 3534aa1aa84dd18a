import { SonorantError } from '../core/errors.js';
import { indexRange } from '../core/random.js';
import { categoriesOf, selectRows, type Categories, type TextColumn } from '../core/table.js';
import { indexTexts } from '../core/text-index.js';
import { namedColumn } from '../corpus/column-names.js';
import type { Items } from './items.js';

const known = new WeakMap<TextColumn, Categories>();

/** `categoriesOf`, decoding each distinct text once and each column once, since the first batch waits for it. */
export function classesIn(column: TextColumn): Categories {
  let classes = known.get(column);
  if (classes) return classes;
  const { firstRows } = indexTexts(column);
  const distinct = indexRange(firstRows.length).filter((row) => firstRows[row] === row);
  const few = categoriesOf(selectRows({ length: firstRows.length, columns: [column] }, distinct).columns[0]);
  const codes = new Int32Array(firstRows.length);
  for (let row = 0, next = 0; row < codes.length; row++) {
    codes[row] = firstRows[row] === row ? few.codes[next++] : codes[firstRows[row]];
  }
  known.set(column, (classes = { names: few.names, codes }));
  return classes;
}

/** The classes in a column that every item must have a value in. */
export function itemClasses(items: Pick<Items, 'table' | 'idAt'>, column: string): Categories {
  const classes = classesIn(namedColumn(items.table(), column));
  if (classes.names[0] !== '') return classes;
  throw new SonorantError('bad-data', {
    where: `item ${items.idAt(classes.codes.indexOf(0))}`,
    problem: `It has no ${column}.`,
    remedy: 'Fill in the column, or leave the item out.',
  });
}
