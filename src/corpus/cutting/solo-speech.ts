// Where one person speaks alone.
import { groupBy, totalSeconds, unionOf, type TimeSpan, type Turn } from '../turns/turn.js';

/** Found boundaries are about this far out, so this much is dropped beside another voice. */
const MARGIN_SECONDS = 0.1;

export interface SoloSpeech {
  /** In order. One speaker's neighbours are joined across short pauses. */
  readonly stretches: readonly Turn[];
  /** Seconds in which several people speak, or all but do. */
  readonly overlap: number;
}

/** From the turns of one channel of one recording. */
export function soloSpeech(turns: readonly Turn[], maxPause: number): SoloSpeech {
  const changes: (readonly [time: number, set: Set<Turn>, speaker: Turn])[] = [];
  const [speaking, near] = [new Set<Turn>(), new Set<Turn>()];
  for (const own of groupBy(turns, (turn) => turn.speaker).values()) {
    const track = (spans: readonly TimeSpan[], set: Set<Turn>): void => {
      for (const { start, end } of spans) changes.push([start, set, own[0]], [end, set, own[0]]);
    };
    const spans = unionOf(own);
    track(spans, speaking);
    track(
      unionOf(spans.map(({ start, end }) => ({ start: start - MARGIN_SECONDS, end: end + MARGIN_SECONDS }))),
      near,
    );
  }
  const stretches: Turn[] = [];
  const dropped: TimeSpan[] = [];
  let [start, canJoin] = [-Infinity, false];
  for (const [end, set, member] of changes.sort((a, b) => a[0] - b[0])) {
    if (end > start && speaking.size > 0) {
      const [turn] = speaking;
      const last = stretches.at(-1);
      if (near.size > 1) dropped.push({ start, end });
      else if (canJoin && last?.speaker === turn.speaker && start - last.end <= maxPause)
        stretches[stretches.length - 1] = { ...last, end };
      else stretches.push({ ...turn, start, end });
      canJoin = near.size === 1;
    }
    start = end;
    if (!set.delete(member)) set.add(member);
  }
  return { stretches, overlap: totalSeconds(dropped) };
}
