import { defineTask, type Task } from '../../core/work/executor.js';
import type { Utterance } from '../corpus.js';
import { openUtterance } from '../utterance-audio.js';
import { cutAtPauses, framePowers } from './cut-at-pauses.js';
import { soloSpeech } from './solo-speech.js';
import { groupBy, toMillisecond, totalSeconds, unionOf, type Turn } from '../turns/turn.js';

/** Seconds of speech that are in no utterance, by reason. */
export interface LeftOut {
  /** Several people at once, and 0.1 s beside each change of speaker. */
  readonly overlap: number;
  readonly tooShort: number;
  /** Turns that outlast their recording. */
  readonly pastEnd: number;
}

interface CutInput {
  readonly utterance: Utterance;
  readonly turns: readonly Turn[];
  readonly minSeconds: number;
  readonly maxSeconds: number;
  readonly maxPause: number;
}

/** One recording's utterances, in order. People on different channels do not overlap. */
export const cutTurnsTask: Task<CutInput, { pieces: Turn[]; leftOut: LeftOut }> = defineTask(
  import.meta.url,
  'cutTurnsTask',
  async ({ utterance, turns, minSeconds, maxSeconds, maxPause }) => {
    const pieces: Turn[] = [];
    const leftOut = { overlap: 0, tooShort: 0, pastEnd: 0 };
    const reader = await openUtterance(utterance);
    try {
      // RTTM leaves the first channel unnamed, so beside a named one it is that.
      const isByChannel = reader.channelCount > 1 && turns.some(({ channel }) => channel !== undefined);
      for (const [channel, own] of groupBy(turns, (turn) =>
        isByChannel ? (turn.channel ?? 0) : undefined,
      )) {
        const { powers, seconds } = await framePowers(reader, channel ?? 'mix');
        const last = Math.floor(1000 * seconds) / 1000;
        leftOut.pastEnd += totalSeconds(
          unionOf(own.map(({ start, end }) => ({ start: Math.max(start, last), end }))),
        );
        const within = own.map((turn) => ({ ...turn, end: Math.min(turn.end, last) }));
        const { stretches, overlap } = soloSpeech(within, maxPause);
        leftOut.overlap += overlap;
        for (const { recording, speaker, ...times } of stretches) {
          const span = { start: toMillisecond(times.start), end: toMillisecond(times.end) };
          for (const { start, end } of cutAtPauses(span, powers, minSeconds, maxSeconds)) {
            if (end > start && end - start >= minSeconds - 1e-9)
              pieces.push({ recording, speaker, start, end, channel });
            else leftOut.tooShort += end - start;
          }
        }
      }
    } finally {
      reader.close();
    }
    return { pieces: pieces.sort((a, b) => a.start - b.start), leftOut };
  },
);
