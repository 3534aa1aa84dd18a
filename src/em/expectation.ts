import { addressOf, loadAddress } from '../core/address.js';
import { defineTask, inlineExecutor, yieldToEvents, type Address, type Task } from '../core/executor.js';
import { executorOf, runInOrder, type WorkOptions } from '../core/work.js';
import { addVector } from '../numeric/scaled-rows.js';
import type { EmData, EmSteps, ShardReader, EmStatistics } from './contract.js';
import { limitedTo, type Round } from './wide.js';

type AnySteps = EmSteps<unknown, unknown, unknown>;

/** The sums over the first `shards` shards. */
export interface Expectation {
  shards: number;
  objective: number;
  count: number;
  readonly statistics: EmStatistics;
}

interface ShardInput {
  readonly steps: Address;
  readonly reader: Address;
  readonly prepared: unknown;
  readonly source: unknown;
  readonly shard: unknown;
  readonly check: boolean;
}

type ShardOutput = Omit<Expectation, 'shards'> & { readonly posteriors: EmStatistics[] };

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
      await yieldToEvents();
    }
    return output;
  },
);

export interface ExpectationOptions extends WorkOptions {
  /** Whether to look for NaN and infinity in the data. */
  readonly check: boolean;
  /** Where posteriors wait, for steps with a `wide` route. */
  readonly round: Round;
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
  const { wide } = steps;
  const { round } = options;
  const common = {
    steps: address,
    reader: addressOf(data.reader),
    prepared,
    source: data.source,
    check: options.check,
  };
  const inputs = data.shards.slice(sums.shards).map((shard) => ({ ...common, shard }));
  // On a queue the shards take the workers' memory, and the large statistics stay on this machine.
  const mostShards = executor.nearby ? undefined : wide?.mostShards;
  const nearby = { ...work, executor: executor.nearby ?? executor };
  for await (const output of runInOrder(accumulateShard, inputs, limitedTo(mostShards, work))) {
    for (const [name, values] of Object.entries(output.statistics)) addVector(sums.statistics[name], values);
    sums.objective += output.objective;
    sums.count += output.count;
    sums.shards++;
    if (wide) {
      for (const posteriors of output.posteriors) round.add(posteriors, executor);
      if (round.isFull() || sums.shards === data.shards.length)
        await round.sumInto(sums.statistics, address, wide.parts(prepared), nearby);
    }
    options.onShard?.(sums, round.isEmpty());
  }
  return sums;
}
