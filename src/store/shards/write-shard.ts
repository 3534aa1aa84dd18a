import {
  errorToPlain,
  locatedAt,
  SonorantError,
  type ErrorCode,
  type PlainError,
} from '../../core/errors.js';
import { yieldToEvents } from '../../core/work/executor.js';
import { files } from '../../core/platform.js';
import { rowBlocks } from '../../core/io/ranged-array.js';
import type { ShardFile } from '../description.js';
import { writeReceipt, type Receipt } from './receipts.js';
import { shardReader, type ShardReader } from './shard-reader.js';
import { createShard, type ArrayPlan, type ItemWriter, type WrittenItem } from './shard-writer.js';
import { SHARDS_FOLDER } from '../store-folder.js';
import type { StoreArray } from '../store.js';

/** An item that an earlier build computed, and where its rows are. */
export interface EarlierItem extends WrittenItem {
  readonly parts: readonly { readonly array: StoreArray; readonly file: ShardFile; readonly start: number }[];
}

/** What `buildStore` gives its task, to be passed on to `writeShard`. */
export interface ShardJob<Input> {
  /** From `inputFor`: it covers the items that have to be computed, and no others. */
  readonly input: Input;
  readonly folder: string;
  readonly recipe: string;
  readonly arrays: readonly ArrayPlan[];
  readonly items: readonly { readonly id: string; readonly key: string; readonly earlier?: EarlierItem }[];
}

export interface ShardResult {
  readonly receipt: Receipt;
  /** By position in the job's items. */
  readonly skipped: readonly { readonly item: number; readonly error: PlainError }[];
}

/** Errors that belong to one item. A bad option is not among them, since it would fail every item. */
const ITEM_FAULTS: readonly ErrorCode[] = [
  'missing-file',
  'bad-file',
  'bad-data',
  'unsupported',
  'io',
  'limit',
];

/** A task goes on past an item's own fault, but never past a failure to write the shard, such as a full disk. */
function isSkippable(error: SonorantError, folder: string): boolean {
  return ITEM_FAULTS.includes(error.code) && !error.where?.includes(files().path.join(folder, SHARDS_FOLDER));
}

/**
 * The body of a `buildStore` task. Calls `fill` for each item to compute, in order, with its position in the
 * list that `inputFor` was given. What it writes must not depend on which other items are in that list.
 */
export async function writeShard(
  { folder, recipe, arrays, items }: ShardJob<unknown>,
  fill: (position: number, item: ItemWriter) => void | Promise<void>,
): Promise<ShardResult> {
  const shard = createShard(folder, arrays);
  const readers = new Map<string, ShardReader>();
  const keys: string[] = [];
  const skipped: ShardResult['skipped'][number][] = [];

  function copy({ parts, rows, cells = [], tallies = [] }: EarlierItem, writer: ItemWriter): void {
    for (const { array, file, start } of parts) {
      const reader = readers.get(file.sha256) ?? shardReader(folder, file, array);
      readers.set(file.sha256, reader);
      const { name, dtype, rowShape } = array;
      const count = rows[arrays.findIndex((plan) => plan.name === name)];
      for (const [from, to] of rowBlocks({ dtype, shape: [count, ...rowShape] })) {
        writer.append(name, {
          dtype,
          shape: [to - from, ...rowShape],
          data: reader.read(start + from, start + to),
        });
      }
    }
    for (const [column, text] of cells) writer.setCell(column, text);
    for (const [name, amount] of tallies) writer.tally(name, amount);
  }

  try {
    let position = 0;
    for (const [item, { id, key, earlier }] of items.entries()) {
      await yieldToEvents();
      try {
        if (earlier) copy(earlier, shard.beginItem());
        else await fill(position++, shard.beginItem());
        keys.push(key);
      } catch (error) {
        if (!(error instanceof SonorantError)) throw error;
        const located = error.where ? error : locatedAt(`item "${id}"`, error);
        if (!isSkippable(error, folder)) throw located;
        shard.dropItem();
        skipped.push({ item, error: errorToPlain(located) });
      }
    }
    const receipt = { recipe, keys, ...shard.finish() };
    writeReceipt(folder, receipt);
    return { receipt, skipped };
  } finally {
    shard.abort();
    for (const reader of readers.values()) reader.close();
  }
}
