// Settings as the options of `batchItems` and `iterateBatches`.
import { SonorantError } from '../../core/errors.js';
import { readTextFile } from '../../core/io/text-file.js';
import { textsOf } from '../../core/text/table.js';
import { namedColumn } from '../../corpus/csv/column-names.js';
import type { BatchOptions } from '../batches/batch-items.js';
import type { BatchState } from '../batches/batch-state.js';
import type { ReaderOptions } from '../batches/iterate.js';
import type { Items } from '../items/items.js';
import type { BatchSettings } from './batch-settings.js';
import { refuseSetting } from './check-settings.js';

function orderOf({
  order,
  maxFrames,
  classes,
  weights,
  replacement,
  by,
}: BatchSettings): BatchSettings['order'] {
  if (order) return order;
  if (maxFrames !== undefined) return 'bucketed';
  if (classes !== undefined) return 'balanced';
  if (weights !== undefined) return 'weighted';
  if (by !== undefined) return 'per-class';
  return replacement ? 'blocks' : 'shuffled';
}

/** Without `items`, it leaves out the weights that they hold. */
export function batchOptionsOf(settings: BatchSettings, items?: Items): BatchOptions {
  const {
    batchSize: size,
    by,
    maxFrames,
    buckets,
    classes,
    perClass,
    batchesPerEpoch,
    replacement,
  } = settings;
  const { layout = settings.alignedPairs ? 'packed' : undefined } = settings;
  const { last, seed, dtype, pad, minLength, lengthMultiple, channels, channelAxis, minWidth } = settings;
  const order = orderOf(settings);
  const needed = {
    '`batchSize`':
      size === undefined && order !== 'bucketed' && order !== 'balanced' && order !== 'per-class',
    '`maxFrames`': maxFrames === undefined && order === 'bucketed',
    '`by`': by === undefined && (order === 'balanced' || order === 'per-class'),
    '`classes` and `perClass`': (classes === undefined || perClass === undefined) && order === 'balanced',
  };
  const missing = Object.entries(needed).find(([, isMissing]) => isMissing)?.[0];
  if (missing) refuseSetting(`The order ${order} needs ${missing}.`, 'Give it too.');
  const weights =
    !items || settings.weights === undefined
      ? undefined
      : Float64Array.from(textsOf(namedColumn(items.table(), settings.weights)), (text) =>
          Number(text || NaN),
        );
  const plan = {
    order,
    size,
    column: by,
    maxFrames,
    buckets,
    classes,
    perClass,
    weights,
    batchesPerEpoch,
    replacement,
  };
  const collation = { layout, dtype, pad, minLength, lengthMultiple, channels, channelAxis, minWidth };
  return { ...plan, last, seed, ...collation } as BatchOptions;
}

function readState(path: string): BatchState {
  const text = readTextFile(path);
  try {
    const saved = JSON.parse(text) as BatchState & { state?: BatchState };
    return saved.state ?? saved;
  } catch (cause) {
    const remedy = 'Give the batch.json of the last batch that was trained on.';
    throw new SonorantError('bad-file', {
      where: path,
      problem: 'This is not a saved state.',
      remedy,
      cause,
    });
  }
}

export function iterateOptionsOf(settings: BatchSettings): ReaderOptions {
  const { epoch, epochs, endless, steps, shard = '0/1', resume } = settings;
  const [index, count] = /^(\d+)\/(\d+)$/.exec(shard)?.slice(1).map(Number) ?? [];
  if (!(index < count))
    refuseSetting(`\`shard\` is "${shard}".`, 'Give I/N with I from 0 to N - 1, such as 0/4.');
  const state = resume === undefined ? undefined : readState(resume);
  // Computing on audio is never quick, so it goes to the threads at once.
  const hereWhileQuick = !(settings.preset ?? settings.featureConfig ?? settings.augment);
  return {
    hereWhileQuick,
    firstEpoch: epoch,
    epochs: endless ? Infinity : epochs,
    steps,
    shard: { index, count },
    state,
  };
}
