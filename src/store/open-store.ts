import { SonorantError } from '../core/errors.js';
import type { Matrix } from '../core/arrays/matrix.js';
import { fingerprint as fingerprintOf } from '../core/fingerprint.js';
import { files } from '../core/platform.js';
import type { RangedArray } from '../core/io/ranged-array.js';
import { columnOf, textAt } from '../core/text/table.js';
import { ARRAY_OF, elementCount, type NumberArray } from '../core/arrays/tensor.js';
import { counted, listSome } from '../core/text/text.js';
import { widenFloat16 } from '../numeric/widen-float16.js';
import { readDescription, REBUILD_REMEDY } from './description.js';
import { idLookup } from './id-lookup.js';
import { shardReader, type ShardReader } from './shards/shard-reader.js';
import { readIndex } from './store-index.js';
import type { Store, StoreRange } from './store.js';

/** How a store is read. */
export interface StoreAccess {
  /** Stands as the default array. */
  readonly array?: string;
  /** For passes over much of a large store: each thread's mapping would count all that it had read as its memory. */
  readonly unmapped?: boolean;
}

/** Zero-copy access, kept internal because a write to a view would corrupt later reads. */
interface StoreInternals {
  readonly access?: StoreAccess;
  readStored(index: number, range: StoreRange, briefly?: boolean): Matrix<NumberArray>;
  itemKey(index: number): string;
}

const WHOLE: StoreRange = {};
const internals = new WeakMap<Store, StoreInternals>();

/**
 * Opens a store for reading. Time and memory follow its number of shards, not of items.
 *
 * @example
 * ```ts
 * import { openStore } from 'sonorant/store';
 *
 * const store = openStore('features');
 * const { rows, cols } = store.readFrames(0); // the first item, frames × dimensions
 * store.close();
 * ```
 */
export function openStore(path: string): Store {
  return openStoreWith(path);
}

export function openStoreWith(path: string, access?: StoreAccess): Store {
  const description = readDescription(path);
  const { length, provenance, arrays, shards } = description;
  const fingerprint = access?.array
    ? fingerprintOf([description.fingerprint, access.array])
    : description.fingerprint;
  const folder = files().path.resolve(path);
  const { table, shard, starts, rows } = readIndex(folder, description);
  const ids = columnOf(table, 'id');
  const names = arrays.map(({ name }) => name);
  const usual = Math.max(names.indexOf(access?.array ?? 'features'), 0);
  const widths = arrays.map(({ rowShape }) => elementCount(rowShape));
  const readers = arrays.map(() => new Array<ShardReader | undefined>(shards.length));
  let lookup: ((id: string) => number) | undefined;
  let closed = false;

  function refuse(problem: string, remedy: string): never {
    throw new SonorantError('bad-option', { where: path, problem, remedy });
  }

  function positionOf(name: string | undefined): number {
    const position = name === undefined ? usual : names.indexOf(name);
    return position >= 0
      ? position
      : refuse(`There is no array "${name}".`, `Name one of: ${listSome(names, 12)}.`);
  }

  function checkItem(index: number): number {
    if (Number.isInteger(index) && index >= 0 && index < length) return index;
    return refuse(
      `There is no item ${JSON.stringify(index)} among ${counted(length, 'item')}.`,
      'Give a position from 0, such as indexOf(id) returns.',
    );
  }

  function readStored(index: number, range: StoreRange, briefly?: boolean): Matrix<NumberArray> {
    const array = positionOf(range.array);
    const count = rows[array][checkItem(index)];
    const { start = 0, end = count } = range;
    if (!(Number.isInteger(start) && Number.isInteger(end) && start >= 0 && start <= end && end <= count)) {
      const item = `Item "${textAt(ids, index)}" has ${counted(count, 'row')}`;
      refuse(`${item}, so rows ${start} to ${end} cannot be read.`, 'Give a range within it.');
    }
    if (closed) refuse('The store was closed.', 'Open it again.');
    const cols = widths[array];
    if (start === end) return { rows: 0, cols, data: new ARRAY_OF[arrays[array].dtype](0) };
    const file = shards[shard[index]]?.[array];
    const first = starts[array][index];
    if (!file || first + count > file.rows) {
      throw new SonorantError('bad-file', {
        where: path,
        problem: 'The index is damaged.',
        remedy: REBUILD_REMEDY,
      });
    }
    const reader = (readers[array][shard[index]] ??= shardReader(
      folder,
      file,
      arrays[array],
      access?.unmapped,
    ));
    return { rows: end - start, cols, data: reader.read(first + start, first + end, briefly) };
  }

  const isHalf = (range: StoreRange): boolean => arrays[positionOf(range.array)].dtype === 'float16';

  const store: Store = {
    path: folder,
    length,
    table,
    provenance,
    fingerprint,
    arrays,
    array: (name) => arrays[positionOf(name)],
    idAt: (index) => textAt(ids, checkItem(index)),
    indexOf: (id) => (lookup ??= idLookup(ids, path))(id),
    rowCount: (index, array) => rows[positionOf(array)][checkItem(index)],
    rowCounts: (array) => rows[positionOf(array)].slice(),
    read(index, range = WHOLE) {
      const { rows, cols, data } = readStored(index, range, true);
      return { rows, cols, data: isHalf(range) ? widenFloat16(data as Uint16Array) : data.slice() };
    },
    readFrames(index, range = WHOLE) {
      const { rows, cols, data } = readStored(index, range, true);
      return {
        rows,
        cols,
        data: isHalf(range) ? widenFloat16(data as Uint16Array) : new Float32Array(data),
      };
    },
    readInto(target, offset, index, range = WHOLE) {
      const { rows, data } = readStored(index, range, true);
      if (!(Number.isInteger(offset) && offset >= 0 && offset + data.length <= target.length)) {
        refuse(`${data.length} values do not fit at ${offset} of ${target.length}.`, 'Give a larger target.');
      }
      if (!isHalf(range)) target.set(data, offset);
      else if (target instanceof Float32Array) widenFloat16(data as Uint16Array, target.subarray(offset));
      else target.set(widenFloat16(data as Uint16Array), offset);
      return rows;
    },
    close() {
      closed = true;
      for (const ofArray of readers) ofArray.forEach((reader) => reader?.close());
    },
  };
  internals.set(store, {
    access,
    readStored,
    itemKey: (index) =>
      arrays
        .map((_, array) => {
          const file = shards[shard[checkItem(index)]]?.[array];
          return `${file?.sha256.slice(0, 32) ?? ''}:${starts[array][index]}+${rows[array][index]}`;
        })
        .join(' '),
  });
  return store;
}

function internalsOf(store: Store): StoreInternals {
  const found = internals.get(store);
  if (found) return found;
  throw new SonorantError('bad-option', {
    problem: 'This is not an open store.',
    remedy: 'Give what openStore returns.',
  });
}

export const accessOf = (store: Store): StoreAccess | undefined => internals.get(store)?.access;

/**
 * Like `store.read`, without the copy. Never write to the result, nor hand it to a user. If it is wanted only
 * `briefly`, the next read may overwrite it.
 */
export function viewRows(
  store: Store,
  index: number,
  range: StoreRange = WHOLE,
  briefly?: boolean,
): Matrix<NumberArray> {
  const { rows, cols, data } = internalsOf(store).readStored(index, range, briefly);
  const isHalf = store.array(range.array).dtype === 'float16';
  return { rows, cols, data: isHalf ? widenFloat16(data as Uint16Array) : data };
}

/** One array of one item as it is stored, to be read a range at a time. */
export function storedArray(store: Store, index: number, array?: string): RangedArray {
  const { dtype, rowShape } = store.array(array);
  return {
    dtype,
    shape: [store.rowCount(index, array), ...rowShape],
    read: (start, end) => internalsOf(store).readStored(index, { array, start, end }).data,
  };
}

/** Changes whenever an item's arrays do, and when others in its shard do: a key for what is computed from it. */
export function storeItemKey(store: Store, index: number): string {
  return internalsOf(store).itemKey(index);
}
