import { SonorantError } from '../../core/errors.js';
import { checkChoice, checkInteger } from '../../core/options.js';
import { keyedRandom } from '../../core/random.js';
import { counted } from '../../core/text/text.js';
import {
  balancedRun,
  BATCH_ORDERS,
  bucketRuns,
  classRuns,
  runThrough,
  weightedRun,
  type BatchOrder,
  type ItemFacts,
  type Run,
} from './batch-orders.js';
import { shuffledOrder } from '../dataset/shuffled-order.js';
import { locate, runningTotals } from '../items/time-axis.js';

export const LAST_BATCH_CHOICES = ['keep', 'drop', 'fill'] as const;
const MOST_ITEMS = 2 ** 24;

export type BatchPlanOptions = BatchOrder & {
  /** A batch that falls short is kept (the default), dropped, or filled from the epoch's start and masked. */
  readonly last?: (typeof LAST_BATCH_CHOICES)[number];
  readonly seed?: number;
};

export interface PlannedBatch {
  readonly rows: readonly number[];
  /** How many of the rows count. The rest are fill. */
  readonly size: number;
}

/** Which items each batch of each epoch holds, computed from metadata alone. */
export interface BatchPlan {
  readonly length: number;
  readonly dropped: number;
  readonly eachEpoch: boolean;
  get(index: number, epoch: number): PlannedBatch;
}

/** The options that each order takes, besides `last` and `seed`. */
const OPTIONS_OF: Record<(typeof BATCH_ORDERS)[number], readonly string[]> = {
  shuffled: ['size'],
  sequential: ['size'],
  blocks: ['size', 'replacement'],
  bucketed: ['size', 'maxFrames', 'buckets'],
  'per-class': ['size', 'column'],
  balanced: ['column', 'classes', 'perClass', 'batchesPerEpoch'],
  weighted: ['size', 'weights', 'column', 'batchesPerEpoch'],
};

function refuseStrayOptions(order: keyof typeof OPTIONS_OF, options: BatchPlanOptions): void {
  for (const [name, value] of Object.entries(options)) {
    const takers = BATCH_ORDERS.filter((other) => OPTIONS_OF[other].includes(name));
    if (value === undefined || takers.length === 0 || takers.includes(order)) continue;
    throw new SonorantError('bad-option', {
      problem: `The order ${order} does not take ${name}.`,
      remedy: `Leave it out, or choose the order ${takers.join(' or ')}.`,
    });
  }
}

interface Stretch {
  readonly run: Run;
  readonly start: number;
  readonly count: number;
}

function runsOf(items: ItemFacts, options: BatchOrder, seed: number, shards: number): Run[] {
  switch (options.order) {
    case 'bucketed':
      return bucketRuns(items, options, seed);
    case 'per-class':
      return classRuns(items, options, seed);
    case 'balanced':
      return [balancedRun(items, options, seed, shards)];
    case 'weighted':
      return [weightedRun(items, options, seed, shards)];
    case 'sequential':
    case 'blocks':
      return [runThrough(items.length, checkInteger('size', options.size, 1))];
    default:
      return [runThrough(items.length, checkInteger('size', options.size, 1), [seed, 0])];
  }
}

/** Splits the stretches, always the largest first, until there are `extra` more. */
function cutFiner(stretches: readonly Stretch[], extra: number): Stretch[] {
  const parts = stretches.map(() => 1);
  const partSize = (i: number): number => (parts[i] < stretches[i].count ? stretches[i].count / parts[i] : 0);
  for (let cut = 0; cut < extra; cut++) {
    const largest = parts.reduce((best, _, i) => (partSize(i) >= partSize(best) ? i : best), 0);
    parts[largest]++;
  }
  return stretches.flatMap(({ run, start, count }, i) => {
    const edge = (part: number): number => Math.ceil((count * part) / parts[i]);
    return Array.from({ length: parts[i] }, (_, k) => ({
      run,
      start: start + edge(k),
      count: edge(k + 1) - edge(k),
    }));
  });
}

/**
 * Plans an epoch. With several `shards`, the last batches are split until the number of batches divides evenly,
 * so that no item is lost or repeated. Batches that must stay whole are not split.
 */
export function planBatches(items: ItemFacts, options: BatchPlanOptions, shards = 1): BatchPlan {
  const order = checkChoice('order', options.order ?? 'shuffled', BATCH_ORDERS);
  const last = checkChoice('last', options.last ?? 'keep', LAST_BATCH_CHOICES);
  const seed = checkInteger('seed', options.seed ?? 0);
  refuseStrayOptions(order, options);
  const runs = items.length > 0 ? runsOf(items, options, seed, shards) : [];
  for (const { size, count } of runs) {
    checkInteger(
      'The number of items in a batch',
      last === 'fill' ? size : Math.min(size, count),
      1,
      MOST_ITEMS,
    );
  }
  const round = last === 'drop' ? Math.floor : Math.ceil;
  const firstBatches = runningTotals(runs.length, (i) => round(runs[i].count / runs[i].size));
  const uncut = firstBatches[runs.length];
  if (uncut === 0) {
    throw new SonorantError('bad-data', {
      problem: `No batch can be made from ${counted(items.length, 'item')}.`,
      remedy:
        items.length > 0 ? 'Use smaller batches, or keep the last one.' : 'Check what selects the items.',
    });
  }

  function uncutAt(slot: number): Stretch {
    const which = locate(firstBatches, slot);
    const run = runs[which];
    const start = (slot - firstBatches[which]) * run.size;
    return { run, start, count: Math.min(run.size, run.count - start) };
  }

  const wanted = (shards - (uncut % shards)) % shards;
  const possible = runs.reduce((sum, run) => sum + run.count, 0) - uncut;
  const extra = last === 'drop' || order === 'per-class' || wanted > possible ? 0 : wanted;
  const uncutTail: Stretch[] = [];
  let tailStart = uncut;
  // Taking a batch for each cut, where there are that many, keeps the parts as large as can be.
  for (let cuts = 0; tailStart > 0 && (cuts < extra || uncut - tailStart <= extra);) {
    const stretch = uncutAt(--tailStart);
    uncutTail.push(stretch);
    cuts += stretch.count - 1;
  }
  const tail = cutFiner(uncutTail.reverse(), extra);
  const length = tailStart + tail.length;

  function slotAt(index: number, epoch: number): number {
    if (options.order === 'blocks' && options.replacement) {
      return keyedRandom(seed, 'block', epoch, index).integer(length);
    }
    const shuffles = order === 'blocks' || runs.length > 1;
    return shuffles ? shuffledOrder(length, keyedRandom(seed, 'batch order', epoch))(index) : index;
  }

  return {
    length,
    dropped: last === 'drop' ? runs.reduce((sum, run) => sum + (run.count % run.size), 0) : 0,
    eachEpoch: order !== 'sequential',
    get(index, epoch) {
      const slot = slotAt(checkInteger('The batch index', index, 0, length - 1), epoch);
      const { run, start, count } = slot < tailStart ? uncutAt(slot) : tail[slot - tailStart];
      return { rows: run.rows(start, last === 'fill' ? run.size : count, epoch), size: count };
    },
  };
}
