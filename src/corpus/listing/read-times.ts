// Times as people and spreadsheets write them.
import { findColumn, textAt, type Table, type TextColumn } from '../../core/text/table.js';
import { whereIs } from '../corpus.js';
import { plainName } from '../csv/csv-reader.js';
import { badManifest, type Listing } from './listing.js';

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const CLOCK = /^(?:(\d+):)?(\d+):(\d\d(?:[.,]\d+)?)$/;
/** How spreadsheets and data frames write a missing value. */
const MISSING = /^(|-|n\/?a|#n\/a|nan|null|none)$/i;
/** Either thousands or a decimal with three places. */
const AMBIGUOUS = /^[1-9]\d{0,2}[.,]\d{3}$/;

/** A decimal number as programs write it, or NaN. `Number` alone takes '', `0x10` and `Infinity` too. */
export function parseDecimal(text: string): number {
  const value = DECIMAL.test(text) ? Number(text) : NaN;
  return Number.isFinite(value) ? value + 0 : NaN;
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

function showsDecimalComma({ length, columns }: Table): boolean {
  return columns.some((column) => {
    const rows = column.bytes.includes(0x2c) ? length : 0;
    for (let row = 0; row < rows; row++) if (/^\d+,\d+$/.test(textAt(column, row))) return true;
    return false;
  });
}

/** Reads cells of seconds, with whichever decimal mark the manifest uses. Undefined is an empty cell. */
function secondsReader(
  listing: Listing,
  columns: readonly TextColumn[],
): (column: TextColumn | undefined, row: number) => number | undefined {
  const { table, decimalComma } = listing;
  // Where other columns have decimal commas, a time such as 1.200 may be of thousands.
  const hasCommas =
    columns.some(({ bytes }) => bytes.includes(0x2c)) ||
    (columns.length > 0 && decimalComma && showsDecimalComma(table));
  const marks = hasCommas ? decimalMarks(columns, table.length) : new Set('.');
  if (marks.size === 0 && decimalComma) marks.add(',');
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
