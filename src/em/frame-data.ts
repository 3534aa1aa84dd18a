import { fingerprint } from '../core/fingerprint.js';
import { checkFinite, rowRange, toFrames, type Frames } from '../core/arrays/matrix.js';
import { reusable } from '../core/arrays/reusable.js';
import { sum } from '../numeric/vectors.js';
import { referenceTo, storeAt, type StoreReference } from '../store/store-reference.js';
import type { EmData, ShardReader } from './contract.js';
import { isMatrixSource, itemsOf, speechBlocks, type FrameSource, type Stretch } from './frame-source.js';
import { fileFingerprint, fileOf, readRows, type MatrixFile } from './matrix-file.js';

// Enough shards to keep many threads busy. Each is large enough to outweigh its merge, yet finishes quickly.
const WANTED_SHARDS = 64;
const LEAST_SHARD_FRAMES = 8192;
const MOST_SHARD_FRAMES = 262_144;

type ShardBounds = readonly [least: number, most: number];

function shardFrames(total: number, [least, most]: ShardBounds): number {
  const size = Math.min(Math.max(total / WANTED_SHARDS, least), most, MOST_SHARD_FRAMES);
  return Math.ceil(total / Math.ceil(total / size));
}

export const matrixReader: ShardReader<Frames, readonly [number, number], Frames> = {
  module: import.meta.url,
  name: 'matrixReader',
  *blocks(frames, [start, end], check) {
    const block = rowRange(frames, start, end);
    if (check) checkFinite(block, 'data', start);
    yield block;
  },
};

const takeShard = reusable(Float32Array);

/** A whole shard is one block, as in memory, so the sums are the same to the bit. */
export const matrixFileReader: ShardReader<MatrixFile, readonly [number, number], Frames> = {
  module: import.meta.url,
  name: 'matrixFileReader',
  *blocks(file, [start, end], check) {
    const block = { rows: end - start, cols: file.cols, data: takeShard((end - start) * file.cols) };
    readRows(file, start, block);
    if (check) checkFinite(block, file.path, start);
    yield block;
  },
};

/** A shard is the item, start and end of each stretch, end to end. */
export const storeReader: ShardReader<StoreReference, Uint32Array, Frames> = {
  module: import.meta.url,
  name: 'storeReader',
  blocks(reference, shard, check) {
    const stretches: Stretch[] = [];
    for (let at = 0; at < shard.length; at += 3) stretches.push([shard[at], shard[at + 1], shard[at + 2]]);
    return speechBlocks(storeAt(reference), stretches, check);
  },
};

function storeShards(
  items: ArrayLike<number>,
  lengths: readonly number[],
  bounds: ShardBounds,
): Uint32Array[] {
  const size = shardFrames(sum(lengths), bounds);
  const shards: Uint32Array[] = [];
  let stretches: number[] = [];
  let remaining = size;
  lengths.forEach((length, i) => {
    for (let start = 0; start < length;) {
      const end = Math.min(length, start + remaining);
      stretches.push(items[i], start, end);
      remaining -= end - start;
      start = end;
      if (remaining > 0) continue;
      shards.push(Uint32Array.from(stretches));
      stretches = [];
      remaining = size;
    }
  });
  return stretches.length > 0 ? [...shards, Uint32Array.from(stretches)] : shards;
}

/** Frames as data for `trainEm`. Each block is float32, frames × dimensions. A slow model may ask for short shards. */
export function frameData(source: FrameSource, mostShardFrames = Infinity): EmData<Frames> {
  return shardedFrames(source, [LEAST_SHARD_FRAMES, mostShardFrames]);
}

/** The same, with shards of these sizes. */
export function shardedFrames(source: FrameSource, bounds: ShardBounds): EmData<Frames> {
  if (isMatrixSource(source)) {
    const size = shardFrames(source.rows, bounds);
    const shards: [number, number][] = [];
    for (let start = 0; start < source.rows; start += size)
      shards.push([start, Math.min(start + size, source.rows)]);
    const file = fileOf(source);
    if (file)
      return {
        reader: matrixFileReader,
        source: file,
        shards,
        fingerprint: () => fileFingerprint(file, 'float32'),
      };
    const frames = toFrames(source);
    return { reader: matrixReader, source: frames, shards, fingerprint: () => fingerprint(frames) };
  }
  const { store, items } = itemsOf(source);
  const shards = storeShards(
    items,
    Array.from(items, (item) => store.rowCount(item)),
    bounds,
  );
  return {
    reader: storeReader,
    source: referenceTo(store),
    shards,
    fingerprint: () => fingerprint([store.fingerprint, shards]),
  };
}
