import { SonorantError } from '../../core/errors.js';
import { textLines, type TextSource } from '../../core/io/text-file.js';

export interface CsvRecord {
  /** As a spreadsheet numbers it: from 1, with title, header and blank rows counted. */
  readonly row: number;
  readonly cells: string[];
}

export interface CsvDialect {
  readonly delimiter: string;
  /** False where a quotation mark is an ordinary character, as in Common Voice. */
  readonly quotes: boolean;
  /** The cells in a row, once the header is known. */
  readonly width?: number;
}

/** Past this, a quotation mark is taken to have been left open. */
const MOST_CELL_CHARACTERS = 1 << 24;

/**
 * The cells of one record, trimmed outside quotes. A quoted cell may draw further lines from `nextLine`.
 * Undefined if its quotation mark is never properly closed.
 */
export function splitRecord(
  firstLine: string,
  { delimiter, quotes }: CsvDialect,
  nextLine: () => string | undefined = () => undefined,
): string[] | undefined {
  if (!quotes || !firstLine.includes('"')) return firstLine.split(delimiter).map((cell) => cell.trim());
  const cells: string[] = [];
  let line = firstLine;
  const endOfCell = (from: number): number => {
    const end = line.indexOf(delimiter, from);
    return end < 0 ? line.length : end;
  };
  for (let start = 0; start <= line.length;) {
    let end = endOfCell(start);
    let cell = line.slice(start, end).trim();
    if (cell.startsWith('"')) {
      let quoted = '';
      let spansLines = false;
      let at = line.indexOf('"', start) + 1;
      for (;;) {
        const quote = line.indexOf('"', at);
        quoted += line.slice(at, quote < 0 ? undefined : quote);
        if (quote < 0) {
          const next = nextLine();
          if (next === undefined || quoted.length > MOST_CELL_CHARACTERS) return undefined;
          [line, at, spansLines] = [next, 0, true];
          continue;
        }
        at = quote + 1;
        if (line[at] !== '"') break;
        quoted += line[at++];
      }
      end = endOfCell(at);
      if (line.slice(at, end).trim() === '') cell = quoted;
      else if (spansLines) return undefined;
      // Such as `"No," he said`, whose writer did no quoting.
      else cell = line.slice(start, end).trim();
    }
    cells.push(cell);
    start = end + 1;
  }
  return cells;
}

/**
 * Most TSV files do no quoting, and a transcript may open a quotation that a later row closes. A line that is
 * a full row as it stands, before another or the end, is taken as it stands.
 */
function hasStrayQuote(line: string, dialect: CsvDialect, peek: () => string | undefined): boolean {
  const { delimiter, width = 0 } = dialect;
  if (delimiter !== '\t' || width < 2 || !line.includes('"') || splitRecord(line, dialect)) return false;
  return [line, peek()].every((text) => text === undefined || text.split(delimiter).length === width);
}

/** Every record after the first `skippedLines` lines, blank ones included. */
export function* csvRecords(source: TextSource, dialect: CsvDialect, skippedLines = 0): Generator<CsvRecord> {
  const lines = textLines(source, { keepEndings: true });
  let ahead: string | undefined;
  const peek = (): string | undefined => (ahead ??= lines.next().value as string | undefined);
  function nextLine(): string | undefined {
    const line = peek();
    ahead = undefined;
    return line;
  }
  const unquoted = { ...dialect, quotes: false };
  for (let row = 1, line = nextLine(); line !== undefined; row++, line = nextLine()) {
    if (row <= skippedLines) continue;
    const cells = splitRecord(line, hasStrayQuote(line, dialect, peek) ? unquoted : dialect, nextLine);
    if (!cells) {
      throw new SonorantError('bad-file', {
        where: `${source.name}, row ${row}`,
        problem: 'A cell opens a quotation mark that is not closed.',
        remedy: 'Put the whole cell in quotation marks, and double those inside it.',
      });
    }
    yield { row, cells };
  }
}
