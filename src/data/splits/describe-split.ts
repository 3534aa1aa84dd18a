import { categoriesOf, findColumn, type Table } from '../../core/text/table.js';
import { groupsOf } from './groups.js';
import { classColumn, type DivisionOptions } from './split.js';

/** What one split holds. */
export interface SplitSummary {
  readonly name: string;
  readonly utterances: number;
  readonly groups: number;
  readonly speakers: number;
  /** Absent if the audio was not measured. */
  readonly seconds?: number;
  /** How many classes it has, and the first 100 that it lacks. */
  readonly classes: number;
  readonly missingClasses: readonly string[];
}

const MOST_LISTED = 100;

function presence(codes: ArrayLike<number>, count: number, rows: Uint32Array): Uint8Array {
  const present = new Uint8Array(count);
  for (const row of rows) present[codes[row]] = 1;
  return present;
}

/** Counts the items, groups, speakers, time and classes of each named list of rows. */
export function describeSplits(
  table: Table,
  parts: ReadonlyMap<string, Uint32Array>,
  options: DivisionOptions,
  seconds?: Float64Array,
): { classes: number; splits: SplitSummary[] } {
  const groups = groupsOf(table, options);
  const [classes, speakers] = [classColumn(table, options), findColumn(table, 'speaker')].map((column) =>
    column ? categoriesOf(column) : { names: [''], codes: new Int32Array(table.length) },
  );
  const splits = Array.from(parts, ([name, rows]) => {
    const [hasClass, hasSpeaker] = [classes, speakers].map(({ codes, names }) =>
      presence(codes, names.length, rows),
    );
    return {
      name,
      utterances: rows.length,
      groups: presence(groups.codes, groups.count, rows).reduce((total, flag) => total + flag, 0),
      speakers: speakers.names.filter((speaker, code) => speaker && hasSpeaker[code]).length,
      seconds: seconds && rows.reduce((total, row) => total + (seconds[row] || 0), 0),
      classes: classes.names.filter((label, code) => label && hasClass[code]).length,
      missingClasses: classes.names.filter((label, code) => label && !hasClass[code]).slice(0, MOST_LISTED),
    };
  });
  return { classes: classes.names.filter(Boolean).length, splits };
}
