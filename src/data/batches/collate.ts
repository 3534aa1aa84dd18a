import { SonorantError } from '../../core/errors.js';
import { checkChoice, checkInteger } from '../../core/options.js';
import {
  ARRAY_OF,
  elementCount,
  type Dtype,
  type Tensor,
  type TypedArray,
} from '../../core/arrays/tensor.js';
import { formatBytes } from '../../core/text/text.js';
import { sum } from '../../numeric/vectors.js';
import {
  axisLength,
  checkItem,
  describeShape,
  emptyItemError,
  hasTime,
  isFloat,
  PAD_MODES,
  TIME,
  timeAxisOf,
  type ArraySpec,
  type ArraySpecs,
  type Item,
  type PadMode,
} from '../items/items.js';
import { arrangerOf, isImage, permuteAxes, type LayoutOptions } from './layouts.js';
import { takeArray } from '../dataset/spare-buffers.js';
import { copyValues, paddedPosition } from '../items/time-axis.js';

export interface CollateOptions extends LayoutOptions {
  /** Of every floating-point array that is not a label. By default each keeps its own. */
  readonly dtype?: 'float32' | 'float64';
  /** How short items are padded at their end. The default is the crop's, else `reflect` for images, else `zero`. */
  readonly pad?: PadMode;
  /** The least size of the time axis. By default the crop's length. */
  readonly minLength?: number;
  /** Rounds the time axis up to a multiple of this, for trainers that compile once for each shape. */
  readonly lengthMultiple?: number;
}

/** Items side by side in contiguous arrays. */
export interface Collated {
  readonly ids: readonly string[];
  /** The items' arrays, with a batch axis. A named axis other than time adds its sizes, as in `textLengths`. */
  readonly arrays: Readonly<Record<string, Tensor>>;
  /** Each item's frames before padding: (batch). */
  readonly lengths: Tensor<Int32Array>;
  /** 1 for a true frame and 0 for padding or fill: (batch, time), or (batch) for items with no time axis. */
  readonly mask: Tensor<Uint8Array>;
  /** How many items count. Any after them only fill the batch. */
  readonly size: number;
}

const MOST_BYTES = 4e9;

function allocate(dtype: Dtype, shape: number[]): Tensor {
  const bytes = elementCount(shape) * ARRAY_OF[dtype].BYTES_PER_ELEMENT;
  if (bytes <= MOST_BYTES) return { shape, data: takeArray(dtype, elementCount(shape)) };
  throw new SonorantError('limit', {
    problem: `A batch of shape ${describeShape(shape)} takes ${formatBytes(bytes)}, and an array may take ${formatBytes(MOST_BYTES)}.`,
    remedy: 'Use smaller batches, shorter crops or a frame budget.',
  });
}

function fillValues(data: TypedArray, value: number, start: number, end: number): void {
  if (data instanceof BigInt64Array || data instanceof BigUint64Array) data.fill(BigInt(value), start, end);
  else data.fill(value, start, end);
}

/** The tensors along a new first axis, with their named axis padded to `length`. Each value is copied once. */
function stack(tensors: readonly Tensor[], spec: ArraySpec, length: number, pad: PadMode): Tensor {
  const shape = spec.shape.map((size) => (typeof size === 'number' ? size : length));
  const stacked = allocate(spec.dtype, [tensors.length, ...shape]);
  const axis = spec.shape.findIndex((size) => typeof size === 'string');
  const lanes = elementCount(shape.slice(0, Math.max(axis, 0)));
  const width = elementCount(shape.slice(axis + 1));
  const itemSize = elementCount(shape);
  tensors.forEach(({ data, shape: own }, row) => {
    if (data.length === itemSize) return copyValues(stacked.data, data, row * itemSize);
    const frames = own[axis];
    for (let lane = 0; lane < lanes; lane++) {
      const at = row * itemSize + lane * length * width;
      copyValues(stacked.data, data.subarray(lane * frames * width, (lane + 1) * frames * width), at);
      if (pad === 'zero' || frames === 0) {
        fillValues(stacked.data, spec.fill ?? 0, at + frames * width, at + length * width);
        continue;
      }
      for (let frame = frames; frame < length; frame++) {
        const from = at + paddedPosition(frame, frames, pad) * width;
        stacked.data.copyWithin(at + frame * width, from, from + width);
      }
    }
  });
  return stacked;
}

/** The tensors end to end in time, which becomes the first axis. */
function pack(tensors: readonly Tensor[], spec: ArraySpec, axis: number): Tensor {
  const total = sum(tensors.map(({ shape }) => shape[axis]));
  const others = spec.shape.map((_, other) => other).filter((other) => other !== axis);
  const packed = allocate(spec.dtype, [total, ...others.map((other) => spec.shape[other] as number)]);
  let at = 0;
  for (const tensor of tensors) {
    copyValues(packed.data, permuteAxes(tensor, [axis, ...others]).data, at);
    at += tensor.data.length;
  }
  return packed;
}

function lengthsOf(items: readonly Item[], specs: ArraySpecs, axis: string): Tensor<Int32Array> {
  const data = new Int32Array(items.length);
  items.forEach((item, row) => (data[row] = axisLength(item, specs, axis)));
  return { shape: [items.length], data };
}

const longestOf = ({ data }: Tensor<Int32Array>): number => data.reduce((a, b) => Math.max(a, b), 0);

/** Checks the options, and returns the function that collates items of which the first `size` count. */
export function collatorOf(
  specs: ArraySpecs,
  options: CollateOptions,
): (items: readonly Item[], size?: number) => Collated {
  const arrange = arrangerOf(specs, options);
  const pad = checkChoice('pad', options.pad ?? (isImage(options) ? 'reflect' : 'zero'), PAD_MODES);
  const minLength = checkInteger('minLength', options.minLength ?? 0);
  const multiple = checkInteger('lengthMultiple', options.lengthMultiple ?? 1, 1);
  const dtype = options.dtype && checkChoice('dtype', options.dtype, ['float32', 'float64']);
  const timed = hasTime(specs);
  const packed = timed && options.layout === 'packed';
  const paddedLength = (lengths: Tensor<Int32Array>): number =>
    Math.ceil(Math.max(longestOf(lengths), minLength) / multiple) * multiple;

  return (items, size = items.length) => {
    for (const item of items) checkItem(item, specs);
    const lengths = lengthsOf(items, specs, TIME);
    if (lengths.data.includes(0)) throw emptyItemError(items[lengths.data.indexOf(0)].id);
    const length = timed ? paddedLength(lengths) : 1;

    const arrays: Record<string, Tensor> = {};
    for (const [name, given] of Object.entries(specs)) {
      const spec = dtype && isFloat(given) && !given.label ? { ...given, dtype } : given;
      const tensors = items.map((item) => item.arrays[name]);
      const axis = spec.shape.find((size) => typeof size === 'string') ?? TIME;
      const own = axis === TIME ? lengths : (arrays[`${axis}Lengths`] = lengthsOf(items, specs, axis));
      const time = timeAxisOf(spec, specs);
      if (time < 0) arrays[name] = stack(tensors, spec, longestOf(own), 'zero');
      else if (options.layout === 'packed') arrays[name] = pack(tensors, spec, time);
      else arrays[name] = stack(tensors, spec, paddedLength(own), pad);
    }

    const maskShape = packed ? [sum(lengths.data)] : timed ? [items.length, length] : [items.length];
    const mask = { shape: maskShape, data: new Uint8Array(elementCount(maskShape)) };
    for (let row = 0, at = 0; row < size; at += packed ? lengths.data[row] : length, row++) {
      mask.data.fill(1, at, at + lengths.data[row]);
    }
    const timeFirst = timed && options.layout === 'time-first';
    const ids = items.map((item) => item.id);
    return {
      ids,
      arrays: arrange(arrays),
      lengths,
      mask: timeFirst ? permuteAxes(mask, [1, 0]) : mask,
      size,
    };
  };
}
