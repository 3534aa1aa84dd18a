import { SonorantError } from '../core/errors.js';
import {
  checkFinite,
  checkShape,
  pickRows,
  rowRange,
  toFrames,
  zeroFrames,
  type FloatArray,
  type Frames,
  type Matrix,
} from '../core/arrays/matrix.js';
import { indexRange, keyedRandom, sampleDistinct } from '../core/random.js';
import { reusable } from '../core/arrays/reusable.js';
import { elementCount } from '../core/arrays/tensor.js';
import { firstNonFinite } from '../numeric/samples.js';
import { sum } from '../numeric/vectors.js';
import { viewRows } from '../store/open-store.js';
import type { Store } from '../store/store.js';
import { fileOf, pickFileRows } from './matrix-file.js';

/** Some of a store's items, by position. */
export interface StoreSubset {
  readonly store: Store;
  readonly items: ArrayLike<number>;
}

/** The rows of a matrix, or the frames of a store. Where a store has a `speech` array, only the frames it marks. */
export type FrameSource = Matrix<FloatArray> | Store | StoreSubset;

export function isMatrixSource(source: FrameSource): source is Matrix<FloatArray> {
  if (typeof source === 'object' && source !== null && !Array.isArray(source)) {
    if ('store' in source || 'rowCounts' in source) return false;
    if (!fileOf(source)) checkShape(source, 'data');
    if (source.cols > 0) return true;
  }
  throw new SonorantError('bad-data', {
    problem: 'The data is neither a matrix with columns nor a store.',
    remedy: 'Give { rows, cols, data }, such as matrixFromRows returns, or what openStore returns.',
  });
}

export function itemsOf(source: Store | StoreSubset): StoreSubset {
  return 'store' in source ? source : { store: source, items: indexRange(source.length) };
}

export function dimensionsOf(source: FrameSource): number {
  return isMatrixSource(source) ? source.cols : elementCount(itemsOf(source).store.array().rowShape);
}

/** The mask of rows `start` to `end` of an item, if the store has one. */
function speechMask(store: Store, item: number, start?: number, end?: number): ArrayLike<number> | undefined {
  const masked = store.arrays.some(({ name }) => name === 'speech');
  return masked ? viewRows(store, item, { array: 'speech', start, end }).data : undefined;
}

export function speechFrameCount(store: Store, item: number): number {
  const mask = speechMask(store, item);
  if (!mask) return store.rowCount(item);
  let count = 0;
  for (let row = 0; row < mask.length; row++) if (mask[row]) count++;
  return count;
}

/** The number of frames, counted no further than `enough`. */
export function countFrames(source: FrameSource, enough = Infinity): number {
  if (isMatrixSource(source)) return source.rows;
  const { store, items } = itemsOf(source);
  let count = 0;
  for (let i = 0; i < items.length && count < enough; i++) count += speechFrameCount(store, items[i]);
  return count;
}

const placeOf = (store: Store, item: number): string => `${store.path}, "${store.idAt(item)}"`;

/** Rows `start` to `end` of a store's item. */
export type Stretch = readonly [item: number, start: number, end: number];

const BLOCK_VALUES = 1 << 17;
const takeBlock = reusable(Float32Array);

/** The speech frames of the stretches, end to end, in blocks. Each block is overwritten by the next on this thread. */
export function* speechBlocks(
  store: Store,
  stretches: readonly Stretch[],
  check: boolean,
): Generator<Frames> {
  const cols = dimensionsOf({ store, items: [] });
  // The kernels work on 64 frames at a time.
  const rows = 64 * Math.ceil(BLOCK_VALUES / cols / 64);
  const block = { rows, cols, data: takeBlock(rows * cols) };
  let filled = 0;
  for (const [item, start, end] of stretches) {
    const mask = speechMask(store, item, start, end);
    for (let from = start; from < end;) {
      const most = Math.min(end, from + block.rows - filled);
      let to = mask ? from : most;
      while (to < most && mask?.[to - start]) to++;
      if (to === from) {
        from++;
        continue;
      }
      store.readInto(block.data, filled * cols, item, { start: from, end: to });
      const read = rowRange(block, filled, filled + to - from);
      if (check && firstNonFinite(read.data) >= 0) checkFinite(read, placeOf(store, item), from);
      filled += to - from;
      from = to;
      if (filled < block.rows) continue;
      yield block;
      filled = 0;
    }
  }
  if (filled > 0) yield rowRange(block, 0, filled);
}

/** Refuses NaN and infinity, naming the frame by its number among `rows`. */
function checkSampled(sample: Frames, rows: ArrayLike<number>, where: () => string): void {
  if (firstNonFinite(sample.data) < 0) return;
  for (let i = 0; i < sample.rows; i++) checkFinite(rowRange(sample, i, i + 1), where(), rows[i]);
}

function sortedSample(count: number, size: number, seed: number): Float64Array {
  return Float64Array.from(sampleDistinct(count, size, keyedRandom(seed, 'frame sample'))).sort();
}

/** Sampled rows this close are read together. */
const ROWS_A_READ = 128;

/** The speech frames among the given rows, which count through all the items. */
function framesAt({ store, items }: StoreSubset, positions: Float64Array): Frames {
  const cols = dimensionsOf(store);
  const frames = zeroFrames(positions.length, cols);
  const read = new Float32Array(ROWS_A_READ * cols);
  let rows = 0;
  for (let i = 0, first = 0, next = 0; next < positions.length; first += store.rowCount(items[i++])) {
    const end = first + store.rowCount(items[i]);
    const mask = positions[next] < end ? speechMask(store, items[i]) : undefined;
    const filled = rows;
    const taken: number[] = [];
    for (; positions[next] < end; next++) {
      if (!mask || mask[positions[next] - first]) taken.push(positions[next] - first);
    }
    for (let at = 0, last = 0; at < taken.length; at = ++last) {
      const start = taken[at];
      while (taken[last + 1] < start + ROWS_A_READ) last++;
      store.readInto(read, 0, items[i], { start, end: taken[last] + 1 });
      for (const row of taken.slice(at, last + 1))
        frames.data.set(read.subarray((row - start) * cols, (row - start + 1) * cols), rows++ * cols);
    }
    checkSampled(rowRange(frames, filled, rows), taken, () => placeOf(store, items[i]));
  }
  return rowRange(frames, 0, rows);
}

/** A seeded sample of `size` frames, in their order; or all, if there are no more. They are finite. */
export function sampleFrames(source: FrameSource, size: number, seed: number): Frames {
  if (isMatrixSource(source)) {
    if (source.rows <= size) {
      const all = toFrames(source);
      checkFinite(all, 'data');
      return all;
    }
    const rows = sortedSample(source.rows, size, seed);
    const file = fileOf(source);
    const sample = file ? pickFileRows(file, rows) : toFrames(pickRows(source, rows));
    checkSampled(sample, rows, () => 'data');
    return sample;
  }
  const chosen = itemsOf(source);
  const rows = sum(Array.from(chosen.items, (item) => chosen.store.rowCount(item)));
  // The share of speech is unknown, so draw more rows until enough of them are speech.
  for (let drawn = Math.ceil(1.5 * size); ; drawn *= 2) {
    const frames = framesAt(chosen, sortedSample(rows, drawn, seed));
    if (frames.rows >= size || drawn >= rows) return sampleFrames(frames, size, seed);
  }
}
