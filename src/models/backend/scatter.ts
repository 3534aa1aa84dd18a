// One pass over grouped vectors gives all that whitening, LDA, WCCN and PLDA need.
import { defineTask, inlineExecutor, type Task } from '../../core/work/executor.js';
import { rowOf, zeroMatrix, type Matrix } from '../../core/arrays/matrix.js';
import { checkCapacity } from '../../core/work/capacity.js';
import { executorOf, runInOrder, type WorkOptions } from '../../core/work/work.js';
import { multiply } from '../../numeric/multiply.js';
import { addScaledRows, addVector } from '../../numeric/scaled-rows.js';
import { addScaled, sum } from '../../numeric/vectors.js';
import { dealGroups, groupCount, groupMeans, groupSizes, type Groups } from '../groups.js';
import { applyTransform, centredOn, type VectorTransform } from './transform.js';
import { pickVectors, type OpenVectors } from './vector-source.js';

export interface Scatter {
  /** Each group's number of vectors. */
  readonly counts: Float64Array;
  /** groups × dimensions. */
  readonly means: Matrix;
  /** The sum of the outer products of the vectors, each about its group's mean. */
  readonly within: Matrix;
}

interface ShardInput {
  readonly vectors: OpenVectors['vectors'];
  readonly groups: Groups;
  readonly transform: VectorTransform;
}

const SHARD_VALUES = 1 << 21;

export const scatterShard: Task<ShardInput, Omit<Scatter, 'counts'>> = defineTask(
  import.meta.url,
  'scatterShard',
  ({ vectors, groups: { rows, starts }, transform }) => {
    const block = applyTransform(transform, pickVectors(vectors, rows));
    const means = groupMeans(block, starts);
    for (let g = 0; g < means.rows; g++) {
      for (let row = starts[g]; row < starts[g + 1]; row++) addVector(rowOf(block, row), rowOf(means, g), -1);
    }
    return { means, within: multiply(block, block, { transposeA: true }) };
  },
);

/** The scatter of the vectors after `transform`. Memory follows the number of groups. */
export async function scatterOf(
  source: OpenVectors,
  groups: Groups,
  transform: VectorTransform,
  work: WorkOptions,
): Promise<Scatter> {
  const shards = dealGroups(groups, Math.ceil(SHARD_VALUES / source.dimensions));
  const executor = shards.length > 1 ? executorOf(work) : inlineExecutor;
  const common = executor.share({ vectors: source.vectors, transform });
  const { cols } = applyTransform(transform, zeroMatrix(0, source.dimensions));
  // Whatever is fitted to a scatter holds several matrices of its size.
  const square = Float64Array.BYTES_PER_ELEMENT * cols * cols;
  const needs = {
    memory: 6 * square,
    taskMemory: square,
    smaller: 'Use shorter vectors, with a lower `rank`',
  };
  checkCapacity(`The scatter of ${cols} dimensions`, needs, { executor });
  const means = zeroMatrix(groupCount(groups), cols);
  const within = zeroMatrix(cols, cols);
  const inputs = shards.map((shard) => ({ ...common, groups: shard }));
  let filled = 0;
  for await (const shard of runInOrder(scatterShard, inputs, { ...work, executor })) {
    means.data.set(shard.means.data, filled);
    filled += shard.means.data.length;
    addVector(within.data, shard.within.data);
  }
  return { counts: groupSizes(groups.starts), means, within };
}

export function weightedMean(vectors: Matrix, weights: Float64Array): Float64Array {
  const mean = new Float64Array(vectors.cols);
  const total = sum(weights);
  weights.forEach((weight, row) => addScaled(mean, rowOf(vectors, row), weight / total));
  return mean;
}

/** Σ weight · a bᵀ over the rows. */
export function weightedProducts(a: Matrix, b: Matrix, weights: Float64Array): Matrix {
  const weighted = zeroMatrix(b.rows, b.cols);
  addScaledRows(weighted.data, b.data, weights);
  return multiply(a, weighted, { transposeA: true });
}

/** The sum of the outer products of the groups' means about `mean`, each as often as it has vectors. */
export function betweenScatter({ counts, means }: Scatter, mean: Float64Array): Matrix {
  const centred = centredOn(means, mean);
  return weightedProducts(centred, centred, counts);
}
