import { fingerprint } from '../core/fingerprint.js';
import { cachedRecord } from '../store/cache/record-cache.js';
import type { EmResult } from './contract.js';
import type { Expectation } from './expectation.js';

export interface EmState<Model> extends EmResult<Model> {
  /** Whether the last update departed from pure EM, as reseeding a component does. */
  readonly restructured: boolean;
  /** The sums so far of the iteration under way. */
  readonly partial?: Expectation;
}

export interface Checkpoint<Model> {
  load(): EmState<Model> | undefined;
  /** Saves only if the work since the last save took much longer than saving does. */
  saveIfDue(state: EmState<Model>): void;
  finish(state: EmState<Model>): void;
}

const LEAST_MILLISECONDS_APART = 500;
/** Saving takes at most about a twentieth of the time. */
const WORK_PER_SAVE = 20;

/**
 * Without a folder, nothing is kept. `key` gives all that the training depends on but its `arithmetic`, which the
 * first release did not record. Any arithmetic goes on from its exact models, though not from its partial sums.
 */
export function openCheckpoint<Model>(
  folder: string | undefined,
  arithmetic: unknown,
  key: () => unknown,
): Checkpoint<Model> {
  type Stored = EmState<Model> & { readonly arithmetic?: string };
  const record = folder === undefined ? undefined : cachedRecord<Stored>(folder, key());
  const own = record && arithmetic !== undefined ? fingerprint(arithmetic) : undefined;
  let saved: EmState<Model> | undefined;
  let due = performance.now() + LEAST_MILLISECONDS_APART;

  function save(state: EmState<Model>): void {
    if (state === saved) return;
    const started = performance.now();
    record?.save({ ...(saved = state), arithmetic: own });
    due =
      performance.now() + Math.max(LEAST_MILLISECONDS_APART, WORK_PER_SAVE * (performance.now() - started));
  }

  return {
    load() {
      const stored = record?.load();
      if (stored?.arithmetic === own) return (saved = stored);
      return stored && stored.arithmetic === undefined ? { ...stored, partial: undefined } : undefined;
    },
    saveIfDue(state) {
      if (performance.now() >= due) save(state);
    },
    finish: save,
  };
}
