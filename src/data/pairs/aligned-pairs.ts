import type { Tensor, TypedArray } from '../../core/arrays/tensor.js';
import type { Matrix } from '../../core/arrays/matrix.js';
import { SonorantError } from '../../core/errors.js';
import { batchItems, type Batch, type BatchOptions } from '../batches/batch-items.js';
import { andThen, type Batched } from '../dataset/dataset.js';
import { withRecipe } from '../dataset/recipe.js';
import { arrayItems, type ItemValues, type NestedList } from '../items/array-items.js';
import { axisLength, frameWidth, specOf, TIME, withArray, type Items } from '../items/items.js';
import { copyValues, zerosLike } from '../items/time-axis.js';
import { contextItems } from '../steps/context.js';
import { scaleItems } from '../steps/scaler.js';
import type { WordInputOptions } from './warp.js';

/** Two sequences of frames × dimensions whose rows already correspond. */
export interface AlignedPair {
  readonly x1: Matrix<TypedArray> | NestedList;
  readonly x2: Matrix<TypedArray> | NestedList;
  /** One label for the pair, or one for each frame. */
  readonly y: number | boolean | ArrayLike<number | boolean>;
}

export interface AlignedPairOptions extends WordInputOptions {
  /** Frames at each end that serve as context only. 0 by default. */
  readonly margin?: number;
}

const SIDES = ['x1', 'x2'];

function itemsOfPairs(pairs: readonly AlignedPair[]): Items {
  const labels = pairs.map(({ x1, y }) =>
    typeof y === 'object'
      ? Array.from(y, Number)
      : new Array<number>('rows' in x1 ? x1.rows : x1.length).fill(Number(y)),
  );
  const Labels = labels.every((values) => values.every(Number.isInteger)) ? Int32Array : Float32Array;
  return arrayItems({
    x1: pairs.map(({ x1 }) => x1) as ItemValues,
    x2: pairs.map(({ x2 }) => x2) as ItemValues,
    y: labels.map((values) => Labels.from(values)),
  });
}

/** Repeats an array that has no time axis for each frame. */
export function repeatedOverTime(items: Items, name: string): Items {
  const spec = items.arrays[name];
  const repeated: Items = {
    ...items,
    arrays: { ...items.arrays, [name]: { ...spec, shape: [TIME, ...spec.shape] } },
    get: (index, epoch, range, borrow) =>
      andThen(items.get(index, epoch, range, borrow), (item) => {
        const [frames, { shape, data }] = [axisLength(item, items.arrays), item.arrays[name]];
        const tensor: Tensor = { shape: [frames, ...shape], data: zerosLike(data, frames * data.length) };
        for (let frame = 0; frame < frames; frame++) copyValues(tensor.data, data, frame * data.length);
        return withArray(item, name, tensor);
      }),
  };
  return withRecipe(repeated, import.meta.url, repeatedOverTime, [items, name]);
}

/** Scales and stacks `x1` and `x2` alike, and gives `y` a value for each frame that is left. */
export function alignedPairItems(pairs: Items | readonly AlignedPair[], options: AlignedPairOptions): Items {
  const { scaler, context, margin } = options;
  let items = 'get' in pairs ? pairs : itemsOfPairs(pairs);
  const [first, second] = SIDES.map((side) => frameWidth(items.arrays, side));
  if (first !== second) {
    const problem = `A frame of "x1" has ${first} values, and one of "x2" ${second}.`;
    throw new SonorantError('mismatch', { problem, remedy: 'Give both sides the same features.' });
  }
  if (!specOf(items.arrays, 'y').shape.includes(TIME)) items = repeatedOverTime(items, 'y');
  if (scaler) for (const array of SIDES) items = scaleItems(items, scaler, { array });
  return contextItems(items, { ...context, margin, array: SIDES });
}

/**
 * Batches of sequences that you aligned yourself: a list of pairs, or items with the arrays `x1`, `x2` and `y`.
 * Unless a `layout` is given, their frames lie end to end, as in `batchWordPairs`.
 */
export function batchAlignedPairs(
  pairs: Items | readonly AlignedPair[],
  options: AlignedPairOptions & BatchOptions,
): Batched<Batch> {
  const { scaler, context, margin, ...batching } = options;
  return batchItems(alignedPairItems(pairs, { scaler, context, margin }), { layout: 'packed', ...batching });
}
