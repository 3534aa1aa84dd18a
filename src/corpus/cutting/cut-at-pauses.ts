import type { AudioReader } from '../../audio/open-audio.js';
import { yieldToEvents } from '../../core/work/executor.js';
import type { TimeSpan } from '../turns/turn.js';

const FRAMES_A_SECOND = 100;
/** A pause is quiet for this many frames on each side of the cut. The closure of a stop is shorter. */
const PAUSE_FRAMES = 8;
/** Below about −80 dB, one silence is as good as another. */
const LEAST_POWER = 1e-8;

/** The variance of every 10 ms of a recording, and its length. */
export async function framePowers(
  reader: AudioReader,
  channel: number | 'mix',
): Promise<{ powers: number[]; seconds: number }> {
  const { sampleRate } = reader;
  const powers: number[] = [];
  let [samples, count, sum, squares] = [0, 0, 0, 0];
  for await (const [chunk] of reader.chunks({ channel })) {
    await yieldToEvents();
    for (let i = 0; i < chunk.length; i++) {
      sum += chunk[i];
      squares += chunk[i] * chunk[i];
      count++;
      if (++samples * FRAMES_A_SECOND < (powers.length + 1) * sampleRate) continue;
      powers.push(Math.max(squares / count - (sum / count) ** 2, 0));
      count = sum = squares = 0;
    }
  }
  return { powers, seconds: samples / sampleRate };
}

/** The quietest frame boundary from `first` to `last`, and the latest among equals. */
function quietest(powers: ArrayLike<number>, first: number, last: number): number {
  let [best, least] = [last, Infinity];
  for (let at = first; at <= last; at++) {
    let total = 0;
    for (let i = at - PAUSE_FRAMES; i < at + PAUSE_FRAMES; i++)
      total += Math.max(powers[i] ?? 0, LEAST_POWER);
    if (total <= least) [best, least] = [at, total];
  }
  return best;
}

/** A span in pieces of at most `longest` seconds, cut where it is quietest. Only the last can be under `shortest`. */
export function cutAtPauses(
  span: TimeSpan,
  powers: ArrayLike<number>,
  shortest: number,
  longest: number,
): TimeSpan[] {
  const pieces: TimeSpan[] = [];
  let { start } = span;
  while (span.end - start > longest + 1e-9) {
    // No piece is needlessly short, and where the limits allow, enough is left for another.
    const earliest = start + Math.max(shortest, longest / 4);
    const leavesEnough = span.end - Math.max(shortest, longest / 4);
    const latest = leavesEnough >= earliest ? Math.min(start + longest, leavesEnough) : start + longest;
    const [first, last] = [Math.ceil(earliest * FRAMES_A_SECOND), Math.floor(latest * FRAMES_A_SECOND)];
    const end = first <= last ? quietest(powers, first, last) / FRAMES_A_SECOND : latest;
    pieces.push({ start, end });
    start = end;
  }
  return [...pieces, { start, end: span.end }];
}
