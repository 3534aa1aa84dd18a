import { pickRows, rowRange, type Frames } from '../../core/arrays/matrix.js';
import { checkChoice } from '../../core/options.js';
import { sequenceOf, type DtwOptions } from '../../numeric/dtw-input.js';
import { alignSequences, type DtwAlignment, type DtwPaths } from '../../numeric/dtw.js';
import { contextOf, stackContext, type ContextOptions } from '../steps/context.js';
import { frameWidth } from '../items/items.js';
import { checkScaler, scaleFrames, type Scaler } from '../steps/scaler.js';
import type { WordPairs } from './word-pairs.js';

/** How a token's frames become a network's input. */
export interface WordInputOptions {
  /** Applied to each frame before stacking. By default there is no scaling. */
  readonly scaler?: Scaler;
  /** Neighbours to stack with each frame. They never come from outside the token. */
  readonly context?: Omit<ContextOptions, 'margin'>;
}

export const STACKING_ORDERS = ['before-warping', 'after-warping'] as const;
export const DIFFERENT_WARPS = ['cut', 'stretch', 'align'] as const;

export interface WordInput {
  readonly cols: number;
  /** A row for each frame between the margins. */
  whole(frames: Frames): Frames;
  /** A row for each step of a path. */
  along(frames: Frames, path: Int32Array): Frames;
}

/** Checks the options against the pairs. */
export function wordInput(
  { tokens, array, margin }: WordPairs,
  options: WordInputOptions & { readonly stack?: (typeof STACKING_ORDERS)[number] },
): WordInput {
  const { scaler } = options;
  const dims = frameWidth(tokens.arrays, array);
  const context = contextOf({ ...options.context, margin });
  const order = checkChoice('stack', options.stack ?? 'before-warping', STACKING_ORDERS);
  if (scaler) checkScaler(scaler, dims);
  const whole = (frames: Frames): Frames =>
    stackContext(scaler ? scaleFrames(frames, scaler) : frames, context);
  return {
    cols: (context.left + 1 + context.right) * dims,
    whole,
    along(frames, path) {
      if (order === 'before-warping')
        return pickRows(
          whole(frames),
          path.map((frame) => frame - margin),
        );
      // The margins stay unwarped on each side of the path, and stacking then trims them.
      const before = Array.from({ length: margin }, (_, i) => path[0] - margin + i);
      const after = before.map((_, i) => path[path.length - 1] + 1 + i);
      return whole(pickRows(frames, [...before, ...path, ...after]));
    },
  };
}

export interface NamedFrames {
  readonly name: string;
  readonly frames: Frames;
}

/** Aligns the frames between two tokens' margins. The paths count from the tokens' starts. */
export function alignBetweenMargins(
  both: readonly NamedFrames[],
  margin: number,
  settings: Required<DtwOptions>,
): DtwAlignment {
  const [first, second] = both.map(({ name, frames }) =>
    sequenceOf(rowRange(frames, margin, frames.rows - margin), name),
  );
  const alignment = alignSequences(first, second, settings);
  for (const path of [alignment.path1, alignment.path2])
    for (let step = 0; step < path.length; step++) path[step] += margin;
  return alignment;
}

/** Paths for two different words: their starts cut to the shorter, the shorter stretched to the longer, or DTW. */
export function differentWordPaths(
  both: readonly NamedFrames[],
  warp: (typeof DIFFERENT_WARPS)[number],
  { margin, dtw }: WordPairs,
): DtwPaths {
  if (warp === 'align') return alignBetweenMargins(both, margin, dtw);
  const lengths = both.map(({ frames }) => frames.rows - 2 * margin);
  const steps = warp === 'cut' ? Math.min(...lengths) : Math.max(...lengths);
  const [path1, path2] = lengths.map((length) =>
    new Int32Array(steps).map(
      (_, step) => margin + (warp === 'cut' ? step : Math.floor(((step + 0.5) * length) / steps)),
    ),
  );
  return { path1, path2 };
}
