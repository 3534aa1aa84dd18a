// What splits and leak checks learn from a store, in place of decoding audio.
import { bytesOf } from '../../core/arrays/tensor.js';
import { createSha256, hexDigest } from '../../core/fingerprint.js';
import { rowBlocks } from '../../core/io/ranged-array.js';
import { columnBuilder, type TextColumn } from '../../core/text/table.js';
import { throwIfCancelled, yieldToEvents } from '../../core/work/executor.js';
import { reportProgress, type WorkOptions } from '../../core/work/work.js';
import type { StoreSubset } from '../../em/frame-source.js';
import { storeFeatureSettings, storeTiming } from '../../extraction/store-timing.js';
import { storedArray } from '../../store/open-store.js';

/** The time that each item's frames cover, if the store says when its frames fall. */
export function storeSeconds({ store, items }: StoreSubset): Float64Array | undefined {
  const settings = storeFeatureSettings(store);
  if (!settings || settings.speechOnly) return undefined;
  return Float64Array.from(items, (item) => store.rowCount(item) * storeTiming(store, item).frameShift);
}

/** A digest of each item's features. It is empty for no rows, and for labels, which different items may share. */
export async function storeDigests({ store, items }: StoreSubset, work: WorkOptions): Promise<TextColumn> {
  const digests = columnBuilder('digest');
  const isLabel = !store.array().dtype.startsWith('float');
  for (let i = 0; i < items.length; i++) {
    await yieldToEvents();
    throwIfCancelled(work.signal);
    const array = storedArray(store, items[i]);
    const hasher = isLabel || array.shape[0] === 0 ? undefined : createSha256();
    for (const [start, end] of rowBlocks(array)) hasher?.update(bytesOf(array.read(start, end)));
    digests.push(hasher ? hexDigest(hasher).slice(0, 32) : '');
    reportProgress(work, `Reading ${store.path}`, i + 1, items.length);
  }
  return digests.finish();
}
