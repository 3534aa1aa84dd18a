// One run of the EM driver for one subspace. The large arrays are made once and overwritten by each iteration,
// since at 2,048 components and rank 400 a second copy of one would take 1.3 GB.
import { throwIfCancelled, yieldToEvents } from '../../core/work/executor.js';
import type { Matrix } from '../../core/arrays/matrix.js';
import { checkNumber } from '../../core/options.js';
import { sharedMemoryOf } from '../../core/work/shared-zeros.js';
import { mapArrays } from '../../core/arrays/tensor.js';
import { executorOf } from '../../core/work/work.js';
import type { EmOptions, EmResult, EmSteps, EmStatistics, EmUpdateContext } from '../../em/contract.js';
import { emOptionsOf, trainEm } from '../../em/train.js';
import { groupCount, type Groups } from '../groups.js';
import {
  statisticsData,
  type BlockPlan,
  type OpenStatistics,
  type StatisticsBlock,
} from '../statistics/statistics-data.js';
import type { Ubm } from '../statistics/ubm.js';
import {
  componentParts,
  largeLengths,
  type PreparedTraining,
  type SubspaceExpectation,
} from './subspace-expectation.js';
import { blockRows, bytesPerRow, emptySubspace, fillComponent } from './subspace.js';
import { updateLoadings } from './update-subspace.js';

/** Options that i-vectors, ISV and JFA share. */
export interface FactorOptions extends EmOptions {
  /** The cap, for each stage. 10 by default. */
  readonly iterations?: number;
  readonly seed?: number;
  /** Bytes that a large model's tasks may hold at once; more lets more threads work. 300 MB by default. */
  readonly taskMemory?: number;
}

export interface SubspaceState {
  readonly loadings: Matrix;
  /** The UBM, with the residual variances if those are trained. */
  readonly noise: Ubm;
}

export interface SubspacePlan<Fixed> {
  readonly stage: string;
  readonly expectation: SubspaceExpectation<Fixed>;
  /** Its loadings are overwritten. */
  readonly start: SubspaceState;
  readonly statistics: OpenStatistics;
  readonly groups: Groups;
  readonly summed?: boolean;
  readonly minimumDivergence: boolean;
  readonly approximate?: boolean;
  /** All else that the result depends on. */
  readonly settings?: unknown;
  readonly fixed: (state: SubspaceState) => Fixed;
  /** Re-estimates Σ, given the second-order sums that the new loadings explain. */
  readonly updateNoise?: (sums: EmStatistics, explained: Float64Array, context: EmUpdateContext) => Ubm;
}

export const FACTOR_ITERATIONS = 10;
/** Above this, the accumulators exist once. */
const MOST_NARROW_BYTES = 48 << 20;
const WANTED_SHARDS = 8;
/** About half a second of products, and the most that a shard reads. */
const SHARD_OPERATIONS = 2e10;
const SHARD_BYTES = 1 << 30;
/** A block exists in its thread, in transit, and as garbage. */
const COPIES_IN_FLIGHT = 3;

/** Shard sizes: large enough to outweigh merging their accumulators, and small enough to finish quickly. */
export function planBlocks(means: Matrix, rank: number, rows: number): BlockPlan {
  const block = blockRows(means, rank);
  const { moments, cross } = largeLengths({ components: means.rows, dimensions: means.cols, rank });
  const most = Math.min(
    SHARD_OPERATIONS / (4 * (moments + cross) + 2 * rank ** 3),
    SHARD_BYTES / bytesPerRow(means, 0),
  );
  return { blockRows: block, shardRows: Math.max(Math.ceil(Math.min(rows / WANTED_SHARDS, most)), block) };
}

export function trainSubspace<Fixed>(
  plan: SubspacePlan<Fixed>,
  options: FactorOptions,
): Promise<EmResult<SubspaceState>> {
  const { expectation, start, groups, summed, minimumDivergence, updateNoise } = plan;
  const { means } = start.noise;
  const sizes = { components: means.rows, dimensions: means.cols, rank: start.loadings.cols };
  const lengths = largeLengths(sizes);
  const isWide = 8 * (lengths.moments + lengths.cross) > MOST_NARROW_BYTES;
  const blocks = planBlocks(means, sizes.rank, summed ? groupCount(groups) : groups.rows.length);
  const taskBytes = COPIES_IN_FLIGHT * blocks.blockRows * bytesPerRow(means, sizes.rank);
  const mostShards = Math.max(
    Math.floor(checkNumber('taskMemory', options.taskMemory ?? 3e8, 0) / taskBytes),
    1,
  );
  const subspace = emptySubspace(means, sizes.rank, sharedMemoryOf(executorOf(options)));

  const steps: EmSteps<SubspaceState, PreparedTraining<Fixed>, StatisticsBlock> = {
    ...expectation,
    settings: [minimumDivergence, plan.settings],
    approximate: plan.approximate,
    async prepare(state, { signal }) {
      for (let c = 0; c < sizes.components; c++) {
        fillComponent(subspace, state.loadings, state.noise, c);
        await yieldToEvents();
        throwIfCancelled(signal);
      }
      // New views, so that no executor takes these for the arrays that it shared an iteration ago.
      const renewed = mapArrays(subspace, (array) => array.subarray()) as typeof subspace;
      return {
        ...sizes,
        subspace: renewed,
        fixed: plan.fixed(state),
        isWide,
        withSecond: updateNoise !== undefined,
      };
    },
    wide: isWide ? { ...expectation.wide, parts: componentParts, mostShards } : undefined,
    async update({ loadings, noise }, sums, context) {
      const executor = executorOf(context.work);
      const work = { ...context.work, executor: executor.nearby ?? executor };
      const settings = { ...sizes, minimumDivergence, withExplained: updateNoise !== undefined };
      const explained = await updateLoadings(loadings, sums, settings, { ...context, work });
      return { loadings, noise: updateNoise?.(sums, explained, context) ?? noise };
    },
  };
  const data = statisticsData(plan.statistics, groups, {
    ...blocks,
    ...(isWide && { shardRows: blocks.blockRows }),
    summed,
    second: updateNoise !== undefined,
  });
  const iterations = options.iterations ?? FACTOR_ITERATIONS;
  return trainEm(steps, start, data, { ...emOptionsOf(options, plan.stage), iterations });
}
