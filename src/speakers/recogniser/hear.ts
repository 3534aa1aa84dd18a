// From any input to evidence, in a worker.
import type { EncodeOptions } from '../encoders/encoder.js';
import { isTelephoneOnly, type Speaker } from '../gallery/speaker.js';
import type { Recogniser } from '../recogniser-model.js';
import type { Heard } from './heard.js';
import { heardSupplied, hearSound, type RecordingInput } from './listener.js';
import type { ListeningOptions } from './options.js';
import { readingOf, sendable, withSound, type SentReading, type SentRecording } from './sent-recording.js';
import { defineRecogniserTask, workersOf, type TaskContext } from './task.js';

export const ENROLLMENT_FORMS: EncodeOptions = { warped: true, narrowed: true };

export const testForms = (speakers: readonly Speaker[]): EncodeOptions => ({
  narrowed: speakers.some(isTelephoneOnly),
});

/** For a task that goes on to use the evidence. */
export async function hearIn(
  context: TaskContext,
  sent: SentRecording,
  reading: SentReading,
  forms: EncodeOptions,
): Promise<Heard> {
  const { model } = context;
  if (sent.embedding) return heardSupplied(model, sent.embedding, sent.where);
  return withSound(context, sent, reading, async (sound) =>
    hearSound(model, await context.encoder(), sound, forms),
  );
}

interface HearInput {
  readonly recording: SentRecording;
  readonly reading: SentReading;
  readonly forms: EncodeOptions;
}

/** Frames are most of the evidence, and only likelihood ratios use them. */
function forSending({ streams }: Recogniser, heard: Heard): Heard {
  if (streams.some(({ systems }) => systems.some(({ scorer }) => scorer.method === 'llr'))) return heard;
  return { ...heard, statistics: heard.statistics?.map(({ zeroth, first }) => ({ zeroth, first })) };
}

export const hearTask = defineRecogniserTask('hear', async (context, input: HearInput) =>
  forSending(context.model, await hearIn(context, input.recording, input.reading, input.forms)),
);

export async function hear(
  recogniser: { readonly model: Recogniser },
  input: RecordingInput,
  options: ListeningOptions,
  forms: EncodeOptions,
  unnamed?: string,
): Promise<Heard> {
  const make = async (): Promise<HearInput> => ({
    recording: await sendable(input, unnamed),
    reading: readingOf(options),
    forms,
  });
  return workersOf(recogniser).run(hearTask, make, { signal: options.signal });
}
