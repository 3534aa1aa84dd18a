import { findColumn, textAt, withColumn, type Table } from '../../core/text/table.js';
import { counted } from '../../core/text/text.js';
import { note, warn, type WorkOptions } from '../../core/work/work.js';
import { cellAt, countAt, whereIs } from '../corpus.js';
import { plainName } from '../csv/csv-reader.js';
import { badManifest, computeColumn, type Listing } from './listing.js';
import { parseDecimal, timesOf } from './read-times.js';

export { parseDecimal };

const START_IN_OTHER_UNITS = /^(start|begin|onset)(time)?(ms|msec|milliseconds|samples?|frames?)$/;

/** Seconds to the nanosecond, which hides the rounding of a sum such as 0.1 + 0.2. */
export function formatSeconds(seconds: number): string {
  return String(Number(seconds.toFixed(9)));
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
