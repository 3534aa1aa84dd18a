import { SonorantError } from '../../core/errors.js';
import { checkShape, rowOf, type FloatArray, type Matrix } from '../../core/arrays/matrix.js';
import { checkChoice, checkInteger } from '../../core/options.js';
import { counted } from '../../core/text/text.js';
import { andThen } from '../dataset/dataset.js';
import { axisLength, frameWidth, requireTime, TIME, withArray, type Items } from '../items/items.js';
import { withRecipe } from '../dataset/recipe.js';
import { paddedPosition, rangeWithin, sliceItem, zerosLike } from '../items/time-axis.js';

export interface ContextOptions {
  /** Frames before each frame. 0 by default. */
  readonly left?: number;
  /** Frames after each frame. 0 by default. */
  readonly right?: number;
  /** What lies beyond the ends: the outermost frame (`edge`, the default) or zeros. */
  readonly pad?: 'edge' | 'zero';
  /** Frames at each end that serve as context only, and get no row of their own. 0 by default. */
  readonly margin?: number;
}

/** The options, checked and with their defaults. */
export function contextOf(options: ContextOptions): Required<ContextOptions> {
  return {
    left: checkInteger('left', options.left ?? 0),
    right: checkInteger('right', options.right ?? 0),
    pad: checkChoice('pad', options.pad ?? 'edge', ['edge', 'zero']),
    margin: checkInteger('margin', options.margin ?? 0),
  };
}

function stackRows<Data extends FloatArray>(
  frames: Matrix<Data>,
  start: number,
  rows: number,
  { left, right, pad }: Required<ContextOptions>,
): Matrix<Data> {
  const cols = (left + 1 + right) * frames.cols;
  const data = zerosLike(frames.data, rows * cols);
  for (let row = 0; row < rows; row++) {
    const first = start + row - left;
    if (first >= 0 && start + row + right < frames.rows) {
      data.set(frames.data.subarray(first * frames.cols, first * frames.cols + cols), row * cols);
      continue;
    }
    for (let k = 0; k <= left + right; k++) {
      const source = paddedPosition(first + k, frames.rows, pad);
      if (source >= 0) data.set(rowOf(frames, source), row * cols + k * frames.cols);
    }
  }
  return { rows, cols, data };
}

/**
 * Joins each frame with its neighbours, earliest first: T × D becomes (T - 2 margin) × (left + 1 + right) D,
 * whose row i is centred on frame margin + i. Frames too few for the margin give no rows.
 */
export function stackContext<Data extends FloatArray>(
  frames: Matrix<Data>,
  options: ContextOptions,
): Matrix<Data> {
  checkShape(frames, 'the frames');
  const context = contextOf(options);
  return stackRows(frames, context.margin, Math.max(0, frames.rows - 2 * context.margin), context);
}

/**
 * `stackContext` on one array of each item, by default `features`, or on several. A margin trims the per-frame labels too.
 * Context comes from the whole item, so a later crop or single frame still has its true neighbours.
 */
export function contextItems(
  items: Items,
  options: ContextOptions & { readonly array?: string | readonly string[] },
): Items {
  requireTime(items, 'Context stacking');
  const names = [options.array ?? 'features'].flat();
  const context = contextOf(options);
  const { left, right, margin } = context;
  const widths = names.map((name) => frameWidth(items.arrays, name));
  const arrays = { ...items.arrays };
  names.forEach((name, i) => {
    requireTime({ ...items, arrays: { [name]: items.arrays[name] } }, `Stacking "${name}"`);
    arrays[name] = { ...items.arrays[name], shape: [TIME, (left + 1 + right) * widths[i]] };
  });

  function checkLength(index: number, length: number): void {
    if (length > 2 * margin) return;
    throw new SonorantError('bad-data', {
      where: `item ${items.idAt(index)}`,
      problem: `It has ${counted(length, 'frame')}, so a margin of ${margin} at each end leaves none.`,
      remedy: `Use a smaller margin, or keep only items of at least ${2 * margin + 1} frames, with \`selectItems\`.`,
    });
  }
  if (margin > 0)
    for (let index = 0; index < items.length; index++) checkLength(index, items.lengthAt(index));

  const { timing } = items;
  const stacked: Items = {
    ...items,
    arrays,
    padding: items.padding && { ...items.padding, length: Math.max(0, items.padding.length - 2 * margin) },
    timing: timing && { ...timing, firstCentre: (timing.firstCentre ?? 0) + margin * timing.frameShift },
    lengthAt: (index) => items.lengthAt(index) - 2 * margin,
    get(index, epoch, range, borrow) {
      const whole = items.lengthAt(index);
      const wanted = rangeWithin(margin, whole - 2 * margin, range);
      const read = items.inexactLengths
        ? undefined
        : { start: Math.max(0, wanted.start - left), end: Math.min(whole, wanted.end + right) };
      return andThen(items.get(index, epoch, read, borrow), (item) => {
        const rows = axisLength(item, items.arrays);
        if (!read) checkLength(index, rows);
        const kept = read
          ? rangeWithin(wanted.start - read.start, wanted.end - wanted.start, undefined)
          : rangeWithin(margin, rows - 2 * margin, range);
        return names.reduce(
          (result, name, i) => {
            const frames = { rows, cols: widths[i], data: item.arrays[name].data as FloatArray };
            const joined = stackRows(frames, kept.start, kept.end - kept.start, context);
            return withArray(result, name, { shape: [joined.rows, joined.cols], data: joined.data });
          },
          sliceItem(item, items.arrays, kept),
        );
      });
    },
  };
  return withRecipe(stacked, import.meta.url, contextItems, [items, options]);
}
