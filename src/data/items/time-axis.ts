import { elementCount, type Tensor, type TypedArray } from '../../core/arrays/tensor.js';
import { axisLength, TIME, type ArraySpecs, type Item, type PadMode, type TimeRange } from './items.js';

/** Zeros of the same type as `like`. */
export function zerosLike<Data extends TypedArray>(like: Data, length: number): Data {
  return new (like.constructor as new (length: number) => Data)(length);
}

/** `target.set(source, at)`, also between int64 and other types. */
export function copyValues(target: TypedArray, source: TypedArray, at: number): void {
  const isWide = (array: TypedArray): boolean =>
    array instanceof BigInt64Array || array instanceof BigUint64Array;
  if (isWide(target) === isWide(source)) return target.set(source as never, at);
  const convert = isWide(target) ? BigInt : Number;
  for (let i = 0; i < source.length; i++) target[at + i] = convert(source[i]);
}

/** The frame that stands at any `position` of an item of `length` frames, or -1 for zeros. */
export function paddedPosition(position: number, length: number, mode: PadMode): number {
  if (position >= 0 && position < length) return position;
  if (mode === 'zero' || length === 0) return -1;
  if (mode === 'edge' || length === 1) return position < 0 ? 0 : length - 1;
  const period = mode === 'wrap' ? length : 2 * length - 2;
  const phase = ((position % period) + period) % period;
  return phase < length ? phase : period - phase;
}

/** Part of one axis: a view where that is contiguous, else a copy. */
export function sliceAxis({ shape, data }: Tensor, axis: number, { start, end }: TimeRange): Tensor {
  const outer = elementCount(shape.slice(0, axis));
  const inner = elementCount(shape.slice(axis + 1));
  const part = (lane: number): TypedArray =>
    data.subarray((lane * shape[axis] + start) * inner, (lane * shape[axis] + end) * inner);
  const sliced = shape.with(axis, end - start);
  if (outer === 1) return { shape: sliced, data: part(0) };
  const copy = zerosLike(data, elementCount(sliced));
  for (let lane = 0; lane < outer; lane++) copyValues(copy, part(lane), lane * (end - start) * inner);
  return { shape: sliced, data: copy };
}

/** The part of a loaded item that `range` names, cut to fit. For steps that cannot read a part alone. */
export function sliceItem(item: Item, specs: ArraySpecs, range: TimeRange | undefined): Item {
  if (!range) return item;
  const end = Math.min(range.end, axisLength(item, specs));
  const within = { start: Math.min(range.start, end), end };
  const arrays = { ...item.arrays };
  for (const name in specs) {
    const axis = specs[name].shape.indexOf(TIME);
    if (axis >= 0) arrays[name] = sliceAxis(arrays[name], axis, within);
  }
  return { id: item.id, arrays };
}

/** `range` of a stretch of `length` frames that begins at `offset`, as a range of the whole. */
export function rangeWithin(offset: number, length: number, range: TimeRange | undefined): TimeRange {
  const end = Math.min(range?.end ?? length, length);
  return { start: offset + Math.min(range?.start ?? 0, end), end: offset + end };
}

/** Running totals: entry i is the sum of the first i sizes. */
export function runningTotals(count: number, sizeAt: (index: number) => number): Float64Array {
  const totals = new Float64Array(count + 1);
  for (let i = 0; i < count; i++) totals[i + 1] = totals[i] + sizeAt(i);
  return totals;
}

/** The i for which `totals[i] <= position < totals[i + 1]`. */
export function locate(totals: Float64Array, position: number): number {
  let low = 0;
  for (let high = totals.length - 1; high - low > 1;) {
    const middle = (low + high) >>> 1;
    if (totals[middle] <= position) low = middle;
    else high = middle;
  }
  return low;
}

/** The item with the given frames, in that order, in each array on the time axis. */
export function pickFrames(item: Item, specs: ArraySpecs, frames: ArrayLike<number>): Item {
  const arrays = { ...item.arrays };
  for (const name in specs) {
    const axis = specs[name].shape.indexOf(TIME);
    if (axis < 0) continue;
    const { shape, data } = arrays[name];
    const [lanes, width] = [elementCount(shape.slice(0, axis)), elementCount(shape.slice(axis + 1))];
    const picked = zerosLike(data, lanes * frames.length * width);
    for (let lane = 0, at = 0; lane < lanes; lane++) {
      for (let i = 0; i < frames.length; i++) {
        const from = (lane * shape[axis] + frames[i]) * width;
        for (let k = 0; k < width; k++) picked[at++] = data[from + k];
      }
    }
    arrays[name] = { shape: shape.with(axis, frames.length), data: picked };
  }
  return { id: item.id, arrays };
}
