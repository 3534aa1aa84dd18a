import { addressOf, loadAddress } from '../core/work/address.js';
import { defineTask, inlineExecutor, yieldToEvents, type Address, type Task } from '../core/work/executor.js';
import { executorOf, runInOrder, type WorkOptions } from '../core/work/work.js';
import { addVector } from '../numeric/scaled-rows.js';
import type { EmData, EmPosteriors, EmSteps, ShardReader, EmStatistics } from './contract.js';
import { createPacker, type PackedPosteriors, type PackingPlan } from './posteriors.js';
import { createSpares, zeroed, type TrainingSpares } from './spares.js';
import { createRound } from './wide.js';

type AnySteps = EmSteps<unknown, unknown, unknown, EmPosteriors>;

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
  /** For steps with a `wide` route. */
  readonly packing?: PackingPlan;
}

type ShardOutput = Omit<Expectation, 'shards'> & { readonly posteriors?: PackedPosteriors };

export const accumulateShard: Task<ShardInput, ShardOutput> = defineTask(
  import.meta.url,
  'accumulateShard',
  async (input) => {
    const steps = await loadAddress<AnySteps>(input.steps);
    const reader = await loadAddress<ShardReader<unknown, unknown, unknown>>(input.reader);
    const large = input.spare ? zeroed(input.spare) : createSpares().take(input.lengths, inlineExecutor);
    const sums = { objective: 0, count: 0, statistics: { ...steps.zeros(input.prepared), ...large } };
    const blocks = reader.blocks(input.source, input.shard, input.check);
    if (steps.accumulateShard)
      return { ...sums, ...(await steps.accumulateShard(input.prepared, blocks, sums.statistics)) };
    const packer = input.packing && createPacker(input.packing);
    for (const block of blocks) {
      const { objective, count, posteriors } = steps.accumulate(input.prepared, block, sums.statistics);
      sums.objective += objective;
      sums.count += count;
      if (posteriors !== undefined) packer?.add(posteriors);
      await yieldToEvents();
    }
    return { ...sums, posteriors: packer?.finish() };
  },
);

export interface ExpectationOptions extends WorkOptions {
  /** Whether to look for NaN and infinity in the data. */
  readonly check: boolean;
  readonly spares: TrainingSpares;
  /** Sums to go on from. */
  readonly resumeFrom?: Expectation;
  /** Called after each shard. `whole` says that the sums cover every shard so far, and so could be saved. */
  readonly onShard?: (sums: Expectation, whole: boolean) => void;
}

/** One E-step over all the data. Shards merge in order, so the executor changes no bit of the result. */
export async function expectation<Model, Prepared, Block, Posteriors extends EmPosteriors>(
  steps: EmSteps<Model, Prepared, Block, Posteriors>,
  model: Model,
  data: EmData<Block>,
  options: ExpectationOptions,
): Promise<Expectation> {
  const portable = steps.module !== undefined && steps.name !== undefined;
  const executor = portable && (data.shards.length > 1 || steps.wide) ? executorOf(options) : inlineExecutor;
  const address = addressOf(steps);
  const prepared = executor.share(await steps.prepare(model, options));
  const { wide } = steps;
  const { spares, resumeFrom, signal } = options;
  const lengths = steps.large?.(prepared) ?? {};

  const large = spares.total.take(lengths, executorOf(options));
  spares.total.giveBack(large); // for the next iteration
  const totals = { ...steps.zeros(prepared), ...zeroed(large) };
  for (const [name, values] of Object.entries(resumeFrom?.statistics ?? {})) totals[name].set(values);
  const sums = { shards: 0, objective: 0, count: 0, ...resumeFrom, statistics: totals };
  const round =
    wide &&
    createRound({
      steps: address,
      parts: wide.parts(prepared),
      mostShards: wide.mostShards,
      totals,
      executor,
      signal,
      free: spares.posteriors,
    });
  const common = {
    steps: address,
    reader: addressOf(data.reader),
    prepared,
    source: data.source,
    check: options.check,
    lengths: wide ? {} : lengths,
  };
  const lent: EmStatistics[] = [];
  function* inputs(): Generator<ShardInput> {
    for (const shard of data.shards.slice(sums.shards)) {
      if (round) yield { ...common, shard, packing: round.nextPlan() };
      else if (executor.nearby) yield { ...common, shard };
      else yield { ...common, shard, spare: lent[lent.push(spares.shards.take(lengths, executor)) - 1] };
    }
  }
  const work = { executor: round?.executor ?? executor, signal };
  for await (const output of runInOrder(accumulateShard, inputs(), work)) {
    for (const [name, values] of Object.entries(output.statistics)) addVector(totals[name], values);
    sums.objective += output.objective;
    sums.count += output.count;
    sums.shards++;
    if (output.posteriors) await round?.add(output.posteriors, sums.shards === data.shards.length);
    for (const spare of lent.splice(0, 1)) spares.shards.giveBack(spare);
    options.onShard?.(sums, round?.isEmpty() ?? true);
  }
  return sums;
}
