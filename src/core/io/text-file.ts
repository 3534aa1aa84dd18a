// Text as people and their tools save it: in any encoding, with any line ending, gzipped or not.
import { Gunzip } from 'fflate';
import { messageOf, SonorantError } from '../errors.js';
import { withFile } from '../platform.js';
import type { ByteSource } from './files.js';
import { decodeChunks, encodingOf, wordWith, type TextOptions } from './text-encoding.js';
import { formatCount } from '../text/text.js';

export type { TextOptions };

const CHUNK_BYTES = 1 << 20;
/** Deflate expands at most a thousandfold, so this bounds what one step can allocate. */
const GZIP_CHUNK_BYTES = 1 << 14;
const MOST_LINE_CHARACTERS = 500_000_000;

function unreadable(
  where: string,
  problem: string,
  remedy = 'Save it as UTF-8 text, or name its `encoding`.',
): SonorantError {
  return new SonorantError('bad-file', { where, problem, remedy });
}

function* byteChunks(source: ByteSource): Generator<Uint8Array> {
  const magic = source.read(0, Math.min(2, source.size));
  const inflated: Uint8Array[] = [];
  const gunzip = magic[0] === 0x1f && magic[1] === 0x8b && new Gunzip((chunk) => inflated.push(chunk));
  const step = gunzip ? GZIP_CHUNK_BYTES : CHUNK_BYTES;
  for (let at = 0; at < source.size; at += step) {
    const chunk = source.read(at, Math.min(step, source.size - at));
    if (!gunzip) {
      yield chunk;
      continue;
    }
    try {
      gunzip.push(chunk, at + step >= source.size);
    } catch (error) {
      throw unreadable(source.name, `The gzip data is damaged (${messageOf(error)}).`, 'Replace the file.');
    }
    yield* inflated.splice(0).filter((bytes) => bytes.length > 0);
  }
}

/** A file whose encoding is settled, so that it can be read again and again with one warning. */
export interface TextSource extends ByteSource {
  readonly encoding: string;
}

/** Closing the result closes `source`. */
export function asText(source: ByteSource, options: TextOptions = {}): TextSource {
  const { name, size } = source;
  // Zip, as in .xlsx and .ods, and the compound file of .xls.
  if (['80,75,3,4', '208,207,17,224'].includes(source.read(0, Math.min(4, size)).join())) {
    throw unreadable(name, 'This is a workbook or an archive.', 'Save it as CSV, or unpack it.');
  }
  return {
    name,
    size,
    encoding: encodingOf(name, () => byteChunks(source), options),
    read: (offset, length) => source.read(offset, length),
    close: () => source.close(),
  };
}

/** Opens a text file for one job, and closes it. */
export function withTextFile<Result>(
  path: string,
  options: TextOptions,
  job: (source: TextSource) => Result,
): Result {
  return withFile(path, (source) => job(asText(source, options)));
}

function* textChunks(source: TextSource): Generator<string> {
  const { name, encoding } = source;
  const chunks = (): Iterable<Uint8Array> => byteChunks(source);
  try {
    for (const text of decodeChunks(chunks, encoding)) {
      if (text.includes('\0')) throw unreadable(name, 'It holds a zero byte, so it is binary or damaged.');
      yield text;
    }
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    throw unreadable(
      name,
      `The text is not valid ${encoding}, at "${wordWith(/\ufffd/, chunks, encoding)}".`,
    );
  }
}

function append(text: string, more: string, where: string): string {
  if (text.length + more.length <= MOST_LINE_CHARACTERS) return text + more;
  throw new SonorantError('limit', {
    where,
    problem: `More than ${formatCount(MOST_LINE_CHARACTERS)} characters would be read at once.`,
    remedy: 'Divide the file, or use a format with a line for each item.',
  });
}

/** A whole file as text, without its byte-order mark. Line endings stay. The caller closes the source. */
export function wholeText(source: TextSource): string {
  let text = '';
  for (const chunk of textChunks(source)) text = append(text, chunk, source.name);
  return text;
}

export function readTextFile(path: string, options: TextOptions = {}): string {
  return withTextFile(path, options, wholeText);
}

/** A line ends at the first of these. Some tools double the carriage return. */
export const lineEnding = (): RegExp => /\r{0,2}\n|\r/g;

/** Where the last line that surely ends in a chunk does so. A final carriage return may have its line feed in the next. */
function endOfLines(chunk: string): number {
  let end = chunk.length;
  while (chunk[end - 1] === '\r') end--;
  while (end > 0 && chunk[end - 1] !== '\n' && chunk[end - 1] !== '\r') end--;
  return end;
}

/** A file's text in blocks of whole lines, with their endings. The caller closes the source. */
export function* lineBlocks(source: TextSource): Generator<string> {
  let unfinished = '';
  for (const chunk of textChunks(source)) {
    const end = endOfLines(chunk);
    if (end > 0) yield append(unfinished, chunk.slice(0, end), source.name);
    unfinished = append(end > 0 ? '' : unfinished, chunk.slice(end), source.name);
  }
  if (unfinished) yield unfinished;
}

/** A file's lines, blank ones included, a chunk in memory at a time. The caller closes the source. */
export function* textLines(source: TextSource, { keepEndings = false } = {}): Generator<string> {
  const ending = lineEnding();
  for (const text of lineBlocks(source)) {
    let start = 0;
    for (let match = ending.exec(text); match; match = ending.exec(text)) {
      yield text.slice(start, keepEndings ? ending.lastIndex : match.index);
      start = ending.lastIndex;
    }
    if (start < text.length) yield text.slice(start);
  }
}

/** The lines that hold anything, trimmed, each with its number from 1. The caller closes the source. */
export function* numberedLines(source: TextSource): Generator<{ line: number; text: string }> {
  let line = 0;
  for (const raw of textLines(source)) {
    line++;
    const text = raw.trim();
    if (text) yield { line, text };
  }
}
