// The coarse spectrum that the speech detector works on.
import type { Frames } from '../core/arrays/matrix.js';

/** In hertz. The first band holds hum and rumble, which never count as speech. The rest fit a telephone line. */
export const SPEECH_BAND_EDGES: readonly number[] = [0, 150, 600, 1100, 1800, 2700, 3800];
export const SPEECH_BANDS = SPEECH_BAND_EDGES.length - 1;

/** A shape is the mean spectrum of this much sound, which evens out the flicker of noise. */
export const SHAPE_SECONDS = 0.06;
/** Bands are floored at this share of all the power, above the leakage of a tone or hum. */
const SHAPE_FLOOR = 1e-3;

/** The bands that count as speech. */
export const SHAPE_BANDS = SPEECH_BANDS - 1;
const DECIBELS_A_NEPER = 10 * Math.LOG10E;

/** Stretches of `size` loud frames, in order. */
export interface Shapes {
  readonly size: number;
  readonly starts: readonly number[];
  /** Each one's mean power. */
  readonly powers: readonly number[];
  /** Stretches × SHAPE_BANDS: each band's share of that power, in decibels. */
  readonly decibels: readonly number[];
}

export function speechPowers({ rows, data }: Frames): Float32Array {
  const powers = new Float32Array(rows);
  for (let t = 0; t < rows; t++) {
    let power = 0;
    for (let band = 1; band < SPEECH_BANDS; band++)
      power = Math.fround(power + data[t * SPEECH_BANDS + band]);
    powers[t] = power;
  }
  return powers;
}

/** Divides each run of loud frames into half-overlapping shapes of `size` frames. Shorter runs give none. */
export function shapesOf({ data }: Frames, loud: Uint8Array, size: number): Shapes {
  const [starts, powers, decibels]: number[][] = [[], [], []];
  const sums = new Float64Array(SPEECH_BANDS);
  for (let end = 1, run = 0; end <= loud.length; end++) {
    run = loud[end - 1] ? run + 1 : 0;
    if (run < size) continue;
    run -= Math.ceil(size / 2);
    let power = 0;
    for (let band = 0; band < SPEECH_BANDS; band++) {
      let sum = 0;
      for (let t = end - size; t < end; t++) sum += data[t * SPEECH_BANDS + band];
      sums[band] = sum;
      if (band > 0) power += sum;
    }
    const floor = SHAPE_FLOOR * (power + sums[0]);
    for (let band = 1; band < SPEECH_BANDS; band++)
      decibels.push(DECIBELS_A_NEPER * Math.log((sums[band] + floor) / power));
    starts.push(end - size);
    powers.push(power / size);
  }
  return { size, starts, powers, decibels };
}

/** The mean absolute deviation of shapes `first` up to `end`, in decibels. */
export function variationOf({ decibels }: Shapes, first: number, end: number): number {
  let deviation = 0;
  for (let band = 0; band < SHAPE_BANDS; band++) {
    let mean = 0;
    for (let shape = first; shape < end; shape++) mean += decibels[shape * SHAPE_BANDS + band];
    mean /= end - first;
    for (let shape = first; shape < end; shape++)
      deviation += Math.abs(decibels[shape * SHAPE_BANDS + band] - mean);
  }
  return end > first ? deviation / ((end - first) * SHAPE_BANDS) : 0;
}
