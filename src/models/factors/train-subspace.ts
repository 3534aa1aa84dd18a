// One run of the EM driver for one subspace. The large arrays are made once and overwritten by each iteration,
// since at 2,048 components and rank 400 a second copy of one would take 1.3 GB.
import { throwIfCancelled, yieldToEvents } from '../../core/work/executor.js';
import type { FloatArray, Matrix } from '../../core/arrays/matrix.js';
import { checkNumber } from '../../core/options.js';
import { giveUpMemory, spareMemoryOf } from '../../core/work/shared-zeros.js';
import { mapArrays } from '../../core/arrays/tensor.js';
import { executorOf } from '../../core/work/work.js';
import type { EmOptions, EmPosteriors, EmResult, EmSteps } from '../../em/contract.js';
import type { EmStatistics, EmUpdateContext } from '../../em/contract.js';
import { emOptionsOf, trainEm } from '../../em/train.js';
import type { Precision } from '../../numeric/precision.js';
import { sum } from '../../numeric/vectors.js';
import { groupCount, type Groups } from '../groups.js';
import { statisticsData, type OpenStatistics, type StatisticsBlock } from '../statistics/statistics-data.js';
import type { Ubm } from '../statistics/ubm.js';
import { productParts, type PreparedTraining, type SubspaceExpectation } from './subspace-expectation.js';
import { namingPlan, planTraining } from './subspace-plan.js';
import { bytesPerRow, emptySubspace, fillSubspace, precisionFor, type ExactOption } from './subspace.js';
import { updateLoadings } from './update-subspace.js';

/** Options that i-vectors, ISV and JFA share. */
export interface FactorOptions extends EmOptions, ExactOption {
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

export interface SubspacePlan<Fixed, Data = Float64Array> {
  readonly stage: string;
  readonly expectation: SubspaceExpectation<Fixed, Data>;
  /** Its loadings are overwritten. */
  readonly start: SubspaceState;
  readonly statistics: OpenStatistics;
  readonly groups: Groups;
  readonly summed?: boolean;
  /** Whether the expectation takes its blocks in the subspace's precision. */
  readonly rounded?: boolean;
  readonly minimumDivergence: boolean;
  readonly approximate?: boolean;
  /** All else that the result depends on. */
  readonly settings?: unknown;
  readonly fixed: (state: SubspaceState, precision: Precision) => Fixed;
  /** Re-estimates Σ, given the second-order sums that the new loadings explain. */
  readonly updateNoise?: (sums: EmStatistics, explained: Float64Array, context: EmUpdateContext) => Ubm;
}

export const FACTOR_ITERATIONS = 10;
/** A block exists in its thread, and as posteriors. */
const COPIES_IN_FLIGHT = 2;
/** A posterior's covariance falls as 1 / frames. Beyond this, float32 would lose it beside the square of its mean. */
const MOST_FLOAT32_FRAMES = 60_000;

type Rows = Pick<SubspacePlan<unknown>, 'statistics' | 'groups' | 'summed'>;

function hasLongRow({ statistics: { framesOf }, groups: { rows, starts }, summed }: Rows): boolean {
  const frames = Float64Array.from(rows, framesOf);
  const totals = summed
    ? Array.from(starts.subarray(1), (end, g) => sum(frames.subarray(starts[g], end)))
    : frames;
  return totals.some((count) => count > MOST_FLOAT32_FRAMES);
}

export async function trainSubspace<Fixed, Data extends FloatArray>(
  plan: SubspacePlan<Fixed, Data>,
  options: FactorOptions,
): Promise<EmResult<SubspaceState>> {
  const { expectation, start, statistics, groups, summed, minimumDivergence, updateNoise } = plan;
  const { means } = start.noise;
  const sizes = { components: means.rows, dimensions: means.cols, rank: start.loadings.cols };
  const precision =
    precisionFor(start.loadings, options) === 'float32' && !hasLongRow(plan) ? 'float32' : 'float64';
  const rows = summed ? groupCount(groups) : groups.rows.length;
  const { isWide, ...blocks } = planTraining(means, sizes.rank, rows, precision);
  const taskBytes = COPIES_IN_FLIGHT * blocks.blockRows * bytesPerRow(means, sizes.rank, precision);
  const taskMemory = checkNumber('taskMemory', options.taskMemory ?? 3e8, 0);
  const mostShards = Math.max(Math.floor(taskMemory / taskBytes), 1);
  const { weighted, grams } = emptySubspace(
    start.noise,
    sizes.rank,
    precision,
    spareMemoryOf(executorOf(options)),
  );
  const second = updateNoise !== undefined;

  const steps: EmSteps<SubspaceState, PreparedTraining<Fixed>, StatisticsBlock<Data>, EmPosteriors> = {
    ...expectation,
    settings: [minimumDivergence, plan.settings],
    arithmetic: [precision, isWide, blocks],
    approximate: plan.approximate,
    async prepare(state, { signal }) {
      // New views, so that no executor takes these for the arrays that it shared an iteration ago.
      const renewed = mapArrays([weighted, grams], (array) => array.subarray()) as Matrix<FloatArray>[];
      const subspace = { weighted: renewed[0], grams: renewed[1], noise: state.noise };
      for (const filling = fillSubspace(subspace, state.loadings); !filling.next().done;) {
        await yieldToEvents();
        throwIfCancelled(signal);
      }
      return { ...sizes, subspace, fixed: plan.fixed(state, precision), isWide, withSecond: second };
    },
    wide: isWide ? { ...expectation.wide, parts: productParts, mostShards } : undefined,
    async update({ loadings, noise }, sums, context) {
      const executor = executorOf(context.work);
      const work = { ...context.work, executor: executor.nearby ?? executor };
      const settings = { ...sizes, precision, minimumDivergence, withExplained: second } as const;
      const explained = await updateLoadings(loadings, sums, settings, { ...context, work });
      return { loadings, noise: updateNoise?.(sums, explained, context) ?? noise };
    },
  };
  const named = statisticsData(statistics, groups, {
    ...namingPlan(means, sizes.rank, rows),
    summed,
    second,
  });
  const data = {
    ...statisticsData<Data>(statistics, groups, {
      ...blocks,
      summed,
      second,
      ...(plan.rounded && { precision }),
    }),
    fingerprint: () => named.fingerprint(),
  };
  const iterations = options.iterations ?? FACTOR_ITERATIONS;
  const trained = await trainEm(steps, start, data, { ...emOptionsOf(options, plan.stage), iterations });
  giveUpMemory([weighted.data, grams.data]);
  return trained;
}
