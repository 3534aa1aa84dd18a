import type { Audio } from '../../audio/audio.js';
import { SonorantError } from '../../core/errors.js';
import { fingerprint } from '../../core/fingerprint.js';
import { toFloat64, toFrames, type Frames } from '../../core/arrays/matrix.js';
import { counted } from '../../core/text/text.js';
import { joinFrames } from '../../features/frame-blocks.js';
import { listen } from '../encoders/listen.js';
import type { Recogniser } from '../recogniser-model.js';
import { enrollInBranch, observe, prepareBranch, type Enrolled } from '../scoring/systems.js';

/** Audio, with a name for messages if it has one. */
export type Recording = Audio & { readonly name?: string };

/** What is kept of a recording: sums, from which its words cannot be played back. */
interface EnrolledRecording {
  readonly fingerprint: string;
  readonly speechSeconds: number;
  /** For each stream. */
  readonly statistics: readonly { readonly zeroth: Frames; readonly first: Frames }[];
}

/** An enrolled speaker. It is plain data: keep a list of them, and `saveSpeakers` it. */
export interface Speaker {
  readonly name: string;
  /** The `id` of the recogniser that it was enrolled with. */
  readonly recogniser: string;
  readonly speechSeconds: number;
  /** What was doubtful about the recordings last added. */
  readonly warnings: readonly string[];
  readonly recordings: readonly EnrolledRecording[];
  /** For each stream, then each system. */
  readonly enrolled: readonly (readonly Enrolled[])[];
}

const ADVISED_SECONDS = 3;

export function checkSpeaker(recogniser: Recogniser, speaker: Speaker): void {
  if (recogniser?.kind !== 'recogniser' || typeof speaker?.recogniser !== 'string') {
    throw new SonorantError('bad-option', {
      problem: 'A recogniser and an enrolled speaker are needed.',
      remedy: 'Give what loadRecogniser and enroll return.',
    });
  }
  if (speaker.recogniser === recogniser.id) return;
  throw new SonorantError('mismatch', {
    problem: `"${speaker.name}" was enrolled with another model.`,
    remedy: 'Use that model, or enrol again from the recordings with this one.',
  });
}

function newSpeaker(recogniser: Recogniser, name: string): Speaker {
  if (name.trim() !== '')
    return { name, recogniser: recogniser?.id, speechSeconds: 0, warnings: [], recordings: [], enrolled: [] };
  throw new SonorantError('bad-option', { problem: "The speaker's name is empty.", remedy: 'Give a name.' });
}

function speakerFor(recogniser: Recogniser, speaker: string | Speaker): Speaker {
  const found = typeof speaker === 'string' ? newSpeaker(recogniser, speaker) : speaker;
  checkSpeaker(recogniser, found);
  return found;
}

/** A recording reduced to what a speaker keeps of it, and what was doubtful about it. */
export interface Summary {
  readonly recording: EnrolledRecording;
  readonly warnings: readonly string[];
}

export function summarise(recogniser: Recogniser, audio: Audio, where: string): Summary {
  const { frames, speechSeconds, warnings } = listen(recogniser, audio, where);
  const statistics = recogniser.streams
    .map((stream) => prepareBranch(stream))
    .map((stream, i) => {
      const { zeroth, first } = observe(stream, [frames[i]]).statistics;
      return { zeroth: toFrames(zeroth), first: toFrames(first) };
    });
  const key = fingerprint([audio.sampleRate, audio.channels]);
  return { recording: { fingerprint: key, speechSeconds, statistics }, warnings };
}

/** `enroll`, for a caller that holds one recording's audio at a time. */
export function enrollSummaries(
  recogniser: Recogniser,
  speaker: string | Speaker,
  summaries: readonly Summary[],
): Speaker {
  const before = speakerFor(recogniser, speaker);
  const streams = recogniser.streams.map((stream) => prepareBranch(stream));
  const given = [...before.recordings, ...summaries.map(({ recording }) => recording)];
  const kept = new Map(given.map((recording) => [recording.fingerprint, recording]));
  const warnings = summaries.flatMap((summary) => summary.warnings);
  const all = [...kept.values()];
  const repeats = given.length - all.length;
  if (repeats > 0)
    warnings.push(`${counted(repeats, 'recording')} of "${before.name}" came twice, and counted once.`);
  const speechSeconds = all.reduce((total, recording) => total + recording.speechSeconds, 0);
  if (speechSeconds < ADVISED_SECONDS) {
    warnings.push(
      `"${before.name}" has only ${speechSeconds.toFixed(1)} s of speech. Ten or more work far better.`,
    );
  }
  const enrolled = streams.map((stream, i) => {
    const [zeroth, first] = (['zeroth', 'first'] as const).map((order) =>
      toFloat64(joinFrames(all.map(({ statistics }) => statistics[i][order]))),
    );
    return enrollInBranch(stream, { zeroth, first, centred: true }, Uint32Array.of(0, all.length));
  });
  return { ...before, speechSeconds, warnings, recordings: all, enrolled };
}

/**
 * Enrols a new speaker by name, or adds recordings to one already enrolled, which gives what enrolling from all
 * of them at once would. Audio of any rate and channels is converted. A clip with almost no speech is refused.
 */
export function enroll(
  recogniser: Recogniser,
  speaker: string | Speaker,
  recordings: readonly Recording[],
): Speaker {
  const before = speakerFor(recogniser, speaker);
  if (!(recordings?.length > 0)) {
    throw new SonorantError('bad-option', {
      problem: `There are no recordings of "${before.name}".`,
      remedy: 'Give a list of at least one.',
    });
  }
  const summaries = recordings.map((audio, i) =>
    summarise(recogniser, audio, audio?.name ?? `Recording ${i + 1}`),
  );
  return enrollSummaries(recogniser, before, summaries);
}
