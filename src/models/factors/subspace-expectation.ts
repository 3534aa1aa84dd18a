// The E-step for one subspace. Models differ only in what they take from the statistics first.
import type { Address } from '../../core/work/executor.js';
import type { FloatArray, Matrix } from '../../core/arrays/matrix.js';
import type { EmPosteriors, EmSteps, EmStatistics, WidePart, WideSteps } from '../../em/contract.js';
import { packedLength } from '../../numeric/cholesky.js';
import { clamp } from '../../numeric/clamp.js';
import { addProduct } from '../../numeric/multiply.js';
import { inPrecision, newFloats, precisionOfData } from '../../numeric/precision.js';
import { sum } from '../../numeric/vectors.js';
import type { StatisticsBlock } from '../statistics/statistics-data.js';
import { sumsFor, type FactorPosteriors } from './infer-factors.js';
import type { Subspace } from './subspace.js';

export interface SubspaceSizes {
  readonly components: number;
  readonly dimensions: number;
  readonly rank: number;
}

export interface PreparedTraining<Fixed> extends SubspaceSizes {
  readonly subspace: Subspace;
  /** What the model's own step needs. */
  readonly fixed: Fixed;
  /** Whether `moments` and `cross` exist once, rather than for each shard. */
  readonly isWide: boolean;
  readonly withSecond: boolean;
}

/** Blocks are float64, unless the model's plan asks for them in the subspace's precision. */
export type SubspaceExpectation<Fixed, Data = Float64Array> = Pick<
  EmSteps<unknown, PreparedTraining<Fixed>, StatisticsBlock<Data>, EmPosteriors>,
  'module' | 'name' | 'zeros' | 'large' | 'accumulate'
> & { readonly wide: Pick<WideSteps<unknown, EmPosteriors>, 'accumulate'> };

/** A large statistic is the sum of leftᵀ right, two posteriors. So some of its rows need only those columns of `left`. */
interface Product {
  readonly name: 'moments' | 'cross';
  readonly left: string;
  readonly right: string;
  readonly rows: number;
  readonly cols: number;
}

const WANTED_PARTS = 32;
/** Enough to outweigh a task and the reading of `right`, and little enough to send. */
const LEAST_PART_BYTES = 4 << 20;
const MOST_PART_BYTES = 16 << 20;

/** Σ N E[w wᵀ], packed, in a column for each component; and Σ F E[w]ᵀ. */
function productsOf({ components, dimensions, rank }: SubspaceSizes): Product[] {
  return [
    { name: 'moments', left: 'moments', right: 'zeroth', rows: packedLength(rank), cols: components },
    { name: 'cross', left: 'first', right: 'means', rows: components * dimensions, cols: rank },
  ];
}

function largeLengths(sizes: SubspaceSizes): Record<string, number> {
  return Object.fromEntries(productsOf(sizes).map(({ name, rows, cols }) => [name, rows * cols]));
}

export function accumulatorBytes(sizes: SubspaceSizes): number {
  return Float64Array.BYTES_PER_ELEMENT * sum(Object.values(largeLengths(sizes)));
}

/** The start and end of each of `count` even runs. */
export function evenRanges(length: number, count: number): [number, number][] {
  const edge = (run: number): number => Math.round((run * length) / count);
  return Array.from({ length: count }, (_, run) => [edge(run), edge(run + 1)]);
}

export function productParts(sizes: SubspaceSizes): WidePart[] {
  const bytes = clamp(accumulatorBytes(sizes) / WANTED_PARTS, LEAST_PART_BYTES, MOST_PART_BYTES);
  return productsOf(sizes).flatMap((product) => {
    const { name, left, right, rows, cols } = product;
    const count = Math.min(Math.ceil((Float64Array.BYTES_PER_ELEMENT * rows * cols) / bytes), rows);
    return evenRanges(rows, count).map(([start, end]) => ({
      description: { ...product, rows: end - start },
      ranges: { [name]: [start * cols, end * cols] as const },
      slices: { [left]: [start, end, rows] as const, [right]: [0, cols, cols] as const },
    }));
  });
}

function addPosteriors(
  { name, left, right, rows, cols }: Product,
  posteriors: EmPosteriors,
  sums: EmStatistics,
): void {
  const count = posteriors[right].length / cols;
  addProduct(
    { rows, cols, data: sums[name] },
    { rows: count, cols: rows, data: posteriors[left] },
    { rows: count, cols, data: posteriors[right] },
    { transposeA: true },
  );
}

function addRows(total: Float64Array, matrix: Matrix<FloatArray>): void {
  const ones = newFloats(1, matrix.rows, precisionOfData(matrix));
  ones.data.fill(1);
  addProduct({ rows: 1, cols: total.length, data: total }, ones, matrix);
}

/**
 * The steps to export at `address`. `observe` takes from its block what other terms explain, in place, and finds
 * the factors' posteriors with their moments.
 */
export function subspaceExpectation<Fixed, Data extends FloatArray = Float64Array>(
  address: Address,
  observe: (subspace: Subspace, block: StatisticsBlock<Data>, fixed: Fixed) => FactorPosteriors,
): SubspaceExpectation<Fixed, Data> {
  return {
    ...address,
    zeros: ({ components, dimensions, rank, withSecond }) => ({
      rows: new Float64Array(1),
      counts: new Float64Array(components),
      prior: new Float64Array(packedLength(rank)),
      ...(withSecond && { second: new Float64Array(components * dimensions) }),
    }),
    large: largeLengths,
    accumulate(prepared, block, sums) {
      const { means, moments, gain } = observe(prepared.subspace, block, prepared.fixed);
      sums.rows[0] += means.rows;
      addRows(sums.counts, block.zeroth);
      addRows(sums.prior, moments);
      if (block.second) addRows(sums.second, block.second);
      const contribution = { objective: gain, count: sum(block.zeroth.data) };
      const { zeroth, first } = sumsFor(prepared.subspace, block);
      const posteriors = {
        zeroth: zeroth.data,
        first: first.data,
        means: inPrecision(means, precisionOfData(moments)).data,
        moments: moments.data,
      };
      if (prepared.isWide) return { ...contribution, posteriors };
      for (const product of productsOf(prepared)) addPosteriors(product, posteriors, sums);
      return contribution;
    },
    wide: { accumulate: (product, posteriors, sums) => addPosteriors(product as Product, posteriors, sums) },
  };
}
