import { locatedAt, SonorantError } from '../core/errors.js';
import { throwIfCancelled, yieldToEvents } from '../core/work/executor.js';
import { checkChoice } from '../core/options.js';
import { files } from '../core/platform.js';
import { columnBuilder, type Table } from '../core/text/table.js';
import { idLookup } from './id-lookup.js';
import { openStore } from './open-store.js';
import { assembleStore, claimStore, type StoreAssembly } from './publish.js';
import { createShard, type ArrayPlan, type ItemWriter, type ShardWriter } from './shards/shard-writer.js';
import { leftoversIn, removeIfBare, sweepStore } from './store-folder.js';
import { STORE_DTYPES, type Store, type StoreDtype } from './store.js';
import { describeRows, storeDtypeFor, type StoreRows } from './shards/stored-values.js';

export interface StoreItem {
  readonly id: string;
  /** Its arrays by name, each whole or as consecutive blocks of rows. Every item has the same names. */
  readonly arrays: Readonly<Record<string, StoreRows | Iterable<StoreRows>>>;
  /** Its cells in the store's table, such as `{ speaker: 'anna' }`. */
  readonly columns?: Readonly<Record<string, string>>;
}

export interface WriteStoreOptions {
  /** The stored type of each array. By default that of the first item's data; other integers become int32. */
  readonly dtypes?: Readonly<Record<string, StoreDtype>>;
  /** JSON that says what made the store. */
  readonly provenance?: object;
  readonly signal?: AbortSignal;
}

const SHARD_BYTES = 256 << 20;
const SHARD_ITEMS = 1 << 16;

const blocksOf = (rows: StoreItem['arrays'][string]): Iterable<StoreRows> =>
  Symbol.iterator in rows && !ArrayBuffer.isView(rows) ? rows : [rows as StoreRows];

function checkItem({ id, arrays }: StoreItem, position: number): void {
  const values: unknown[] = Object.values(arrays ?? {});
  const hasArrays = values.length > 0 && values.every((rows) => typeof rows === 'object' && rows !== null);
  if (typeof id === 'string' && id !== '' && hasArrays) return;
  throw new SonorantError('bad-data', {
    where: `item ${position + 1}`,
    problem: hasArrays ? 'It has no id.' : 'It has no arrays.',
    remedy: "Give items such as { id: 'a', arrays: { features: { rows, cols, data } } }.",
  });
}

/** The arrays that the first item implies, and that item with the blocks looked at put back. */
function planArrays(item: StoreItem, { dtypes = {} }: WriteStoreOptions): [ArrayPlan[], StoreItem] {
  const chosen = new Map(Object.entries(dtypes));
  for (const name of chosen.keys()) checkChoice('An array in dtypes', name, Object.keys(item.arrays));
  const plans: ArrayPlan[] = [];
  const arrays = Object.entries(item.arrays).map(([name, rows]) => {
    const rest = blocksOf(rows)[Symbol.iterator]();
    const first = rest.next();
    const dtype = chosen.get(name) ?? storeDtypeFor(first.done ? 'float32' : describeRows(first.value).dtype);
    plans.push({ name, dtype: checkChoice('dtype', dtype, STORE_DTYPES) });
    function* all(): Generator<StoreRows> {
      for (let next = first; !next.done; next = rest.next()) yield next.value;
    }
    return [name, all()] as const;
  });
  return [plans, { ...item, arrays: Object.fromEntries(arrays) }];
}

function writeItem(
  { arrays, columns = {} }: StoreItem,
  plans: readonly ArrayPlan[],
  writer: ItemWriter,
): void {
  const missing = plans.find(({ name }) => !Object.hasOwn(arrays, name));
  if (missing) {
    throw new SonorantError('bad-data', {
      problem: `It lacks the array "${missing.name}", which the first item has.`,
      remedy: 'Give every item the same arrays.',
    });
  }
  for (const [name, rows] of Object.entries(arrays))
    for (const block of blocksOf(rows)) writer.append(name, block);
  for (const [name, text] of Object.entries(columns)) if (name !== 'id') writer.setCell(name, String(text));
}

async function writeShards(
  path: string,
  items: Iterable<StoreItem> | AsyncIterable<StoreItem>,
  options: WriteStoreOptions,
): Promise<{ assembly: StoreAssembly; table: Table }> {
  const ids = columnBuilder('id');
  let assembly: StoreAssembly | undefined;
  let shard: ShardWriter | undefined;
  let length = 0;
  function finishShard(): void {
    if (shard) assembly?.add(shard.finish(), () => path);
    shard?.abort();
    shard = undefined;
  }

  try {
    for await (let item of items) {
      await yieldToEvents();
      throwIfCancelled(options.signal);
      checkItem(item, length);
      try {
        if (!assembly) {
          const [plans, first] = planArrays(item, options);
          [assembly, item] = [assembleStore(path, plans), first];
        }
        shard ??= createShard(path, assembly.arrays);
        writeItem(item, assembly.arrays, shard.beginItem());
      } catch (error) {
        throw error instanceof SonorantError && !error.where ? locatedAt(`item "${item.id}"`, error) : error;
      }
      ids.push(item.id);
      if (++length % SHARD_ITEMS === 0 || shard.bytes() >= SHARD_BYTES) finishShard();
    }
    finishShard();
  } finally {
    shard?.abort();
  }
  if (!assembly) {
    throw new SonorantError('bad-data', {
      where: path,
      problem: 'There are no items to store.',
      remedy: 'Give at least one.',
    });
  }
  const column = ids.finish();
  idLookup(column, path);
  return { assembly, table: { length, columns: [column] } };
}

/**
 * Writes items to a store one after another, in flat memory, and opens it. An earlier store at `path` stays
 * readable until the new one is complete, and is then replaced.
 */
export async function writeStore(
  path: string,
  items: Iterable<StoreItem> | AsyncIterable<StoreItem>,
  options: WriteStoreOptions = {},
): Promise<Store> {
  const isNew = !files().stat(path);
  const release = claimStore(path);
  try {
    const before = new Set(leftoversIn(path, () => false));
    const { assembly, table } = await writeShards(path, items, options).catch((error: unknown) => {
      // These shards have no keys, so no later run could reuse them.
      sweepStore(path, (name) => before.has(name));
      throw error;
    });
    assembly.publish(table, options.provenance ?? {});
    return openStore(path);
  } finally {
    release();
    if (isNew) removeIfBare(path);
  }
}
