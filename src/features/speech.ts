import type { Frames } from '../core/arrays/matrix.js';
import { countSet } from './frame-blocks.js';
import { levelsOf, powerRatio, type Levels } from './level.js';
import type { FeatureSettings } from './settings/settings.js';
import { SHAPE_SECONDS, shapeOf, shapesOf, speechPowers, variationOf, type Shape } from './speech-shapes.js';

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

/** Clears the frames around which the loud sound fails a test of its shapes. */
function keepWhere(
  loud: Uint8Array,
  bands: Frames,
  hop: number,
  isSpeech: (shapes: Shape[]) => boolean,
): void {
  const shapes = shapesOf(bands, loud, hop);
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

/** How much the shape jumps from frame to frame, in decibels: the mean size of its second difference. */
function flickerOf(bands: Frames, loud: Uint8Array): number {
  let [sum, count] = [0, 0];
  for (let t = 0; t + 2 < loud.length; t++) {
    if (!loud[t] || !loud[t + 1] || !loud[t + 2]) continue;
    const [before, at, after] = [t, t + 1, t + 2].map((frame) => shapeOf(bands, frame, frame + 1).decibels);
    at.forEach((value, band) => (sum += Math.abs(before[band] - 2 * value + after[band])));
    count += at.length;
  }
  return sum / count;
}

/** A word's spectrum glides from shape to shape. That of noise only flickers, and a tone's stays still. */
function isTrimmedWord(bands: Frames, audible: Uint8Array, hop: number): boolean {
  if (countSet(audible) * hop > LONGEST_WORD_SECONDS) return false;
  const variation = variationOf([...shapesOf(bands, audible, hop)]);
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
  const speech = padded(loud, padding);
  if (countSet(speech) * hop >= SCANT_SECONDS || level >= noise * powerRatio(WORD_RANGE)) return speech;
  const audible = Uint8Array.from(powers, (power) => (power > faintest ? 1 : 0));
  return isTrimmedWord(bands, audible, hop) ? padded(audible, padding) : speech;
}
