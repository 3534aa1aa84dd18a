// Speech masks that the user supplies, as a store with an item for each id.
import { SonorantError } from '../../core/errors.js';
import { fingerprint } from '../../core/fingerprint.js';
import type { NumberArray } from '../../core/arrays/tensor.js';
import { storeAt, type StoreReference } from '../../store/store-reference.js';
import type { Store } from '../../store/store.js';

function readMask(store: Store, id: string): NumberArray | undefined {
  const index = store.indexOf(id);
  const array = store.arrays.find(({ name }) => name === 'speech')?.name;
  return index < 0 ? undefined : store.read(index, { array }).data;
}

export function suppliedMask(masks: StoreReference, id: string): NumberArray {
  const mask = readMask(storeAt(masks), id);
  if (mask) return mask;
  throw new SonorantError('bad-data', {
    problem: `The store of speech masks has no item "${id}".`,
    remedy: 'Give it a mask for every id of the corpus.',
  });
}

/** Changes when this item's mask does. */
export function maskKey(masks: StoreReference, id: string): string {
  return fingerprint(readMask(storeAt(masks), id));
}

/** The mask of a copy that was played at another speed. */
export function stretchMask(mask: ArrayLike<number>, frames: number): number[] {
  return Array.from({ length: frames }, (_, t) => mask[Math.floor(((t + 0.5) * mask.length) / frames)]);
}
