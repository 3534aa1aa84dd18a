import { checkInteger, checkNumber } from '../../core/options.js';
import { clamp } from '../../numeric/clamp.js';
import type { Interval } from './alignment.js';

/** Where the frames of an utterance lie in time. */
export interface FrameTiming {
  /** Seconds from one frame to the next. */
  readonly frameShift: number;
  /** The time of the middle of frame 0: half a window for Kaldi's frames, 0 for librosa's. Default 0. */
  readonly firstCentre?: number;
}

/** In frames. It makes a centre that falls on a boundary go the same way whatever the rounding. */
const TOLERANCE = 1e-6;

/**
 * The one rule from time to frames: frame t belongs to the interval that holds its centre,
 * `start ≤ firstCentre + t × frameShift < end`. Returns those frames, the end excluded.
 */
export function frameRange(
  { start, end }: Pick<Interval, 'start' | 'end'>,
  { frameShift, firstCentre = 0 }: FrameTiming,
  frames = Infinity,
): { start: number; end: number } {
  const frameFrom = (time: number): number =>
    clamp(Math.ceil((time - firstCentre) / frameShift - TOLERANCE), 0, frames);
  return { start: frameFrom(start), end: frameFrom(end) };
}

/**
 * A label for each of `frames` frames, by the rule of `frameRange`. A frame in no interval, or in an
 * unlabelled one, gets `gap` (default ''). Where intervals overlap, the one that starts later wins.
 */
export function frameLabels(
  intervals: readonly Interval[],
  frames: number,
  options: FrameTiming & { readonly gap?: string },
): string[] {
  checkNumber('frameShift', options.frameShift, 1e-9);
  checkNumber('firstCentre', options.firstCentre ?? 0);
  const labels = new Array<string>(checkInteger('frames', frames)).fill(options.gap ?? '');
  for (const interval of intervals) {
    const { start, end } = frameRange(interval, options, frames);
    if (interval.label !== '') labels.fill(interval.label, start, end);
  }
  return labels;
}
