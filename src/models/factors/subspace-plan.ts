// How the rows of a training are divided. It follows from the model and the data, never from the executor.
import type { Matrix } from '../../core/arrays/matrix.js';
import type { Precision } from '../../numeric/precision.js';
import type { BlockPlan } from '../statistics/statistics-data.js';
import { accumulatorBytes } from './subspace-expectation.js';
import { blockRows, bytesPerRow } from './subspace.js';

const WANTED_SHARDS = 8;
/** About half a second of products, and the most that a shard reads. */
const SHARD_OPERATIONS = 2e10;
const SHARD_BYTES = 1 << 30;
/** Each shard may have accumulators up to the first size, or up to the second if the rows far outweigh them. */
const SMALL_ACCUMULATOR_BYTES = 8 << 20;
const MOST_ACCUMULATOR_BYTES = 48 << 20;
const OUTWEIGHING = 64;
/** With more data, shards grow until they outweigh their accumulators, as long as there are this many. */
const MANY_SHARDS = 64;
const MOST_BLOCK_BYTES = 64 << 20;

const accumulatorsOf = ({ rows, cols }: Matrix, rank: number): number =>
  accumulatorBytes({ components: rows, dimensions: cols, rank });

/** Shards that outweigh merging their accumulators, yet finish quickly. */
export function planBlocks(means: Matrix, rank: number, rows: number): BlockPlan {
  const block = blockRows(means, rank);
  const most = Math.min(
    SHARD_OPERATIONS / (accumulatorsOf(means, rank) / 2 + 2 * rank ** 3),
    SHARD_BYTES / bytesPerRow(means, 0),
  );
  return { blockRows: block, shardRows: Math.max(Math.ceil(Math.min(rows / WANTED_SHARDS, most)), block) };
}

/** The first release's plan, by which checkpoints are still named so that its own are found. */
export function namingPlan(means: Matrix, rank: number, rows: number): BlockPlan {
  const plan = planBlocks(means, rank, rows);
  return accumulatorsOf(means, rank) > MOST_ACCUMULATOR_BYTES ? { ...plan, shardRows: plan.blockRows } : plan;
}

/** On the wide route the accumulators exist once, and a shard is one block, of at most half their size. */
export function planTraining(
  means: Matrix,
  rank: number,
  rows: number,
  precision: Precision,
): BlockPlan & { readonly isWide: boolean } {
  const bytes = accumulatorsOf(means, rank);
  const outweighingRows = (OUTWEIGHING * bytes) / bytesPerRow(means, rank, precision);
  if (bytes > (rows < outweighingRows ? SMALL_ACCUMULATOR_BYTES : MOST_ACCUMULATOR_BYTES)) {
    const block = blockRows(means, rank, precision, Math.min(bytes / 2, MOST_BLOCK_BYTES));
    return { isWide: true, blockRows: block, shardRows: block };
  }
  const plan = planBlocks(means, rank, rows);
  const shardRows = Math.max(plan.shardRows, Math.ceil(Math.min(rows / MANY_SHARDS, outweighingRows)));
  return { ...plan, shardRows, isWide: false };
}
