import { SonorantError } from '../core/errors.js';
import { markResumable, throwIfCancelled, yieldToEvents, type Task } from '../core/work/executor.js';
import { fingerprint } from '../core/fingerprint.js';
import { files } from '../core/platform.js';
import { checkCapacity, type Needs } from '../core/work/capacity.js';
import { columnOf, textAt, type Table } from '../core/text/table.js';
import { counted, formatCount } from '../core/text/text.js';
import { note, reportProgress, type WorkOptions } from '../core/work/work.js';
import { runEvenly } from '../core/work/run-evenly.js';
import { sum } from '../numeric/vectors.js';
import { STORE_VERSION } from './description.js';
import { idLookup } from './id-lookup.js';
import { openStore } from './open-store.js';
import { assembleStore, claimStore, placeOfItem } from './publish.js';
import { readReceipt, receiptFor, type Receipt } from './shards/receipts.js';
import { planShards, type ShardSizing } from './shards/shard-plan.js';
import type { ArrayPlan } from './shards/shard-writer.js';
import { failedItem, failureOf, leaveOut, type FailedItem } from './skipped-items.js';
import { listIfThere, RECEIPTS_FOLDER } from './store-folder.js';
import type { Store } from './store.js';
import type { EarlierItem, ShardJob, ShardResult } from './shards/write-shard.js';

/** What a build needs, so that one which cannot fit is refused before it starts. */
export interface StoreSize extends Omit<Needs, 'disk'> {
  /** About how much disk an item takes. */
  readonly bytesOf: (index: number) => number;
}

export interface StorePlan<Input> extends ShardSizing {
  /** Names the work in progress events. */
  readonly stage: string;
  /** `id` and any other columns, a row for each item. */
  readonly table: Table;
  readonly arrays: readonly ArrayPlan[];
  /** JSON that says what made the store, with no dates or absolute paths. */
  readonly provenance: object;
  readonly size?: StoreSize;
  /** All that every item depends on; a change recomputes them all. By default the provenance. */
  readonly recipe?: unknown;
  /** All else that one item depends on. Called more than once for an item, in no set order. */
  readonly keyOf: (index: number) => string;
  /** `defineTask(import.meta.url, 'name', (job) => writeShard(job, (position, item) => …))` */
  readonly task: Task<ShardJob<Input>, ShardResult>;
  /** What the task needs to compute these items, which may be none. */
  readonly inputFor: (indices: number[]) => Input;
  /**
   * Leaves out items that fail and lists them in `provenance.skipped`. Every build tries them again. A plan that
   * has this key, whatever its value, suggests `skipBad` in its error.
   */
  readonly skipBad?: boolean;
  /** Is told of each tally that an item added to, with the item's place in the store. */
  readonly onTally?: (name: string, item: number) => void;
}

export interface SkippedItem {
  /** Its row in the input. */
  readonly index: number;
  readonly id: string;
  readonly message: string;
  /** The error's `reason`, if it has one. */
  readonly reason?: string;
}

/** @inline */
export interface BuiltStore {
  readonly store: Store;
  /** How many items this build computed. */
  readonly computed: number;
  /** How many items came from an earlier build, finished or not. */
  readonly reused: number;
  readonly skipped: readonly SkippedItem[];
  /** The sums of `ItemWriter.tally` over all items. */
  readonly tallies: Readonly<Record<string, number>>;
}

interface PlannedShard {
  readonly start: number;
  readonly end: number;
  readonly receipt: string;
  readonly isFinished: boolean;
}

const indicesOf = ({ start, end }: Pick<PlannedShard, 'start' | 'end'>): number[] =>
  Array.from({ length: end - start }, (_, i) => start + i);

/** The items, by key, of finished shards that the plan no longer has. */
function findEarlierItems(folder: string, recipe: string, shards: PlannedShard[]): Map<string, EarlierItem> {
  const planned = new Set(shards.map(({ receipt }) => receipt));
  const earlier = new Map<string, EarlierItem>();
  for (const entry of listIfThere(files().path.join(folder, RECEIPTS_FOLDER))) {
    const name = `${RECEIPTS_FOLDER}/${entry}`;
    const receipt = planned.has(name) ? undefined : readReceipt(folder, name, recipe);
    if (!receipt) continue;
    const arrays = receipt.arrays.map(({ rowShape = [], ...array }) => ({ ...array, rowShape }));
    const starts = arrays.map(() => 0);
    receipt.items.forEach((item, i) => {
      const parts = receipt.files.flatMap((file, position) => {
        const start = starts[position];
        starts[position] += item.rows[position];
        return file ? [{ array: arrays[position], file, start }] : [];
      });
      earlier.set(receipt.keys[i], { ...item, parts });
    });
  }
  return earlier;
}

function checkBuildCapacity(
  path: string,
  { stage, size }: Pick<StorePlan<unknown>, 'stage' | 'size'>,
  shards: readonly PlannedShard[],
  work: WorkOptions,
): void {
  let bytes = 0;
  for (const { start, end } of shards) for (let i = start; i < end; i++) bytes += size?.bytesOf(i) ?? 0;
  checkCapacity(stage, { smaller: 'Divide the input', ...size, disk: { path, bytes } }, work);
}

async function fillStore<Input>(
  folder: string,
  plan: StorePlan<Input>,
  work: WorkOptions,
): Promise<BuiltStore> {
  const { stage, table, arrays } = plan;
  const ids = columnOf(table, 'id');
  const recipe = fingerprint([STORE_VERSION, arrays, plan.recipe ?? plan.provenance]);
  const keysOf = (indices: number[]): string[] => indices.map((index) => plan.keyOf(index));

  const shards: PlannedShard[] = [];
  for (const end of planShards(ids, plan)) {
    await yieldToEvents();
    throwIfCancelled(work.signal);
    const start = shards.at(-1)?.end ?? 0;
    const receipt = receiptFor(recipe, keysOf(indicesOf({ start, end })));
    shards.push({ start, end, receipt, isFinished: readReceipt(folder, receipt, recipe) !== undefined });
  }
  const unfinished = shards.filter(({ isFinished }) => !isFinished);
  if (unfinished.length > 0) checkBuildCapacity(folder, plan, unfinished, work);
  const earlier = unfinished.length > 0 ? findEarlierItems(folder, recipe, shards) : undefined;

  let attempted = 0;
  function jobFor(indices: number[]): ShardJob<Input> {
    const items = keysOf(indices).map((key, i) => ({
      id: textAt(ids, indices[i]),
      key,
      earlier: earlier?.get(key),
    }));
    const wanted = indices.filter((_, i) => !items[i].earlier);
    attempted += wanted.length;
    return { input: plan.inputFor(wanted), folder, recipe, arrays, items };
  }

  const assembly = assembleStore(folder, arrays);
  const receipts = new Set<string>();
  const tallies = new Map<string, number>();
  const failed: FailedItem[] = [];
  const total = sum(unfinished.map(({ start, end }) => end - start));
  const costOf = (shard: PlannedShard): number =>
    sum(indicesOf(shard).map((index) => plan.costOf?.(index) ?? 1));
  let [done, stored] = [0, 0];
  const onDone = ({ start, end }: PlannedShard): void =>
    reportProgress(work, stage, (done += end - start), total);
  const results = runEvenly(
    plan.task,
    unfinished,
    { inputOf: (shard) => jobFor(indicesOf(shard)), costOf, onDone },
    work,
  );
  if (total > 0) reportProgress(work, stage, 0, total);
  try {
    for (const shard of shards) {
      const result = shard.isFinished ? undefined : ((await results.next()).value as ShardResult);
      const receipt = result?.receipt ?? rereadReceipt(folder, shard.receipt, recipe);
      const left = new Set<number>();
      for (const { item, error } of result?.skipped ?? []) {
        const index = shard.start + item;
        left.add(index);
        failed.push(failedItem(index, textAt(ids, index), error));
      }
      assembly.add(receipt, (item) => placeOfItem(table, indicesOf(shard).filter((i) => !left.has(i))[item]));
      receipts.add(result ? receiptFor(recipe, receipt.keys) : shard.receipt);
      for (const [name, amount] of receipt.items.flatMap((item) => item.tallies ?? [])) {
        tallies.set(name, (tallies.get(name) ?? 0) + amount);
      }
      for (const item of receipt.items) {
        for (const [name] of item.tallies ?? []) plan.onTally?.(name, stored);
        stored++;
      }
    }
  } finally {
    await results.return(undefined);
  }

  if (failed.length > 0 && (!plan.skipBad || failed.length === table.length)) {
    throw failureOf(failed, table.length, 'skipBad' in plan);
  }
  assembly.publish(...leaveOut(failed, plan, work), receipts);
  const skipped = failed.map(({ index, id, error }) => ({
    index,
    id,
    message: error.message,
    reason: error.reason,
  }));
  const reused = table.length - attempted;
  if (reused > 0) note(work, `${stage}: reused ${formatCount(reused)} of ${counted(table.length, 'item')}`);
  const computed = attempted - skipped.length;
  return { store: openStore(folder), computed, reused, skipped, tallies: Object.fromEntries(tallies) };
}

function rereadReceipt(folder: string, name: string, recipe: string): Receipt {
  const receipt = readReceipt(folder, name, recipe);
  if (receipt) return receipt;
  throw new SonorantError('conflict', {
    where: folder,
    problem: 'A finished shard was removed during the build.',
    remedy: 'Run the same command again.',
  });
}

/**
 * Fills a store in parallel, a task for each shard, computing only the items whose keys are new. The bytes
 * depend on the plan alone: not on threads, interruptions or what the folder held before. Until the build
 * ends, the last good store stays readable.
 */
export async function buildStore<Input>(
  path: string,
  plan: StorePlan<Input>,
  work: WorkOptions = {},
): Promise<BuiltStore> {
  idLookup(columnOf(plan.table, 'id'), path);
  const release = claimStore(path);
  markResumable(work.signal);
  try {
    return await fillStore(files().path.resolve(path), plan, work);
  } finally {
    release();
  }
}
