import { resampleStream } from '../audio/resample-stream.js';
import { SonorantError } from '../core/errors.js';
import { checkNumber } from '../core/options.js';
import { createAnalyser } from './analyser.js';
import { planFeatures } from './plan.js';
import { createRunningShaper } from './running-survey.js';
import { refuseSettings } from './settings/setting-rules.js';
import type { FeatureSettings } from './settings/settings.js';
import { createShaper, type FeatureBlock } from './shaper.js';
import { surveyedSettings } from './survey.js';

const DEFAULT_LOOKAHEAD = 0.5;
const MOST_LOOKAHEAD = 30;

export interface FeatureStreamOptions {
  /** Seconds of later audio that a frame waits for, where the level or the detector needs them. 0.5 by default. */
  readonly lookahead?: number;
}

/** Features of mono audio that arrives in chunks. */
export interface FeatureStream {
  /** The frames that this chunk completes, which may be none. The chunk is not kept. */
  push(samples: Float32Array): FeatureBlock;
  /** Ends the audio, and returns the frames that were waiting for more. */
  finish(): FeatureBlock;
}

/**
 * A stream whose frames are the same to the bit, however the audio is divided. `sampleRate` is that of the chunks.
 * They equal those of `computeFeatures`, except that `relativeLevel` and the detector go by the last 10 seconds
 * and the lookahead. Other settings that need the whole utterance are refused by name.
 */
export function createFeatureStream(
  settings: FeatureSettings,
  sampleRate: number,
  options: FeatureStreamOptions = {},
): FeatureStream {
  const plan = planFeatures(settings, sampleRate);
  const lookahead = checkNumber('lookahead', options.lookahead ?? DEFAULT_LOOKAHEAD, 0, MOST_LOOKAHEAD);
  // On an absolute scale the floor is another tool's, which a running peak would not match.
  const global = settings.dynamicRange !== null && !settings.relativeLevel ? ['dynamicRange'] : [];
  if (settings.normalise !== 'none' && settings.normalise !== 'sliding') global.push('normalise');
  if (global.length > 0) {
    refuseSettings(
      `These settings need the whole utterance, so cannot be streamed: ${global.join(', ')}.`,
      'Turn them off, or use computeFeatures.',
    );
  }
  const convert = resampleStream(sampleRate, plan.framing.sampleRate);
  const analyse = createAnalyser(plan);
  const shape =
    surveyedSettings(settings).length > 0 ? createRunningShaper(plan, lookahead) : createShaper(plan);
  let finished = false;

  function feed(samples: Float32Array, last: boolean): FeatureBlock {
    if (finished) refuseSettings('The stream has finished.', 'Create another for the next recording.');
    if (!(samples instanceof Float32Array)) {
      throw new SonorantError('bad-data', {
        problem: 'The chunk is not a Float32Array.',
        remedy: "Push one channel's samples.",
      });
    }
    finished = last;
    return shape(analyse(convert(samples, last), last), last);
  }
  return { push: (samples) => feed(samples, false), finish: () => feed(new Float32Array(), true) };
}
