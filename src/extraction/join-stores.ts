import { SonorantError } from '../core/errors.js';
import { bytesPerRow, rowBlocks } from '../core/io/ranged-array.js';
import { files } from '../core/platform.js';
import { withColumn } from '../core/text/table.js';
import { defineTask, type Task } from '../core/work/executor.js';
import { note, workOf, type WorkOptions } from '../core/work/work.js';
import { checkInputCount, joinTables, type JoinOptions } from '../corpus/join/join-tables.js';
import { computeColumn } from '../corpus/listing/listing.js';
import { buildStore } from '../store/build-store.js';
import { storedArray, storeItemKey } from '../store/open-store.js';
import { writeShard, type ShardJob, type ShardResult } from '../store/shards/write-shard.js';
import { referenceTo, storeAt, type StoreReference } from '../store/store-reference.js';
import type { Store } from '../store/store.js';
import { commonProvenance } from './common-provenance.js';
import { SPEED_COLUMN, storeSpeeds } from './store-speeds.js';
import { storeFeatureSettings } from './store-timing.js';

export interface JoinStoresOptions extends JoinOptions, WorkOptions {}

interface Input {
  readonly stores: readonly StoreReference[];
  readonly items: readonly (readonly [store: number, item: number])[];
}

const SHARD_BYTES = 32 << 20;
const SHARD_ITEMS = 1 << 14;

export const joinShard: Task<ShardJob<Input>, ShardResult> = defineTask(
  import.meta.url,
  'joinShard',
  (job) => {
    const stores: Store[] = [];
    return writeShard(job, (position, writer) => {
      const [input, item] = job.input.items[position];
      stores[input] ??= storeAt(job.input.stores[input]);
      for (const { name } of job.arrays) {
        const array = storedArray(stores[input], item, name);
        for (const [start, end] of rowBlocks(array))
          writer.append(name, {
            dtype: array.dtype,
            shape: array.shape.with(0, end - start),
            data: array.read(start, end),
          });
      }
    });
  },
);

/** Refuses to write a join over one of its own inputs. */
export function refuseOwnInput(out: string, inputs: readonly string[]): void {
  if (!files().stat(out) || !inputs.some((input) => files().realPath(input) === files().realPath(out)))
    return;
  const problem = 'The result would replace one of its inputs.';
  throw new SonorantError('conflict', { where: out, problem, remedy: 'Choose another output.' });
}

/**
 * Copies the items of several stores into one, and opens it: one after another, or with `weights` interleaved. An
 * id that two of them share is refused, as are different settings, models or arrays.
 */
export async function joinStores(
  stores: readonly Store[],
  out: string,
  options: JoinStoresOptions = {},
): Promise<Store> {
  refuseOwnInput(
    out,
    stores.map(({ path }) => path),
  );
  checkInputCount(stores.length);
  const method = commonProvenance(stores);
  const { table, inputs, rows, names } = joinTables(
    stores.map(({ path, table }) => ({ source: path, table })),
    options,
  );
  if (method.kind === 'import')
    note(options, 'These stores do not record their settings, so only their shapes were compared.');
  const normalise = storeFeatureSettings(stores[0])?.normalise;
  if (normalise === 'corpus' || normalise === 'speaker')
    note(options, `Each store keeps its own normalisation by ${normalise}.`);

  const speeds = stores.map(storeSpeeds);
  const speedColumn = speeds.some(Boolean) || undefined;
  const speedAt = (at: number): string => String(speeds[inputs[at]]?.(rows[at]) ?? 1);
  const { arrays } = stores[0];
  const bytesOf = (at: number): number =>
    arrays.reduce(
      (total, { name, dtype, rowShape }) =>
        total + stores[inputs[at]].rowCount(rows[at], name) * bytesPerRow({ dtype, shape: [1, ...rowShape] }),
      0,
    );
  const joined = stores.map(({ fingerprint }, input) => ({ name: names[input], fingerprint }));
  const plan = {
    stage: 'Joining',
    table: speedColumn ? withColumn(table, computeColumn(SPEED_COLUMN, table.length, speedAt)) : table,
    arrays,
    provenance: { ...method, joined, speedColumn },
    recipe: 'join',
    size: { bytesOf, smaller: 'Join fewer stores' },
    keyOf: (at: number) => storeItemKey(stores[inputs[at]], rows[at]),
    costOf: (at: number) => bytesOf(at) / SHARD_BYTES + 1 / SHARD_ITEMS,
    task: joinShard,
    inputFor: (indices: number[]) => ({
      stores: stores.map(referenceTo),
      items: indices.map((at) => [inputs[at], rows[at]] as const),
    }),
  };
  return (await buildStore(out, plan, workOf(options))).store;
}
