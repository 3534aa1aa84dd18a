// The asynchronous interface to any model.
import type { Diarization } from '../diarisation/diarize-sources.js';
import type { Speaker } from '../gallery/speaker.js';
import type { LiveStream } from '../live/live-types.js';
import type { Recogniser } from '../recogniser-model.js';
import type { DecisionOptions, Identification, Verification } from '../recogniser/decide.js';
import type { EnrollOptions } from '../recogniser/enroll.js';
import type { RecordingInput, SuppliedEmbedding } from '../recogniser/listener.js';
import type { EmbedOptions, ListeningOptions, OpenRecogniserOptions } from '../recogniser/options.js';
import type { ModelSource } from '../recogniser/resolve-model.js';
import { readingOf, sendable, type SentReading, type SentRecording } from '../recogniser/sent-recording.js';
import { registerWorkers, type CallOptions, type RecogniserTask } from '../recogniser/task.js';
import { diarizeTask, type DiarizeRecordingOptions } from './diarize-task.js';
import { settingsOf } from './host.js';
import { listenFor, type LiveListenOptions } from './listen.js';
import {
  compareTask,
  embedTask,
  enrollTask,
  identifyTask,
  prepareTask,
  verifyTask,
} from './recogniser-tasks.js';
import { BROWSER, startWorkers, type Environment } from './start-workers.js';

/** A model, ready for recordings of any length, rate and format. Workers decode, encode and score them. */
export interface OpenRecogniser {
  /** As plain data, for `saveModel`, `scoreCorpus` and the like. */
  readonly model: Recogniser;
  /** Enrolls a new speaker by name, or adds recordings to one already enrolled. */
  enroll(
    speaker: string | Speaker,
    recordings: readonly RecordingInput[],
    options?: EnrollOptions & ListeningOptions,
  ): Promise<Speaker>;
  /** Whether a recording is of this speaker. It cannot tell a live voice from a replayed or cloned one. */
  verify(
    speaker: Speaker,
    recording: RecordingInput,
    options?: DecisionOptions & ListeningOptions,
  ): Promise<Verification>;
  /** Who of these speakers is in a recording, if any. The false-accept rate is that of naming anyone for a stranger. */
  identify(
    speakers: readonly Speaker[],
    recording: RecordingInput,
    options?: DecisionOptions & ListeningOptions,
  ): Promise<Identification>;
  /** The same for audio that is still arriving: speech starts and ends, running scores and an early decision. */
  listen(speakers: readonly Speaker[], options: LiveListenOptions): LiveStream;
  /** Whether two recordings are of one person. The first stands as the enrollment. */
  compare(
    first: RecordingInput,
    second: RecordingInput,
    options?: DecisionOptions & ListeningOptions,
  ): Promise<Verification>;
  /** A vector to compare by cosine: the network's output, or the last system's vector of a classical model. */
  embed(recording: RecordingInput, options?: EmbedOptions): Promise<Float32Array>;
  /** Who spoke when in one recording, on one worker. For corpora and for every core, there is the function `diarize`. */
  diarize(
    recording: Exclude<RecordingInput, SuppliedEmbedding>,
    options?: DiarizeRecordingOptions,
  ): Promise<Diarization>;
  /** Waits for the calls that were made already, and stops the workers. */
  close(): Promise<void>;
}

/** The plain data among the options. */
function decidingOf(options: DecisionOptions & ListeningOptions): DecisionOptions & SentReading {
  const { others, falseAcceptRate, threshold } = options;
  return { ...readingOf(options), others, falseAcceptRate, threshold };
}

export async function openWith(
  environment: Environment,
  source: ModelSource,
  options: OpenRecogniserOptions,
): Promise<OpenRecogniser> {
  const { model, workers } = await startWorkers(environment, source, options);
  try {
    await workers.run(prepareTask, null, options);
  } catch (error) {
    void workers.close();
    throw error;
  }

  /** A recording is read only when its turn comes, so that waiting calls take no memory. */
  function runOn<Fields, Output>(
    task: RecogniserTask<Fields & { recording: SentRecording }, Output>,
    input: RecordingInput,
    fields: Fields,
    given: CallOptions,
  ): Promise<Output> {
    return workers.run(task, async () => ({ ...fields, recording: await sendable(input) }), given);
  }

  const recogniser: OpenRecogniser = {
    model,
    enroll(speaker, inputs, given = {}) {
      const listed: readonly RecordingInput[] = Array.isArray(inputs) ? inputs : [];
      const sendAll = (): Promise<SentRecording[]> =>
        Promise.all(listed.map((input, i) => sendable(input, `Recording ${i + 1}`)));
      return workers.run(
        enrollTask,
        async () => ({ ...decidingOf(given), speakers: [speaker], recordings: await sendAll() }),
        given,
      );
    },
    verify: (speaker, input, given = {}) =>
      runOn(verifyTask, input, { ...decidingOf(given), speakers: [speaker] }, given),
    identify: (speakers, input, given = {}) =>
      runOn(identifyTask, input, { ...decidingOf(given), speakers }, given),
    listen: (speakers, given) => listenFor(recogniser, speakers, { ...given }),
    compare: (first, second, given = {}) =>
      workers.run(
        compareTask,
        async () => ({
          ...decidingOf(given),
          first: await sendable(first, 'The first recording'),
          recording: await sendable(second, 'The second recording'),
        }),
        given,
      ),
    embed: (input, given = {}) =>
      runOn(embedTask, input, { ...readingOf(given), speechOnly: given.speechOnly }, given),
    diarize(input, given = {}) {
      const { count, minCount, maxCount, speakers } = given;
      // A neural detector is in the model already.
      const detector = given.detector ?? (model.segmenter ? undefined : options.detector);
      const fields = {
        ...settingsOf(options),
        ...decidingOf(given),
        count,
        minCount,
        maxCount,
        speakers,
        detector,
      };
      return runOn(diarizeTask, input, fields, given);
    },
    close: () => workers.close(),
  };
  return registerWorkers(recogniser, workers);
}

/**
 * Opens any model for enrolling, verifying and identifying. In a browser, `neural` is downloaded into the page's cache.
 *
 * @example
 * ```ts
 * import { openRecogniser } from 'sonorant/speakers';
 *
 * const recogniser = await openRecogniser('starter');
 * const anna = await recogniser.enroll('anna', ['anna.wav']);
 * const { decision } = await recogniser.verify(anna, 'call.wav');
 * console.log(decision);
 * await recogniser.close();
 * ```
 */
export function openRecogniser(
  model: ModelSource,
  options: OpenRecogniserOptions = {},
): Promise<OpenRecogniser> {
  return openWith(BROWSER, model, options);
}
