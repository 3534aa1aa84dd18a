// Enrollment from recordings that are already encoded.
import { SonorantError } from '../../core/errors.js';
import { counted } from '../../core/text/text.js';
import { warningsOf, type Caution } from '../cautions.js';
import { crowdOf, type Crowd } from '../decisions/crowd.js';
import type { ChannelOption } from '../encoders/sound.js';
import { checkSpeaker, type EnrolledRecording, type Speaker } from '../gallery/speaker.js';
import { checkIsRecogniser } from '../load-recogniser.js';
import type { Recogniser } from '../recogniser-model.js';
import { mapBands } from '../scoring/bands.js';
import { chainOf, enrollAll } from '../scoring/chain.js';
import { gatherEvidence } from '../scoring/gather-evidence.js';
import { likeAnotherSpeaker, unlikeOwnRecordings } from './enrollment-checks.js';
import { checkFits, hasSeveralVoices, isSameRecording, keptOf, type Heard } from './heard.js';

const ADVISED_SECONDS = 3;

export interface EnrollOptions extends ChannelOption {
  /** Those who are enrolled already. A new name that sounds like one of them gets a warning. */
  readonly others?: readonly Speaker[];
}

export const nameOf = (speaker: string | Speaker): string =>
  typeof speaker === 'string' ? speaker : speaker.name;

/** Refuses bad arguments before any audio is encoded. */
export function checkEnrollment(
  recogniser: Recogniser,
  speaker: string | Speaker,
  count: number,
  { others = [] }: EnrollOptions,
): void {
  checkIsRecogniser(recogniser);
  for (const one of typeof speaker === 'string' ? others : [speaker, ...others])
    checkSpeaker(recogniser, one);
  if (nameOf(speaker).trim() === '')
    throw new SonorantError('bad-option', {
      problem: "The speaker's name is empty.",
      remedy: 'Give a name.',
    });
  if (!(count > 0)) {
    throw new SonorantError('bad-option', {
      problem: `There are no recordings of "${nameOf(speaker)}".`,
      remedy: 'Give a list of at least one.',
    });
  }
}

export function severalVoices(where: string): SonorantError {
  return new SonorantError('bad-data', {
    where,
    problem: 'Its channels hold different voices, as in a call with a party on each.',
    remedy: 'Choose one with `channel`, or pass `channel: "mix"` if they are one person.',
    reason: 'several-voices',
  });
}

/** A mix of two people would match them both. */
export function checkOneVoice<Input extends Pick<Heard, 'where' | 'cautions'>>(heard: Input): Input {
  if (hasSeveralVoices(heard)) throw severalVoices(heard.where);
  return heard;
}

/** A speaker of these recordings, with no checks. */
export function speakerOf(
  recogniser: Recogniser,
  name: string,
  recordings: readonly EnrolledRecording[],
): Speaker {
  const { own: systems, narrow } = mapBands(gatherEvidence([recordings]), ({ evidence, starts }) =>
    enrollAll(chainOf(recogniser), evidence, starts),
  );
  return {
    name,
    recogniser: recogniser.id,
    speechSeconds: recordings.reduce((total, recording) => total + recording.speechSeconds, 0),
    ...warningsOf([]),
    recordings,
    enrolled: recogniser.streams.map((branch) => systems.splice(0, branch.systems.length)),
    ...(narrow && { narrowEnrolled: narrow }),
  };
}

/** The network's own vector, or else that which the last system enrolls from this recording alone. */
export function embeddingOf(recogniser: Recogniser, heard: Heard): Float32Array {
  const { cols, data } =
    heard.embeddings?.full ??
    heard.embeddings?.narrow ??
    speakerOf(recogniser, '', [keptOf(heard)])
      .enrolled.flat()
      .reverse()[0].vectors;
  return Float32Array.from(data.subarray(0, cols));
}

export function enrollHeard(
  recogniser: Recogniser,
  speaker: string | Speaker,
  heard: readonly Heard[],
  { others = [] }: EnrollOptions,
): Speaker {
  return enrollAmong(recogniser, speaker, heard, crowdOf(recogniser, others));
}

export function enrollAmong(
  recogniser: Recogniser,
  speaker: string | Speaker,
  heard: readonly Heard[],
  others: Crowd,
): Speaker {
  const name = nameOf(speaker);
  const recordings = typeof speaker === 'string' ? [] : [...speaker.recordings];
  const added: Heard[] = [];
  for (const one of heard.map(checkOneVoice)) {
    checkFits(one, recordings[0] ?? (others.length > 0 ? others.at(0).recordings[0] : undefined));
    if (recordings.some((recording) => isSameRecording(recording, one))) continue;
    recordings.push(keptOf(one));
    added.push(one);
  }
  const enrolled = speakerOf(recogniser, name, recordings);
  const cautions: Caution[] = heard.flatMap((one) => one.cautions);
  if (added.length < heard.length) {
    const message = `${counted(heard.length - added.length, 'recording')} of "${name}" came twice, and counted once.`;
    cautions.push({ code: 'repeated-recording', message });
  }
  if (enrolled.speechSeconds > 0 && enrolled.speechSeconds < ADVISED_SECONDS) {
    const message = `"${name}" has only ${enrolled.speechSeconds.toFixed(1)} s of speech. Ten or more work far better.`;
    cautions.push({ code: 'little-speech', message });
  }
  cautions.push(...unlikeOwnRecordings(recogniser, enrolled, added));
  if (typeof speaker === 'string') cautions.push(...likeAnotherSpeaker(recogniser, enrolled, others));
  return { ...enrolled, ...warningsOf(cautions) };
}
