// Bytes to text. The decoder is the WHATWG one: a browser's own, and in Node a polyfill, since Node 20's
// gets Windows-1252 wrong.
import { getBOMEncoding, normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding-browser.js';
import { SonorantError } from '../errors.js';
import { warn, type WorkOptions } from '../work/work.js';

/** Options of every reader of text that people save. */
export interface TextOptions extends Pick<WorkOptions, 'onEvent'> {
  /**
   * The encoding of the files that are neither UTF-8 nor marked as UTF-16, by its WHATWG label, such as
   * `windows-1251` or `shift_jis`. Without it they are read as Windows-1252, with a warning.
   */
  readonly encoding?: string;
}

/** A file's bytes, from the start each time that it is called. */
export type Chunks = () => Iterable<Uint8Array>;

/** The standard name of an encoding. */
export function checkEncoding(label: string): string {
  const name = normalizeEncoding(label);
  if (name && name !== 'replacement') return name;
  throw new SonorantError('bad-option', {
    problem: `\`encoding\` is ${JSON.stringify(label)}.`,
    remedy: 'Give a WHATWG label, such as utf-8, windows-1251, macintosh, shift_jis, gbk or euc-kr.',
  });
}

/** Throws a `TypeError` at bytes that are not of the encoding, unless `fatal` is off. */
export function* decodeChunks(chunks: Chunks, encoding: string, fatal = true): Generator<string> {
  const decoder = new TextDecoder(encoding, { fatal });
  for (const bytes of chunks()) yield decoder.decode(bytes, { stream: true });
  yield decoder.decode();
}

/** For messages: the first character that `wanted` matches, with a little of the word around it. */
export function wordWith(wanted: RegExp, chunks: Chunks, encoding: string): string {
  for (const text of decodeChunks(chunks, encoding, false)) {
    const at = text.search(wanted);
    if (at < 0) continue;
    const [before, after] = [text.slice(Math.max(at - 20, 0), at), text.slice(at, at + 20)];
    return before.replace(/^.*[\0- ",;|]/s, '') + after.replace(/[\0- ",;|].*/s, '');
  }
  return '';
}

function isUtf8(chunks: Chunks): boolean {
  try {
    // A zero byte is refused when the text is read, so the rest of a binary file need not be.
    for (const text of decodeChunks(chunks, 'utf-8')) if (text.includes('\0')) break;
    return true;
  } catch (error) {
    if (error instanceof TypeError) return false;
    throw error;
  }
}

/** UTF-8 stays UTF-8 whatever `encoding` says, since one command may read a user's file beside one of ours. */
export function encodingOf(name: string, chunks: Chunks, options: TextOptions): string {
  const named = options.encoding === undefined ? undefined : checkEncoding(options.encoding);
  const [head = new Uint8Array(0)] = chunks();
  const marked = getBOMEncoding(head);
  if (marked) return marked;
  // Text in these can be valid UTF-8 too.
  if (named && /^(utf-16|iso-2022)/.test(named)) return named;
  // Unmarked UTF-16 and Windows-1252 are read unasked only because the first release read them.
  if ((head[0] === 0) !== (head[1] === 0)) return head[0] === 0 ? 'utf-16be' : 'utf-16le';
  if (isUtf8(chunks)) return 'utf-8';
  if (named) return named;
  const beyondAscii = /[^\0-\x7f]/;
  // Text that starts as UTF-8 is damaged, which reading it will report.
  if (!wordWith(beyondAscii, chunks, 'utf-8').includes('\ufffd')) return 'utf-8';
  const example = wordWith(beyondAscii, chunks, 'windows-1252');
  warn(
    options,
    `${name} is not UTF-8, and was read as Windows-1252, which gives "${example}". Name its \`encoding\`, such as windows-1252 or windows-1251.`,
  );
  return 'windows-1252';
}
