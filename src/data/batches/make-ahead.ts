import { mapArrays } from '../../core/arrays/tensor.js';
import { inlineExecutor } from '../../core/work/executor.js';
import { runInOrder, type WorkOptions } from '../../core/work/work.js';
import { ownCopy, type Dataset } from '../dataset/dataset.js';
import { hasTrait } from '../dataset/recipe.js';
import { getItem, shareDataset, type ItemRequest } from '../dataset/share-dataset.js';

export type BatchPlace = Omit<ItemRequest, 'handle'>;

/** What it costs to have a batch made elsewhere: two messages, and a copy into fresh memory. */
const HANDOVER_MILLISECONDS = 0.1;
const HANDOVER_BYTES_A_MILLISECOND = 1e6;
/** About the time that threads take to start. */
const MOST_LOST_MILLISECONDS = 150;
/** The first ones also wait for the compiler. */
const LEAST_SLOW_BATCHES = 5;

/** How much longer a batch took to make than to hand over. */
function excessOf(batch: unknown, milliseconds: number): number {
  let bytes = 0;
  mapArrays(batch, ({ byteLength }) => (bytes += byteLength));
  const excess = milliseconds - HANDOVER_MILLISECONDS - bytes / HANDOVER_BYTES_A_MILLISECOND;
  if (excess <= 0) return excess;
  // A busy machine or fresh pages would slow the handover too, so a real copy is timed.
  const started = performance.now();
  ownCopy(batch);
  return excess - 2 * (performance.now() - started);
}

/**
 * The batches at `places`, in order, made ahead by the executor. With `hereWhileQuick` they are made on this
 * thread for as long as that beats handing them over, as it does for crops of a store that is in memory.
 */
export async function* makeAhead<Batch>(
  batches: Dataset<Batch>,
  places: IterableIterator<BatchPlace>,
  work: WorkOptions,
  hereWhileQuick: boolean,
): AsyncGenerator<Batch> {
  if (hereWhileQuick && !hasTrait(batches, 'opaque')) {
    for (let lost = 0; lost < MOST_LOST_MILLISECONDS;) {
      const place = places.next();
      if (place.done) return;
      const started = performance.now();
      const request = { ...place.value, handle: { dataset: batches } };
      const batch = (await inlineExecutor.run(getItem, request, work.signal)) as Batch;
      const excess = excessOf(batch, performance.now() - started);
      // Only an unbroken run of slow batches counts, since a busy machine delays some at random.
      lost = excess > 0 ? lost + Math.min(excess, MOST_LOST_MILLISECONDS / LEAST_SLOW_BATCHES) : 0;
      yield batch;
    }
  }
  const shared = shareDataset(batches, work);
  function* requests(): Generator<ItemRequest> {
    for (const place of places) yield { ...place, handle: shared.handle };
  }
  yield* runInOrder(getItem, requests(), shared.work) as AsyncGenerator<Batch>;
}
