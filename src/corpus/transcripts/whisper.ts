// The JSON of Whisper and its relatives: faster-whisper, WhisperX, whisper.cpp, OpenAI's service and Transformers.
import { isRecord } from '../../core/io/json-file.js';
import { parseLenientJson } from '../formats/json-records.js';
import { badManifest } from '../listing/listing.js';
import type { TimeSpan } from '../turns/turn.js';

/** Some words, and when they were said. */
export interface TimedText extends TimeSpan {
  readonly text: string;
}

type Fields = Record<string, unknown>;
type Segment = TimedText & { words: TimedText[] };

/** A usual rate of speech, for text whose end is not given. */
const CHARACTERS_A_SECOND = 15;
/** Tokens that begin this long before their segment are on another clock. */
const MOST_EARLY_SECONDS = 1;
/** A space, or a script that is written without them. */
const WORD_START = /^[\s\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/u;

const recordsOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.filter(isRecord) : []);
const isTime = (value: unknown): value is number =>
  typeof value === 'number' && value >= 0 && value < Infinity;

/** Undefined without times or text. An early end becomes the start. A missing one, as the last often is, is estimated. */
function timedText({ start, end, offsets, timestamp, word, text }: Fields): TimedText | undefined {
  const times: unknown[] = isRecord(offsets)
    ? [offsets.from, offsets.to].map((milliseconds) => Number(milliseconds) / 1000)
    : Array.isArray(timestamp)
      ? timestamp
      : [start, end];
  const [said, from, to] = [word ?? text, ...times];
  if (typeof said !== 'string' || !isTime(from)) return undefined;
  return {
    start: from,
    end: isTime(to) ? Math.max(from, to) : from + said.trim().length / CHARACTERS_A_SECOND,
    text: said,
  };
}

const timedTexts = (value: unknown): TimedText[] =>
  recordsOf(value).flatMap((fields) => timedText(fields) ?? []);

/** whisper.cpp times tokens, not words. One that starts with no space goes on with the word before it. */
function wordsOfTokens(value: unknown, segment: TimeSpan): TimedText[] {
  const tokens = timedTexts(value).filter(({ text }) => !/^(\[_|<\|)/.test(text));
  // With --vad, the tokens' times leave out the silences, and only the segments' are the recording's.
  if (tokens.length > 0 && tokens[0].start < segment.start - MOST_EARLY_SECONDS) return [];
  const words: TimedText[] = [];
  for (const token of tokens) {
    const last = words.at(-1);
    if (!last || WORD_START.test(token.text)) words.push(token);
    else
      words[words.length - 1] = { ...last, end: Math.max(last.end, token.end), text: last.text + token.text };
  }
  return words;
}

/** With `-ml 1`, whisper.cpp makes a segment of each token, such as half a word or a comma. */
function withWholeWords(segments: readonly Segment[]): Segment[] {
  const joined: Segment[] = [];
  for (const segment of segments) {
    const { start, end, text } = segment;
    const last = joined.at(-1);
    if (last?.end === start && /^ \S+$/.test(last.text) && /^\S{1,20}$/.test(text) && !WORD_START.test(text))
      joined[joined.length - 1] = { start: last.start, end, text: last.text + text, words: [] };
    else joined.push(segment);
  }
  return joined;
}

/** The segments, each with whichever of its words have times. */
export function parseWhisper(json: string, where: string): Segment[] {
  const remedy = 'Give the JSON of Whisper, with its times, or SRT, WebVTT or CTM.';
  let value: unknown;
  try {
    value = parseLenientJson(json);
  } catch {
    throw badManifest(where, 'The file is not JSON.', remedy);
  }
  const whole: Fields = isRecord(value) ? value : { segments: value };
  const list = whole.segments ?? whole.transcription ?? whole.chunks;
  // OpenAI's service lists the words apart from the segments, or alone.
  const loose = timedTexts(whole.words).sort((a, b) => a.start - b.start);
  if (!Array.isArray(list)) {
    if (loose.length === 0) throw badManifest(where, 'The file holds no timed text.', remedy);
    const text = typeof whole.text === 'string' ? whole.text : '';
    return [{ start: loose[0].start, end: loose[loose.length - 1].end, text, words: loose }];
  }
  let next = 0;
  const segments = list.map((fields: unknown, index) => {
    const segment = isRecord(fields) && timedText(fields);
    if (!segment)
      throw badManifest(
        `${where}, segment ${index + 1}`,
        'It lacks its text, or its start in seconds.',
        remedy,
      );
    const words = fields.words ? timedTexts(fields.words) : wordsOfTokens(fields.tokens, segment);
    const end = index === list.length - 1 ? Infinity : segment.end;
    for (; next < loose.length && loose[next].start + loose[next].end < 2 * end; next++)
      words.push(loose[next]);
    return { ...segment, words };
  });
  return list === whole.transcription ? withWholeWords(segments) : segments;
}
