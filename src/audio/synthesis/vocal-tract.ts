// A cascade formant synthesiser, after Klatt (1980), with a polynomial glottal pulse.
import type { Random } from '../../core/random.js';
import { bandPass, DENORMAL_GUARD } from '../filters/biquad.js';
import { whiteNoise } from '../white-noise.js';
import type { Voice } from './voice.js';

export const TRACT_RATE = 16000;
/** Samples for which the controls stay fixed: 5 ms. */
export const CONTROL_STEP = 80;

/** The state of the articulators during one step. */
export interface Controls {
  readonly pitch: number;
  readonly formants: readonly number[];
  readonly voicing: number;
  readonly friction: number;
  readonly hiss: number;
}

const BANDWIDTHS = [70, 100, 150, 220, 320, 500];
const FRICTION_GAIN = 1.2;

/** Adds the glottal flow's derivative, with breath noise, to `out`. */
function addGlottalSource(out: Float32Array, track: readonly Controls[], voice: Voice, random: Random): void {
  const breath = whiteNoise(out.length, random);
  const { openQuotient, breathiness } = voice;
  let phase = 0;
  let flow = 0;
  track.forEach(({ pitch, voicing }, step) => {
    const advance = pitch / TRACT_RATE;
    const gain = (voicing * openQuotient) / advance;
    for (let i = step * CONTROL_STEP; i < (step + 1) * CONTROL_STEP; i++) {
      phase += advance;
      if (phase >= 1) phase -= 1;
      const open = Math.min(phase / openQuotient, 1);
      const next = open * open * (1 - open);
      out[i] += gain * (next - flow) + voicing * breathiness * breath[i];
      flow = next;
    }
  });
}

/** One two-pole resonator, of unit gain at 0 Hz, that follows a formant. */
function resonate(
  samples: Float32Array,
  track: readonly Controls[],
  formant: number,
  bandwidth: number,
): void {
  const radius = Math.exp((-Math.PI * bandwidth) / TRACT_RATE);
  const c = -radius * radius;
  let y1 = 0;
  let y2 = 0;
  for (let step = 0; step < track.length; step++) {
    const b = 2 * radius * Math.cos((2 * Math.PI * track[step].formants[formant]) / TRACT_RATE);
    const a = 1 - b - c;
    for (let i = step * CONTROL_STEP; i < (step + 1) * CONTROL_STEP; i++) {
      const y = a * samples[i] + DENORMAL_GUARD + c * y2 + b * y1;
      y2 = y1;
      samples[i] = y1 = y;
    }
  }
}

function addFriction(out: Float32Array, track: readonly Controls[], random: Random): void {
  const noise = whiteNoise(out.length + 2, random);
  let y1 = 0;
  let y2 = 0;
  for (let step = 0; step < track.length; step++) {
    const { friction, hiss } = track[step];
    if (friction < 1e-4) continue;
    const [b0, , b2, a1, a2] = bandPass(Math.min(hiss / TRACT_RATE, 0.45), 2);
    for (let i = step * CONTROL_STEP; i < (step + 1) * CONTROL_STEP; i++) {
      const y = b0 * noise[i + 2] + b2 * noise[i] - a2 * y2 - a1 * y1;
      y2 = y1;
      y1 = y;
      out[i] += FRICTION_GAIN * friction * y;
    }
  }
}

export function renderTrack(track: readonly Controls[], voice: Voice, random: Random): Float32Array {
  const samples = new Float32Array(track.length * CONTROL_STEP);
  addGlottalSource(samples, track, voice, random);
  BANDWIDTHS.forEach((bandwidth, formant) =>
    resonate(samples, track, formant, bandwidth * voice.bandwidthScale),
  );
  addFriction(samples, track, random);
  return samples;
}
