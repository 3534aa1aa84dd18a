import type { FloatArray, Matrix } from '../../core/arrays/matrix.js';
import { checkChoice, checkInteger, checkNumber } from '../../core/options.js';
import { indexRange, keyedRandom, type Random } from '../../core/random.js';
import { counted, formatCount } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import { meanSample } from '../../numeric/samples.js';
import { sum } from '../../numeric/vectors.js';
import { andThen } from '../dataset/dataset.js';
import { frameWidth, requireTime, withArray, type Items } from '../items/items.js';
import { withRecipe } from '../dataset/recipe.js';
import { pickFrames, sliceItem, zerosLike } from '../items/time-axis.js';

export interface SpecAugmentOptions extends Pick<WorkOptions, 'onEvent'> {
  /** Other defaults for the options below: `lhotse` has those of Lhotse's `SpecAugment`, with its time warp. */
  readonly preset?: 'lhotse';
  /** The chance that an item is changed at all. 1 by default. */
  readonly probability?: number;
  /** 2 by default. */
  readonly frequencyMasks?: number;
  /** The most bands that a mask covers. By default a third of them. */
  readonly frequencyWidth?: number;
  /** 2 by default. */
  readonly timeMasks?: number;
  /** The most frames that a mask covers. 100 by default. */
  readonly timeWidth?: number;
  /** The largest share of an item's frames that a mask covers. 0.2 by default. */
  readonly timeShare?: number;
  /** The largest share that all time masks cover together. Short items then get fewer masks. No limit by default. */
  readonly totalTimeShare?: number;
  /** The most frames by which one point is moved, stretching both sides. 0 by default. Frame labels move too. */
  readonly timeWarp?: number;
  /** What a mask writes: the item's mean (the default), or zero. */
  readonly fill?: 'mean' | 'zero';
  /** `features` by default. */
  readonly array?: string;
  readonly seed?: number;
}

/** Lhotse's mask sizes of 27 and 100 are bounds that no mask reaches. */
const LHOTSE = { probability: 0.9, timeWarp: 80, timeMasks: 10, timeWidth: 99, totalTimeShare: 0.15 };
const LHOTSE_BANDS = 26;

/** The point that moves needs room on both sides. */
const leastToWarp = (most: number): number => 2 * most + 3;

function warnOfUnwarped(items: Items, timeWarp: number, work: WorkOptions): void {
  const least = leastToWarp(timeWarp);
  const short = indexRange(items.length).filter((index) => items.lengthAt(index) < least).length;
  if (short === 0) return;
  const share = `${formatCount(short)} of ${counted(items.length, 'item')}`;
  warn(work, `A time warp of ${timeWarp} needs ${least} frames, so ${share} will not be warped.`);
}

/** How many time masks an item gets, and the most frames in each. */
function timeMasksWithin(budget: number, masks: number, widest: number): [count: number, widest: number] {
  const count = Math.min(masks, Math.ceil(budget / (widest + 1)));
  return [count, Math.max(0, Math.min(widest, Math.floor(budget / count) - 1))];
}

/** For each frame, the fractional frame that it is taken from. Undefined if nothing moves. */
function drawWarp(frames: number, most: number, random: Random): Float64Array | undefined {
  const last = frames - 1;
  if (most === 0 || frames < leastToWarp(most)) return undefined;
  const from = most + 1 + random.integer(last - 2 * most - 1);
  const to = from + random.integer(2 * most + 1) - most;
  return new Float64Array(frames).map((_, t) =>
    t <= to ? (t * from) / to : from + ((t - to) * (last - from)) / (last - to),
  );
}

function interpolate({ rows, cols, data }: Matrix<FloatArray>, positions: Float64Array): FloatArray {
  const warped = zerosLike(data, data.length);
  for (let frame = 0; frame < rows; frame++) {
    const row = Math.min(Math.floor(positions[frame]), rows - 2);
    const share = positions[frame] - row;
    for (let at = row * cols, to = frame * cols, end = at + cols; at < end; at++, to++)
      warped[to] = data[at] + share * (data[at + cols] - data[at]);
  }
  return warped;
}

/** SpecAugment (Park et al., 2019): a time warp, then masks over bands and frames, drawn anew each epoch. */
export function specAugmentItems(items: Items, given: SpecAugmentOptions = {}): Items {
  const { array = 'features' } = given;
  const cols = frameWidth(items.arrays, array);
  requireTime({ ...items, arrays: { [array]: items.arrays[array] } }, 'SpecAugment');
  // Of frames × bands × channels, a mask covers a band in every channel.
  const bands = (items.arrays[array].shape[1] as number | undefined) ?? 1;
  const stated = Object.entries(given).filter(([name, value]) => value !== undefined && name !== 'onEvent');
  const preset = given.preset && checkChoice('preset', given.preset, ['lhotse']);
  const options: SpecAugmentOptions = {
    ...(preset && { ...LHOTSE, frequencyWidth: Math.min(bands, LHOTSE_BANDS) }),
    ...Object.fromEntries(stated),
  };
  const probability = checkNumber('probability', options.probability ?? 1, 0, 1);
  const { totalTimeShare } = options;
  if (totalTimeShare !== undefined) checkNumber('totalTimeShare', totalTimeShare, 0, 1);
  const frequencyMasks = checkInteger('frequencyMasks', options.frequencyMasks ?? 2);
  const frequencyWidth = checkInteger(
    'frequencyWidth',
    options.frequencyWidth ?? Math.floor(bands / 3),
    0,
    bands,
  );
  const timeMasks = checkInteger('timeMasks', options.timeMasks ?? 2);
  const timeWidth = checkInteger('timeWidth', options.timeWidth ?? 100);
  const timeShare = checkNumber('timeShare', options.timeShare ?? 0.2, 0, 1);
  const timeWarp = checkInteger('timeWarp', options.timeWarp ?? 0);
  const fill = checkChoice('fill', options.fill ?? 'mean', ['mean', 'zero']);
  if (timeWarp > 0) warnOfUnwarped(items, timeWarp, given);

  function mask(frames: Matrix<FloatArray>, random: Random): void {
    const { data } = frames;
    const value =
      fill === 'zero' ? 0 : data instanceof Float32Array ? meanSample(data) : sum(data) / data.length;
    function drawSpan(size: number, widest: number, unit: number): [number, number] {
      const width = random.integer(widest + 1);
      const start = random.integer(size - width + 1);
      return [start * unit, (start + width) * unit];
    }
    for (let m = 0; m < frequencyMasks; m++) {
      const [start, end] = drawSpan(bands, frequencyWidth, cols / bands);
      for (let at = 0; at < frames.data.length; at += cols) frames.data.fill(value, at + start, at + end);
    }
    const widest = Math.min(timeWidth, Math.floor(timeShare * frames.rows));
    const [count, width] =
      totalTimeShare === undefined
        ? [timeMasks, widest]
        : timeMasksWithin(totalTimeShare * frames.rows, timeMasks, widest);
    for (let m = 0; m < count; m++) frames.data.fill(value, ...drawSpan(frames.rows, width, cols));
  }

  const others = Object.fromEntries(Object.entries(items.arrays).filter(([name]) => name !== array));
  const augmented: Items = {
    ...items,
    timing: timeWarp > 0 ? null : items.timing,
    get: (index, epoch = 0, range, borrow) =>
      andThen(items.get(index, epoch, undefined, borrow), (item) => {
        const random = keyedRandom(options.seed ?? 0, 'SpecAugment', epoch, index);
        if (probability < 1 && random.uniform() >= probability) return sliceItem(item, items.arrays, range);
        const { shape, data } = item.arrays[array];
        const frames = { rows: shape[0], cols, data: data as FloatArray };
        const positions = drawWarp(frames.rows, timeWarp, random);
        const masked = positions ? interpolate(frames, positions) : frames.data.slice();
        mask({ ...frames, data: masked }, random);
        const warped = positions ? pickFrames(item, others, positions.map(Math.round)) : item;
        return sliceItem(withArray(warped, array, { shape, data: masked }), items.arrays, range);
      }),
  };
  return withRecipe(augmented, import.meta.url, specAugmentItems, [items, options], { eachEpoch: true });
}
