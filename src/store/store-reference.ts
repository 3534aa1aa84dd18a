import { SonorantError } from '../core/errors.js';
import { accessOf, openStoreWith, type StoreAccess } from './open-store.js';
import type { Store } from './store.js';

/** A store as plain data, for a task's input. */
export interface StoreReference {
  readonly path: string;
  readonly fingerprint: string;
  readonly access?: StoreAccess;
}

const MOST_KEPT = 16;
const kept = new Map<string, Store>();

export function referenceTo(store: Store): StoreReference {
  const access = accessOf(store);
  return { path: store.path, fingerprint: store.fingerprint, ...(access && { access }) };
}

/** The store that a task was given, opened once for each thread. Do not close it. */
export function storeAt({ path, fingerprint, access }: StoreReference): Store {
  const key = access ? JSON.stringify([path, access]) : path;
  const known = kept.get(key);
  const store = known?.fingerprint === fingerprint ? known : openStoreWith(path, access);
  kept.delete(key);
  kept.set(key, store);
  // A task may still be reading the oldest, so it is forgotten rather than closed. Open shards are bounded anyway.
  if (kept.size > MOST_KEPT) kept.delete(kept.keys().next().value as string);
  if (store.fingerprint === fingerprint) return store;
  throw new SonorantError('mismatch', {
    where: path,
    problem: 'The store was rewritten while this job was reading it.',
    remedy: 'Run the job again.',
  });
}
