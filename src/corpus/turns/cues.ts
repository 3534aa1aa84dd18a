// Subtitles. SRT and WebVTT both have a line of times, then text up to a blank line.
import { textLines, type TextSource } from '../../core/io/text-file.js';
import { badManifest } from '../listing/listing.js';
import { checkedSpan, type TimeSpan } from './turn.js';

export interface Cue extends TimeSpan {
  readonly where: string;
  /** On one line, without markup. */
  readonly text: string;
  /** From WebVTT's `<v name>`. */
  readonly voice?: string;
}

const TIME = String.raw`(?:(\d+):)?(\d+):(\d+(?:[.,]\d+)?)`;
const TIMES = new RegExp(String.raw`^${TIME}\s*-->\s*${TIME}(\s|$)`);
/** WebVTT escapes every other `<`. SRT has no escapes, and only these few tags. */
const MARKUP = { vtt: /<[^<>]*>/g, srt: /<\/?([ibus]|font\b[^<>]*)>|\{\\[^{}]*\}|\u2060/gi };
const ESCAPES: Readonly<Record<string, string>> = {
  amp: '&',
  lt: '<',
  gt: '>',
  quot: '"',
  apos: "'",
  nbsp: ' ',
  lrm: '\u200e',
  rlm: '\u200f',
};

function unescaped(text: string): string {
  return text.replace(
    /&(?:([a-z]{2,4})|#(\d{1,6}|x[\da-f]{1,5}));/gi,
    (whole, name: string, code?: string) =>
      code ? String.fromCodePoint(Number(`0${code}`)) : (ESCAPES[name] ?? whole),
  );
}

function secondsOf([hours = '0', minutes, seconds]: readonly string[]): number {
  return Number((3600 * Number(hours) + 60 * Number(minutes) + Number(seconds.replace(',', '.'))).toFixed(6));
}

export function parseCues(source: TextSource): Cue[] {
  const found: (TimeSpan & { where: string; lines: string[] })[] = [];
  let isWebVtt: boolean | undefined;
  let open: string[] | undefined;
  let line = 0;
  for (const raw of textLines(source)) {
    const text = raw.trim();
    const where = `${source.name}, line ${++line}`;
    if (text) isWebVtt ??= text.startsWith('WEBVTT');
    const times = TIMES.exec(text);
    if (times) {
      // The cue's number, which SRT puts before its times.
      if (/^\d+$/.test(open?.at(-1) ?? '')) open?.pop();
      const span = checkedSpan(secondsOf(times.slice(1, 4)), secondsOf(times.slice(4, 7)), where);
      found.push({ ...span, where, lines: (open = []) });
    } else if (/^[\d:.,\s-]*-->/.test(text) && /^-?\d/.test(text)) {
      throw badManifest(
        where,
        `"${text.slice(0, 80)}" is not a cue's times.`,
        'Write 00:01:02.500 --> 00:01:04.000.',
      );
    } else if (text) open?.push(text);
    // Between WebVTT's cues are notes and styles. SRT has nothing there, so its text may have blank lines.
    else if (isWebVtt && open?.length) open = undefined;
  }
  if (found.length === 0 && isWebVtt === false)
    throw badManifest(source.name, 'The file holds no subtitles.', 'Give SRT or WebVTT.');
  const plain = (text: string): string =>
    (isWebVtt ? unescaped(text.replace(MARKUP.vtt, '')) : text.replace(MARKUP.srt, '')).trim();
  return found.map(({ lines, ...cue }) => {
    const voice = /<v(?:\.[^\s<>]*)?\s([^<>]+)>/.exec(lines.join(' '))?.[1];
    return { ...cue, text: plain(lines.join(' ')), voice: voice && plain(voice) };
  });
}
