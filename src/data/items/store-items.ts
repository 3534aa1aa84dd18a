import { SonorantError } from '../../core/errors.js';
import { checkInteger } from '../../core/options.js';
import type { Tensor } from '../../core/arrays/tensor.js';
import { counted } from '../../core/text/text.js';
import { openStore, viewRows } from '../../store/open-store.js';
import { referenceTo, storeAt, type StoreReference } from '../../store/store-reference.js';
import type { Store } from '../../store/store.js';
import { TIME, type ArraySpec, type Items } from './items.js';
import { withRecipe } from '../dataset/recipe.js';
import { storeSpeeds } from '../../extraction/store-speeds.js';
import { sharedTiming } from '../../extraction/store-timing.js';
import { rangeWithin } from './time-axis.js';

export interface StoreItemsOptions {
  /** The arrays to read. By default `features` alone. Integer arrays count as per-frame labels. */
  readonly arrays?: readonly string[];
  /** Those whose rows are not frames, such as a transcript's codes. They are padded alone, and never cropped. */
  readonly untimed?: readonly string[];
}

function specIn(
  store: Store,
  name: string,
  frames: Uint32Array,
  { untimed, arrays }: StoreItemsOptions,
): ArraySpec {
  const { dtype, rowShape } = store.array(name);
  const label = !dtype.startsWith('float');
  const sizes = label && String(rowShape) === '1' ? [] : rowShape;
  const spec = { dtype: dtype === 'float16' ? 'float32' : dtype, label } as const;
  if (untimed?.includes(name)) return { ...spec, shape: [name, ...sizes] };
  const rows = store.rowCounts(name);
  const odd = rows.findIndex((count, index) => count !== frames[index]);
  if (odd < 0) return { ...spec, shape: [TIME, ...sizes] };
  if (rows.every((count) => count === 1)) return { ...spec, shape: sizes };
  throw new SonorantError('bad-data', {
    where: `item ${store.idAt(odd)}`,
    problem: `"${name}" has ${counted(rows[odd], 'row')}, but "${arrays?.[0]}" has ${frames[odd]}.`,
    remedy: 'Give it a row for each frame, or list it as untimed if its rows are not frames.',
  });
}

function itemsOf(store: Store, options: StoreItemsOptions): Items {
  const timed = options.arrays?.length ? options.arrays : [store.array().name];
  const names = [...new Set([...timed, ...(options.untimed ?? [])])];
  const frames = store.rowCounts(names[0]);
  const specs = names.map((name) => specIn(store, name, frames, { ...options, arrays: names }));
  const items: Items = {
    length: store.length,
    arrays: Object.fromEntries(names.map((name, i) => [name, specs[i]])),
    timing: sharedTiming(store),
    speedAt: storeSpeeds(store),
    table: () => store.table,
    idAt: (index) => store.idAt(index),
    lengthAt: (index) => frames[index],
    get(index, _, range, borrow) {
      const { start, end } = rangeWithin(
        0,
        frames[checkInteger('The item index', index, 0, store.length - 1)],
        range,
      );
      const arrays: Record<string, Tensor> = {};
      names.forEach((array, i) => {
        const part = specs[i].shape[0] === TIME ? { array, start, end } : { array };
        const { rows, data } = borrow ? viewRows(store, index, part) : store.read(index, part);
        arrays[array] = {
          shape: specs[i].shape.map((size) => (typeof size === 'number' ? size : rows)),
          data,
        };
      });
      return { id: store.idAt(index), arrays };
    },
  };
  const identity = (): unknown => [store.fingerprint, items.arrays];
  return withRecipe(items, import.meta.url, referencedItems, [referenceTo(store), options], { identity });
}

export function referencedItems(reference: StoreReference, options: StoreItemsOptions): Items {
  return itemsOf(storeAt(reference), options);
}

/**
 * The items of a store, read when they are needed. float16 arrives as float32.
 *
 * @example
 * ```ts
 * import { storeItems } from 'sonorant/data';
 *
 * const { id, arrays } = await storeItems('features').get(0, 0); // item 0 of epoch 0
 * console.log(id, arrays.features.shape);
 * ```
 */
export function storeItems(store: string | Store, options: StoreItemsOptions = {}): Items {
  return itemsOf(typeof store === 'string' ? openStore(store) : store, options);
}
