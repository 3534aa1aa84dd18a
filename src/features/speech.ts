import type { Frames } from '../core/arrays/matrix.js';
import { countSet } from './frame-blocks.js';
import { levelsOf, powerRatio, type Levels } from './level.js';
import type { FeatureSettings } from './settings/settings.js';
import {
  SHAPE_BANDS,
  SHAPE_SECONDS,
  shapesOf,
  speechPowers,
  variationOf,
  type Shapes,
} from './speech-shapes.js';

/** Shapes are compared over this much time on each side of a frame. */
const CONTEXT_SECONDS = 1;
/** With less loud sound than this, steadiness cannot be judged. It counts as speech if it clears twice the margin. */
const BRIEF_SECONDS = 0.5;
/** A whole clip this short is one syllable, with no pause that could show its noise. */
const SYLLABLE_SECONDS = 0.3;

/** With less speech than this, a short clip is looked at again as a word that was trimmed to its ends. */
const SCANT_SECONDS = 0.2;
const LONGEST_WORD_SECONDS = 1.5;
/** Such a word has no pause, so what passes for its noise is within this many decibels of its level. */
const WORD_RANGE = 15;
/** Its shape varies by this many decibels, and by this share of its flicker. In noise the share is about 0.2. */
const WORD_VARIATION = 0.3;
const WORD_GLIDE = 0.45;

const shapeFrames = (hop: number): number => Math.max(Math.round(SHAPE_SECONDS / hop), 1);

/** Clears the frames around which the loud sound fails a test of its shapes, `first` up to `end`. */
function keepWhere(
  loud: Uint8Array,
  { starts, size }: Shapes,
  hop: number,
  isSpeech: (first: number, end: number) => boolean,
): void {
  const reach = Math.ceil(CONTEXT_SECONDS / hop);
  const step = Math.ceil(reach / 4);
  for (let start = 0, first = 0, end = 0; start < loud.length; start += step) {
    while (first < end && starts[first] + size <= start - reach) first++;
    while (end < starts.length && starts[end] < start + step + reach) end++;
    if (!isSpeech(first, end)) loud.fill(0, start, start + step);
  }
}

/** How much the shape jumps from frame to frame, in decibels: the mean size of its second difference. */
function flickerOf(bands: Frames, loud: Uint8Array): number {
  const { starts, decibels } = shapesOf(bands, loud, 1);
  let [sum, count] = [0, 0];
  for (let shape = 0; shape + 2 < starts.length; shape++) {
    if (starts[shape + 2] > starts[shape] + 2) continue;
    for (let at = shape * SHAPE_BANDS; at < (shape + 1) * SHAPE_BANDS; at++)
      sum += Math.abs(decibels[at] - 2 * decibels[at + SHAPE_BANDS] + decibels[at + 2 * SHAPE_BANDS]);
    count += SHAPE_BANDS;
  }
  return sum / count;
}

/** A word's spectrum glides from shape to shape. That of noise only flickers, and a tone's stays still. */
function isTrimmedWord(bands: Frames, audible: Uint8Array, hop: number): boolean {
  if (countSet(audible) * hop > LONGEST_WORD_SECONDS) return false;
  const shapes = shapesOf(bands, audible, shapeFrames(hop));
  const variation = variationOf(shapes, 0, shapes.starts.length);
  return variation >= Math.max(WORD_VARIATION, WORD_GLIDE * flickerOf(bands, audible));
}

function padded(loud: Uint8Array, padding: number): Uint8Array {
  const speech = new Uint8Array(loud.length);
  for (let t = 0, filled = 0; t < loud.length; t++) {
    if (!loud[t]) continue;
    for (filled = Math.max(filled, t - padding); filled <= t + padding && filled < loud.length; filled++)
      speech[filled] = 1;
  }
  return speech;
}

/**
 * 1 for each frame of speech, from the powers of the speech bands (frames × SPEECH_BANDS) and the hop in
 * seconds. Every test is a ratio, so the gain of the recording does not matter. `levels` are by default those of
 * these frames.
 */
export function findSpeech(
  bands: Frames,
  hop: number,
  settings: FeatureSettings,
  levels?: Levels,
): Uint8Array {
  const powers = speechPowers(bands);
  const { noise, level } = levels ?? levelsOf(powers, settings.speechMargin);
  const margin = powerRatio(settings.speechMargin);
  const faintest = level / powerRatio(settings.speechRange);
  const threshold = Math.max(faintest, noise * margin);
  const loud = new Uint8Array(powers.length);
  for (let t = 0; t < loud.length; t++) loud[t] = powers[t] > threshold ? 1 : 0;

  // Tones, hum and noise keep one shape, however they are switched or faded. Shapes overlap by half.
  const shapes = shapesOf(bands, loud, shapeFrames(hop));
  const isBriefWord = (first: number, end: number): boolean =>
    (end - first + 1) * SHAPE_SECONDS < 2 * BRIEF_SECONDS &&
    shapes.powers.slice(first, end).some((power) => power > noise * margin ** 2);
  const isSpeech = (first: number, end: number): boolean =>
    variationOf(shapes, first, end) >= settings.speechVariation || isBriefWord(first, end);
  if (loud.length * hop > SYLLABLE_SECONDS) keepWhere(loud, shapes, hop, isSpeech);

  const padding = Math.round(settings.speechPadding / hop);
  const speech = padded(loud, padding);
  if (countSet(speech) * hop >= SCANT_SECONDS || level >= noise * powerRatio(WORD_RANGE)) return speech;
  const audible = Uint8Array.from(powers, (power) => (power > faintest ? 1 : 0));
  return isTrimmedWord(bands, audible, hop) ? padded(audible, padding) : speech;
}
