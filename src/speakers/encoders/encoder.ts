// The contract between audio and evidence.
import type { Frames } from '../../core/arrays/matrix.js';
import { locatedAt, SonorantError } from '../../core/errors.js';
import type { StatisticsEvidence } from './evidence.js';
import type { Sound } from './sound.js';

/** A recording's embedding in the first row, and in any further rows those of its warped copies. */
export interface Embeddings {
  /** Absent if the recording came through a telephone. */
  readonly full?: Frames;
  /** In the telephone band: as it came, or made so. */
  readonly narrow?: Frames;
}

/** One recording as evidence: statistics for each branch, or embeddings. */
export interface Encoded {
  readonly speechSeconds: number;
  /** Hertz. */
  readonly bandwidth: number;
  readonly statistics?: readonly StatisticsEvidence[];
  readonly embeddings?: Embeddings;
}

export interface EncodeOptions {
  /** For every 10 ms, 0 where there is no speech. It takes the place of the encoder's own detector. */
  readonly speech?: ArrayLike<number>;
  /** Asks a network for warped copies too. Statistics are warped later, without the audio. */
  readonly warped?: boolean;
  /** Asks a network for the telephone-band form of a wide-band recording too. */
  readonly narrowed?: boolean;
}

/** Turns audio of any length into evidence, in bounded memory. */
export interface Encoder {
  encode(sound: Sound, options?: EncodeOptions): Promise<Encoded>;
  close(): Promise<void>;
}

/** Less than a syllable. */
export const LEAST_SPEECH_SECONDS = 0.2;

/** Refuses a clip with almost no speech. */
export function checkSpeech(speechSeconds: number, where: string): void {
  if (speechSeconds >= LEAST_SPEECH_SECONDS) return;
  throw new SonorantError('bad-data', {
    where,
    problem:
      speechSeconds > 0 ? `It holds only ${speechSeconds.toFixed(2)} s of speech.` : 'It holds no speech.',
    remedy: 'Check the microphone, and record a few seconds of talking.',
    reason: 'silence',
  });
}

/** The error, with the sound's name in front if it names no place. */
export function blamed(where: string, error: unknown): unknown {
  return error instanceof SonorantError && !error.where ? locatedAt(where, error) : error;
}
