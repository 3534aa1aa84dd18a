import { SonorantError } from '../../core/errors.js';
import { checkInteger } from '../../core/options.js';
import { indexRange, keyedRandom, sampleDistinct } from '../../core/random.js';
import { categoriesOf, findColumn, rowsByCategory, type Table } from '../../core/text/table.js';
import { counted } from '../../core/text/text.js';
import { namedColumn } from '../../corpus/csv/column-names.js';
import type { Split } from './split.js';

export interface ClassOptions {
  /** The column of classes. By default `label`, or else `speaker`. */
  readonly column?: string;
  readonly seed?: number;
}

export interface SelectClassesOptions extends ClassOptions {
  /** Keep only this many classes, those with the most items. Of equals, the first by name. */
  readonly largest?: number;
  /** Cut each kept class to the size of the smallest, at random. */
  readonly balance?: boolean;
}

interface ClassRows {
  readonly name: string;
  readonly rows: Uint32Array;
}

/** Rows with an empty cell belong to no class. */
function classesOf(table: Table, { column }: ClassOptions): ClassRows[] {
  const name = column ?? (findColumn(table, 'speaker') && !findColumn(table, 'label') ? 'speaker' : 'label');
  const categories = categoriesOf(namedColumn(table, name));
  const classes = rowsByCategory(categories)
    .map((rows, code) => ({ name: categories.names[code], rows }))
    .filter((found) => found.name !== '');
  if (classes.length > 0) return classes;
  throw new SonorantError('bad-data', { problem: `No item has a ${name}.`, remedy: 'Name another column.' });
}

/** Up to `size` rows of each class, ascending. A class's draw does not depend on the other classes. */
function drawFromEach(table: Table, classes: readonly ClassRows[], size: number, seed = 0): Uint32Array {
  const kept = new Uint8Array(table.length);
  for (const { name, rows } of classes) {
    if (size >= rows.length) rows.forEach((row) => (kept[row] = 1));
    else
      for (const i of sampleDistinct(rows.length, size, keyedRandom(seed, 'class sample', name)))
        kept[rows[i]] = 1;
  }
  return indexRange(table.length).filter((row) => kept[row]);
}

/** The rows, ascending, of the largest classes, and with `balance` equally many of each. */
export function selectClasses(table: Table, options: SelectClassesOptions = {}): Uint32Array {
  const classes = classesOf(table, options).sort((a, b) => b.rows.length - a.rows.length);
  const largest = checkInteger('largest', options.largest ?? classes.length, 1);
  if (largest > classes.length) {
    throw new SonorantError('bad-data', {
      problem: `The ${largest} largest classes were asked for, but the corpus has ${classes.length}.`,
      remedy: `Ask for at most ${classes.length}.`,
    });
  }
  const size = options.balance ? classes[largest - 1].rows.length : Infinity;
  return drawFromEach(table, classes.slice(0, largest), size, options.seed);
}

/** `perClass` rows of each class, the same in all three splits. A working trainer should fit them perfectly. */
export function overfitRows(table: Table, perClass: number, options: ClassOptions = {}): Split {
  checkInteger('perClass', perClass, 1);
  const classes = classesOf(table, options);
  const smallest = classes.reduce((least, other) => (other.rows.length < least.rows.length ? other : least));
  if (smallest.rows.length < perClass) {
    throw new SonorantError('bad-data', {
      where: `class "${smallest.name}"`,
      problem: `It has ${counted(smallest.rows.length, 'item')}, but ${perClass} of each class were asked for.`,
      remedy: `Ask for at most ${smallest.rows.length}, or keep only the largest classes.`,
    });
  }
  const rows = drawFromEach(table, classes, perClass, options.seed);
  return { train: rows, dev: rows, test: rows };
}
