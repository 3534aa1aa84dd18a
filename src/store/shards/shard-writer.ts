import { SonorantError } from '../../core/errors.js';
import { bytesOf } from '../../core/arrays/tensor.js';
import { listSome } from '../../core/text/text.js';
import type { ShardFile } from '../description.js';
import { createShardFile, type ShardFileWriter } from './shard-file.js';
import type { StoreArray, StoreDtype } from '../store.js';
import { convertValues, describeRows, type StoreRows } from './stored-values.js';

/** An array to be written. Without a `rowShape`, the first rows given settle it. */
export interface ArrayPlan {
  readonly name: string;
  readonly dtype: StoreDtype;
  readonly rowShape?: readonly number[];
}

/** Takes the contents of one item. An array that gets no rows has none for this item. */
export interface ItemWriter {
  /** Adds rows to an array, converted to its type. A long item comes in many calls. The data may then be reused. */
  append(array: string, rows: StoreRows): void;
  /** Sets this item's cell in a column of the store's table, such as a duration that only decoding reveals. */
  setCell(column: string, text: string): void;
  /** Adds to a total that the build reports. Reused items count too. */
  tally(name: string, amount: number): void;
}

export interface WrittenItem {
  /** By array. */
  readonly rows: number[];
  cells?: [column: string, text: string][];
  tallies?: [name: string, amount: number][];
}

export interface WrittenShard {
  readonly arrays: readonly ArrayPlan[];
  /** By array. */
  readonly files: readonly (ShardFile | null)[];
  readonly items: readonly WrittenItem[];
}

export interface ShardWriter {
  beginItem(): ItemWriter;
  /** Takes back all of the item begun last. */
  dropItem(): void;
  /** The size of the rows added so far. */
  bytes(): number;
  finish(): WrittenShard;
  /** Removes what is unfinished. Harmless after `finish`. */
  abort(): void;
}

export function shapeMismatch(
  name: string,
  given: readonly number[],
  expected: readonly number[],
  where?: string,
): SonorantError {
  const show = (rowShape: readonly number[]): string => ['rows', ...rowShape].join(' × ');
  return new SonorantError('bad-data', {
    where,
    problem: `Its "${name}" is ${show(given)}, but other items' is ${show(expected)}.`,
    remedy: 'Items may differ in their first axis only: make them alike, or put time first.',
  });
}

export function createShard(folder: string, plans: readonly ArrayPlan[]): ShardWriter {
  const arrays = plans.map((plan) => ({ ...plan }));
  const writers: (ShardFileWriter | undefined)[] = arrays.map(() => undefined);
  const items: WrittenItem[] = [];
  let bytes = 0;

  function append(item: WrittenItem, name: string, given: StoreRows): void {
    const position = arrays.findIndex((array) => array.name === name);
    if (position < 0) {
      throw new SonorantError('bad-data', {
        problem: `It has an array "${name}" that the store does not.`,
        remedy: `Give every item the same arrays: ${listSome(arrays.map((array) => array.name))}.`,
      });
    }
    const { shape, data, dtype } = describeRows(given);
    const [rows, ...rowShape] = shape;
    // Tools disagree on the shape of an empty array: Kaldi's empty matrix is 0 × 0.
    if (rows === 0) return;
    const array = arrays[position];
    if (String((array.rowShape ??= rowShape)) !== String(rowShape)) {
      throw shapeMismatch(name, rowShape, array.rowShape);
    }
    const stored = bytesOf(convertValues(data, dtype, array.dtype, true));
    (writers[position] ??= createShardFile(folder, array as StoreArray)).append(rows, stored);
    item.rows[position] += rows;
    bytes += stored.length;
  }

  return {
    beginItem() {
      const item: WrittenItem = { rows: arrays.map(() => 0) };
      items.push(item);
      return {
        append: (name, rows) => append(item, name, rows),
        setCell: (column, text) => void (item.cells ??= []).push([column, text]),
        tally: (name, amount) => void (item.tallies ??= []).push([name, amount]),
      };
    },
    dropItem() {
      items.pop()?.rows.forEach((rows, position) => {
        writers[position]?.drop(rows);
        if (rows === 0 || items.some((item) => item.rows[position] > 0)) return;
        // No rows are left, so the next rows may set a different shape.
        writers[position]?.abort();
        writers[position] = undefined;
        arrays[position] = { ...plans[position] };
      });
    },
    bytes: () => bytes,
    finish: () => ({ arrays, files: writers.map((writer) => writer?.finish() ?? null), items }),
    abort: () => writers.forEach((writer) => writer?.abort()),
  };
}
