import { SonorantError } from '../../core/errors.js';
import { checkShape, type FloatArray, type Matrix } from '../../core/arrays/matrix.js';
import { counted } from '../../core/text/text.js';
import { andThen } from '../dataset/dataset.js';
import { frameWidth, withArray, type Items } from '../items/items.js';
import { withRecipe } from '../dataset/recipe.js';
import { zerosLike } from '../items/time-axis.js';

/** Maps x to (x - offset) / scale in each dimension. Plain JSON, so one can be written by hand. */
export interface Scaler {
  /** The mean, or the minimum. */
  readonly offset: readonly number[];
  /** The standard deviation, or the range. 1 for a constant dimension. */
  readonly scale: readonly number[];
}

/** Refuses a scaler that cannot be inverted, or does not have `cols` dimensions. */
export function checkScaler(scaler: Scaler, cols = scaler?.offset?.length, where = 'the scaler'): void {
  const { offset, scale } = scaler ?? {};
  const usable =
    offset?.length > 0 &&
    offset.length === scale?.length &&
    Array.from(offset).every(
      (value, i) => Number.isFinite(value) && Number.isFinite(scale[i]) && scale[i] !== 0,
    );
  if (!usable) {
    throw new SonorantError('bad-data', {
      where,
      problem: 'It needs "offset" and "scale": equally long lists of finite numbers, with no scale of 0.',
      remedy: 'Correct it, or fit one with fitScaler.',
    });
  }
  if (offset.length === cols) return;
  throw new SonorantError('mismatch', {
    where,
    problem: `It has ${counted(offset.length, 'dimension')}, and the frames have ${cols}.`,
    remedy: 'Fit it on the same features, at the same point: before or after context stacking.',
  });
}

function scaleValues<Data extends FloatArray>(values: Data, { offset, scale }: Scaler): Data {
  const scaled = zerosLike(values, values.length);
  for (let at = 0; at < values.length; at += offset.length) {
    for (let d = 0; d < offset.length; d++) scaled[at + d] = (values[at + d] - offset[d]) / scale[d];
  }
  return scaled;
}

/** A scaled copy of frames × dimensions. */
export function scaleFrames<Data extends FloatArray>(frames: Matrix<Data>, scaler: Scaler): Matrix<Data> {
  checkShape(frames, 'the frames');
  checkScaler(scaler, frames.cols);
  return { rows: frames.rows, cols: frames.cols, data: scaleValues(frames.data, scaler) };
}

/** The inverse of `scaleFrames`. */
export function unscaleFrames<Data extends FloatArray>(frames: Matrix<Data>, scaler: Scaler): Matrix<Data> {
  const { rows, cols } = frames;
  checkShape(frames, 'the frames');
  checkScaler(scaler, cols);
  const data = frames.data.map(
    (value, i) => value * scaler.scale[i % cols] + scaler.offset[i % cols],
  ) as Data;
  return { rows, cols, data };
}

/**
 * Scales one array of each item, by default `features`. Padding is added later, so zeros stay zeros.
 *
 * @example
 * ```ts
 * import { loadScaler, scaleItems, storeItems } from 'sonorant/data';
 *
 * const scaled = scaleItems(storeItems('features'), loadScaler('scaler.json'));
 * ```
 */
export function scaleItems(items: Items, scaler: Scaler, options: { readonly array?: string } = {}): Items {
  const { array = 'features' } = options;
  checkScaler(scaler, frameWidth(items.arrays, array));
  const plain = { offset: Array.from(scaler.offset), scale: Array.from(scaler.scale) };
  const scaled: Items = {
    ...items,
    get: (index, epoch, range, borrow) =>
      andThen(items.get(index, epoch, range, borrow), (item) => {
        const { shape, data } = item.arrays[array];
        return withArray(item, array, { shape, data: scaleValues(data as FloatArray, plain) });
      }),
  };
  return withRecipe(scaled, import.meta.url, scaleItems, [items, plain, { array }]);
}
