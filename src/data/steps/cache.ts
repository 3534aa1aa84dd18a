import { SonorantError } from '../../core/errors.js';
import { fingerprint } from '../../core/fingerprint.js';
import { checkInteger, checkNumber } from '../../core/options.js';
import { formatBytes } from '../../core/text/text.js';
import { VERSION } from '../../core/version.js';
import { note, warn, type WorkOptions } from '../../core/work/work.js';
import { diskStorage, memoryStorage } from './cache-storage.js';
import { andThen, lazily, ownCopy, type Batched } from '../dataset/dataset.js';
import type { Item, Items, TimeRange } from '../items/items.js';
import { datasetFingerprint, hasTrait, withRecipe } from '../dataset/recipe.js';
import { getItem, shareDataset } from '../dataset/share-dataset.js';
import { sliceItem } from '../items/time-axis.js';

export interface CacheOptions extends WorkOptions {
  /** Keeps the values on disk, for later runs too. By default they are kept in memory. */
  readonly folder?: string;
  /** Once it is reached, further values are computed each time. 1 GB in memory and 10 GB on disk by default. */
  readonly maxBytes?: number;
  /** For a dataset with random steps, keeps this many epochs and cycles through them. By default none repeats. */
  readonly epochs?: number;
  /** Stands for your own code in the fingerprint: change it when that changes. A disk cache of such code needs it. */
  readonly key?: string;
}

const isItems = (dataset: object): dataset is Items => 'arrays' in dataset && 'lengthAt' in dataset;

/** A cached batch records its epoch, which is updated when the batch is reused in another. */
function inEpoch(value: unknown, kept: number, epoch: number): unknown {
  const says = typeof value === 'object' && value !== null && 'epoch' in value && value.epoch === kept;
  return says ? { ...value, epoch } : value;
}

/**
 * Remembers the values of any dataset: items, batches or pairs. Entries are filed under the fingerprint of the
 * data and of every step, so a change recomputes them. Threads compute what is missing, but the cache and the
 * steps after it run on the calling thread.
 */
export function cacheDataset<Cached extends Batched<unknown>>(
  dataset: Cached,
  options: CacheOptions = {},
): Cached {
  const { folder, key } = options;
  const maxBytes = checkNumber('maxBytes', options.maxBytes ?? (folder === undefined ? 1e9 : 1e10), 0);
  const given = options.epochs === undefined ? Infinity : checkInteger('epochs', options.epochs, 1);
  const varies = hasTrait(dataset, 'eachEpoch');
  const epochs = varies ? given : 1;
  if (folder !== undefined && key === undefined && hasTrait(dataset, 'opaque')) {
    throw new SonorantError('bad-option', {
      where: folder,
      problem: 'The dataset runs your own code, so a cache on disk cannot tell when it is stale.',
      remedy: 'Give a `key`, such as "v1", and change it whenever that code or its data changes.',
    });
  }
  const identity = (): string => fingerprint([datasetFingerprint(dataset), key, VERSION]);
  const onDamage = (path: string): void => warn(options, `${path} was damaged, and is computed again.`);
  const storage =
    folder === undefined ? memoryStorage(maxBytes) : diskStorage(folder, identity(), maxBytes, onDamage);
  const shared = lazily(() => shareDataset<Batched<unknown>>(dataset, options));
  let full = false;

  async function compute(index: number, epoch: number): Promise<unknown> {
    const { handle, work } = shared();
    const value = await work.executor.run(getItem, { handle, index, epoch }, work.signal);
    if (storage.keep(`${epoch}-${index}`, value) || full) return value;
    full = true;
    note(
      options,
      `The cache is full at ${formatBytes(maxBytes)}. What it does not hold is computed each time.`,
    );
    return value;
  }

  const divisions = new Map<number, Batched<unknown>>();
  const { forShards } = dataset;
  const speedAt = isItems(dataset) ? dataset.speedAt : undefined;
  const cached: Cached = {
    ...dataset,
    ...(speedAt && { speedAt: (index: number, epoch: number) => speedAt(index, epoch % epochs) }),
    length: dataset.length,
    forShards:
      forShards &&
      ((count: number) => {
        if (!divisions.has(count)) divisions.set(count, cacheDataset(forShards(count), options));
        return divisions.get(count);
      }),
    get(index: number, epoch = 0, range?: TimeRange, borrow?: boolean) {
      const kept = checkInteger('epoch', epoch) % epochs;
      const found = storage.find(`${kept}-${checkInteger('The index', index, 0, dataset.length - 1)}`);
      return andThen(found ?? compute(index, kept), (whole) => {
        const value = isItems(dataset)
          ? sliceItem(whole as Item, dataset.arrays, range)
          : inEpoch(whole, kept, epoch);
        return borrow || folder !== undefined ? value : ownCopy(value);
      });
    },
  };
  const cycles = varies && given < Infinity;
  const traits = cycles ? { identity: () => [dataset, given] } : { sameAs: dataset };
  return withRecipe(cached, import.meta.url, cacheDataset, [dataset], { ...traits, local: true });
}
