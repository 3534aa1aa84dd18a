// Text as people and their tools save it: UTF-8, UTF-16 or Windows-1252, any line ending, gzipped or not.
import { Gunzip } from 'fflate';
import { messageOf, SonorantError } from '../errors.js';
import { memorySource, type ByteSource } from './files.js';
import { formatCount } from '../text/text.js';

const CHUNK_BYTES = 1 << 20;
/** Deflate expands at most a thousandfold, so this bounds what one step can allocate. */
const GZIP_CHUNK_BYTES = 1 << 14;
const MOST_LINE_CHARACTERS = 500_000_000;

/** Bytes 0x80 to 0x9F, which Node 20's decoder gets wrong. The rest of Windows-1252 is Latin-1. */
const WINDOWS_1252_HIGH = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

function unreadable(where: string, problem: string, remedy = 'Save it as UTF-8 text.'): SonorantError {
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

/** UTF-16 shows by its mark, or by the zero bytes that go with ASCII characters. */
function utf16Of(head: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  if (head[0] === 0xff && head[1] === 0xfe) return 'utf-16le';
  if (head[0] === 0xfe && head[1] === 0xff) return 'utf-16be';
  const zeros = [0, 0];
  const length = Math.min(head.length, 512);
  for (let i = 0; i < length; i++) if (head[i] === 0) zeros[i % 2]++;
  if (Math.max(...zeros) <= length / 4) return undefined;
  return zeros[1] > zeros[0] ? 'utf-16le' : 'utf-16be';
}

function decodeWindows1252(bytes: Uint8Array): string {
  const units = Uint16Array.from(bytes, (byte) =>
    byte >= 0x80 && byte < 0xa0 ? WINDOWS_1252_HIGH.charCodeAt(byte - 0x80) : byte,
  );
  return new TextDecoder('utf-16le').decode(units);
}

/** Decodes successive chunks; no argument ends the text. */
type ChunkDecoder = (bytes?: Uint8Array) => string;

/** UTF-8 until the bytes prove otherwise. Windows-1252 is assumed only if they were not UTF-8 before. */
function eightBitDecoder(name: string): ChunkDecoder {
  const strict = new TextDecoder('utf-8', { fatal: true });
  let found: 'ascii' | 'utf-8' | 'windows-1252' = 'ascii';
  let last: Uint8Array = new Uint8Array(0);
  let heldBack = 0;
  return (bytes) => {
    if (found === 'windows-1252') return bytes ? decodeWindows1252(bytes) : '';
    try {
      const text = strict.decode(bytes, { stream: bytes !== undefined });
      if (found === 'ascii' && /[^\0-\x7f]/.test(text)) found = 'utf-8';
      last = bytes ?? last;
      heldBack = last.length - text.length;
      return text;
    } catch {
      const lossy = new TextDecoder().decode(bytes);
      const damaged = lossy.match(/\ufffd/g)?.length ?? 0;
      if (found === 'utf-8' || (lossy.match(/[^\0-\x7f\ufffd]/g)?.length ?? 0) > damaged) {
        const near = /.{0,20}\ufffd/.exec(lossy)?.[0] ?? 'the end';
        throw unreadable(name, `The text mixes UTF-8 with another encoding, near "${near}".`);
      }
      found = 'windows-1252';
      const pending = last.subarray(last.length - heldBack).filter((byte) => byte >= 0x80);
      return decodeWindows1252(pending) + (bytes ? decodeWindows1252(bytes) : '');
    }
  };
}

function decoderFor(head: Uint8Array, name: string): ChunkDecoder {
  const encoding = utf16Of(head);
  if (!encoding) return eightBitDecoder(name);
  const decoder = new TextDecoder(encoding);
  return (bytes) => decoder.decode(bytes, { stream: bytes !== undefined });
}

function* textChunks(source: ByteSource): Generator<string> {
  let decode: ChunkDecoder | undefined;
  for (const bytes of byteChunks(source)) {
    decode ??= decoderFor(bytes, source.name);
    const text = decode(bytes);
    if (text.includes('\0')) {
      const workbook = text.startsWith('PK\x03\x04') || (bytes[0] === 0xd0 && bytes[1] === 0xcf);
      if (!workbook) throw unreadable(source.name, 'It holds a zero byte, so it is binary or damaged.');
      throw unreadable(source.name, 'This is a workbook or an archive.', 'Save it as CSV, or unpack it.');
    }
    yield text;
  }
  if (decode) yield decode();
}

function append(text: string, more: string, where: string): string {
  if (text.length + more.length <= MOST_LINE_CHARACTERS) return text + more;
  throw new SonorantError('limit', {
    where,
    problem: `More than ${formatCount(MOST_LINE_CHARACTERS)} characters would be read at once.`,
    remedy: 'Divide the file, or use a format with a line for each item.',
  });
}

/** A whole file as text, without its byte-order mark. Line endings stay. `name` is for errors. */
export function decodeTextFile(bytes: Uint8Array, name = 'text'): string {
  let text = '';
  for (const chunk of textChunks(memorySource(bytes, name))) text = append(text, chunk, name);
  return text;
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
export function* lineBlocks(source: ByteSource): Generator<string> {
  let unfinished = '';
  for (const chunk of textChunks(source)) {
    const end = endOfLines(chunk);
    if (end > 0) yield append(unfinished, chunk.slice(0, end), source.name);
    unfinished = append(end > 0 ? '' : unfinished, chunk.slice(end), source.name);
  }
  if (unfinished) yield unfinished;
}

/** A file's lines, blank ones included, a chunk in memory at a time. The caller closes the source. */
export function* textLines(source: ByteSource, { keepEndings = false } = {}): Generator<string> {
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
export function* numberedLines(source: ByteSource): Generator<{ line: number; text: string }> {
  let line = 0;
  for (const raw of textLines(source)) {
    line++;
    const text = raw.trim();
    if (text) yield { line, text };
  }
}
