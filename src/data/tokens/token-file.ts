// The two ZeroSpeech lists of tokens: term-discovery classes, and the .item files of ABX tests.
import { SonorantError } from '../../core/errors.js';
import { columnBuilder, type Table } from '../../core/text/table.js';
import { numberedLines, type TextSource } from '../../core/io/text-file.js';
import { counted } from '../../core/text/text.js';
import { parseDecimal } from '../../corpus/listing/settle-times.js';

/** A stretch of a recording, in seconds. */
export interface TokenSpan {
  readonly file: string;
  readonly start: number;
  readonly end: number;
  readonly line: number;
}

export interface TokenFile {
  readonly kind: 'class' | 'item';
  readonly spans: readonly TokenSpan[];
  /** A row for each span: `word` for a class, or an item's own columns. */
  readonly labels: Table;
}

const CLASS_LINE = /^class(?:\s+|(?=\d))([^\s:]+)/i;
const ITEM_HEADER = /^#?\s*file\S*\s+onset\s+offset\s+/i;
const EXAMPLES = {
  class: '"Class 1", then lines such as "file 0.25 0.75"',
  item: '"#file onset offset #phone speaker", then a line for each token',
};

function badLine(where: string, problem: string, remedy: string): SonorantError {
  return new SonorantError('bad-file', { where, problem, remedy });
}

/** Cells are divided by white space, so a comma in a time can only be a decimal mark. */
const secondsIn = (cell = ''): number => parseDecimal(cell.replace(',', '.'));

function spanOf([file, onset, offset]: string[], line: number, name: string): TokenSpan {
  const [start, end] = [secondsIn(onset), secondsIn(offset)];
  if (start >= 0 && end >= start) return { file, start, end, line };
  const problem = Number.isNaN(start + end) ? 'are not both numbers' : 'are negative or out of order';
  throw badLine(
    `${name}, line ${line}`,
    `The times "${onset}" and "${offset}" ${problem}.`,
    'Give the onset and then the offset, in seconds.',
  );
}

function parseClasses(source: TextSource): TokenFile {
  const spans: TokenSpan[] = [];
  const words = columnBuilder('word');
  const headings = new Map<string, number>();
  let word = '';
  for (const { line, text } of numberedLines(source)) {
    const cells = text.split(/\s+/);
    const isSpan = cells.length === 3 && !/^class$/i.test(cells[0]);
    const heading = isSpan ? null : CLASS_LINE.exec(text);
    if (heading) {
      word = heading[1];
      if (headings.has(word)) {
        throw badLine(
          `${source.name}, line ${line}`,
          `Class ${word} already began on line ${headings.get(word)}.`,
          'Number each class differently, or join the two.',
        );
      }
      headings.set(word, line);
    } else if (text.startsWith('#')) continue;
    else if (isSpan && headings.size > 0) {
      spans.push(spanOf(cells, line, source.name));
      words.push(word);
    } else {
      throw badLine(
        `${source.name}, line ${line}`,
        'This is neither a class nor a token of one.',
        `Write ${EXAMPLES.class}.`,
      );
    }
  }
  return { kind: 'class', spans, labels: { length: spans.length, columns: [words.finish()] } };
}

function parseItems(source: TextSource, header: { line: number; text: string }): TokenFile {
  const names = header.text
    .replace(ITEM_HEADER, '')
    .split(/\s+/)
    .map((name) => name.replace(/^#/, ''));
  const repeated = names.find((name, i) => name === '' || names.indexOf(name) < i);
  if (repeated !== undefined) {
    throw badLine(
      `${source.name}, line ${header.line}`,
      `The column name "${repeated}" is empty or repeated.`,
      'Give each column its own name.',
    );
  }
  const columns = names.map(columnBuilder);
  const spans: TokenSpan[] = [];
  for (const { line, text } of numberedLines(source)) {
    if (text.startsWith('#') || ITEM_HEADER.test(text)) continue;
    const cells = text.split(/\s+/);
    if (cells.length !== 3 + names.length) {
      const problem = `The line has ${counted(cells.length, 'value')}, but the header has ${3 + names.length}.`;
      throw badLine(
        `${source.name}, line ${line}`,
        problem,
        'Give every column a value, with no space inside it.',
      );
    }
    spans.push(spanOf(cells, line, source.name));
    columns.forEach((column, i) => column.push(cells[3 + i]));
  }
  return {
    kind: 'item',
    spans,
    labels: { length: spans.length, columns: columns.map((column) => column.finish()) },
  };
}

/** Reads either kind, told by its first line that is not a comment. The caller closes the source. */
export function parseTokenFile(source: TextSource): TokenFile {
  let parsed: TokenFile | undefined;
  for (const first of numberedLines(source)) {
    if (ITEM_HEADER.test(first.text)) parsed = parseItems(source, first);
    else if (CLASS_LINE.test(first.text)) parsed = parseClasses(source);
    if (parsed || !first.text.startsWith('#')) break;
  }
  if (parsed && parsed.spans.length > 0) return parsed;
  const problem = parsed ? 'The file lists no tokens.' : 'This is neither a class file nor an .item file.';
  throw badLine(source.name, problem, `Write ${EXAMPLES.class}; or ${EXAMPLES.item}.`);
}
