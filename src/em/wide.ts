// The second phase of the wide route: posteriors gather in a round, and each part of the model sums them.
// A part adds one block at a time, in order, so the length of a round changes no bit of the result.
import { files, platform } from '../core/platform.js';
import { loadAddress } from '../core/work/address.js';
import { defineTask, yieldToEvents, type Address, type Executor, type Task } from '../core/work/executor.js';
import { canShareMemory } from '../core/work/shared-zeros.js';
import { runInOrder } from '../core/work/work.js';
import { sum } from '../numeric/vectors.js';
import type { EmPosteriors, EmStatistics, WidePart, WideSteps } from './contract.js';
import { piecesFor, unpackBlocks, type PackedPosteriors, type PackingPlan } from './posteriors.js';

/** In memory, no more posteriors wait than this. */
const ROUND_BYTES = 128 << 20;
/** On a queue the totals go out and back once a round, which should be a small share of the traffic. */
const POSTERIORS_A_TOTAL = 32;
const SHARE_OF_FREE_DISK = 1 / 4;

interface PartInput {
  readonly steps: Address;
  readonly description: unknown;
  readonly shards: readonly PackedPosteriors[];
  readonly statistics: EmStatistics;
}

// On threads this runs exactly once, and adds directly to the totals. On a queue it has a copy of its part.
export const accumulatePart: Task<PartInput, EmStatistics> = defineTask(
  import.meta.url,
  'accumulatePart',
  async ({ steps, description, shards, statistics }) => {
    const { wide } = await loadAddress<{ wide: WideSteps<unknown, EmPosteriors> }>(steps);
    for (const shard of shards) {
      for (const posteriors of unpackBlocks(shard)) wide.accumulate(description, posteriors, statistics);
      await yieldToEvents();
    }
    return statistics;
  },
);

/** The same executor with at most `most` tasks under way. */
function limitedTo(most: number, executor: Executor): Executor {
  if (most >= executor.concurrency) return executor;
  return {
    concurrency: most,
    run: (task, input, signal) => executor.run(task, input, signal),
    share: (value) => executor.share(value),
    close: () => executor.close(),
  };
}

export interface RoundSettings {
  readonly steps: Address;
  readonly parts: readonly WidePart[];
  readonly mostShards?: number;
  readonly totals: EmStatistics;
  readonly executor: Executor;
  readonly signal?: AbortSignal;
  /** Memory that has held posteriors. It serves a whole training, since an idle thread frees nothing. */
  readonly free: Uint8Array[];
}

export interface Round {
  /** Where to find posteriors. */
  readonly executor: Executor;
  /** Where the next shard is to leave them. */
  nextPlan(): PackingPlan;
  /** Takes a shard's posteriors, and empties the round into the totals if it is full or that was the last. */
  add(packed: PackedPosteriors, isLast: boolean): Promise<void>;
  isEmpty(): boolean;
}

let fileCount = 0;

export function createRound(settings: RoundSettings): Round {
  const { steps, parts, mostShards = Infinity, totals, executor, signal, free } = settings;
  const folder = executor.scratch?.();
  const threads = executor.localThreads ?? executor.concurrency;
  const isLocal = !folder && !executor.nearby;
  const slices = parts.map((part) => part.slices);
  const totalBytes = sum(Object.values(totals).map(({ byteLength }) => byteLength));
  const disk = folder && SHARE_OF_FREE_DISK * (platform().freeDisk?.(folder) ?? Infinity);
  const mostBytes = Math.max(ROUND_BYTES, disk ? Math.min(POSTERIORS_A_TOTAL * totalBytes, disk) : 0);
  let waiting: PackedPosteriors[] = [];
  let bytes = 0;

  async function sumWaiting(): Promise<void> {
    const viewsOf = ({ ranges }: WidePart): EmStatistics =>
      Object.fromEntries(
        Object.entries(ranges).map(([name, range]) => [name, totals[name].subarray(...range)]),
      );
    const views = parts.map(viewsOf);
    function* inputs(): Generator<PartInput> {
      for (const [i, part] of parts.entries()) {
        const shards = waiting.map((packed) => piecesFor(part.slices, packed));
        yield { steps, description: part.description, shards, statistics: views[i] };
      }
    }
    const work = { executor: folder ? executor : (executor.nearby ?? executor), signal };
    let next = 0;
    for await (const summed of runInOrder(accumulatePart, inputs(), work)) {
      for (const [name, view] of Object.entries(views[next++])) {
        // Shared memory has been added to in place.
        const isSame = summed[name] === view || !(summed[name].buffer instanceof ArrayBuffer);
        if (!isSame) view.set(summed[name]);
      }
    }
    for (const { place } of waiting) {
      if (typeof place === 'string') files().remove(place);
      else if (isLocal) free.push(place);
    }
    [waiting, bytes] = [[], 0];
  }

  return {
    // On a queue the shards take the workers' memory.
    executor: isLocal ? limitedTo(Math.min(mostShards, threads + 1), executor) : executor,
    nextPlan: () => ({
      slices,
      place: folder ? files().path.join(folder, `${fileCount++}.posteriors`) : free.pop(),
      isShared: isLocal && canShareMemory(executor),
    }),
    async add(packed, isLast) {
      waiting.push(packed);
      bytes += packed.bytes;
      if (isLast || bytes >= mostBytes || (isLocal && 2 * waiting.length >= threads)) await sumWaiting();
    },
    isEmpty: () => waiting.length === 0,
  };
}
