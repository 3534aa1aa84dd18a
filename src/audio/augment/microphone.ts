import type { Random } from '../../core/random.js';
import { highPass, impulseResponse, lowPass, peak, slope, type Biquad } from '../filters/biquad.js';
import { draw, logUniform, type EffectSettings } from './settings.js';

const RESPONSE_SECONDS = 0.064;
/** In cycles per sample. */
const HIGHEST_FEATURE = 0.47;

/** A hump or dip somewhere in each octave from 100 Hz up. */
export function randomRipple(sampleRate: number, deviation: number, random: Random): Biquad[] {
  const sections: Biquad[] = [];
  for (let low = 100 / sampleRate; low < HIGHEST_FEATURE; low *= 2) {
    const frequency = logUniform(random, low, Math.min(2 * low, HIGHEST_FEATURE));
    sections.push(peak(frequency, logUniform(random, 0.7, 3), deviation * random.normal()));
  }
  return sections;
}

/** A Butterworth edge of order 2 × `count`. */
function edge(design: typeof lowPass, frequency: number, count: number): Biquad[] {
  if (frequency > HIGHEST_FEATURE) return [];
  return Array.from({ length: count }, (_, k) =>
    design(frequency, 0.5 / Math.cos((Math.PI * (2 * k + 1)) / (4 * count))),
  );
}

/** The impulse response of a random microphone and line. Its phase is minimal, so it adds almost no delay. */
export function microphoneResponse(
  settings: EffectSettings<'channel'>,
  sampleRate: number,
  random: Random,
): Float32Array {
  const sections = [
    ...slope(100 / sampleRate, draw(settings, 'tilt', random)),
    ...randomRipple(sampleRate, draw(settings, 'ripple', random), random),
    ...edge(highPass, draw(settings, 'lowCut', random) / sampleRate, 1 + random.integer(2)),
    ...edge(lowPass, draw(settings, 'highCut', random) / sampleRate, 1 + random.integer(4)),
  ];
  return impulseResponse(sections, Math.ceil(RESPONSE_SECONDS * sampleRate));
}
