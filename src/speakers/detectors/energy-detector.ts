// The detector in front of a neural encoder. Networks are trained on speech with its short pauses, so those stay.
import { computeFeatures } from '../../features/compute-features.js';
import { featureSettings } from '../../features/settings/presets.js';
import type { FeatureSettings } from '../../features/settings/settings.js';
import { findTones } from './steady-tones.js';

export const MASK_SECONDS = 0.01;

/** What a detector finds in some mono samples. */
export interface Detection {
  /** For every 10 ms, 1 where it is to be encoded: speech, and the pauses within it. */
  readonly mask: Uint8Array;
  /** Without those pauses. */
  readonly speechSeconds: number;
  /** Hertz: see `estimateBandwidth`. */
  readonly bandwidth: number;
}

const SETTINGS = featureSettings('kaldi-fbank', {
  bands: 64,
  log: 'none',
  edges: 'mirror',
  detectSpeech: true,
  speechRange: 45,
  speechMargin: 3,
});

interface Sensitivity {
  readonly settings: FeatureSettings;
  /** Frames kept on each side of speech. */
  readonly padding: number;
}

/** For a clip that is known to hold a voice. */
const LENIENT: Sensitivity = { settings: SETTINGS, padding: 30 };
/** For a recording with long gaps, in which rustling and breath must not pass for someone. */
export const STRICT: Sensitivity = {
  settings: featureSettings(SETTINGS, { speechRange: 25, speechMargin: 8 }),
  padding: 12,
};

/** A copy in which the masked stretches are digital silence. */
function silenced(samples: Float32Array, mask: Uint8Array, hop: number): Float32Array {
  const copy = samples.slice();
  mask.forEach((isSet, t) => isSet && copy.fill(0, t * hop, (t + 1) * hop));
  return copy;
}

/** Finds speech by its energy and changing spectrum, and leaves out steady tones. */
export function detectByEnergy(
  samples: Float32Array,
  sampleRate: number,
  { settings, padding }: Sensitivity = LENIENT,
): Detection {
  const analyse = (signal: Float32Array): ReturnType<typeof computeFeatures> =>
    computeFeatures({ sampleRate, channels: [signal] }, settings);
  const whole = analyse(samples);
  const tones = findTones(whole.features);
  // A loud tone would set the level, and hide the cliff at the edge of a band.
  const { speech = tones, bandwidth = 0 } = tones.includes(1)
    ? analyse(silenced(samples, tones, Math.floor(sampleRate * MASK_SECONDS)))
    : whole;
  const mask = new Uint8Array(speech.length);
  let frames = 0;
  for (let t = 0, filled = 0; t < speech.length; t++) {
    if (!speech[t] || tones[t]) continue;
    frames++;
    mask.fill(1, Math.max(filled, t - padding), (filled = t + padding + 1));
  }
  return { mask: mask.map((isSet, t) => isSet & ~tones[t]), speechSeconds: frames * MASK_SECONDS, bandwidth };
}

/** The masked stretches, end to end. */
export function maskedSamples(
  samples: Float32Array,
  mask: ArrayLike<number>,
  sampleRate: number,
): Float32Array {
  const hop = Math.floor(sampleRate * MASK_SECONDS);
  const kept = new Float32Array(samples.length);
  let length = 0;
  for (let t = 0; t * hop < samples.length; t++) {
    if (!mask[Math.min(t, mask.length - 1)]) continue;
    const stretch = samples.subarray(t * hop, (t + 1) * hop);
    kept.set(stretch, length);
    length += stretch.length;
  }
  return kept.subarray(0, length);
}
