import { SonorantError } from '../../core/errors.js';
import { checkInteger } from '../../core/options.js';
import { counted } from '../../core/text/text.js';

export const STATE_VERSION = 1;

/** Where an iterator stands. Plain JSON, and the same on every shard. */
export interface BatchState {
  readonly version: number;
  /** Of the data and of every step up to the batches. */
  readonly fingerprint: string;
  readonly shards: number;
  readonly firstEpoch: number;
  /** Batches handed out since the start of `firstEpoch`. */
  readonly step: number;
}

/** The step of a state that fits. */
export function checkState(state: BatchState, expected: Omit<BatchState, 'step'>): number {
  const refuse = (problem: string, remedy: string): never => {
    throw new SonorantError('mismatch', { where: 'the saved state', problem, remedy });
  };
  if (state?.version === undefined) {
    refuse(
      'It is not a state of these batches.',
      "Pass the iterator's state or a batch's, not the checkpoint that holds it.",
    );
  }
  if (state.version !== STATE_VERSION) {
    refuse(
      `It has version ${state.version}, and this Sonorant reads version ${STATE_VERSION}.`,
      'Pass the object that state() returned, to a Sonorant at least as new as the one that saved it.',
    );
  }
  if (state.shards !== expected.shards || state.firstEpoch !== expected.firstEpoch) {
    refuse(
      `It is of ${counted(state.shards, 'shard')} from epoch ${state.firstEpoch}, not ${expected.shards} from epoch ${expected.firstEpoch}.`,
      'Resume with those, or start a new epoch without it.',
    );
  }
  if (state.fingerprint !== expected.fingerprint) {
    refuse(
      'It comes from other data, or from other steps, batch options or seeds.',
      'Resume with the data and settings that it was saved with, or start without it.',
    );
  }
  return checkInteger("The state's step", state.step);
}
