import { SonorantError } from '../../core/errors.js';
import { checkNumber } from '../../core/options.js';
import { findColumn, withColumn, type Table } from '../../core/text/table.js';
import type { Interval } from '../../corpus/alignments/alignment.js';
import type { FrameTiming } from '../../corpus/alignments/frame-labels.js';
import type { Items } from './items.js';

/** For features that Sonorant did not make. Its own know their timing. */
export interface FrameRateOptions {
  /** Frames a second. */
  readonly frameRate?: number;
  /** The time of the middle of frame 0, in seconds. By default half a frame, as in ABXpy. */
  readonly firstCentre?: number;
}

/** When the items' frames are, for a job that turns times in a recording into frames. */
export function timingOf(
  items: Items,
  { frameRate, firstCentre }: FrameRateOptions,
  job: string,
): FrameTiming {
  if (items.timing === null) {
    throw new SonorantError('bad-option', {
      problem: `${job} needs every frame at its time in the recording, and these were cropped, cut down to speech or warped.`,
      remedy: 'Do it before those steps, on features that keep every frame.',
    });
  }
  const stated = frameRate === undefined ? undefined : 1 / checkNumber('frameRate', frameRate, 0.001);
  const timing = stated ? { frameShift: stated, firstCentre: stated / 2 } : items.timing;
  if (timing)
    return { ...timing, firstCentre: checkNumber('firstCentre', firstCentre ?? timing.firstCentre ?? 0) };
  throw new SonorantError('bad-option', {
    problem: 'These features do not say when their frames are: they were imported, or made at several rates.',
    remedy: 'Give `frameRate`, such as 100.',
  });
}

/** The table with each augmented copy under its original's id, which is the name that alignments have. */
export function tableOfOriginals(table: Table): Table {
  const originals = findColumn(table, 'copy') && findColumn(table, 'original');
  return originals ? withColumn(table, { ...originals, name: 'id' }) : table;
}

/** Where intervals lie once their recording is played `speed` times as fast. */
export function atSpeed(intervals: readonly Interval[], speed = 1): readonly Interval[] {
  if (speed === 1) return intervals;
  return intervals.map(({ start, end, label }) => ({ start: start / speed, end: end / speed, label }));
}
