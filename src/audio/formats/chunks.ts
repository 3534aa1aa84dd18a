import type { ByteSource } from '../../core/io/files.js';
import { damaged, tagAt, viewOf } from '../decoder.js';

export interface Chunk {
  readonly name: string;
  /** Of the body. */
  readonly offset: number;
  /** As stated, so it may pass the end of the file. */
  readonly size: number;
}

const MOST_CHUNKS = 10_000;

export function isChunkName(name: string): boolean {
  return /^[\x20-\x7e]{4}$/.test(name);
}

/** The chunks of a RIFF or IFF file, after its 12-byte header. */
export function* chunksOf(source: ByteSource, littleEndian: boolean): Generator<Chunk> {
  for (let at = 12, count = 0; at + 8 <= source.size; count++) {
    if (count === MOST_CHUNKS) throw damaged(source, 'No audio was found in the first 10,000 chunks.');
    const header = source.read(at, 8);
    const size = viewOf(header).getUint32(4, littleEndian);
    yield { name: tagAt(header, 0), offset: at + 8, size };
    at += 8 + size;
    // A chunk of odd size is followed by a pad byte, which some writers leave out.
    if (size % 2 === 1 && at + 9 <= source.size) {
      const next = source.read(at, 5);
      if (next[0] === 0 || isChunkName(tagAt(next, 1))) at++;
    }
  }
}
