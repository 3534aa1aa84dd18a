import { addressOf, loadAddress } from '../core/work/address.js';
import { defineTask, inlineExecutor, yieldToEvents, type Address, type Task } from '../core/work/executor.js';
import { mapArrays, privateCopy, type TypedArray } from '../core/arrays/tensor.js';
import { executorOf, runInOrder, type WorkOptions } from '../core/work/work.js';
import { addVector } from '../numeric/scaled-rows.js';
import type { EmData, EmSteps, ShardReader, EmStatistics } from './contract.js';
import { createSpares, zeroed, type Spares } from './spares.js';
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
  /** Of the large statistics that each shard has. */
  readonly lengths: Readonly<Record<string, number>>;
  /** Memory for them, where the task stays in this process. */
  readonly spare?: EmStatistics;
  /** Memory for copies of the posteriors, likewise. Those that do not fit get their own. */
  readonly buffer?: Float64Array;
}

type ShardOutput = Omit<Expectation, 'shards'> & { readonly posteriors: EmStatistics[] };

export const accumulateShard: Task<ShardInput, ShardOutput> = defineTask(
  import.meta.url,
  'accumulateShard',
  async (input) => {
    const steps = await loadAddress<AnySteps>(input.steps);
    const reader = await loadAddress<ShardReader<unknown, unknown, unknown>>(input.reader);
    const large = input.spare ? zeroed(input.spare) : createSpares().take(input.lengths, inlineExecutor);
    const output: ShardOutput = {
      objective: 0,
      count: 0,
      statistics: { ...steps.zeros(input.prepared), ...large },
      posteriors: [],
    };
    let { buffer = new Float64Array(0) } = input;
    function keep(values: TypedArray): Float64Array {
      if (values.length > buffer.length) return privateCopy(values as Float64Array);
      const copy = buffer.subarray(0, values.length);
      copy.set(values as Float64Array);
      buffer = buffer.subarray(values.length);
      return copy;
    }
    const blocks = reader.blocks(input.source, input.shard, input.check);
    if (steps.accumulateShard)
      return { ...output, ...(await steps.accumulateShard(input.prepared, blocks, output.statistics)) };
    for (const block of blocks) {
      const { objective, count, posteriors } = steps.accumulate(input.prepared, block, output.statistics);
      output.objective += objective;
      output.count += count;
      if (posteriors !== undefined) output.posteriors.push(mapArrays(posteriors, keep) as EmStatistics);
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
  /** Memory for the large statistics of shards, and of their total. */
  readonly spares: Readonly<Record<'shards' | 'total', Spares>>;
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
  const { wide } = steps;
  const { round, spares } = options;
  const lengths = steps.large?.(prepared) ?? {};

  function zeroTotals(): EmStatistics {
    const large = zeroed(spares.total.take(lengths, executorOf(options)));
    spares.total.giveBack(large); // for the next iteration
    return { ...steps.zeros(prepared), ...large };
  }
  const sums = options.resumeFrom ?? { shards: 0, objective: 0, count: 0, statistics: zeroTotals() };
  const common = {
    steps: address,
    reader: addressOf(data.reader),
    prepared,
    source: data.source,
    check: options.check,
    lengths: wide ? {} : lengths,
  };
  const lent: EmStatistics[] = [];
  const lend = (wanted: typeof lengths): EmStatistics =>
    lent[lent.push(spares.shards.take(wanted, executor)) - 1];
  function* inputs(): Generator<ShardInput> {
    for (const shard of data.shards.slice(sums.shards)) {
      if (executor.nearby) yield { ...common, shard };
      else if (wide) yield { ...common, shard, buffer: lend({ buffer: round.shardBufferLength() }).buffer };
      else yield { ...common, shard, spare: lend(lengths) };
    }
  }
  // On a queue the shards take the workers' memory, and the large statistics stay on this machine.
  const mostShards = executor.nearby ? undefined : wide?.mostShards;
  const nearby = { ...work, executor: executor.nearby ?? executor };
  for await (const output of runInOrder(accumulateShard, inputs(), limitedTo(mostShards, work))) {
    for (const [name, values] of Object.entries(output.statistics)) addVector(sums.statistics[name], values);
    sums.objective += output.objective;
    sums.count += output.count;
    sums.shards++;
    if (wide) {
      round.add(output.posteriors, executor);
      if (round.isFull() || sums.shards === data.shards.length)
        await round.sumInto(sums.statistics, address, wide.parts(prepared), nearby);
    }
    for (const spare of lent.splice(0, 1)) spares.shards.giveBack(spare);
    options.onShard?.(sums, round.isEmpty());
  }
  return sums;
}
