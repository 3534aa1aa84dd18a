import { SonorantError } from '../core/errors.js';
import { openStore } from './open-store.js';
import type { Store } from './store.js';

/** A store as plain data, for a task's input. */
export interface StoreReference {
  readonly path: string;
  readonly fingerprint: string;
}

const MOST_KEPT = 16;
const kept = new Map<string, Store>();

export function referenceTo({ path, fingerprint }: Store): StoreReference {
  return { path, fingerprint };
}

/** The store that a task was given, opened once for each thread. Do not close it. */
export function storeAt({ path, fingerprint }: StoreReference): Store {
  const known = kept.get(path);
  const store = known?.fingerprint === fingerprint ? known : openStore(path);
  kept.delete(path);
  kept.set(path, store);
  // A task may still be reading the oldest, so it is forgotten rather than closed. Open shards are bounded anyway.
  if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value as string);
  if (store.fingerprint === fingerprint) return store;
  throw new SonorantError('mismatch', {
    where: path,
    problem: 'The store was rewritten while this job was reading it.',
    remedy: 'Run the job again.',
  });
}
