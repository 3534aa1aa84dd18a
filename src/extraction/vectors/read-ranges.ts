import { SonorantError } from '../../core/errors.js';
import { withTextFile, type TextOptions } from '../../core/io/text-file.js';
import { plainName, readCsv } from '../../corpus/csv/csv-reader.js';
import { parseDecimal } from '../../corpus/listing/settle-times.js';
import type { StatisticsRange } from './statistics-items.js';

const OURS = ['start', 'end', 'item', 'id'];

function rowNumber(cell: string, where: string): number {
  const value = parseDecimal(cell);
  // 2.000 could be two or two thousand.
  if (Number.isInteger(value) && !/^[1-9]\d{0,2}\.000$/.test(cell.trim())) return value;
  throw new SonorantError('bad-file', {
    where,
    problem: `"${cell}" is not a plain whole number.`,
    remedy: 'Give start and end as rows, not seconds, with no thousands separator.',
  });
}

/** Reads a CSV with `start` and `end` in rows, `item` for a store, and perhaps `id`. Other columns are kept. */
export function readRanges(path: string, options: TextOptions = {}): StatisticsRange[] {
  return withTextFile(path, options, (source) => {
    const { header, rows } = readCsv(source, { isColumn: (name) => OURS.includes(name) });
    const names = header.map(plainName);
    const [start, end, item, id] = OURS.map((name) => names.indexOf(name));
    if (start < 0 || end < 0) {
      throw new SonorantError('bad-file', {
        where: path,
        problem: `There is no column "${start < 0 ? 'start' : 'end'}".`,
        remedy: 'Give a header with start and end, and item for a store.',
      });
    }
    const others = [...header.keys()].filter(
      (column) => header[column] !== '' && !OURS.includes(names[column]),
    );
    const nameOf = (column: number): string => (names[column] === 'speaker' ? 'speaker' : header[column]);
    return Array.from(rows, ({ row, cells }) => ({
      where: `${path}, row ${row}`,
      start: rowNumber(cells[start], `${path}, row ${row}`),
      end: rowNumber(cells[end], `${path}, row ${row}`),
      item: cells[item],
      id: cells[id],
      columns: Object.fromEntries(others.map((column) => [nameOf(column), cells[column]])),
    }));
  });
}
