import { SonorantError } from '../../core/errors.js';
import { textLines, type TextSource } from '../../core/io/text-file.js';
import { unguardCell } from './csv-guard.js';
import { csvRecords, splitRecord, type CsvRecord } from './csv-records.js';

export interface Csv {
  /** As written, trimmed. A column may have no name. */
  readonly header: readonly string[];
  readonly delimiter: string;
  /** Each has a cell for every column. Blank rows, `#` comments and repeats of the header are left out. */
  readonly rows: Iterable<CsvRecord>;
}

export interface CsvOptions {
  /** Recognises a column's name, given as by `plainName`. This tells the header from a title above it. */
  readonly isColumn?: (name: string) => boolean;
  /** Whether a file with this header quotes its cells. By default all do. */
  readonly quotes?: (header: readonly string[]) => boolean;
}

interface HeaderCandidate {
  readonly header: string[];
  readonly delimiter: string;
  readonly line: number;
  /** How many of its cells are recognised names, and how many hold anything. */
  readonly known: number;
  readonly filled: number;
}

const DELIMITERS = [',', '\t', ';', '|'];
const MOST_TITLE_LINES = 50;

/** `Speaker ID`, `speaker-id` and `speakerId` as `speakerid`. */
export function plainName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{M}\p{N}]/gu, '');
}

/** The line and delimiter that give the most recognised names, and then the most cells. */
function findHeader(source: TextSource, { isColumn = () => false }: CsvOptions): HeaderCandidate {
  let best: HeaderCandidate | undefined;
  let line = 0;
  for (const text of textLines(source)) {
    if (++line > MOST_TITLE_LINES && best) break;
    for (const delimiter of DELIMITERS) {
      const header = splitRecord(text, { delimiter, quotes: true }) ?? [];
      const filled = header.filter(Boolean).length;
      const known = new Set(header.map(plainName).filter(isColumn)).size;
      // Among equals the first line wins, unless it has the single cell of a title.
      const wider = best && filled > best.filled && (line === best.line || best.filled === 1);
      const better = !best || known > best.known || (known === best.known && wider);
      if (filled > 0 && better) best = { header, delimiter, line, known, filled };
    }
  }
  if (best) return best;
  const remedy = 'Give a header, then a row for each item.';
  throw new SonorantError('bad-file', { where: source.name, problem: 'The file is empty.', remedy });
}

/** Opens a table as spreadsheets save it, whatever its delimiter. The caller closes the source. */
export function readCsv(source: TextSource, options: CsvOptions = {}): Csv {
  const { header, delimiter, line } = findHeader(source, options);
  const dialect = { delimiter, quotes: options.quotes?.(header) ?? true, width: header.length };

  function* rows(): Generator<CsvRecord> {
    for (const record of csvRecords(source, dialect, line)) {
      const { row, cells } = record;
      if (cells.every((cell) => cell === '') || header.every((name, i) => cells[i] === name)) continue;
      if (cells.length === 1 && header.length > 1 && cells[0].startsWith('#')) continue;
      while (cells.length > header.length && cells.at(-1) === '') cells.pop();
      if (cells.length > header.length) {
        throw new SonorantError('bad-file', {
          where: `${source.name}, row ${row}`,
          problem: `The row has ${cells.length} cells, but the header has ${header.length}.`,
          remedy: `Put quotation marks around a cell that holds ${JSON.stringify(delimiter)}.`,
        });
      }
      for (let i = 0; i < header.length; i++) cells[i] = unguardCell(cells[i] ?? '');
      yield record;
    }
  }

  return { header: header.map(unguardCell), delimiter, rows: rows() };
}
