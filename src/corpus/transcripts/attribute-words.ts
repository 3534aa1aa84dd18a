import { counted, listSome } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import { matchRecordings } from '../turns/match-recordings.js';
import { partsOf } from './passage-parts.js';
import type { Passage } from './read-transcript.js';
import { checkTurns, groupBy, sortedTurns, unionOf, type TimeSpan, type Turn } from '../turns/turn.js';

export interface AttributeWordsOptions extends Pick<WorkOptions, 'onEvent'> {
  /** Starts a new turn with each passage, which keeps subtitles short. By default one speaker's passages are joined. */
  readonly keepPassages?: boolean;
}

export interface AttributedWords {
  /** Each with its `text`, by recording and time. */
  readonly turns: readonly Turn[];
  /** Words or sentences that fell in nobody's turn, and went to the nearest. */
  readonly outside: number;
  /** Sentences with no word times, of which a second speaker has a quarter or more. Each went whole to the first. */
  readonly mixed: number;
}

/** Who says the words of a recording that has no turns. */
const UNKNOWN = 'unknown';
/** After this long a pause, the same speaker starts a new turn. */
const MOST_PAUSE_SECONDS = 2;
const TIE_SECONDS = 0.001;

/** One speaker's speech: spans in order that do not touch. */
interface Timeline {
  readonly speaker: string;
  readonly channel?: number;
  readonly spans: readonly TimeSpan[];
}

function timelinesOf(turns: readonly Turn[]): Timeline[] {
  const groups = groupBy(turns, ({ speaker, channel }) => `${channel} ${speaker}`);
  return Array.from(groups.values(), (own) => ({
    speaker: own[0].speaker,
    channel: own[0].channel,
    spans: unionOf(own),
  }));
}

/** The seconds that a speaker shares with a span, or if none, minus the distance to their nearest speech. */
function closeness({ spans }: Timeline, { start, end }: TimeSpan): number {
  let [first, high] = [0, spans.length];
  while (first < high) {
    const middle = (first + high) >> 1;
    if (spans[middle].end <= start) first = middle + 1;
    else high = middle;
  }
  if (first === spans.length || spans[first].start > end)
    return Math.max((spans[first - 1]?.end ?? -Infinity) - start, end - (spans[first]?.start ?? Infinity));
  let shared = 0;
  for (let i = first; i < spans.length && spans[i].start < end; i++)
    shared += Math.min(end, spans[i].end) - Math.max(start, spans[i].start);
  return shared;
}

/** Those who could have said a passage, with the one who has most of it first: in overlap, the words are theirs. */
function candidatesFor(passage: Passage, timelines: readonly Timeline[]): Timeline[] {
  const onChannel = timelines.filter(({ channel }) => channel !== undefined && channel === passage.channel);
  const candidates = onChannel.length > 0 ? onChannel : timelines;
  if (candidates.length === 0) return [{ speaker: UNKNOWN, spans: [{ start: 0, end: Infinity }] }];
  return candidates.toSorted((a, b) => closeness(b, passage) - closeness(a, passage));
}

/**
 * A transcript with a speaker on each turn. A word goes to whoever speaks for most of it. Without word times, each
 * sentence does, timed by its share of the characters. No text is lost.
 *
 * @example
 * ```ts
 * import { attributeWords } from 'sonorant/corpus';
 *
 * const passages = [{ recording: 'talk', start: 0, end: 4, text: 'How are you? Very well.' }];
 * const { turns } = attributeWords(passages, [
 *   { recording: 'talk', speaker: 'Anna', start: 0, end: 2 },
 *   { recording: 'talk', speaker: 'Ben', start: 2.2, end: 4 },
 * ]);
 * for (const { speaker, text } of turns) console.log(`${speaker}: ${text}`);
 * ```
 */
export function attributeWords(
  passages: readonly Passage[],
  turns: readonly Turn[],
  options: AttributeWordsOptions = {},
): AttributedWords {
  checkTurns(turns);
  const transcripts = groupBy(passages, (passage) => passage.recording);
  const matched = matchRecordings(turns, [...transcripts.keys()], ['the turns', 'the transcript'], options);
  const unmatched = [...transcripts.keys()].filter((name) => !matched.has(name)).map((name) => `"${name}"`);
  if (unmatched.length > 0)
    warn(options, `There are no turns for ${listSome(unmatched)}, so the speaker is "${UNKNOWN}".`);

  const said: { -readonly [Key in keyof Turn]: Turn[Key] }[] = [];
  let [outside, mixed] = [0, 0];
  for (const [name, own] of transcripts) {
    const recording = matched.get(name)?.[0].recording ?? name;
    const timelines = timelinesOf(matched.get(name) ?? []).filter(({ spans }) => spans.length > 0);
    let last: (typeof said)[number] | undefined;
    for (const passage of own.toSorted((a, b) => a.start - b.start)) {
      const candidates = candidatesFor(passage, timelines);
      const { parts, areWords } = partsOf(passage);
      if (options.keepPassages) last = undefined;
      if (last) last.text = `${last.text?.trimEnd()} `;
      for (const { start, end, text } of parts) {
        const scores = candidates.map((timeline) => closeness(timeline, { start, end }));
        const [best, second = 0] = scores.toSorted((a, b) => b - a);
        const { speaker, channel } = candidates[scores.findIndex((score) => score >= best - TIE_SECONDS)];
        if (best < 0) outside++;
        if (!areWords && second > 0 && 3 * second >= best) mixed++;
        if (last?.speaker === speaker && start >= last.start && start - last.end <= MOST_PAUSE_SECONDS)
          Object.assign(last, { end: Math.max(last.end, end), text: last.text + text });
        else
          said.push(
            (last = { recording, speaker, start, end, ...(channel !== undefined && { channel }), text }),
          );
      }
    }
  }
  if (outside > 0)
    warn(
      options,
      `${counted(outside, 'word or sentence', 'words or sentences')} fell in nobody's turn, and went to the nearest.`,
    );
  if (mixed > 0) {
    const remedy = 'Transcribe with word times to divide them.';
    warn(
      options,
      `${counted(mixed, 'sentence')} spanned two speakers, and went to the one with more. ${remedy}`,
    );
  }
  return { turns: sortedTurns(said.map((turn) => ({ ...turn, text: turn.text?.trim() }))), outside, mixed };
}
