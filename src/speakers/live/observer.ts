// The half of a live stream that knows nothing of who is enrolled: from bytes to speech events and encoded looks.
import { resampleStream } from '../../audio/resample-stream.js';
import { checkNumber } from '../../core/options.js';
import { liveInput, type LiveInput } from './live-input.js';
import type { LiveOptions, LiveScorer } from './live-types.js';
import { createLooker, type Observation } from './looks.js';
import { speechFramer } from './speech-frames.js';
import { stretchFinder } from './stretches.js';

export const DEFAULT_DECIDE_WITHIN = 8;
/** Each look at a call encodes all of it again. */
export const MOST_DECIDE_WITHIN = 30;

export interface Observer<Evidence> {
  readonly input: LiveInput;
  /** Takes one of the input's blocks, or with `last` its rest. */
  observe(block: Float32Array, last?: boolean): Promise<Observation<Evidence>[]>;
}

export function createObserver<Evidence>(
  scorer: Omit<LiveScorer<Evidence>, 'decide'>,
  options: LiveOptions,
): Observer<Evidence> {
  const { sampleRate, follow = false, decideWithin = DEFAULT_DECIDE_WITHIN } = options;
  const input = liveInput(options);
  const resample = resampleStream(sampleRate, scorer.sampleRate);
  const framesOf = speechFramer(scorer.sampleRate);
  const stretches = stretchFinder();
  const look = createLooker(scorer, follow, checkNumber('decideWithin', decideWithin, 1, MOST_DECIDE_WITHIN));
  let length = 0;
  return {
    input,
    observe(block, last = false) {
      length += block.length;
      const steps = framesOf(resample(block, last), last).flatMap((frame) => stretches.push(frame));
      if (last) steps.push(...stretches.finish());
      return look(steps, input.cautions(), last ? length / sampleRate : undefined);
    },
  };
}
