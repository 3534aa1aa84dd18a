// The E-step for one subspace. Models differ only in what they take from the statistics first.
import type { Address } from '../../core/work/executor.js';
import { rowOf, type Matrix } from '../../core/arrays/matrix.js';
import type { EmSteps, EmStatistics, WidePart, WideSteps } from '../../em/contract.js';
import { packedLength } from '../../numeric/cholesky.js';
import { callKernel } from '../../numeric/kernels.js';
import { addVector } from '../../numeric/scaled-rows.js';
import { sum } from '../../numeric/vectors.js';
import type { StatisticsBlock } from '../statistics/statistics-data.js';
import type { FactorPosteriors, Subspace, Sums } from './subspace.js';

export interface SubspaceSizes {
  readonly components: number;
  readonly dimensions: number;
  readonly rank: number;
}

export interface PreparedTraining<Fixed> extends SubspaceSizes {
  readonly subspace: Subspace;
  /** What the model's own step needs. */
  readonly fixed: Fixed;
  /** Whether `moments` and `cross` are too large to exist for each shard. */
  readonly isWide: boolean;
  readonly withSecond: boolean;
}

/** A block's statistics, less what other terms explain, and the factors' posteriors with their moments. */
export type Observation = Sums & FactorPosteriors;

/** Components `start` up to `end`. */
export type ComponentRange = SubspaceSizes & { readonly start: number; readonly end: number };

export type SubspaceExpectation<Fixed> = Pick<
  EmSteps<unknown, PreparedTraining<Fixed>, StatisticsBlock>,
  'module' | 'name' | 'zeros' | 'large' | 'accumulate'
> & { readonly wide: Pick<WideSteps<unknown>, 'accumulate'> };

/** From about this many rows, packing the right operand is a small part of a product's time. */
const PART_COMPONENTS = 96;

/** The lengths of Σ N E[w wᵀ], packed for each component, and of Σ F E[w]ᵀ. */
export function largeLengths({ components, dimensions, rank }: SubspaceSizes): {
  moments: number;
  cross: number;
} {
  return { moments: components * packedLength(rank), cross: components * dimensions * rank };
}

export function componentParts({
  components,
  dimensions,
  rank,
}: SubspaceSizes): (WidePart & { description: ComponentRange })[] {
  const count = Math.ceil(components / PART_COMPONENTS);
  return Array.from({ length: count }, (_, part) => {
    const [start, end] = [part, part + 1].map((edge) => Math.round((edge * components) / count));
    const [from, to] = [start, end].map((edge) => largeLengths({ components: edge, dimensions, rank }));
    return {
      description: { components, dimensions, rank, start, end },
      ranges: { moments: [from.moments, to.moments], cross: [from.cross, to.cross] },
    };
  });
}

/** target += (columns `start` up to `end` of a)ᵀ b, where a and b have the same rows. */
function addCrossProduct(target: Float64Array, a: Matrix, start: number, end: number, b: Float64Array): void {
  const cols = b.length / a.rows;
  callKernel(
    'product_f64',
    end - start,
    cols,
    a.rows,
    1,
    a.cols,
    cols,
    1,
    1,
    1,
    a.data.subarray(start),
    b,
    target,
  );
}

function addPosteriors(range: ComponentRange, posteriors: EmStatistics, sums: EmStatistics): void {
  const { components, dimensions, start, end } = range;
  const rows = posteriors.zeroth.length / components;
  const zeroth = { rows, cols: components, data: posteriors.zeroth };
  const first = { rows, cols: components * dimensions, data: posteriors.first };
  addCrossProduct(sums.moments, zeroth, start, end, posteriors.moments);
  addCrossProduct(sums.cross, first, start * dimensions, end * dimensions, posteriors.means);
}

function addRows(total: Float64Array, matrix: Matrix): void {
  for (let row = 0; row < matrix.rows; row++) addVector(total, rowOf(matrix, row));
}

/** The steps to export at `address`. `observe` may overwrite its block. */
export function subspaceExpectation<Fixed>(
  address: Address,
  observe: (subspace: Subspace, block: StatisticsBlock, fixed: Fixed) => Observation,
): SubspaceExpectation<Fixed> {
  return {
    ...address,
    zeros(prepared) {
      const { components, dimensions, rank, withSecond } = prepared;
      const lengths = {
        rows: 1,
        counts: components,
        prior: packedLength(rank),
        ...(withSecond && { second: components * dimensions }),
      };
      return Object.fromEntries(
        Object.entries(lengths).map(([name, length]) => [name, new Float64Array(length)]),
      );
    },
    large: largeLengths,
    accumulate(prepared, block, sums) {
      const { zeroth, first, means, moments, gain } = observe(prepared.subspace, block, prepared.fixed);
      sums.rows[0] += zeroth.rows;
      addRows(sums.counts, zeroth);
      addRows(sums.prior, moments);
      if (block.second) addRows(sums.second, block.second);
      const contribution = { objective: gain, count: sum(zeroth.data) };
      const posteriors = { zeroth: zeroth.data, first: first.data, means: means.data, moments: moments.data };
      if (prepared.isWide) return { ...contribution, posteriors };
      addPosteriors({ ...prepared, start: 0, end: prepared.components }, posteriors, sums);
      return contribution;
    },
    wide: {
      accumulate: (range, posteriors, sums) => addPosteriors(range as ComponentRange, posteriors, sums),
    },
  };
}
