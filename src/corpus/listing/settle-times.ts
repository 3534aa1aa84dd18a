import { findColumn, textAt, withColumn, type Table, type TextColumn } from '../../core/text/table.js';
import { counted } from '../../core/text/text.js';
import { note, warn, type WorkOptions } from '../../core/work/work.js';
import { cellAt, countAt, whereIs } from '../corpus.js';
import { plainName } from '../csv/csv-reader.js';
import { badManifest, computeColumn, type Listing } from './listing.js';

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const CLOCK = /^(?:(\d+):)?(\d+):(\d\d(?:[.,]\d+)?)$/;
/** How spreadsheets and data frames write a missing value. */
const MISSING = /^(|-|n\/?a|#n\/a|nan|null|none)$/i;
/** Either thousands or a decimal with three places. */
const AMBIGUOUS = /^[1-9]\d{0,2}[.,]\d{3}$/;
const START_IN_OTHER_UNITS = /^(start|begin|onset)(time)?(ms|msec|milliseconds|samples?|frames?)$/;

/** A decimal number as programs write it, or NaN. `Number` alone takes '', `0x10` and `Infinity` too. */
export function parseDecimal(text: string): number {
  const value = DECIMAL.test(text) ? Number(text) : NaN;
  return Number.isFinite(value) ? value + 0 : NaN;
}

/** Seconds to the nanosecond, which hides the rounding of a sum such as 0.1 + 0.2. */
export function formatSeconds(seconds: number): string {
  return String(Number(seconds.toFixed(9)));
}

/** The decimal marks that the cells show beyond doubt. */
function decimalMarks(columns: readonly TextColumn[], length: number): Set<string> {
  const marks = new Set<string>();
  for (const column of columns) {
    if (!column.bytes.includes(0x2c) && marks.has('.')) continue;
    for (let row = 0; row < length; row++) {
      const cell = textAt(column, row);
      const mark = /[.,](?=\d+$)/.exec(cell)?.[0];
      if (mark && !AMBIGUOUS.test(cell)) marks.add(mark);
    }
  }
  return marks;
}

/** Reads cells of seconds, with whichever decimal mark the manifest uses. Undefined is an empty cell. */
function secondsReader(
  listing: Listing,
  columns: readonly TextColumn[],
): (column: TextColumn | undefined, row: number) => number | undefined {
  const hasCommas = columns.some(({ bytes }) => bytes.includes(0x2c));
  const marks = hasCommas ? decimalMarks(columns, listing.table.length) : new Set('.');
  if (marks.size === 0 && listing.decimalComma) marks.add(',');
  return (column, row) => {
    const cell = column ? textAt(column, row) : '';
    if (!hasCommas && DECIMAL.test(cell) && Number.isFinite(Number(cell))) return Number(cell);
    if (MISSING.test(cell)) return undefined;
    const refuse = (problem: string): Error =>
      badManifest(
        whereIs(listing, row),
        `The ${column?.name} "${cell}" ${problem}.`,
        'Write seconds like 1234.5.',
      );
    const clock = CLOCK.exec(cell);
    if (clock)
      return 3600 * Number(clock[1] ?? 0) + 60 * Number(clock[2]) + Number(clock[3].replace(',', '.'));
    const digits = cell.replace(/(?<=\d)[\s'’](?=\d{3})|\s?s$/g, '').replace('−', '-');
    let mark = /[.,](?=[^.,]*$)/.exec(digits)?.[0] ?? '.';
    if (AMBIGUOUS.test(digits)) {
      if (marks.size !== 1 || (mark === '.' && marks.has(',')))
        throw refuse('could be thousands or a decimal');
      [mark] = marks;
    }
    const whole = digits.replace(mark === '.' ? /,(?=\d{3}\b)/g : /\.(?=\d{3}\b)/g, '');
    const seconds = parseDecimal(whole.replace(mark, '.'));
    if (Number.isNaN(seconds)) throw refuse('is not a time');
    return seconds;
  };
}

/** A `channel` column that holds no numbers, such as `phone` and `studio`, is the user's own. */
function checkCounts(listing: Listing, name: string, work: WorkOptions): void {
  const { table } = listing;
  if (!findColumn(table, name)) return;
  let other: number | undefined;
  let counts = name !== 'channel';
  for (let row = 0; row < table.length; row++) {
    if (countAt(table, name, row) !== undefined) counts = true;
    else if (cellAt(table, name, row) !== '') other ??= row;
  }
  if (other === undefined) return;
  const problem = `The ${name} "${cellAt(table, name, other)}" is not a whole number`;
  if (!counts) return note(work, `${listing.source}: ${problem}, so that column picks no channel.`);
  throw badManifest(whereIs(listing, other), `${problem}.`, 'Count from 0, or rename the column.');
}

interface Times {
  readonly starts?: TextColumn;
  readonly ends?: TextColumn;
  /** Only where there are no ends. */
  readonly durations?: TextColumn;
  readonly secondsAt: ReturnType<typeof secondsReader>;
}

/** A listing's columns of times, and their reader. */
export function timesOf(listing: Listing): Times {
  const { table } = listing;
  const [starts, ends] = [findColumn(table, 'start'), findColumn(table, 'end')];
  const durations =
    starts && !ends ? table.columns.find(({ name }) => plainName(name) === 'duration') : undefined;
  const columns = [starts, ends, durations].filter((column) => column !== undefined);
  return { starts, ends, durations, secondsAt: secondsReader(listing, columns) };
}

/** The table with `start` and `end` checked and in plain seconds. A `duration` can stand in for the end. */
export function settleTimes(listing: Listing, work: WorkOptions): Table {
  const { table } = listing;
  checkCounts(listing, 'channel', work);
  checkCounts(listing, 'parquet_row', work);
  const { starts, ends, durations, secondsAt } = timesOf(listing);
  const unused = starts
    ? undefined
    : table.columns.find(({ name }) => START_IN_OTHER_UNITS.test(plainName(name)));
  if (unused) {
    const remedy = 'To cut segments, give start and end in seconds.';
    warn(
      work,
      `${listing.source}: the column "${unused.name}" is not in seconds, so it cuts nothing. ${remedy}`,
    );
  }
  if (!starts && !ends) return table;
  // A time that is already plain keeps its spelling.
  const spell = (name: string, row: number, seconds: number | undefined): string => {
    const cell = cellAt(table, name, row);
    return seconds === undefined ? '' : parseDecimal(cell) === seconds ? cell : formatSeconds(seconds);
  };

  const settledStarts = computeColumn('start', table.length, (row) => {
    const start = secondsAt(starts, row);
    if (start === undefined || start >= 0) return spell('start', row, start);
    throw badManifest(whereIs(listing, row), `The start is ${start} s.`, 'Give a time of 0 or more.');
  });
  const halfTimed: number[] = [];
  const settledEnds = computeColumn('end', table.length, (row) => {
    const start = textAt(settledStarts, row);
    const duration = start === '' ? undefined : secondsAt(durations, row);
    const end = duration === undefined ? secondsAt(ends, row) : Number(start) + duration;
    if (starts && ends && (start === '') !== (end === undefined)) halfTimed.push(row);
    // Kaldi writes -1 for the end of the recording.
    if (end === undefined || end === -1) return '';
    if (end > Number(start)) return spell('end', row, end);
    const problem = `The segment ends at ${end} s, which is not after its start at ${Number(start)} s.`;
    throw badManifest(whereIs(listing, row), problem, 'Correct the times, or remove the row.');
  });
  if (halfTimed.length > 0) {
    const problem = `Only one of start and end is given for ${counted(halfTimed.length, 'utterance')}`;
    warn(
      work,
      `${whereIs(listing, halfTimed[0])}: ${problem}, so the recording's own is used for the other.`,
    );
  }
  const started = starts ? withColumn(table, settledStarts) : table;
  return ends || durations ? withColumn(started, settledEnds) : started;
}
