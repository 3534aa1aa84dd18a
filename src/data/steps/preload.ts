import { SonorantError } from '../../core/errors.js';
import { defineTask } from '../../core/work/executor.js';
import { checkInteger, checkNumber } from '../../core/options.js';
import { ARRAY_OF, elementCount } from '../../core/arrays/tensor.js';
import { formatBytes } from '../../core/text/text.js';
import { reportProgress, runInOrder, type WorkOptions } from '../../core/work/work.js';
import { packArray, packedItems } from '../items/array-items.js';
import { checkItem, type Item, type Items } from '../items/items.js';
import { hasTrait } from '../dataset/recipe.js';
import { openHandle, shareDataset, type DatasetHandle } from '../dataset/share-dataset.js';

const ITEMS_A_TASK = 32;

export interface PreloadOptions extends WorkOptions {
  /** Items that would take more are refused before any is loaded. 2 GB by default. */
  readonly maxBytes?: number;
  /** Whose random draws to keep. Needed if the items differ between epochs. */
  readonly epoch?: number;
}

interface LoadJob {
  readonly handle: DatasetHandle<Items>;
  readonly start: number;
  readonly epoch: number;
}

export const loadItems = defineTask(
  import.meta.url,
  'loadItems',
  async ({ handle, start, epoch }: LoadJob) => {
    const items = await openHandle(handle);
    const loaded: Item[] = [];
    for (let index = start; index < Math.min(start + ITEMS_A_TASK, items.length); index++) {
      loaded.push(await items.get(index, epoch, undefined, true));
    }
    return loaded;
  },
);

function estimateBytes(items: Items): number {
  let frames = 0;
  for (let index = 0; index < items.length; index++) frames += items.lengthAt(index);
  return Object.values(items.arrays).reduce((sum, { dtype, shape }) => {
    const sizes = shape.filter((size) => typeof size === 'number');
    const rows = shape.includes('time') ? frames : items.length;
    return sum + rows * elementCount(sizes) * ARRAY_OF[dtype].BYTES_PER_ELEMENT;
  }, 0);
}

/** Loads every item into memory, on threads. Lengths are exact afterwards. */
export async function preloadItems(items: Items, options: PreloadOptions = {}): Promise<Items> {
  if (options.epoch === undefined && hasTrait(items, 'eachEpoch')) {
    throw new SonorantError('bad-option', {
      problem: 'These items may differ between epochs, and preloading would keep one version for good.',
      remedy: 'Preload before random steps, give mapItems `eachEpoch: false`, or name the `epoch` to keep.',
    });
  }
  const epoch = checkInteger('epoch', options.epoch ?? 0);
  const bytes = estimateBytes(items);
  const maxBytes = checkNumber('maxBytes', options.maxBytes ?? 2e9, 0);
  if (bytes > maxBytes) {
    throw new SonorantError('limit', {
      problem: `The items take ${formatBytes(bytes)}, and the limit for preloading is ${formatBytes(maxBytes)}.`,
      remedy: 'Raise maxBytes, or read them when needed, through cacheDataset if that is slow.',
    });
  }
  const { handle, work } = shareDataset(items, options);
  const jobs = Array.from({ length: Math.ceil(items.length / ITEMS_A_TASK) }, (_, i) => ({
    handle,
    start: i * ITEMS_A_TASK,
    epoch,
  }));
  const loaded: Item[] = [];
  for await (const block of runInOrder(loadItems, jobs, work)) {
    for (const item of block) checkItem(item, items.arrays);
    reportProgress(work, 'Loading items', loaded.push(...block), items.length);
  }
  const packed = Object.entries(items.arrays).map(([name, spec]) => {
    const tensors = loaded.map((item) => item.arrays[name]);
    return [name, packArray(tensors, spec)] as const;
  });
  const { padding, sampleRate, timing, speedAt } = items;
  const speeds = speedAt && new Float64Array(items.length).map((_, index) => speedAt(index, epoch));
  return packedItems(Object.fromEntries(packed), items.table(), { padding, sampleRate, timing, speeds });
}
