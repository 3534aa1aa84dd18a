// The coarse spectrum that the speech detector works on.
import type { Frames } from '../core/arrays/matrix.js';

/** In hertz. The first band holds hum and rumble, which never count as speech. The rest fit a telephone line. */
export const SPEECH_BAND_EDGES: readonly number[] = [0, 150, 600, 1100, 1800, 2700, 3800];
export const SPEECH_BANDS = SPEECH_BAND_EDGES.length - 1;

/** A shape is the mean spectrum of this much sound, which evens out the flicker of noise. */
export const SHAPE_SECONDS = 0.06;
/** Bands are floored at this share of all the power, above the leakage of a tone or hum. */
const SHAPE_FLOOR = 1e-3;

/** A stretch of loud frames: their mean power, and each speech band's share of it in decibels. */
export interface Shape {
  readonly start: number;
  readonly end: number;
  readonly power: number;
  readonly decibels: readonly number[];
}

export function speechPowers({ rows, data }: Frames): Float32Array {
  const powers = new Float32Array(rows);
  for (let t = 0; t < rows; t++) {
    for (let band = 1; band < SPEECH_BANDS; band++) powers[t] += data[t * SPEECH_BANDS + band];
  }
  return powers;
}

export function shapeOf({ data }: Frames, start: number, end: number): Shape {
  const sums: number[] = [];
  let power = 0;
  for (let band = 0; band < SPEECH_BANDS; band++) {
    let sum = 0;
    for (let t = start; t < end; t++) sum += data[t * SPEECH_BANDS + band];
    sums.push(sum);
    if (band > 0) power += sum;
  }
  const floor = SHAPE_FLOOR * (power + sums[0]);
  const decibels = sums.slice(1).map((sum) => 10 * Math.log10((sum + floor) / power));
  return { start, end, power: power / (end - start), decibels };
}

/** Divides each run of loud frames into half-overlapping shapes of `SHAPE_SECONDS`. Shorter runs give none. */
export function* shapesOf(bands: Frames, loud: Uint8Array, hop: number): Generator<Shape, undefined> {
  const size = Math.max(Math.round(SHAPE_SECONDS / hop), 1);
  for (let end = 1, run = 0; end <= loud.length; end++) {
    run = loud[end - 1] ? run + 1 : 0;
    if (run < size) continue;
    run -= Math.ceil(size / 2);
    yield shapeOf(bands, end - size, end);
  }
}

/** The mean absolute deviation of some shapes, in decibels. */
export function variationOf(shapes: readonly Shape[]): number {
  let deviation = 0;
  for (let band = 0; band < SPEECH_BANDS - 1; band++) {
    let mean = 0;
    for (const { decibels } of shapes) mean += decibels[band] / shapes.length;
    for (const { decibels } of shapes) deviation += Math.abs(decibels[band] - mean);
  }
  return shapes.length > 0 ? deviation / (shapes.length * (SPEECH_BANDS - 1)) : 0;
}
