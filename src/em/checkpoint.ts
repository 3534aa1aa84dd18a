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

/** Without a folder, nothing is kept. `key` gives all that the training depends on. */
export function openCheckpoint<Model>(folder: string | undefined, key: () => unknown): Checkpoint<Model> {
  const record = folder === undefined ? undefined : cachedRecord<EmState<Model>>(folder, key());
  let saved: EmState<Model> | undefined;
  let due = performance.now() + LEAST_MILLISECONDS_APART;

  function save(state: EmState<Model>): void {
    if (state === saved) return;
    const started = performance.now();
    record?.save((saved = state));
    due =
      performance.now() + Math.max(LEAST_MILLISECONDS_APART, WORK_PER_SAVE * (performance.now() - started));
  }

  return {
    load: () => (saved = record?.load()),
    saveIfDue(state) {
      if (performance.now() >= due) save(state);
    },
    finish: save,
  };
}
