import { checkFinite, pickRows, toFrames, type Frames } from '../../core/arrays/matrix.js';
import { SonorantError } from '../../core/errors.js';
import { fingerprint } from '../../core/fingerprint.js';
import { checkChoice } from '../../core/options.js';
import { defineTask, type Task } from '../../core/work/executor.js';
import { executorOf, workOf, type WorkOptions } from '../../core/work/work.js';
import { dimensionsOf, isMatrixSource, itemsOf, type FrameSource } from '../../em/frame-source.js';
import { checkDimensions } from '../../models/check-frames.js';
import { checkKind } from '../../models/check-kind.js';
import {
  assignFrames,
  prepareCentres,
  type KMeans,
  type PreparedCentres,
} from '../../models/kmeans/kmeans.js';
import { BLOCK_FRAMES } from '../../models/mixture-table.js';
import { buildStore, type BuiltStore } from '../../store/build-store.js';
import { storeItemKey } from '../../store/open-store.js';
import type { ArrayPlan, ItemWriter } from '../../store/shards/shard-writer.js';
import { writeShard, type ShardJob, type ShardResult } from '../../store/shards/write-shard.js';
import { referenceTo, storeAt, type StoreReference } from '../../store/store-reference.js';
import { checkSameFeatures } from './model-data.js';
import { statisticsItems } from './statistics-items.js';

export interface BuildUnitsOptions extends WorkOptions {
  readonly model: KMeans;
  /** Also writes `features`: each unit's centre, to compare by DTW, or the input, to train a network on. */
  readonly features?: 'centres' | 'input';
  /** Writes a run of one unit once, with its number of frames in the array `durations`. */
  readonly mergeRepeats?: boolean;
}

export interface BuiltUnits extends BuiltStore {
  /** Rows of `units` in all. */
  readonly units: number;
}

interface Input extends Pick<BuildUnitsOptions, 'features' | 'mergeRepeats'> {
  readonly centres: Frames;
  readonly prepared: PreparedCentres;
  readonly source: Frames | StoreReference;
  readonly items: readonly number[];
}

const SHARD_OPERATIONS = 2e10;
const SHARD_VALUES = 8 << 20;

function* blocksOf(source: Input['source'], item: number): Generator<Frames, void, void> {
  if (!('path' in source)) return yield source;
  const store = storeAt(source);
  for (let start = 0, rows = store.rowCount(item); start < rows; start += BLOCK_FRAMES)
    yield store.readFrames(item, { start, end: Math.min(rows, start + BLOCK_FRAMES) });
}

function writeUnits(input: Input, item: number, writer: ItemWriter): void {
  function append(units: Int32Array, frames?: Frames): void {
    writer.append('units', { rows: units.length, cols: 1, data: units });
    writer.tally('units', units.length);
    if (input.features === 'centres') writer.append('features', pickRows(input.centres, units));
    else if (input.features && frames) writer.append('features', frames);
  }
  const [merged, durations]: number[][] = [[], []];
  let firstRow = 0;
  for (const frames of blocksOf(input.source, item)) {
    checkFinite(frames, '', firstRow);
    firstRow += frames.rows;
    const { clusters } = assignFrames(input.prepared, frames);
    if (!input.mergeRepeats) append(clusters, frames);
    else
      for (const unit of clusters) {
        if (unit === merged.at(-1)) durations[durations.length - 1]++;
        else durations[merged.push(unit) - 1] = 1;
      }
  }
  if (!input.mergeRepeats) return;
  append(Int32Array.from(merged));
  writer.append('durations', { rows: durations.length, cols: 1, data: Int32Array.from(durations) });
}

export const unitsShard: Task<ShardJob<Input>, ShardResult> = defineTask(
  import.meta.url,
  'unitsShard',
  (job) => writeShard(job, (position, writer) => writeUnits(job.input, job.input.items[position], writer)),
);

/**
 * Writes a store whose array `units` (frames × 1, int32) holds the nearest k-means centre to every frame, speech or
 * not. Items keep their columns, a matrix is one item, and only what is new or changed is computed.
 */
export async function buildUnits(
  source: FrameSource,
  out: string,
  options: BuildUnitsOptions,
): Promise<BuiltUnits> {
  const { model, mergeRepeats = false } = options;
  checkKind(model, 'kmeans');
  const features = options.features && checkChoice('`features`', options.features, ['centres', 'input']);
  if (mergeRepeats && features === 'input') {
    throw new SonorantError('bad-option', {
      problem: 'With `mergeRepeats`, the input has more frames than there are units.',
      remedy: 'Leave it out, or pass `features: "centres"`.',
    });
  }
  const { rows: clusters, cols } = model.centres;
  const store = isMatrixSource(source) ? undefined : itemsOf(source).store;
  checkDimensions(dimensionsOf(source), cols, store?.path);
  checkSameFeatures(model, source);
  const { table, items, ends } = statisticsItems(source, 'item');
  const method = executorOf(options).share({
    centres: toFrames(model.centres),
    prepared: prepareCentres(model.centres),
    source: isMatrixSource(source) ? toFrames(source) : referenceTo(itemsOf(source).store),
  });
  const arrays: ArrayPlan[] = [{ name: 'units', dtype: 'int32', rowShape: [1] }];
  if (mergeRepeats) arrays.push({ name: 'durations', dtype: 'int32', rowShape: [1] });
  if (features) arrays.push({ name: 'features', dtype: 'float32', rowShape: [cols] });
  const units = { model: fingerprint(model.centres), clusters, features, mergeRepeats };
  const matrixKey = store ? '' : fingerprint(method.source);
  const built = await buildStore(
    out,
    {
      stage: 'Units',
      table,
      arrays,
      provenance: { kind: 'units', units, source: store?.provenance },
      recipe: units,
      keyOf: (i) => (store ? storeItemKey(store, items[i]) : matrixKey),
      costOf: (i) => ends[i] * cols * Math.max((3 * clusters) / SHARD_OPERATIONS, 1 / SHARD_VALUES),
      task: unitsShard,
      inputFor: (indices) => ({ ...method, features, mergeRepeats, items: indices.map((i) => items[i]) }),
    },
    workOf(options),
  );
  return { ...built, units: built.tallies.units ?? 0 };
}
