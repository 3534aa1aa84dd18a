// Groups frames into stretches of speech, and drops the gaps between them.
import type { LiveSpeechEvent } from './live-types.js';
import type { Frame } from './speech-frames.js';

// In frames of 10 ms.
/** Less speech than this is a click or a knock. */
const LEAST_SPEECH = 20;
/** A pause this long ends a stretch. */
const PAUSE = 50;
/** Kept on each side of a stretch, for its faint ends and for the encoder's measure of the noise. */
const PADDING = 20;

export type Step = LiveSpeechEvent | { readonly type: 'frame'; readonly frame: Frame };

export interface StretchFinder {
  push(frame: Frame): Step[];
  /** Ends the stretch, if one is open. */
  finish(): Step[];
}

const stepOf = (frame: Frame): Step => ({ type: 'frame', frame });

export function stretchFinder(): StretchFinder {
  /** Frames that may yet prove to lie within a stretch. */
  let pending: Frame[] = [];
  let [spoken, pause, lastSpeech] = [0, 0, 0];

  function finish(): Step[] {
    const wasOpen = spoken >= LEAST_SPEECH;
    const tail = pending.slice(0, PADDING);
    [pending, spoken] = [pending.slice(-PADDING), 0];
    return wasOpen ? [...tail.map(stepOf), { type: 'speech-end', time: lastSpeech }] : [];
  }

  function push(frame: Frame): Step[] {
    pending.push(frame);
    pause = frame.isSpeech ? 0 : pause + 1;
    if (!frame.isSpeech) return spoken === 0 || pause === PAUSE ? finish() : [];
    lastSpeech = frame.end;
    if (++spoken < LEAST_SPEECH) return [];
    const frames = pending.splice(0);
    if (spoken > LEAST_SPEECH) return frames.map(stepOf);
    const { start } = frames.find(({ isSpeech }) => isSpeech) ?? frame;
    return [{ type: 'speech-start', time: start }, ...frames.map(stepOf)];
  }
  return { push, finish };
}
