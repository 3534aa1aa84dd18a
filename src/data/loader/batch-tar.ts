import { SonorantError } from '../../core/errors.js';
import { encodeNpy } from '../../core/io/npy.js';
import { textsOf } from '../../core/text/table.js';
import { readTextFile } from '../../core/io/text-file.js';
import { encodeUtf8 } from '../../core/text/text.js';
import { reportProgress, workOf } from '../../core/work/work.js';
import { namedColumn } from '../../corpus/csv/column-names.js';
import type { CorpusOptions } from '../../corpus/corpus.js';
import { batchItems, type Batch, type BatchOptions } from '../batches/batch-items.js';
import type { Items } from '../items/items.js';
import type { BatchState } from '../batches/batch-state.js';
import { iterateBatches, type IterateOptions } from '../batches/iterate.js';
import { encodeWebDataset, type TarSample } from '../../store/formats/tar-writer.js';
import type { BatchSettings } from './batch-settings.js';
import { configuredItems, refuseSetting } from './configured-items.js';

/** What a tar of batches holds. The counts grow as it is read. */
export interface BatchTarSummary {
  batches: number;
  /** Without fill. */
  items: number;
  readonly stepsPerEpoch: number;
  /** What the codes of each label array mean. */
  readonly labels: Readonly<Record<string, readonly string[]>>;
}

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

function batchOptionsOf(items: Items, settings: BatchSettings): BatchOptions {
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
  const { last, seed, layout, dtype, pad, minLength, lengthMultiple, channels, channelAxis, minWidth } =
    settings;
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
    settings.weights === undefined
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

function iterateOptionsOf({
  epoch,
  epochs,
  endless,
  steps,
  shard = '0/1',
  resume,
}: BatchSettings): IterateOptions {
  const [index, count] = /^(\d+)\/(\d+)$/.exec(shard)?.slice(1).map(Number) ?? [];
  if (!(index < count))
    refuseSetting(`\`shard\` is "${shard}".`, 'Give I/N with I from 0 to N - 1, such as 0/4.');
  const state = resume === undefined ? undefined : readState(resume);
  return { firstEpoch: epoch, epochs: endless ? Infinity : epochs, steps, shard: { index, count }, state };
}

/** Each array's extension in the tar. WebDataset readers fold case, and take all after the first dot. */
function extensionsOf(items: Items, main: string): (name: string) => string {
  const extensionOf = (name: string): string =>
    `${name === main ? 'features' : name.replace(/[^\p{L}\p{N}_-]/gu, '_').toLowerCase()}.npy`;
  const taken = new Set(['lengths.npy', 'mask.npy']);
  for (const name of Object.keys(items.arrays)) {
    if (taken.has(extensionOf(name))) {
      refuseSetting(
        `"${name}" would be written as ${extensionOf(name)}, which is taken.`,
        'Rename it, or leave it out.',
      );
    }
    taken.add(extensionOf(name));
  }
  return extensionOf;
}

/** The batches of a store or corpus as a WebDataset tar, a sample for each. Settings are checked before any bytes. */
export async function batchTar(
  path: string,
  settings: BatchSettings,
  options: CorpusOptions = {},
): Promise<{ chunks: AsyncIterable<Uint8Array>; summary: BatchTarSummary }> {
  const iterateOptions = { ...iterateOptionsOf(settings), ...workOf(options) };
  const { items, array } = await configuredItems(path, settings, options);
  const iterator = iterateBatches(batchItems(items, batchOptionsOf(items, settings)), iterateOptions);
  const extensionOf = extensionsOf(items, array);
  const labels = Object.entries(items.arrays).flatMap(([name, { vocabulary }]) =>
    vocabulary ? [[name, vocabulary.labels] as const] : [],
  );
  const classes = Object.fromEntries(labels.map(([name, list]) => [name, list.length]));
  const summary = {
    batches: 0,
    items: 0,
    stepsPerEpoch: iterator.stepsPerEpoch,
    labels: Object.fromEntries(labels),
  };

  function sampleOf(
    { ids, arrays, lengths, mask, size, epoch, index, count }: Batch,
    state: BatchState,
  ): TarSample {
    const json = (value: unknown): Uint8Array[] => [encodeUtf8(JSON.stringify(value))];
    const named = Object.entries(arrays).map(
      ([name, tensor]) => [extensionOf(name), encodeNpy(tensor)] as const,
    );
    return {
      key: `${String(epoch).padStart(4, '0')}-${String(index).padStart(8, '0')}`,
      files: {
        ...Object.fromEntries(named),
        'lengths.npy': encodeNpy(lengths),
        'mask.npy': encodeNpy(mask),
        'ids.json': json(ids),
        'batch.json': json({ epoch, index, count, size, classes, state }),
      },
    };
  }

  async function* samples(): AsyncGenerator<TarSample> {
    for await (const batch of iterator) {
      const state = iterator.state();
      summary.batches++;
      summary.items += batch.size;
      if (iterator.steps < Infinity) reportProgress(options, 'Batches', state.step, iterator.steps);
      yield sampleOf(batch, state);
    }
  }
  return { chunks: encodeWebDataset(samples()), summary };
}
