// The JSON of Whisper and its relatives: faster-whisper, WhisperX, whisper.cpp, OpenAI's service and Transformers.
import { isRecord } from '../../core/io/json-file.js';
import { badManifest } from '../listing/listing.js';
import type { TimeSpan } from '../turns/turn.js';

/** Some words, and when they were said. */
export interface TimedText extends TimeSpan {
  readonly text: string;
}

type Fields = Record<string, unknown>;

const recordsOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.filter(isRecord) : []);
const isTime = (value: unknown): value is number =>
  typeof value === 'number' && value >= 0 && value < Infinity;

/** Undefined without times or text. An end that is missing or early, as the last often is, becomes the start. */
function timedText({ start, end, offsets, timestamp, word, text }: Fields): TimedText | undefined {
  const times: unknown[] = isRecord(offsets)
    ? [offsets.from, offsets.to].map((milliseconds) => Number(milliseconds) / 1000)
    : Array.isArray(timestamp)
      ? timestamp
      : [start, end];
  const [said, from, to] = [word ?? text, ...times];
  if (typeof said !== 'string' || !isTime(from)) return undefined;
  return { start: from, end: isTime(to) ? Math.max(from, to) : from, text: said };
}

const timedTexts = (value: unknown): TimedText[] =>
  recordsOf(value).flatMap((fields) => timedText(fields) ?? []);

/** whisper.cpp times tokens, not words. One that starts with no space goes on with the word before it. */
function wordsOfTokens(value: unknown): TimedText[] {
  const tokens = timedTexts(value).filter(({ text }) => !/^(\[_|<\|)/.test(text));
  const words: TimedText[] = [];
  for (const token of tokens) {
    const last = words.at(-1);
    if (!last || /^[\s\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/u.test(token.text))
      words.push(token);
    else
      words[words.length - 1] = { ...last, end: Math.max(last.end, token.end), text: last.text + token.text };
  }
  return words;
}

/** The segments, each with whichever of its words have times. */
export function parseWhisper(json: string, where: string): (TimedText & { words: TimedText[] })[] {
  const remedy = 'Give the JSON of Whisper, with its times, or SRT, WebVTT or CTM.';
  let value: unknown;
  try {
    value = JSON.parse(json);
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
  return list.map((fields: unknown, index) => {
    const segment = isRecord(fields) && timedText(fields);
    if (!segment)
      throw badManifest(
        `${where}, segment ${index + 1}`,
        'It lacks its text, or its start in seconds.',
        remedy,
      );
    const words = fields.words ? timedTexts(fields.words) : wordsOfTokens(fields.tokens);
    const end = index === list.length - 1 ? Infinity : segment.end;
    for (; next < loose.length && loose[next].start + loose[next].end < 2 * end; next++)
      words.push(loose[next]);
    return { ...segment, words };
  });
}
