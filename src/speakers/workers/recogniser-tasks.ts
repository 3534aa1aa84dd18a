// What each method of an open recogniser does in its worker.
import type { ThresholdOptions } from '../decisions/verdict.js';
import type { NetworkEncoder } from '../encoders/network-encoder.js';
import type { Speaker } from '../gallery/speaker.js';
import { networkOf } from '../recogniser-model.js';
import { checkCandidates, identifyHeard, verifyHeard } from '../recogniser/decide.js';
import { checkEnrollment, checkOneVoice, embeddingOf, enrollHeard, speakerOf } from '../recogniser/enroll.js';
import { ENROLLMENT_FORMS, hearIn, testForms } from '../recogniser/hear.js';
import { keptOf, type Heard } from '../recogniser/heard.js';
import { withSound, type SentReading, type SentRecording } from '../recogniser/sent-recording.js';
import { defineRecogniserTask, type TaskContext } from '../recogniser/task.js';

interface Enrollment extends SentReading {
  /** A new name, or the one speaker to add to. */
  readonly speakers: readonly (string | Speaker)[];
  readonly others?: readonly Speaker[];
  readonly recordings: readonly SentRecording[];
}

interface Test extends SentReading, ThresholdOptions {
  readonly others?: readonly Speaker[];
  readonly recording: SentRecording;
}

type Trial = Test & { readonly speakers: readonly Speaker[] };

function hearTest(context: TaskContext, trial: Trial): Promise<Heard> {
  checkCandidates(context.model, trial.speakers, trial);
  return hearIn(context, trial.recording, trial, testForms(trial.speakers));
}

/** Loads the encoder, so that a fault in it shows on opening. */
export const prepareTask = defineRecogniserTask<null, void>('prepare', async (context) => {
  await context.encoder();
});

export const enrollTask = defineRecogniserTask(
  'enroll',
  async (context, input: Enrollment) => {
    const [speaker] = input.speakers;
    checkEnrollment(context.model, speaker, input.recordings.length, input);
    const heard: Heard[] = [];
    for (const recording of input.recordings)
      heard.push(await hearIn(context, recording, input, ENROLLMENT_FORMS));
    return enrollHeard(context.model, speaker, heard, input);
  },
  ['speakers', 'others'],
);

export const verifyTask = defineRecogniserTask(
  'verify',
  async (context, trial: Trial) =>
    verifyHeard(context.model, trial.speakers[0], await hearTest(context, trial), trial),
  ['speakers', 'others'],
);

export const identifyTask = defineRecogniserTask(
  'identify',
  async (context, trial: Trial) =>
    identifyHeard(context.model, trial.speakers, await hearTest(context, trial), trial),
  ['speakers', 'others'],
);

export const compareTask = defineRecogniserTask(
  'compare',
  async (context, input: Test & { readonly first: SentRecording }) => {
    const enrollment = await hearIn(context, input.first, input, ENROLLMENT_FORMS);
    const speaker = speakerOf(context.model, enrollment.where, [keptOf(enrollment)]);
    const test = await hearTest(context, { ...input, speakers: [speaker] });
    const speechSeconds = Math.min(enrollment.speechSeconds, test.speechSeconds);
    const cautions = [...enrollment.cautions, ...test.cautions];
    return verifyHeard(context.model, speaker, { ...test, speechSeconds, cautions }, input);
  },
  ['others'],
);

export const embedTask = defineRecogniserTask(
  'embed',
  async (context, input: SentReading & { recording: SentRecording; speechOnly?: boolean }) => {
    const { model } = context;
    if (!networkOf(model) || input.speechOnly)
      return embeddingOf(model, checkOneVoice(await hearIn(context, input.recording, input, {})));
    const encoder = (await context.encoder()) as NetworkEncoder;
    return withSound(context, input.recording, input, (sound) => encoder.embedAll(checkOneVoice(sound)));
  },
);

/** Identification of a recording that is already encoded. */
export const decideTask = defineRecogniserTask(
  'decide',
  ({ model }, trial: Omit<Trial, 'recording'> & { readonly heard: Heard }) =>
    identifyHeard(model, trial.speakers, trial.heard, trial),
  ['speakers', 'others'],
);
