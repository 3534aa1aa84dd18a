import { SonorantError } from '../../core/errors.js';
import { planBatches, type BatchPlanOptions } from './batch-plan.js';
import { collatorOf, type Collated, type CollateOptions } from './collate.js';
import { andThen, getMany, type Batched } from '../dataset/dataset.js';
import { emptyItemError, hasTime, timeAxisOf, type Items } from '../items/items.js';
import { withRecipe } from '../dataset/recipe.js';

/** Items side by side in contiguous arrays, with their place in the epoch. */
export interface Batch extends Collated {
  readonly epoch: number;
  /** Its place in the epoch, from 0, counting the batches of all shards. */
  readonly index: number;
  /** The batches in the epoch, of all shards. */
  readonly count: number;
}

export type BatchOptions = BatchPlanOptions & CollateOptions;

function refuseEmptyItems(items: Items): void {
  if (!hasTime(items.arrays)) return;
  for (let index = 0; index < items.length; index++) {
    if (items.lengthAt(index) === 0) throw emptyItemError(items.idAt(index));
  }
}

/** The lengths of a pair's members are not known until it is drawn, so no frame budget can be kept. */
function refuseUnknownLengths({ arrays }: Items): void {
  if (hasTime(arrays) || Object.values(arrays).every((spec) => timeAxisOf(spec, arrays) < 0)) return;
  throw new SonorantError('bad-option', {
    problem: 'These items have no one length to bucket them by.',
    remedy: 'Choose another order, and crop the items before you pair them.',
  });
}

export function batchesForShards(items: Items, options: BatchOptions, shards: number): Batched<Batch> {
  const { pad = items.padding?.mode, minLength = items.padding?.length ?? 0, lengthMultiple = 1 } = options;
  const collate = collatorOf(items.arrays, { ...options, pad, minLength });
  refuseEmptyItems(items);
  if (options.order === 'bucketed') refuseUnknownLengths(items);
  // A frame budget counts padding too.
  const lengthAt = (index: number): number =>
    Math.ceil(Math.max(items.lengthAt(index), minLength) / lengthMultiple) * lengthMultiple;
  const plan = planBatches({ ...items, lengthAt }, options, shards);
  const borrowed = {
    length: items.length,
    get: (row: number, epoch: number) => items.get(row, epoch, undefined, true),
  };
  const batches: Batched<Batch> = {
    length: plan.length,
    dropped: plan.dropped,
    forShards: (count) => batchesForShards(items, options, count),
    get(index, epoch = 0) {
      const { rows, size } = plan.get(index, epoch);
      return andThen(getMany(borrowed, rows, epoch), (loaded) => ({
        ...collate(loaded, size),
        epoch,
        index,
        count: plan.length,
      }));
    },
  };
  return withRecipe(batches, import.meta.url, batchesForShards, [items, options, shards], {
    eachEpoch: plan.eachEpoch,
  });
}

/**
 * The batches of an epoch, as a dataset: `get(index, epoch)` gives any batch at once. The order comes from
 * metadata alone, so a class that is too small or an empty item is an error here, before any item is read.
 *
 * @example
 * ```ts
 * import { batchItems, storeItems } from 'sonorant/data';
 *
 * const { arrays, lengths } = await batchItems(storeItems('features'), { size: 8 }).get(0, 0);
 * console.log(arrays.features.shape); // batch × time × feature
 * ```
 */
export function batchItems(items: Items, options: BatchOptions): Batched<Batch> {
  return batchesForShards(items, options, 1);
}
