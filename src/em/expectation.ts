import { addressOf, loadAddress } from '../core/address.js';
import { defineTask, inlineExecutor, type Address, type Task } from '../core/executor.js';
import { mapArrays } from '../core/tensor.js';
import { executorOf, runInOrder, type WorkOptions } from '../core/work.js';
import { addScaled } from '../numeric/vectors.js';
import type { EmData, EmSteps, ShardReader, Statistics, StatisticsSlice, WideSteps } from './contract.js';

/** Posteriors wait until they fill this much, then go into the wide statistics together. */
const ROUND_BYTES = 128 << 20;

type AnySteps = EmSteps<unknown, unknown, unknown>;

/** The sums over the first `shards` shards. */
export interface Expectation {
  shards: number;
  objective: number;
  count: number;
  readonly statistics: Statistics;
}

interface ShardInput {
  readonly steps: Address;
  readonly reader: Address;
  readonly prepared: unknown;
  readonly source: unknown;
  readonly shard: unknown;
  readonly check: boolean;
}

type ShardOutput = Omit<Expectation, 'shards'> & { readonly posteriors: unknown[] };

interface PartInput {
  readonly steps: Address;
  readonly part: unknown;
  readonly posteriors: readonly unknown[];
}

export const accumulateShard: Task<ShardInput, ShardOutput> = defineTask(
  import.meta.url,
  'accumulateShard',
  async (input) => {
    const steps = await loadAddress<AnySteps>(input.steps);
    const reader = await loadAddress<ShardReader<unknown, unknown, unknown>>(input.reader);
    const output: ShardOutput = {
      objective: 0,
      count: 0,
      statistics: steps.zeros(input.prepared),
      posteriors: [],
    };
    for (const block of reader.blocks(input.source, input.shard, input.check)) {
      const { objective, count, posteriors } = steps.accumulate(input.prepared, block, output.statistics);
      output.objective += objective;
      output.count += count;
      if (posteriors !== undefined) output.posteriors.push(posteriors);
    }
    return output;
  },
);

export const accumulatePart: Task<PartInput, StatisticsSlice[]> = defineTask(
  import.meta.url,
  'accumulatePart',
  async ({ steps, part, posteriors }) =>
    ((await loadAddress<AnySteps>(steps)).wide as WideSteps<unknown>).accumulate(part, posteriors),
);

function byteSize(value: unknown): number {
  let bytes = 0;
  mapArrays(value, (array) => (bytes += array.byteLength));
  return bytes;
}

export interface ExpectationOptions extends WorkOptions {
  /** Whether to look for NaN and infinity in the data. */
  readonly check: boolean;
  /** Sums to go on from. */
  readonly resumeFrom?: Expectation;
  /** Called after each shard. `whole` says that the sums cover every shard so far, and so could be saved. */
  readonly onShard?: (sums: Expectation, whole: boolean) => void;
}

/** One E-step over all the data. Shards merge in order, so the executor changes no bit of the result. */
export async function expectation<Model, Prepared, Block>(
  steps: EmSteps<Model, Prepared, Block>,
  model: Model,
  data: EmData<Block>,
  options: ExpectationOptions,
): Promise<Expectation> {
  const portable = steps.module !== undefined && steps.name !== undefined;
  const executor = portable && (data.shards.length > 1 || steps.wide) ? executorOf(options) : inlineExecutor;
  const work = { executor, signal: options.signal };
  const address = addressOf(steps);
  const prepared = executor.share(await steps.prepare(model, options));
  const sums = options.resumeFrom ?? {
    shards: 0,
    objective: 0,
    count: 0,
    statistics: { ...steps.zeros(prepared), ...steps.wide?.zeros(prepared) },
  };
  let waiting: unknown[] = [];
  let waitingBytes = 0;

  async function addWaiting(wide: WideSteps<Prepared>): Promise<void> {
    const inputs = wide.parts(prepared).map((part) => ({ steps: address, part, posteriors: waiting }));
    for await (const slices of runInOrder(accumulatePart, inputs, work)) {
      for (const { name, offset, values } of slices)
        addScaled(sums.statistics[name].subarray(offset), values);
    }
    waiting = [];
    waitingBytes = 0;
  }

  const common = {
    steps: address,
    reader: addressOf(data.reader),
    prepared,
    source: data.source,
    check: options.check,
  };
  const inputs = data.shards.slice(sums.shards).map((shard) => ({ ...common, shard }));
  for await (const output of runInOrder(accumulateShard, inputs, work)) {
    for (const [name, values] of Object.entries(output.statistics)) addScaled(sums.statistics[name], values);
    sums.objective += output.objective;
    sums.count += output.count;
    sums.shards++;
    if (steps.wide) {
      waiting = waiting.concat(executor.share(output.posteriors));
      waitingBytes += byteSize(output.posteriors);
      if (waitingBytes >= ROUND_BYTES || sums.shards === data.shards.length) await addWaiting(steps.wide);
    }
    options.onShard?.(sums, waiting.length === 0);
  }
  return sums;
}
