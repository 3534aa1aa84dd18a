import type { Audio } from '../../audio/audio.js';
import { locatedAt, SonorantError } from '../../core/errors.js';
import type { Frames } from '../../core/arrays/matrix.js';
import { computeFeatures, type Features } from '../../features/compute-features.js';
import { frameTiming } from '../../features/spectra/framing.js';
import type { Recogniser } from '../recogniser-model.js';

/** Less than a syllable. */
const LEAST_SPEECH_SECONDS = 0.2;
/** Below this share of the training data's bandwidth, a recording counts as narrower. */
const NARROW = 0.75;

/** One recording, ready for a recogniser. */
export interface Heard {
  /** The speech frames, for each stream. */
  readonly frames: readonly Frames[];
  readonly speechSeconds: number;
  readonly warnings: readonly string[];
}

export const isNarrow = (bandwidth: number, trained: number): boolean => bandwidth < NARROW * trained;
export const kilohertz = (hertz: number): string => `${(hertz / 1000).toFixed(1)} kHz`;

function featuresOf({ streams }: Recogniser, audio: Audio, where: string): Features[] {
  try {
    return streams.map(({ features }) => computeFeatures(audio, features));
  } catch (error) {
    throw error instanceof SonorantError ? locatedAt(where, error) : error;
  }
}

/** Converts audio to the recogniser's rate and features. Refuses a clip with almost no speech. */
export function listen(recogniser: Recogniser, audio: Audio, where: string): Heard {
  const views = featuresOf(recogniser, audio, where);
  const speechSeconds = Math.min(
    ...recogniser.streams.map(({ features }, i) => views[i].features.rows * frameTiming(features).frameShift),
  );
  if (speechSeconds < LEAST_SPEECH_SECONDS) {
    throw new SonorantError('bad-data', {
      where,
      problem:
        speechSeconds > 0 ? `It holds only ${speechSeconds.toFixed(2)} s of speech.` : 'It holds no speech.',
      remedy: 'Check the microphone, and record a few seconds of talking.',
    });
  }
  const bandwidth = views[0].bandwidth ?? Infinity;
  const warnings = isNarrow(bandwidth, recogniser.bandwidth)
    ? [
        `${where} reaches about ${kilohertz(bandwidth)}, a narrower band than the ${kilohertz(recogniser.bandwidth)} ` +
          'of the training data. Expect more errors, or train on audio like this.',
      ]
    : [];
  return { frames: views.map(({ features }) => features), speechSeconds, warnings };
}
