// The asynchronous interface to any model.
import { SonorantError } from '../../core/errors.js';
import type { HubOptions } from '../../core/io/hub-file.js';
import type { OnnxRuntime } from '../../numeric/onnx/runtime.js';
import type { EncodeOptions } from '../encoders/encoder.js';
import type { NetworkEncoder } from '../encoders/network-encoder.js';
import { isTelephoneOnly, type Speaker } from '../gallery/speaker.js';
import { networkOf, type Recogniser } from '../recogniser-model.js';
import {
  checkCandidates,
  identifyHeard,
  verifyHeard,
  type DecisionOptions,
  type Identification,
  type Verification,
} from './decide.js';
import {
  checkEnrolment,
  checkOneVoice,
  embeddingOf,
  enrollHeard,
  speakerOf,
  type EnrollOptions,
} from './enroll.js';
import { keptOf, type Heard } from './heard.js';
import {
  heardSupplied,
  hearSound,
  isSupplied,
  openEncoder,
  withSound,
  type ReadingOptions,
  type RecordingInput,
} from './listener.js';
import { withDetector, type DetectorOption } from './resolve-detector.js';
import { BROWSER_MODELS, resolveModel, type BuiltInModels, type ModelSource } from './resolve-model.js';

export interface OpenRecogniserOptions extends HubOptions, DetectorOption {
  /** For a neural model. By default `onnxruntime-node` is imported, or else `onnxruntime-web`. */
  readonly runtime?: OnnxRuntime;
}

export interface EmbedOptions extends ReadingOptions {
  /** For a neural model: leaves out silence and tones, as enrolment does. By default all the audio goes in, as in other toolkits. */
  readonly speechOnly?: boolean;
}

/** A model, ready for recordings of any length, rate and format. */
export interface OpenRecogniser {
  /** As plain data, for `saveModel`, `scoreCorpus` and the like. */
  readonly model: Recogniser;
  /** Enrolls a new speaker by name, or adds recordings to one already enrolled. */
  enroll(
    speaker: string | Speaker,
    recordings: readonly RecordingInput[],
    options?: EnrollOptions & ReadingOptions,
  ): Promise<Speaker>;
  /** Whether a recording is of this speaker. It cannot tell a live voice from a replayed or cloned one. */
  verify(
    speaker: Speaker,
    recording: RecordingInput,
    options?: DecisionOptions & ReadingOptions,
  ): Promise<Verification>;
  /** Who of these speakers is in a recording, if any. The false-accept rate is that of naming anyone for a stranger. */
  identify(
    speakers: readonly Speaker[],
    recording: RecordingInput,
    options?: DecisionOptions & ReadingOptions,
  ): Promise<Identification>;
  /** Whether two recordings are of one person. The first stands as the enrolment. */
  compare(
    first: RecordingInput,
    second: RecordingInput,
    options?: DecisionOptions & ReadingOptions,
  ): Promise<Verification>;
  /** A vector to compare by cosine: the network's output, or the last system's vector of a classical model. */
  embed(recording: RecordingInput, options?: EmbedOptions): Promise<Float32Array>;
  close(): Promise<void>;
}

const ENROLMENT_FORMS: EncodeOptions = { warped: true, narrowed: true };

const testForms = (speakers: readonly Speaker[]): EncodeOptions => ({
  narrowed: speakers.some(isTelephoneOnly),
});

export async function openWith(
  builtIn: BuiltInModels,
  source: ModelSource,
  options: OpenRecogniserOptions,
): Promise<OpenRecogniser> {
  const model = await withDetector(await resolveModel(source, builtIn, options), builtIn, options);
  const encoder = await openEncoder(model, options.runtime);
  let isOpen = true;

  function checkOpen(): void {
    if (!isOpen)
      throw new SonorantError('bad-option', {
        problem: 'The recogniser is closed.',
        remedy: 'Open it again.',
      });
  }

  async function hear(
    input: RecordingInput,
    unnamed: string,
    reading: ReadingOptions,
    forms: EncodeOptions,
  ): Promise<Heard> {
    checkOpen();
    if (isSupplied(input)) return heardSupplied(model, input, unnamed);
    return withSound(model, input, unnamed, reading, (sound) => hearSound(model, encoder, sound, forms));
  }

  return {
    model,
    async enroll(speaker, recordings, given = {}) {
      checkEnrolment(model, speaker, Array.isArray(recordings) ? recordings.length : 0, given);
      const heard: Heard[] = [];
      for (const input of recordings)
        heard.push(await hear(input, `Recording ${heard.length + 1}`, given, ENROLMENT_FORMS));
      return enrollHeard(model, speaker, heard, given);
    },
    async verify(speaker, recording, given = {}) {
      checkCandidates(model, [speaker], given);
      return verifyHeard(
        model,
        speaker,
        await hear(recording, 'The recording', given, testForms([speaker])),
        given,
      );
    },
    async identify(speakers, recording, given = {}) {
      checkCandidates(model, speakers, given);
      return identifyHeard(
        model,
        speakers,
        await hear(recording, 'The recording', given, testForms(speakers)),
        given,
      );
    },
    async compare(first, second, given = {}) {
      const enrolment = await hear(first, 'The first recording', given, ENROLMENT_FORMS);
      const speaker = speakerOf(model, enrolment.where, [keptOf(enrolment)]);
      checkCandidates(model, [speaker], given);
      const test = await hear(second, 'The second recording', given, testForms([speaker]));
      const speechSeconds = Math.min(enrolment.speechSeconds, test.speechSeconds);
      return verifyHeard(
        model,
        speaker,
        { ...test, speechSeconds, cautions: [...enrolment.cautions, ...test.cautions] },
        given,
      );
    },
    async embed(recording, given = {}) {
      checkOpen();
      if (networkOf(model) && !given.speechOnly)
        return withSound(model, recording, 'The recording', given, (sound) =>
          (encoder as NetworkEncoder).embedAll(checkOneVoice(sound)),
        );
      return embeddingOf(model, checkOneVoice(await hear(recording, 'The recording', given, {})));
    },
    async close() {
      if (!isOpen) return;
      isOpen = false;
      await encoder.close();
    },
  };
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
  return openWith(BROWSER_MODELS, model, options);
}
