import { SonorantError } from '../../core/errors.js';
import { checkInteger, checkNumber } from '../../core/options.js';
import { keyedRandom, sampleDistinct } from '../../core/random.js';
import { rowsByCategory } from '../../core/text/table.js';
import { counted, formatCount } from '../../core/text/text.js';
import { itemClasses } from '../items/item-classes.js';
import type { Items } from '../items/items.js';
import { shuffledOrder } from '../dataset/shuffled-order.js';
import { locate, runningTotals } from '../items/time-axis.js';

/** Which items go together, and in what order. The default is `shuffled`. */
export type BatchOrder =
  /** Every item once, as stored or by a full permutation. */
  | { readonly order?: 'shuffled' | 'sequential'; readonly size: number }
  /** Batches of neighbours, in random order. With `replacement`, each step draws any block. */
  | { readonly order: 'blocks'; readonly size: number; readonly replacement?: boolean }
  /** Items of like length, so that items × longest is at most `maxFrames`, and items at most `size`. 10 buckets. */
  | {
      readonly order: 'bucketed';
      readonly maxFrames: number;
      readonly buckets?: number;
      readonly size?: number;
    }
  /** One batch for each value of `column`: all its items, or `size` of them without replacement. */
  | { readonly order: 'per-class'; readonly column: string; readonly size?: number }
  /** `classes` values of `column` × `perClass` items. By default an epoch draws as many items as there are. */
  | {
      readonly order: 'balanced';
      readonly column: string;
      readonly classes: number;
      readonly perClass: number;
      readonly batchesPerEpoch?: number;
    }
  /** Draws with replacement, in proportion to `weights`, or so that the values of `column` are equally likely. */
  | {
      readonly order: 'weighted';
      readonly size: number;
      readonly weights?: ArrayLike<number>;
      readonly column?: string;
      readonly batchesPerEpoch?: number;
    };

export const BATCH_ORDERS = [
  'shuffled',
  'sequential',
  'blocks',
  'bucketed',
  'per-class',
  'balanced',
  'weighted',
] as const;

/** What a sampler may know of the items. */
export type ItemFacts = Pick<Items, 'length' | 'idAt' | 'lengthAt' | 'table'>;

/** `count` positions, to be cut into batches of `size`. */
export interface Run {
  readonly count: number;
  readonly size: number;
  /** The items at `count` positions from `start`, wrapping around at the end. */
  rows(start: number, count: number, epoch: number): number[];
}

type Order<Name> = Extract<BatchOrder, { order: Name }>;

/** A run through `members`, or through the first `members` items. It is shuffled each epoch if it has a key. */
export function runThrough(
  members: Uint32Array | number,
  size: number,
  key?: [seed: number, run: number],
): Run {
  const total = typeof members === 'number' ? members : members.length;
  return {
    count: total,
    size,
    rows(start, count, epoch) {
      const order = key && shuffledOrder(total, keyedRandom(key[0], 'shuffle', epoch, key[1]));
      const rows: number[] = [];
      for (let i = start; i < start + count; i++) {
        const member = order ? order(i % total) : i % total;
        rows.push(typeof members === 'number' ? member : members[member]);
      }
      return rows;
    },
  };
}

/** Buckets hold about equal numbers of frames. Each has one batch size, so every epoch takes as many steps. */
export function bucketRuns(items: ItemFacts, options: Order<'bucketed'>, seed: number): Run[] {
  const maxFrames = checkInteger('maxFrames', options.maxFrames, 1);
  const buckets = checkInteger('buckets', options.buckets ?? 10, 1);
  const largest = options.size === undefined ? Infinity : checkInteger('size', options.size, 1);
  const lengths = new Uint32Array(items.length).map((_, index) => items.lengthAt(index));
  const sorted = lengths.toSorted();
  const longest = sorted[sorted.length - 1];
  if (longest > maxFrames) {
    throw new SonorantError('bad-data', {
      where: `item ${items.idAt(lengths.indexOf(longest))}`,
      problem: `It has ${counted(longest, 'frame')}, and a batch may hold ${formatCount(maxFrames)}.`,
      remedy: 'Raise the frame budget, or crop or leave out the long items.',
    });
  }
  const totals = runningTotals(sorted.length, (rank) => sorted[rank]);
  const total = totals[sorted.length];
  // A bucket smaller than one batch would only make short batches.
  const wanted = Math.min(buckets, Math.ceil(total / maxFrames), sorted.length);
  const limitOf = (bucket: number): number => sorted[locate(totals, (total * (bucket + 1)) / wanted - 0.5)];
  const limits = Float64Array.from(new Set([0, ...Array.from({ length: wanted }, (_, i) => limitOf(i))]));
  const codes = new Int32Array(lengths.length).map((_, index) => locate(limits, lengths[index] - 1));
  return rowsByCategory({ names: Array.from(limits.subarray(1), String), codes }).map((rows, bucket) =>
    runThrough(rows, Math.min(largest, Math.floor(maxFrames / limits[bucket + 1])), [seed, bucket]),
  );
}

/** The rows of each class, all of which must have `least` items. */
function classRows(items: ItemFacts, column: string, least: number): Uint32Array[] {
  const categories = itemClasses(items, column);
  const classes = rowsByCategory(categories);
  const fewest = classes.reduce((size, rows) => Math.min(size, rows.length), Infinity);
  if (fewest >= least) return classes;
  const smallest = classes.findIndex((rows) => rows.length === fewest);
  throw new SonorantError('bad-data', {
    where: `${column} "${categories.names[smallest]}"`,
    problem: `It has ${counted(fewest, 'item')} (${items.idAt(classes[smallest][0])} is one), and a batch takes ${least} of each class.`,
    remedy: `Take at most ${fewest} of each, or leave out the small classes.`,
  });
}

export function classRuns(items: ItemFacts, { column, size }: Order<'per-class'>, seed: number): Run[] {
  return classRows(items, column, checkInteger('size', size ?? 1, 1)).map((rows, code) =>
    size === undefined
      ? runThrough(rows, rows.length)
      : { ...runThrough(rows, size, [seed, code]), count: size },
  );
}

/** Draws with replacement have no fixed number, so an epoch is rounded up to a multiple of `shards`. */
function drawnCount(items: ItemFacts, size: number, batches: number | undefined, shards: number): number {
  const wanted = checkInteger('batchesPerEpoch', batches ?? Math.ceil(items.length / size), 1);
  return Math.ceil(wanted / shards) * shards * size;
}

export function balancedRun(items: ItemFacts, options: Order<'balanced'>, seed: number, shards: number): Run {
  const perClass = checkInteger('perClass', options.perClass, 1);
  const size = checkInteger('classes', options.classes, 1) * perClass;
  const { column, classes: wanted } = options;
  const classes = classRows(items, column, perClass);
  if (classes.length < wanted) {
    throw new SonorantError('bad-data', {
      problem: `A batch takes ${wanted} classes, and column "${column}" has ${classes.length}.`,
      remedy: `Take at most ${classes.length}.`,
    });
  }
  return {
    count: drawnCount(items, size, options.batchesPerEpoch, shards),
    size,
    rows(start, _, epoch) {
      const random = keyedRandom(seed, 'balanced', epoch, start);
      return sampleDistinct(classes.length, wanted, random).flatMap((code) =>
        sampleDistinct(classes[code].length, perClass, random).map((member) => classes[code][member]),
      );
    },
  };
}

function weightsOf(items: ItemFacts, { weights, column }: Order<'weighted'>): (index: number) => number {
  if (column !== undefined && weights === undefined) {
    const categories = itemClasses(items, column);
    const classes = rowsByCategory(categories);
    return (index) => 1 / classes[categories.codes[index]].length;
  }
  if (column === undefined && weights?.length === items.length) {
    return (index) =>
      weights[index] >= 0 && Number.isFinite(weights[index])
        ? weights[index]
        : checkNumber(`The weight of item ${items.idAt(index)}`, weights[index], 0);
  }
  throw new SonorantError('bad-option', {
    problem: `Weighted sampling has ${counted(weights?.length ?? 0, 'weight')} for ${counted(items.length, 'item')}, and ${column === undefined ? 'no' : 'a'} column.`,
    remedy: 'Give either a weight for each item, or a column whose classes are to be equally likely.',
  });
}

export function weightedRun(items: ItemFacts, options: Order<'weighted'>, seed: number, shards: number): Run {
  const size = checkInteger('size', options.size, 1);
  const totals = runningTotals(items.length, weightsOf(items, options));
  const total = checkNumber('The sum of the weights', totals[items.length], Number.MIN_VALUE);
  return {
    count: drawnCount(items, size, options.batchesPerEpoch, shards),
    size,
    rows(start, count, epoch) {
      const random = keyedRandom(seed, 'weighted', epoch, start);
      return Array.from({ length: count }, () => locate(totals, random.uniform(0, total)));
    },
  };
}
