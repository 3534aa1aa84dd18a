import { SonorantError } from '../../core/errors.js';
import { checkChoice, checkInteger } from '../../core/options.js';
import { elementCount, type Tensor, type TypedArray } from '../../core/arrays/tensor.js';
import {
  describeShape,
  isFloat,
  specOf,
  timeAxisOf,
  type ArraySpec,
  type ArraySpecs,
} from '../items/items.js';
import { paddedPosition, zerosLike } from '../items/time-axis.js';

export const LAYOUTS = [
  'sequence',
  'feature-first',
  'time-first',
  'channels-first',
  'channels-last',
  'flat',
  'packed',
] as const;

export interface LayoutOptions {
  /**
   * `sequence` (batch, time, feature), the default; `feature-first` (batch, feature, time); `time-first` (time,
   * batch, feature); `channels-first` (batch, channel, time, feature); `channels-last` (batch, time, feature,
   * channel); `flat` (batch, time × feature), or with an option of images (batch, channel × time × feature);
   * `packed` (all frames, feature), with no padding.
   */
  readonly layout?: (typeof LAYOUTS)[number];
  /** For images: the arrays that become the channels of one, which takes the first's name. */
  readonly channels?: readonly string[];
  /** For images: which axis of a 3-D item holds its channels. The last by default. */
  readonly channelAxis?: number;
  /** For images: the least size of the feature axis, reached by reflection. */
  readonly minWidth?: number;
}

type Arrays = Record<string, Tensor>;

const imageOption = (options: LayoutOptions): string | undefined =>
  (['channels', 'channelAxis', 'minWidth'] as const).find((name) => options[name] !== undefined);

/** A flat batch with any option of images is their `channels-first` batch, flattened. */
export const isImage = (options: LayoutOptions): boolean =>
  options.layout === 'channels-first' ||
  options.layout === 'channels-last' ||
  (options.layout === 'flat' && imageOption(options) !== undefined);

const flatten = ({ shape, data }: Tensor): Tensor => ({
  shape: [shape[0], elementCount(shape.slice(1))],
  data,
});

/** An output axis, as the source offset of each of its positions. */
function offsetsAlong(shape: readonly number[], axis: number, least = 0): Float64Array {
  const stride = elementCount(shape.slice(axis + 1));
  return new Float64Array(Math.max(shape[axis], least)).map(
    (_, position) => stride * paddedPosition(position, shape[axis], 'reflect'),
  );
}

function gather<Data extends TypedArray>(source: Data, axes: readonly Float64Array[]): Tensor<Data> {
  const shape = axes.map((offsets) => offsets.length);
  const data = zerosLike(source, elementCount(shape));
  let at = 0;
  function visit(axis: number, base: number): void {
    const offsets = axes[axis];
    if (axis < axes.length - 1) for (const offset of offsets) visit(axis + 1, base + offset);
    else for (let i = 0; i < offsets.length; i++) data[at++] = source[base + offsets[i]];
  }
  visit(0, 0);
  return { shape, data };
}

/** NumPy's `transpose`, made contiguous. Moving only axes of size 1 copies nothing. */
export function permuteAxes<Data extends TypedArray>(
  tensor: Tensor<Data>,
  order: readonly number[],
): Tensor<Data> {
  const { shape, data } = tensor;
  const moved = order.filter((axis) => shape[axis] > 1);
  if (moved.every((axis, i) => i === 0 || axis > moved[i - 1])) {
    return { shape: order.map((axis) => shape[axis]), data };
  }
  return gather(
    data,
    order.map((axis) => offsetsAlong(shape, axis)),
  );
}

/** Batches of shape (batch, channel, height, width) joined along their channels. */
function joinChannels(images: readonly Tensor[]): Tensor {
  if (images.length === 1) return images[0];
  const [batch, , height, width] = images[0].shape;
  const shape = [batch, images.reduce((sum, image) => sum + image.shape[1], 0), height, width];
  const data = zerosLike(images[0].data, elementCount(shape));
  for (let row = 0, at = 0; row < batch; row++) {
    for (const image of images) {
      const size = image.data.length / batch;
      data.set(image.data.subarray(row * size, (row + 1) * size) as never, at);
      at += size;
    }
  }
  return { shape, data };
}

function imageArranger(
  specs: ArraySpecs,
  options: LayoutOptions & { minLength?: number },
): (arrays: Arrays) => Arrays {
  const channelAxis = checkInteger('channelAxis', options.channelAxis ?? 2, 0, 2);
  const minWidth = checkInteger('minWidth', options.minWidth ?? 0);
  const canBeImage = (spec: ArraySpec): boolean =>
    isFloat(spec) && !spec.label && (spec.shape.length === 2 || spec.shape.length === 3);
  const planeOf = ({ shape }: ArraySpec): string =>
    describeShape(shape.length === 3 ? shape.toSpliced(channelAxis, 1) : shape);
  const joined = options.channels ?? [];
  const odd = joined.find(
    (name) => !canBeImage(specOf(specs, name)) || planeOf(specs[name]) !== planeOf(specs[joined[0]]),
  );
  const alone = Object.keys(specs).filter((name) => canBeImage(specs[name]) && !joined.includes(name));
  const groups = [...(joined.length > 0 ? [joined] : []), ...alone.map((name) => [name])];
  if (odd !== undefined || groups.length === 0) {
    const shapes = Object.entries(specs).map(([name, spec]) => `"${name}" ${describeShape(spec.shape)}`);
    throw new SonorantError('bad-data', {
      problem: `No image can be made of ${odd === undefined ? 'these items' : joined.join(' and ')}: the arrays are ${shapes.join(', ')}.`,
      remedy: 'Give floating-point arrays of two or three axes, with one height and width.',
    });
  }

  function toImage({ shape, data }: Tensor): Tensor {
    const sizes = shape.length === 3 ? [...shape, 1] : shape;
    const channel = shape.length === 3 ? 3 : channelAxis + 1;
    const [height, width] = [1, 2, 3].filter((axis) => axis !== channel);
    const least = [0, 0, options.minLength ?? 0, minWidth];
    const order = [0, channel, height, width];
    if (order.every((axis, i) => sizes[axis] >= least[i])) return permuteAxes({ shape: sizes, data }, order);
    return gather(
      data,
      order.map((axis, i) => offsetsAlong(sizes, axis, least[i])),
    );
  }

  return (arrays) => {
    for (const names of groups) {
      const image = joinChannels(names.map((name) => toImage(arrays[name])));
      for (const name of names.slice(1)) delete arrays[name];
      if (options.layout === 'channels-last') arrays[names[0]] = permuteAxes(image, [0, 2, 3, 1]);
      else arrays[names[0]] = options.layout === 'flat' ? flatten(image) : image;
    }
    return arrays;
  };
}

/** Checks the options, and returns the function that turns stacked arrays into the layout. */
export function arrangerOf(specs: ArraySpecs, options: LayoutOptions): (arrays: Arrays) => Arrays {
  const layout = checkChoice('layout', options.layout ?? 'sequence', LAYOUTS);
  if (isImage(options)) return imageArranger(specs, options);
  const stray = imageOption(options);
  if (stray) {
    throw new SonorantError('bad-option', {
      problem: `\`${stray}\` is for images, and the layout is ${layout}.`,
      remedy: 'Choose the layout channels-first, channels-last or flat.',
    });
  }

  function arrange(tensor: Tensor, spec: ArraySpec): Tensor {
    const time = timeAxisOf(spec, specs) + 1;
    const others = tensor.shape.map((_, axis) => axis).filter((axis) => axis !== time);
    if (layout === 'time-first' && time > 0) return permuteAxes(tensor, [time, ...others]);
    if (spec.label) return tensor;
    if (layout === 'feature-first' && time > 0) return permuteAxes(tensor, [...others, time]);
    return layout === 'flat' ? flatten(tensor) : tensor;
  }

  return (arrays) => {
    for (const name in specs) arrays[name] = arrange(arrays[name], specs[name]);
    return arrays;
  };
}
