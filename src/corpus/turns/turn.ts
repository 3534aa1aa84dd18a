import { SonorantError } from '../../core/errors.js';
import { compareText } from '../../core/text/text.js';

/** A stretch of one person's speech, in seconds from the start of the recording, the end excluded. */
export interface Turn {
  readonly recording: string;
  readonly speaker: string;
  readonly start: number;
  readonly end: number;
  /** From 0, where each party has a channel. */
  readonly channel?: number;
  /** What was said, in a transcript. */
  readonly text?: string;
}

/** A stretch of time in seconds, the end excluded. */
export interface TimeSpan {
  readonly start: number;
  readonly end: number;
}

/** By recording, then by time. */
export function sortedTurns(turns: readonly Turn[]): Turn[] {
  return turns.toSorted(
    (a, b) => compareText(a.recording, b.recording) || a.start - b.start || a.end - b.end,
  );
}

/** The items of each recording, speaker or other key, in order of first appearance. */
export function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

/** The time that any of the spans covers, as spans in order that do not touch. */
export function unionOf(spans: readonly TimeSpan[]): TimeSpan[] {
  const union: { start: number; end: number }[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = union.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else if (end > start) union.push({ start, end });
  }
  return union;
}

export function lastEnd(spans: readonly TimeSpan[]): number {
  return spans.reduce((latest, { end }) => Math.max(latest, end), 0);
}

export function totalSeconds(spans: readonly TimeSpan[]): number {
  return spans.reduce((sum, { start, end }) => sum + end - start, 0);
}

export function toMillisecond(seconds: number): number {
  return Math.round(1000 * seconds) / 1000;
}

/** Refuses turns that a program made wrongly. Those from a file are checked as they are read. */
export function checkTurns(turns: readonly Turn[]): void {
  turns.forEach(({ recording, speaker, start, end }, index) => {
    if (recording && speaker && start >= 0 && end >= start && Number.isFinite(end)) return;
    throw new SonorantError('bad-data', {
      where: `Turn ${index}`,
      problem: `"${speaker}" speaks in "${recording}" from ${start} to ${end} s.`,
      remedy: 'Give each turn a recording, a speaker, a start of 0 or more, and an end that is no earlier.',
    });
  });
}

/** Times from a file. */
export function checkedSpan(start: number, end: number, where: string): TimeSpan {
  if (start >= 0 && end >= start && Number.isFinite(end)) return { start, end };
  throw new SonorantError('bad-file', {
    where,
    problem: `The times run from ${start} to ${end} s.`,
    remedy: 'Give a start of 0 or more, and an end that is no earlier.',
  });
}
