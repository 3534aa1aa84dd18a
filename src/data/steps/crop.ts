import { checkChoice, checkInteger } from '../../core/options.js';
import { keyedRandom } from '../../core/random.js';
import { andThen } from '../dataset/dataset.js';
import {
  axisLength,
  PAD_MODES,
  requireTime,
  type Items,
  type PadMode,
  type TimeRange,
} from '../items/items.js';
import { withRecipe } from '../dataset/recipe.js';
import { rangeWithin, sliceItem } from '../items/time-axis.js';

export const CROP_PLACES = ['random', 'start', 'centre', 'end'] as const;

export interface CropOptions {
  /** In frames, or in samples of a waveform. */
  readonly length: number;
  /** `random`, the default, draws any offset anew each epoch. The others are fixed, for evaluation. */
  readonly at?: (typeof CROP_PLACES)[number];
  /** How batches pad shorter items to `length`. By default with zeros, or for images by reflection. */
  readonly pad?: PadMode;
  readonly seed?: number;
}

/**
 * Cuts each item, with its per-frame labels, to at most `length`. Only those rows are read.
 *
 * @example
 * ```ts
 * import { cropItems, storeItems } from 'sonorant/data';
 *
 * const crops = cropItems(storeItems('features'), { length: 100 }); // at a new random offset each epoch
 * ```
 */
export function cropItems(items: Items, options: CropOptions): Items {
  requireTime(items, 'Cropping');
  const length = checkInteger('The crop length', options.length, 1);
  const at = checkChoice('at', options.at ?? 'random', CROP_PLACES);
  const mode = options.pad && checkChoice('pad', options.pad, PAD_MODES);
  const seed = checkInteger('seed', options.seed ?? 0);

  function place(whole: number, index: number, epoch: number, range: TimeRange | undefined): TimeRange {
    const spare = Math.max(0, whole - length);
    const offset =
      at === 'random'
        ? keyedRandom(seed, 'crop', epoch, index, length).integer(spare + 1)
        : { start: 0, centre: spare >>> 1, end: spare }[at];
    return rangeWithin(offset, whole - spare, range);
  }

  const crops: Items = {
    ...items,
    padding: { length, mode },
    timing: at === 'start' ? items.timing : null,
    lengthAt: (index) => Math.min(items.lengthAt(index), length),
    get(index, epoch = 0, range, borrow) {
      if (!items.inexactLengths)
        return items.get(index, epoch, place(items.lengthAt(index), index, epoch, range), borrow);
      return andThen(items.get(index, epoch, undefined, borrow), (item) =>
        sliceItem(item, items.arrays, place(axisLength(item, items.arrays), index, epoch, range)),
      );
    },
  };
  return withRecipe(crops, import.meta.url, cropItems, [items, options], { eachEpoch: at === 'random' });
}
