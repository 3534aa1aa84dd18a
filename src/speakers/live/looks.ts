// When to look at the speech so far, at how much of it, and what share of the false-accept rate each look may spend.
//
// A round is a call, or when following a stretch of speech, up to `decideWithin` seconds of speech. It spends its rate
// in proportion to the speech heard, and its last look takes what is left (Lan and DeMets's linear spending function).
// The shares sum to 1, so by the union bound the rate holds however the looks are correlated. They depend on where the
// speech is, and never on a score.
import { joinChunks } from '../../audio/audio.js';
import { SonorantError } from '../../core/errors.js';
import type { Caution } from '../cautions.js';
import { MASK_SECONDS } from '../detectors/energy-detector.js';
import type { LiveScorer, LiveSpeechEvent } from './live-types.js';
import type { Frame } from './speech-frames.js';
import type { Step } from './stretches.js';

const FRAMES_A_SECOND = 1 / MASK_SECONDS;
// In frames of speech.
const LOOK_EVERY = 100;
/** A pause in a call brings a look forward, if it has this much that is new. */
const LEAST_NEW = 50;
/** Outside a call, a look hears only the latest speech, so that a change of speaker shows. */
const WINDOW = 300;

export interface Look<Evidence> {
  readonly type: 'look';
  /** Seconds. */
  readonly time: number;
  readonly start: number;
  readonly speechSeconds: number;
  /** Absent if a round ends with no speech to show. */
  readonly evidence?: Evidence;
  readonly share: number;
  readonly endsRound: boolean;
  readonly cautions: readonly Caution[];
}

export type Observation<Evidence> = Look<Evidence> | LiveSpeechEvent;

export interface Looker<Evidence> {
  /** `last` is the length of the audio in seconds, once it has ended. */
  (steps: readonly Step[], cautions: readonly Caution[], last?: number): Promise<Observation<Evidence>[]>;
}

type Heard<Evidence> = Pick<Look<Evidence>, 'time' | 'start' | 'speechSeconds' | 'evidence'>;

const isSilence = (error: unknown): boolean => error instanceof SonorantError && error.reason === 'silence';

export function createLooker<Evidence>(
  scorer: Pick<LiveScorer<Evidence>, 'encode'>,
  follow: boolean,
  decideWithin: number,
): Looker<Evidence> {
  const roundLength = Math.round(decideWithin * FRAMES_A_SECOND);
  let isCall = !follow;
  let held: Frame[] = [];
  /** The frames of speech in this round, and how many of them the last look had. */
  let [spoken, spent] = [0, 0];
  let previous: Heard<Evidence> | undefined;

  async function hear(): Promise<Heard<Evidence> | undefined> {
    let speech = held.filter(({ isSpeech }) => isSpeech);
    if (!isCall && speech.length > WINDOW) {
      speech = speech.slice(-WINDOW);
      held = held.slice(held.indexOf(speech[0]));
    }
    try {
      const evidence = await scorer.encode(joinChunks(held.map(({ samples }) => [samples]))[0]);
      const speechSeconds = speech.length / FRAMES_A_SECOND;
      return { time: speech[speech.length - 1].end, start: speech[0].start, speechSeconds, evidence };
    } catch (error) {
      if (!isSilence(error)) throw error;
      // The encoder's own detector knows better, as of music on hold. That audio then costs the round nothing.
      [held, spoken] = [[], spent];
      return undefined;
    }
  }

  /** `end` is the time at which the audio ends this round, if it does. */
  async function look(cautions: readonly Caution[], end?: number): Promise<Look<Evidence>[]> {
    const heard = spoken > spent ? await hear() : undefined;
    if (!heard && end === undefined) return [];
    const endsRound = end !== undefined || spoken === roundLength;
    const share = ((endsRound ? roundLength : spoken) - spent) / roundLength;
    const shown = heard ?? previous ?? { time: end ?? 0, start: end ?? 0, speechSeconds: 0 };
    [spent, previous] = [spoken, heard];
    if (endsRound) [spoken, spent, previous, isCall] = [0, 0, undefined, false];
    return [{ type: 'look', ...shown, share, endsRound, cautions }];
  }

  return async (steps, cautions, last) => {
    const found: Observation<Evidence>[] = [];
    for (const step of steps) {
      if (step.type === 'frame') {
        held.push(step.frame);
        if (step.frame.isSpeech && (++spoken === spent + LOOK_EVERY || spoken === roundLength))
          found.push(...(await look(cautions)));
        continue;
      }
      if (step.type === 'speech-end' && !isCall) {
        found.push(...(await look(cautions, step.time)));
        held = [];
      } else if (step.type === 'speech-end' && last === undefined && spoken >= spent + LEAST_NEW)
        found.push(...(await look(cautions)));
      found.push(step);
    }
    if (last !== undefined && isCall) found.push(...(await look(cautions, last)));
    return found;
  };
}
