// Length-normalised DTW costs between lists of tokens, computed in parallel and delivered in order.
import { SonorantError } from '../../core/errors.js';
import { defineTask } from '../../core/work/executor.js';
import { zeroFrames } from '../../core/arrays/matrix.js';
import { formatCount } from '../../core/text/text.js';
import { reportProgress, runInOrder, type WorkOptions } from '../../core/work/work.js';
import { frameWidth, type Items } from '../../data/items/items.js';
import {
  tokenArray,
  tokenFrames,
  tokenLength,
  type TokenArrayOption,
} from '../../data/tokens/token-frames.js';
import { openHandle, shareDataset, type DatasetHandle } from '../../data/dataset/share-dataset.js';
import {
  checkValues,
  dtwSettings,
  sequenceOf,
  type DtwOptions,
  type Sequence,
} from '../../numeric/dtw-input.js';
import { sequenceCost, sequenceDistances } from '../../numeric/dtw.js';

/** Positions `start` to `end` in an order of tokens. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Asks for the cost from each token of `from` to each of `to`. */
export interface CostBlock {
  readonly from: Span;
  readonly to: Span;
  /** Leaves out the tokens of `to` that do not come later in the order. Their costs mean nothing. */
  readonly laterOnly?: boolean;
}

export interface TokenCostOptions extends DtwOptions, TokenArrayOption, WorkOptions {}

interface CostJob {
  readonly handle: DatasetHandle<Items>;
  readonly array: string;
  readonly settings: Required<DtwOptions>;
  readonly order: Uint32Array;
  readonly blocks: readonly CostBlock[];
}

const MOST_PAIRS = 2 ** 36;
/** In multiplications, with an allowance for each call: a tenth of a second natively. */
const TASK_WORK = 4e9;
const CALL_WORK = 4e4;
const TASK_COSTS = 2 ** 20;
const KEPT_VALUES = 2 ** 23;
const VECTORS_AT_ONCE = 256;

const sizeOf = ({ start, end }: Span): number => end - start;
export const pairsIn = ({ from, to }: CostBlock): number => sizeOf(from) * sizeOf(to);

/** Single vectors as the frames of one sequence, whose frame distances are then their costs. */
function joinVectors(vectors: readonly Sequence[]): Sequence {
  const joined = zeroFrames(vectors.length, vectors[0].frames.cols);
  vectors.forEach(({ frames }, row) => joined.data.set(frames.data, row * joined.cols));
  return sequenceOf(joined, `the items from ${vectors[0].name} on`);
}

export const measureCosts = defineTask(import.meta.url, 'measureCosts', async (job: CostJob) => {
  const { array, settings, order } = job;
  const tokens = await openHandle(job.handle);
  const kept = new Map<number, Sequence>();
  let keptValues = 0;

  async function load({ start, end }: Span): Promise<Sequence[]> {
    const sequences: Sequence[] = [];
    for (const token of order.subarray(start, end)) {
      let sequence = kept.get(token);
      if (!sequence) {
        sequence = sequenceOf(await tokenFrames(tokens, array, token), `item ${tokens.idAt(token)}`);
        if (sequence.frames.rows === 1) checkValues(sequence, settings.distance);
        if ((keptValues += sequence.frames.data.length) < KEPT_VALUES) kept.set(token, sequence);
      }
      sequences.push(sequence);
    }
    return sequences;
  }

  const costs = new Float64Array(job.blocks.reduce((total, block) => total + pairsIn(block), 0));
  const areVectors = (sequences: Sequence[]): boolean => sequences.every(({ frames }) => frames.rows === 1);
  let offset = 0;
  for (const { from, to, laterOnly } of job.blocks) {
    const rows = await load(from);
    const joinedRows = areVectors(rows) && joinVectors(rows);
    for (
      let start = laterOnly ? Math.max(to.start, from.start) : to.start;
      start < to.end;
      start += VECTORS_AT_ONCE
    ) {
      const columns = await load({ start, end: Math.min(start + VECTORS_AT_ONCE, to.end) });
      const table =
        joinedRows &&
        areVectors(columns) &&
        sequenceDistances(joinedRows, joinVectors(columns), settings.distance);
      rows.forEach((row, i) => {
        const at = offset + i * sizeOf(to) + start - to.start;
        for (let j = laterOnly ? Math.max(0, from.start + i + 1 - start) : 0; j < columns.length; j++) {
          costs[at + j] = table
            ? table.data[i * table.cols + j]
            : sequenceCost(row, columns[j], settings).normalisedCost;
        }
      });
    }
    offset += sizeOf(from) * sizeOf(to);
  }
  return costs;
});

export interface CostPlan<Block> {
  readonly stage: string;
  /** The tokens, by the positions that spans name. */
  readonly order: Uint32Array;
  readonly blocks: Iterable<Block>;
  /** The sum of `pairsIn` over the blocks. */
  readonly pairs: number;
}

/** Refuses a test that would take days. */
export function checkPairCount(pairs: number): void {
  if (pairs <= MOST_PAIRS) return;
  throw new SonorantError('limit', {
    problem: `The test would compare ${formatCount(pairs)} pairs of tokens, and the limit is ${formatCount(MOST_PAIRS)}.`,
    remedy: 'Take a sample, with `maxTokens` or `maxAcross`.',
  });
}

/** Calls `take` for each `from` token of each block, in order, with its costs to the block's `to` tokens. */
export async function forEachCostRow<Block extends CostBlock>(
  tokens: Items,
  plan: CostPlan<Block>,
  take: (block: Block, position: number, costs: Float64Array) => void,
  options: TokenCostOptions,
): Promise<void> {
  const array = tokenArray(tokens, options);
  const settings = dtwSettings(options);
  const total = plan.pairs;
  const dims = frameWidth(tokens.arrays, array);
  const framesBefore = new Float64Array(plan.order.length + 1);
  plan.order.forEach(
    (token, at) => (framesBefore[at + 1] = framesBefore[at] + tokenLength(tokens, array, token)),
  );
  const framesIn = ({ start, end }: Span): number => framesBefore[end] - framesBefore[start];
  const callWork = framesBefore[plan.order.length] > plan.order.length ? CALL_WORK : 0;

  const { handle, work } = shareDataset(tokens, options);
  const order = work.executor.share(plan.order);
  const underWay: { block: Block; from: Span }[][] = [];
  function* jobs(): Generator<CostJob> {
    let parts: { block: Block; from: { start: number; end: number } }[] = [];
    let load = 0;
    function finishJob(): CostJob {
      const blocks = parts.map(({ block: { to, laterOnly }, from }) => ({
        from,
        to: { start: to.start, end: to.end },
        laterOnly,
      }));
      underWay.push(parts);
      [parts, load] = [[], 0];
      return { handle, array, settings, order, blocks };
    }
    for (const block of plan.blocks) {
      for (let start = block.from.start; start < block.from.end; start++) {
        if (parts.at(-1)?.block !== block) parts.push({ block, from: { start, end: start } });
        parts[parts.length - 1].from.end++;
        const frames = framesIn({ start, end: start + 1 });
        const rowWork = frames * framesIn(block.to) * (dims + 16) + callWork * sizeOf(block.to);
        load += Math.max(rowWork / TASK_WORK, sizeOf(block.to) / TASK_COSTS, (frames * dims) / KEPT_VALUES);
        if (load >= 1) yield finishJob();
      }
    }
    if (parts.length > 0) yield finishJob();
  }

  let done = 0;
  if (total > 0) reportProgress(work, plan.stage, 0, total);
  for await (const costs of runInOrder(measureCosts, jobs(), work)) {
    let offset = 0;
    for (const { block, from } of underWay.shift() ?? []) {
      for (let position = from.start; position < from.end; position++) {
        take(block, position, costs.subarray(offset, (offset += sizeOf(block.to))));
      }
    }
    reportProgress(work, plan.stage, (done += costs.length), total);
  }
}
