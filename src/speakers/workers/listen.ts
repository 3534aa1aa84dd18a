// Live streams whose encoding and deciding is done by a recogniser's workers.
import type { EncodeOptions } from '../encoders/encoder.js';
import type { Speaker } from '../gallery/speaker.js';
import { createLiveStream } from '../live/live-stream.js';
import type { LiveOptions, LiveScorer, LiveStream } from '../live/live-types.js';
import type { Recogniser } from '../recogniser-model.js';
import { checkCandidates, type DecisionOptions } from '../recogniser/decide.js';
import { hearTask, testForms } from '../recogniser/hear.js';
import type { Heard } from '../recogniser/heard.js';
import { checkTakesAudio } from '../recogniser/listener.js';
import { workersOf, type RecogniserTask } from '../recogniser/task.js';
import { decideTask } from './recogniser-tasks.js';

export interface LiveListenOptions extends LiveOptions, Pick<DecisionOptions, 'others'> {}

interface Open {
  readonly model: Recogniser;
}

/** A stream makes one call at a time, and a full queue must not end it, so each call has a session of its own. */
async function runUnqueued<Input, Output>(
  recogniser: Open,
  task: RecogniserTask<Input, Output>,
  input: Input,
  signal?: AbortSignal,
): Promise<Output> {
  const session = workersOf(recogniser).pin();
  return session.run(task, input, { signal }).finally(() => session.close());
}

export function liveEncoder(
  recogniser: Open,
  forms: EncodeOptions,
  { signal }: LiveOptions,
): Omit<LiveScorer<Heard>, 'decide'> {
  checkTakesAudio(recogniser.model);
  const { sampleRate } = recogniser.model;
  return {
    sampleRate,
    encode(samples) {
      const recording = { where: 'The stream', audio: { sampleRate, channels: [samples] } };
      return runUnqueued(recogniser, hearTask, { recording, reading: {}, forms }, signal);
    },
  };
}

export function listenFor(
  recogniser: Open,
  given: readonly Speaker[],
  options: LiveListenOptions,
): LiveStream {
  checkCandidates(recogniser.model, given, options);
  // The caller's lists may change while the stream runs.
  const [speakers, others] = [[...given], [...(options.others ?? [])]];
  const decide: LiveScorer<Heard>['decide'] = (heard, demand) =>
    runUnqueued(recogniser, decideTask, { speakers, others, heard, ...demand }, options.signal);
  return createLiveStream({ ...liveEncoder(recogniser, testForms(speakers), options), decide }, options);
}
