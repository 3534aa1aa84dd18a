import type { Frames, Matrix } from '../core/arrays/matrix.js';
import type { Table } from '../core/text/table.js';
import type { NumberArray } from '../core/arrays/tensor.js';

export const STORE_DTYPES = ['float16', 'float32', 'float64', 'int32', 'uint8'] as const;

/** The element types that a store holds. */
export type StoreDtype = (typeof STORE_DTYPES)[number];

/** One of the named arrays that each item of a store has. Items differ only in their number of rows. */
export interface StoreArray {
  readonly name: string;
  readonly dtype: StoreDtype;
  /** The axes after the first: `[80]` for frames × 80, `[80, 3]` for frames × 80 × 3. */
  readonly rowShape: readonly number[];
}

/** Which part of an item to read. */
export interface StoreRange {
  /** By default `features`, or the store's first array if it has none of that name. */
  readonly array?: string;
  /** The first row. 0 by default. */
  readonly start?: number;
  /** The row after the last. By default the item's row count. */
  readonly end?: number;
}

/** Items of named arrays on disk, with their manifest's columns. A row's further axes are flattened into `cols`. */
export interface Store {
  /** Absolute. */
  readonly path: string;
  /** The number of items. */
  readonly length: number;
  /** `id` and the other columns, a row for each item. */
  readonly table: Table;
  /** What made the store, such as its feature settings. */
  readonly provenance: Readonly<Record<string, unknown>>;
  /** Identifies the contents: arrays, columns and provenance. */
  readonly fingerprint: string;
  readonly arrays: readonly StoreArray[];
  /** The array of this name, or the default one. */
  array(name?: string): StoreArray;
  idAt(index: number): string;
  /** -1 if no item has this id. */
  indexOf(id: string): number;
  rowCount(index: number, array?: string): number;
  /** Every item's row count. */
  rowCounts(array?: string): Uint32Array;
  /** A copy of some rows in their stored type, except that float16 arrives as float32. */
  read(index: number, range?: StoreRange): Matrix<NumberArray>;
  /** A copy of some rows as float32. */
  readFrames(index: number, range?: StoreRange): Frames;
  /** Copies some rows to `target`, from its element `offset` on. Returns the number of rows. */
  readInto(target: NumberArray, offset: number, index: number, range?: StoreRange): number;
  close(): void;
}
