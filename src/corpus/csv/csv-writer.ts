import { writeOutput } from '../../core/io/write-file.js';
import { encodeLines } from '../../core/text/text-lines.js';
import { guardCell } from './csv-guard.js';

export type CsvCells = readonly (string | number)[];

/** Semicolons and tabs are quoted too, since some spreadsheets divide cells at them. */
const NEEDS_QUOTES = /[",;\t\r\n]|^[\s#]|\s$/;

function formatCell(value: string | number): string {
  const cell = guardCell(String(value));
  return NEEDS_QUOTES.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}

/** Rows as UTF-8 CSV (RFC 4180, with line feeds), a chunk at a time. Formulas are guarded. */
export function encodeCsv(header: CsvCells, rows: Iterable<CsvCells>): Iterable<Uint8Array> {
  function* lines(): Generator<string> {
    yield header.map(formatCell).join(',');
    for (const cells of rows) yield cells.map(formatCell).join(',');
  }
  return encodeLines(lines());
}

/** Writes a CSV file at a path that the user named. */
export function writeCsv(path: string, header: CsvCells, rows: Iterable<CsvCells>): void {
  writeOutput(path, encodeCsv(header, rows));
}
