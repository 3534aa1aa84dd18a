import { SonorantError } from '../../core/errors.js';
import { throwIfCancelled } from '../../core/work/executor.js';
import { checkInteger } from '../../core/options.js';
import { counted } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import type { Batched } from '../dataset/dataset.js';
import { datasetFingerprint } from '../dataset/recipe.js';
import { dropSpareBuffers, takeBack } from '../dataset/spare-buffers.js';
import { checkState, STATE_VERSION, type BatchState } from './batch-state.js';
import { makeAhead, type BatchPlace } from './make-ahead.js';

const MOST_SHARDS = 16_384;

export interface IterateOptions extends WorkOptions {
  /** How many epochs. `Infinity` never ends. 1 by default, or as many as `steps` needs. */
  readonly epochs?: number;
  /** 0 by default. */
  readonly firstEpoch?: number;
  /** Stops after this many batches, counting those before `state`. */
  readonly steps?: number;
  /** This process's part of each epoch, with `index` from 0. */
  readonly shard?: { readonly index: number; readonly count: number };
  /** What `state()` gave in an earlier run. */
  readonly state?: BatchState;
  /**
   * Set it if you never use a batch after asking for the next, so that its memory can be reused. Its large
   * arrays may then become empty. This speeds up batches that are made on the calling thread.
   */
  readonly reuseBuffers?: boolean;
}

export interface BatchIterator<Batch> extends AsyncIterable<Batch> {
  /** For this shard. */
  readonly stepsPerEpoch: number;
  /** The step at which it ends. May be `Infinity`. */
  readonly steps: number;
  /** Resumes after the last batch handed out. Batches that were only prefetched do not count. */
  state(): BatchState;
}

/** For one of several readers that divide a shard's steps between them. */
export interface ReaderOptions extends IterateOptions {
  /** Where there is no `state`. */
  readonly firstStep?: number;
  /** Takes one step in this many. */
  readonly stride?: number;
  /** Leaves the executor idle while batches are quick to make. By default only if none is named. */
  readonly hereWhileQuick?: boolean;
}

export function batchReader<Batch>(batches: Batched<Batch>, options: ReaderOptions): BatchIterator<Batch> {
  const { firstStep = 0, stride = 1, hereWhileQuick = !options.executor } = options;
  const shards = checkInteger('The shard count', options.shard?.count ?? 1, 1, MOST_SHARDS);
  const shard = checkInteger('The shard index', options.shard?.index ?? 0, 0, shards - 1);
  const firstEpoch = checkInteger('firstEpoch', options.firstEpoch ?? options.state?.firstEpoch ?? 0);
  const limitOf = (name: string, limit: number): number =>
    limit === Infinity ? limit : checkInteger(name, limit);
  const epochs = limitOf('epochs', options.epochs ?? (options.steps === undefined ? 1 : Infinity));

  const divided = (shards > 1 && batches.forShards?.(shards)) || batches;
  const stepsPerEpoch = Math.floor(divided.length / shards);
  if (stepsPerEpoch === 0) {
    throw new SonorantError('bad-data', {
      problem: `An epoch has ${counted(divided.length, 'batch', 'batches')}, too few for ${counted(shards, 'shard')}.`,
      remedy: 'Use fewer shards, smaller batches or more data.',
    });
  }
  const steps = Math.min(epochs * stepsPerEpoch, limitOf('steps', options.steps ?? Infinity));
  const identity = (): Omit<BatchState, 'step'> => ({
    version: STATE_VERSION,
    fingerprint: datasetFingerprint(batches),
    shards,
    firstEpoch,
  });
  let step = options.state === undefined ? firstStep : checkState(options.state, identity());

  if (divided.dropped)
    warn(options, `Each epoch drops ${counted(divided.dropped, 'item')} short of a full batch.`);
  if (divided.length % shards > 0) {
    const spare = counted(divided.length % shards, 'batch', 'batches');
    warn(options, `Each epoch drops ${spare}, so that ${shards} shards take equal numbers of steps.`);
  }

  function* placesFrom(first: number): Generator<BatchPlace> {
    for (let next = first; next < steps; next += stride) {
      const epoch = firstEpoch + Math.floor(next / stepsPerEpoch);
      yield { index: (next % stepsPerEpoch) * shards + shard, epoch };
    }
  }

  async function* iterate(): AsyncGenerator<Batch> {
    let next = step;
    try {
      for await (const batch of makeAhead(divided, placesFrom(next), options, hereWhileQuick)) {
        throwIfCancelled(options.signal);
        step = next + 1;
        next += stride;
        yield batch;
        if (options.reuseBuffers) takeBack(batch);
      }
    } finally {
      if (options.reuseBuffers) dropSpareBuffers();
    }
  }

  return { stepsPerEpoch, steps, state: () => ({ ...identity(), step }), [Symbol.asyncIterator]: iterate };
}

/**
 * Goes through a dataset of batches, epoch after epoch, while threads prepare the next ones. Leaving the loop
 * stops them, and a later loop carries on from there. Shards are disjoint and take equal numbers of steps.
 *
 * @example
 * ```ts
 * import { batchItems, iterateBatches, storeItems } from 'sonorant/data';
 *
 * const batches = batchItems(storeItems('features'), { size: 8 });
 * for await (const { epoch, arrays } of iterateBatches(batches, { epochs: 2 })) {
 *   console.log(epoch, arrays.features.shape);
 * }
 * ```
 */
export function iterateBatches<Batch>(
  batches: Batched<Batch>,
  options: IterateOptions = {},
): BatchIterator<Batch> {
  return batchReader(batches, options);
}
