// The second phase of the wide route: posteriors gather in a round, and each part of the model sums them.
import { loadAddress } from '../core/work/address.js';
import { defineTask, type Address, type Executor, type Task } from '../core/work/executor.js';
import { sharedZeros } from '../core/work/shared-zeros.js';
import { executorOf, runInOrder, type WorkOptions } from '../core/work/work.js';
import type { EmStatistics, WidePart, WideSteps } from './contract.js';

/** Posteriors wait until they fill this much, then go into the wide statistics together. */
const ROUND_BYTES = 128 << 20;

interface PartInput {
  readonly steps: Address;
  readonly description: unknown;
  readonly posteriors: EmStatistics;
  readonly statistics: EmStatistics;
}

// This task runs exactly once, in this process, so it can add directly to the totals.
export const accumulatePart: Task<PartInput, EmStatistics> = defineTask(
  import.meta.url,
  'accumulatePart',
  async ({ steps, description, posteriors, statistics }) => {
    const { wide } = await loadAddress<{ wide: WideSteps<unknown> }>(steps);
    wide.accumulate(description, posteriors, statistics);
    return statistics;
  },
);

/** The same work with at most `most` tasks under way. */
export function limitedTo(most: number | undefined, work: WorkOptions): WorkOptions {
  const executor = executorOf(work);
  if (most === undefined || most >= executor.concurrency) return work;
  const limited: Executor = {
    concurrency: most,
    run: (task, input, signal) => executor.run(task, input, signal),
    share: (value) => executor.share(value),
    close: () => executor.close(),
  };
  return { ...work, executor: limited };
}

export interface Round {
  /** Takes the posteriors of one shard's blocks. */
  add(blocks: readonly EmStatistics[], executor: Executor): void;
  /** A number of values that has held the posteriors of each shard so far. */
  shardBufferLength(): number;
  isEmpty(): boolean;
  isFull(): boolean;
  /** Empties the round into the totals. */
  sumInto(totals: EmStatistics, steps: Address, parts: readonly WidePart[], work: WorkOptions): Promise<void>;
}

/** The buffers are reused for the whole training, because an idle thread never frees those that it was sent. */
export function createRound(): Round {
  const buffers = new Map<string, { values: Float64Array; used: number }>();
  let bytes = 0;
  let bufferLength = 0;

  function add(blocks: readonly EmStatistics[], executor: Executor): void {
    const before = bytes;
    for (const posteriors of blocks) addBlock(posteriors, executor);
    const values = (bytes - before) / Float64Array.BYTES_PER_ELEMENT;
    if (values > bufferLength) bufferLength = Math.ceil(1.25 * values);
  }

  function addBlock(posteriors: EmStatistics, executor: Executor): void {
    const added = Object.values(posteriors).reduce((total, { byteLength }) => total + byteLength, 0);
    for (const [name, values] of Object.entries(posteriors)) {
      const buffer = buffers.get(name) ?? { values: new Float64Array(0), used: 0 };
      buffers.set(name, buffer);
      const end = buffer.used + values.length;
      if (end > buffer.values.length) {
        // Allocate twice this array's share of a full round. Untouched pages use no memory.
        const grown = sharedZeros(
          2 * Math.max(end, Math.ceil((ROUND_BYTES / added) * values.length)),
          executor,
        );
        grown.set(buffer.values.subarray(0, buffer.used));
        buffer.values = grown;
      }
      buffer.values.set(values, buffer.used);
      buffer.used = end;
    }
    bytes += added;
  }

  const sumInto: Round['sumInto'] = async (totals, steps, parts, work) => {
    if (bytes === 0) return;
    const posteriors = executorOf(work).share(
      Object.fromEntries([...buffers].map(([name, { values, used }]) => [name, values.subarray(0, used)])),
    );
    const inputs = parts.map(({ description, ranges }) => {
      const views = Object.entries(ranges).map(
        ([name, range]) => [name, totals[name].subarray(...range)] as const,
      );
      return { steps, description, posteriors, statistics: Object.fromEntries(views) };
    });
    let next = 0;
    for await (const summed of runInOrder(accumulatePart, inputs, work)) {
      for (const [name, view] of Object.entries(inputs[next++].statistics)) {
        if (summed[name] !== view) view.set(summed[name]);
      }
    }
    for (const buffer of buffers.values()) buffer.used = 0;
    bytes = 0;
  };

  return {
    add,
    sumInto,
    shardBufferLength: () => bufferLength,
    isEmpty: () => bytes === 0,
    isFull: () => bytes >= ROUND_BYTES,
  };
}
