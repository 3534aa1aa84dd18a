import { SonorantError } from '../../core/errors.js';
import type { Table } from '../../core/text/table.js';
import { elementCount, type Dtype, type Tensor } from '../../core/arrays/tensor.js';
import { listSome } from '../../core/text/text.js';
import type { FrameTiming } from '../../corpus/alignments/frame-labels.js';
import type { Dataset } from '../dataset/dataset.js';
import type { LabelVocabulary } from './label-vocabulary.js';

/** One example: named arrays, such as `features` and `speaker`. */
export interface Item {
  readonly id: string;
  readonly arrays: Readonly<Record<string, Tensor>>;
}

/** What one named array is like in every item. */
export interface ArraySpec {
  readonly dtype: Dtype;
  /**
   * Sizes, and a name for the one axis, if any, that differs between items: `['time', 80]` for features,
   * `[2, 'time']` for a stereo waveform, `[]` for a label. Arrays on the `time` axis are cropped together.
   */
  readonly shape: readonly (number | string)[];
  /** A label keeps its type and shape whatever the batch's `dtype` and `layout`. */
  readonly label?: boolean;
  /** What a label's codes mean. */
  readonly vocabulary?: LabelVocabulary;
  /** The value that `zero` padding writes. 0 by default. */
  readonly fill?: number;
}

export type ArraySpecs = Readonly<Record<string, ArraySpec>>;

/** Frames or samples `start` to `end`, the end excluded. */
export interface TimeRange {
  readonly start: number;
  readonly end: number;
}

/** What follows `1 2 3`: `0 0 0` (zero), `1 2 3` (wrap), `2 1 2` (reflect) or `3 3 3` (edge), as in NumPy. */
export type PadMode = 'zero' | 'wrap' | 'reflect' | 'edge';
export const PAD_MODES: readonly PadMode[] = ['zero', 'wrap', 'reflect', 'edge'];

/** A dataset of items, with all that samplers and checks need to know without loading one. */
export interface Items extends Dataset<Item> {
  /**
   * With a range, only that part of the time axis is read. `borrow` saves a copy, and promises that nothing
   * will write to the arrays, which may then be views of a store or cache.
   */
  get(index: number, epoch: number, range?: TimeRange, borrow?: boolean): Item | Promise<Item>;
  readonly arrays: ArraySpecs;
  readonly idAt: (index: number) => string;
  /** The size of an item's time axis, or 1 if there is none. */
  readonly lengthAt: (index: number) => number;
  /** Set where `lengthAt` is only an upper bound, as after a change of speed. Ranges are then cut to fit. */
  readonly inexactLengths?: boolean;
  /** The manifest's columns, a row per item. */
  readonly table: () => Table;
  /** How batches pad these items unless told otherwise. Items themselves never hold padding. */
  readonly padding?: { readonly length: number; readonly mode?: PadMode };
  /** Where frames lie in their utterance, if that is known. Null once frames have been dropped or moved. */
  readonly timing?: FrameTiming | null;
  /** How many times faster than its utterance an item runs, where augmentation changed that. */
  readonly speedAt?: (index: number, epoch: number) => number;
  /** Of waveforms, in hertz. */
  readonly sampleRate?: number;
}

export const TIME = 'time';

export const describeShape = (shape: ArraySpec['shape']): string => `(${shape.join(', ')})`;

export const hasTime = (specs: ArraySpecs): boolean =>
  Object.values(specs).some((spec) => spec.shape.includes(TIME));

export const isFloat = ({ dtype }: ArraySpec): boolean => dtype === 'float32' || dtype === 'float64';

/** The array that steps act on unless told otherwise: `features`, or else the first. */
export const mainArray = (specs: ArraySpecs): string =>
  Object.hasOwn(specs, 'features') ? 'features' : Object.keys(specs)[0];

/**
 * Which axis of an array is padded and laid out as time, or -1. In items with no shared time axis, such as
 * pairs, that is each array's own named axis.
 */
export function timeAxisOf({ shape }: ArraySpec, specs: ArraySpecs): number {
  return hasTime(specs) ? shape.indexOf(TIME) : shape.findIndex((size) => typeof size === 'string');
}

/** The spec of an array that must exist. */
export function specOf(specs: ArraySpecs, name: string): ArraySpec {
  if (Object.hasOwn(specs, name)) return specs[name];
  throw new SonorantError('bad-option', {
    problem: `The items have no array "${name}".`,
    remedy: `Name one of: ${listSome(Object.keys(specs), 12)}.`,
  });
}

/** The values in a frame of an array that must be frames × dimensions, or have no time axis and so be one frame. */
export function frameWidth(specs: ArraySpecs, name: string): number {
  const spec = specOf(specs, name);
  const sizes = spec.shape[0] === TIME ? spec.shape.slice(1) : spec.shape;
  if (isFloat(spec) && sizes.every((size) => typeof size === 'number')) return elementCount(sizes);
  throw new SonorantError('bad-option', {
    problem: `"${name}" is ${spec.dtype} of shape ${describeShape(spec.shape)}.`,
    remedy: 'Name an array of floating-point frames × dimensions.',
  });
}

export function requireTime(items: Items, job: string): void {
  if (hasTime(items.arrays)) return;
  throw new SonorantError('bad-option', {
    problem: `${job} needs items with a time axis, and these have none.`,
    remedy: 'Apply it to frames or waveforms, before they are cut into single frames.',
  });
}

export function requireExactLengths(items: Items, job: string): void {
  requireTime(items, job);
  if (!items.inexactLengths) return;
  throw new SonorantError('bad-option', {
    problem: `${job} needs each item's exact length, and an earlier step changes lengths.`,
    remedy: 'Call preloadItems first, or extract the features into a store.',
  });
}

/** The size of a loaded item's named axis, or 1 if it has none. */
export function axisLength(item: Item, specs: ArraySpecs, axis = TIME): number {
  for (const name in specs) {
    const position = specs[name].shape.indexOf(axis);
    if (position >= 0) return item.arrays[name]?.shape[position] ?? 0;
  }
  return 1;
}

/** Refuses an item whose arrays are not as `specs` says, or disagree about the length of an axis. */
export function checkItem(item: Item, specs: ArraySpecs): void {
  for (const name in specs) {
    const tensor = item.arrays[name] as Tensor | undefined;
    const sizeOf = (size: number | string): number =>
      typeof size === 'number' ? size : axisLength(item, specs, size);
    const wanted = specs[name].shape;
    const fits =
      tensor?.shape.length === wanted.length &&
      wanted.every((size, axis) => sizeOf(size) === tensor.shape[axis]) &&
      tensor.data.length === elementCount(tensor.shape);
    if (fits) continue;
    const found = tensor
      ? `has shape ${describeShape(tensor.shape)} and ${tensor.data.length} values`
      : 'is missing';
    throw new SonorantError('bad-data', {
      where: `item ${item.id}`,
      problem: `"${name}" ${found}, where ${describeShape(wanted.map(sizeOf))} is expected.`,
      remedy:
        'Give all items the same shapes apart from time. List arrays with a length of their own as `untimed`, and declare any that mapItems changes in `arrays`.',
    });
  }
}

export function withArray(item: Item, name: string, tensor: Tensor): Item {
  return { id: item.id, arrays: { ...item.arrays, [name]: tensor } };
}

export function emptyItemError(id: string): SonorantError {
  return new SonorantError('bad-data', {
    where: `item ${id}`,
    problem: 'It has no frames.',
    remedy: 'Leave out the empty items, with `selectItems`.',
  });
}
