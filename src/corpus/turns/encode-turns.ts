// Each format's text, from turns that are sorted and rounded to the millisecond.
import { encodeJson, type JsonFormat } from '../../core/io/json-file.js';
import { encodeLines } from '../../core/text/text-lines.js';
import { encodeCsv } from '../csv/csv-writer.js';
import { escapeField } from './rttm-names.js';
import { groupBy, lastEnd, type Turn } from './turn.js';

/** `seconds` is the length of the recording, for a format that holds one, or 0 if that is not known. */
export type TurnEncoder = (turns: readonly Turn[], seconds: number) => Iterable<Uint8Array>;

export const TURNS_JSON: JsonFormat = { name: 'sonorant-turns', version: 1 };

const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();

/** 3723.5 as `01:02:03.500`. */
function clock(seconds: number, mark = '.'): string {
  const milliseconds = Math.round(1000 * seconds);
  const parts = [milliseconds / 3_600_000, (milliseconds / 60_000) % 60, (milliseconds / 1000) % 60];
  const whole = parts.map((part) => String(Math.floor(part)).padStart(2, '0')).join(':');
  return whole + mark + String(milliseconds % 1000).padStart(3, '0');
}

export const encodeRttm: TurnEncoder = (turns) =>
  encodeLines(
    turns.map(({ recording, speaker, start, end, channel = 0 }) => {
      const times = `${start.toFixed(3)} ${(end - start).toFixed(3)}`;
      return `SPEAKER ${escapeField(recording)} ${channel + 1} ${times} <NA> <NA> ${escapeField(speaker)} <NA> <NA>`;
    }),
  );

export const encodeTurnsJson: TurnEncoder = (turns) => [encodeJson(TURNS_JSON, { turns })];

export const encodeTurnsCsv: TurnEncoder = (turns) => {
  const given = (['channel', 'text'] as const).filter((key) => turns.some((turn) => turn[key] !== undefined));
  const columns = ['recording', 'speaker', 'start', 'end', ...given] as const;
  return encodeCsv(
    columns,
    turns.map((turn) => columns.map((column) => turn[column] ?? '')),
  );
};

/** Subtitles read `<` as markup, and end a cue at a blank line or an arrow. */
const cueText = (text: string): string =>
  oneLine(text).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** A cue for each turn, with its speaker as the voice. With no text, the cue shows the name. */
export const encodeWebVtt: TurnEncoder = (turns) =>
  encodeLines([
    'WEBVTT',
    ...turns.map(
      ({ speaker, start, end, text }) =>
        `\n${clock(start)} --> ${clock(end)}\n<v ${cueText(speaker)}>${cueText(text || speaker)}`,
    ),
  ]);

/** SRT has no escapes, so a word joiner, which is not drawn, parts whatever would be read as a tag or an arrow. */
export const encodeSrt: TurnEncoder = (turns) =>
  encodeLines(
    turns.map(({ speaker, start, end, text }, index) => {
      const line = oneLine(text ? `${speaker}: ${text}` : speaker).replace(/<|\{(?=\\)|--(?=>)/g, '$&\u2060');
      return `${index + 1}\n${clock(start, ',')} --> ${clock(end, ',')}\n${line}\n`;
    }),
  );

export const encodePlainText: TurnEncoder = (turns) =>
  encodeLines(
    turns.map(({ speaker, start, text }) =>
      oneLine(`[${clock(start)}] ${speaker}${text ? `: ${text}` : ''}`),
    ),
  );

const quoted = (text: string): string => `"${text.replaceAll('"', '""')}"`;

/** Praat's intervals fill their tier and cannot overlap, so gaps are added and overlapping turns joined. */
function tierIntervals(
  turns: readonly Turn[],
  seconds: number,
): { start: number; end: number; label: string }[] {
  const intervals: { start: number; end: number; label: string }[] = [];
  for (const { speaker, start, end, text } of turns) {
    const last = intervals.at(-1);
    if (last && (start < last.end || start === end)) {
      last.end = Math.max(last.end, end);
      if (text) last.label += ` ${text}`;
      continue;
    }
    if (start > (last?.end ?? 0)) intervals.push({ start: last?.end ?? 0, end: start, label: '' });
    intervals.push({ start, end: Math.max(end, start + 0.0005), label: text || speaker });
  }
  const reached = intervals.at(-1)?.end ?? 0;
  return reached < seconds ? [...intervals, { start: reached, end: seconds, label: '' }] : intervals;
}

/** Praat's long text form, with a tier for each speaker. Praat needs a tier and a length, even for silence. */
export const encodeTextGrid: TurnEncoder = (turns, length) => {
  const seconds = Math.max(length, lastEnd(turns), 0.001);
  const tiers = turns.length > 0 ? [...groupBy(turns, (turn) => turn.speaker)] : [['speakers', []] as const];
  const lines = [
    'File type = "ooTextFile"',
    'Object class = "TextGrid"',
    '',
    'xmin = 0',
    `xmax = ${seconds}`,
  ];
  lines.push('tiers? <exists>', `size = ${tiers.length}`, 'item []:');
  tiers.forEach(([speaker, own], tier) => {
    const intervals = tierIntervals(own, seconds);
    const fields = ['class = "IntervalTier"', `name = ${quoted(speaker)}`, 'xmin = 0', `xmax = ${seconds}`];
    fields.push(`intervals: size = ${intervals.length}`);
    intervals.forEach(({ start, end, label }, index) => {
      fields.push(`intervals [${index + 1}]:`, `    xmin = ${start}`, `    xmax = ${end}`);
      fields.push(`    text = ${quoted(label)}`);
    });
    lines.push(`    item [${tier + 1}]:`);
    for (const field of fields) lines.push(`        ${field}`);
  });
  return encodeLines(lines);
};
