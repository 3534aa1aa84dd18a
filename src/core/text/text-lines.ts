import { encodeUtf8 } from './text.js';

const CHUNK_CHARACTERS = 1 << 18;

/** Lines as UTF-8, each ended by a line feed, in chunks for `writeAll`. */
export function* encodeLines(lines: Iterable<string>): Generator<Uint8Array> {
  let pending = '';
  for (const line of lines) {
    pending += `${line}\n`;
    if (pending.length < CHUNK_CHARACTERS) continue;
    yield encodeUtf8(pending);
    pending = '';
  }
  yield encodeUtf8(pending);
}
