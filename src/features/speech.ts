import type { Frames } from '../core/arrays/matrix.js';
import { levelsOf, powerRatio } from './level.js';
import type { FeatureSettings } from './settings/settings.js';

/** In hertz. The first band holds hum and rumble, which never count as speech. The rest fit a telephone line. */
export const SPEECH_BAND_EDGES: readonly number[] = [0, 150, 600, 1100, 1800, 2700, 3800];
export const SPEECH_BANDS = SPEECH_BAND_EDGES.length - 1;

/** A shape is the mean spectrum of this much sound, which evens out the flicker of noise. */
const SHAPE_SECONDS = 0.06;
/** Shapes are compared over this much time on each side of a frame. */
const CONTEXT_SECONDS = 1;
/** Bands are floored at this share of all the power, above the leakage of a tone or hum. */
const SHAPE_FLOOR = 1e-3;
/** With less loud sound than this, steadiness cannot be judged. It counts as speech if it clears twice the margin. */
const BRIEF_SECONDS = 0.5;
/** A whole clip this short is one syllable, with no pause that could show its noise. */
const SYLLABLE_SECONDS = 0.3;

/** A stretch of loud frames: their mean power, and each speech band's share of it in decibels. */
interface Shape {
  readonly start: number;
  readonly end: number;
  readonly power: number;
  readonly decibels: readonly number[];
}

function speechPowers({ rows, data }: Frames): Float32Array {
  const powers = new Float32Array(rows);
  for (let t = 0; t < rows; t++) {
    for (let band = 1; band < SPEECH_BANDS; band++) powers[t] += data[t * SPEECH_BANDS + band];
  }
  return powers;
}

function shapeOf({ data }: Frames, start: number, end: number): Shape {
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

/** Divides each run of loud frames into half-overlapping shapes of `size` frames. Shorter runs give none. */
function* shapesOf(bands: Frames, loud: Uint8Array, size: number): Generator<Shape, undefined> {
  for (let end = 1, run = 0; end <= loud.length; end++) {
    run = loud[end - 1] ? run + 1 : 0;
    if (run < size) continue;
    run -= Math.ceil(size / 2);
    yield shapeOf(bands, end - size, end);
  }
}

/** The mean absolute deviation of some shapes, in decibels. */
function variationOf(shapes: readonly Shape[]): number {
  let deviation = 0;
  for (let band = 0; band < SPEECH_BANDS - 1; band++) {
    let mean = 0;
    for (const { decibels } of shapes) mean += decibels[band] / shapes.length;
    for (const { decibels } of shapes) deviation += Math.abs(decibels[band] - mean);
  }
  return shapes.length > 0 ? deviation / (shapes.length * (SPEECH_BANDS - 1)) : 0;
}

/** Clears the frames around which the loud sound fails a test of its shapes. */
function keepWhere(
  loud: Uint8Array,
  bands: Frames,
  hop: number,
  isSpeech: (shapes: Shape[]) => boolean,
): void {
  const shapes = shapesOf(bands, loud, Math.max(Math.round(SHAPE_SECONDS / hop), 1));
  const reach = Math.ceil(CONTEXT_SECONDS / hop);
  const step = Math.ceil(reach / 4);
  let nearby: Shape[] = [];
  let next = shapes.next().value;
  for (let start = 0; start < loud.length; start += step) {
    nearby = nearby.filter(({ end }) => end > start - reach);
    for (; next && next.start < start + step + reach; next = shapes.next().value) nearby.push(next);
    if (!isSpeech(nearby)) loud.fill(0, start, start + step);
  }
}

/**
 * 1 for each frame of speech, from the powers of the speech bands (frames × SPEECH_BANDS) and the hop in
 * seconds. Every test is a ratio, so the gain of the recording does not matter.
 */
export function findSpeech(bands: Frames, hop: number, settings: FeatureSettings): Uint8Array {
  const powers = speechPowers(bands);
  const { noise, level } = levelsOf(powers, settings.speechMargin);
  const margin = powerRatio(settings.speechMargin);
  const threshold = Math.max(level / powerRatio(settings.speechRange), noise * margin);
  const loud = new Uint8Array(powers.length);
  for (let t = 0; t < loud.length; t++) loud[t] = powers[t] > threshold ? 1 : 0;

  // Tones, hum and noise keep one shape, however they are switched or faded. Shapes overlap by half.
  const isBriefWord = (shapes: Shape[]): boolean =>
    (shapes.length + 1) * SHAPE_SECONDS < 2 * BRIEF_SECONDS &&
    shapes.some(({ power }) => power > noise * margin ** 2);
  if (loud.length * hop > SYLLABLE_SECONDS)
    keepWhere(
      loud,
      bands,
      hop,
      (shapes) => variationOf(shapes) >= settings.speechVariation || isBriefWord(shapes),
    );

  const padding = Math.round(settings.speechPadding / hop);
  const speech = new Uint8Array(loud.length);
  for (let t = 0, filled = 0; t < loud.length; t++) {
    if (!loud[t]) continue;
    for (filled = Math.max(filled, t - padding); filled <= t + padding && filled < loud.length; filled++)
      speech[filled] = 1;
  }
  return speech;
}
