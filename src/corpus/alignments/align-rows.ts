import { SonorantError } from '../../core/errors.js';
import type { Table } from '../../core/text/table.js';
import { counted, listSome } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import { cellAt, countAt } from '../corpus.js';
import { stemOf, withoutExtension } from '../listing/path-pattern.js';
import { tierOf, type Alignment, type Interval } from './alignment.js';

export interface AlignRowsOptions extends Pick<WorkOptions, 'onEvent'> {
  /** A tier's name, or its number from 1. Needed where there are several. */
  readonly tier?: string | number;
  /** Gives a row that has no alignment no intervals, with a warning, where otherwise it is an error. */
  readonly skipUnaligned?: boolean;
}

/** `a/b/c` as `a/b/c`, `b/c`, `c`. */
function tailsOf(name: string): string[] {
  return [name, ...Array.from(name.matchAll(/\//g), ({ index }) => name.slice(index + 1))];
}

function listBy<Item>(items: Iterable<Item>, keysOf: (item: Item) => string[]): Map<string, Item[]> {
  const lists = new Map<string, Item[]>();
  for (const item of items) {
    for (const key of keysOf(item)) {
      const list = lists.get(key);
      if (list) list.push(item);
      else lists.set(key, [item]);
    }
  }
  return lists;
}

function only(found: readonly Alignment[] | undefined, name: string): Alignment | undefined {
  if (!found || found.length === 1) return found?.[0];
  throw new SonorantError('bad-data', {
    problem: `Several alignments fit "${name}": ${listSome(
      found.map(({ source }) => source),
      3,
    )}.`,
    remedy: 'Keep one, or name the folder that holds the right one.',
  });
}

/** The intervals that reach into [start, end), cut to fit, with times counted from `start`. */
function within(intervals: readonly Interval[], start: number, end: number): Interval[] {
  let low = 0;
  for (let high = intervals.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (intervals[middle].start < start) low = middle + 1;
    else high = middle;
  }
  while (low > 0 && intervals[low - 1].end > start) low--;
  const kept: Interval[] = [];
  for (let i = low; i < intervals.length && intervals[i].start < end; i++) {
    const { label, start: from, end: to } = intervals[i];
    kept.push({ start: Math.max(from, start) - start, end: Math.min(to, end) - start, label });
  }
  return kept;
}

/**
 * For each row of a corpus's or store's table, the intervals of one tier, in seconds from the start of that
 * utterance. An alignment is found by the row's id, recording or file name. One of a whole recording is cut
 * to each of its segments.
 */
export function alignRows(
  table: Table,
  alignments: readonly Alignment[],
  options: AlignRowsOptions = {},
): (readonly Interval[])[] {
  const byName = listBy(alignments, ({ name }) => [name]);
  const byTail = listBy(alignments, ({ name }) => tailsOf(name));
  const paths = Array.from({ length: table.length }, (_, row) => cellAt(table, 'path', row));
  const filesByStem = listBy(new Set(paths), (path) => [stemOf(path)]);
  const named = (name: string): Alignment | undefined => only(byName.get(name) ?? byTail.get(name), name);

  /** Folders count only where a file's name is not enough, as when each speaker has a `001.wav`. */
  function ofFile(path: string): Alignment | undefined {
    const stem = stemOf(path);
    const tails = tailsOf(withoutExtension(path)).slice(
      0,
      filesByStem.get(stem)?.length === 1 ? undefined : -1,
    );
    const tail = tails.find((candidate) => byTail.has(candidate));
    return tail === undefined ? undefined : named(tail);
  }

  const unaligned: string[] = [];
  const rows = paths.map((path, row) => {
    const [id, recording, start, end] = ['id', 'recording', 'start', 'end'].map((name) =>
      cellAt(table, name, row),
    );
    const isRecording = [recording, stemOf(path), withoutExtension(path)].includes(id);
    const own = isRecording ? undefined : named(id);
    const alignment = own ?? named(recording) ?? ofFile(path) ?? only(byName.get(id), id);
    if (!alignment) {
      unaligned.push(id);
      return [];
    }
    const { intervals } = tierOf(alignment, options.tier, countAt(table, 'channel', row));
    if (start === '' && end === '') return intervals;
    const [from, to] = [Number(start), end === '' ? Infinity : Number(end)];
    return own ? within(intervals, 0, to - from) : within(intervals, from, to);
  });
  if (unaligned.length === 0) return rows;
  const problem = `No alignment was found for ${counted(unaligned.length, 'utterance')}: ${listSome(unaligned)}.`;
  if (!options.skipUnaligned || unaligned.length === table.length) {
    const names = listSome(
      alignments.map(({ name }) => name),
      3,
    );
    const remedy = `Name each alignment after its id or file (they are called ${names}), or pass \`skipUnaligned\`.`;
    throw new SonorantError('bad-data', { problem, remedy });
  }
  warn(options, problem);
  return rows;
}
