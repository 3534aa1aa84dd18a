// How much of a WAV file is audio. A writer that cannot seek back has to guess, and a 32-bit size wraps at 4 GiB.
import type { ByteSource } from '../../core/io/files.js';
import { formatCount } from '../../core/text/text.js';
import { peek, salvageable, tagAt, viewOf, type AudioSource } from '../decoder.js';
import { isChunkName } from './chunks.js';
import { startsTag } from './tags.js';

/** What ffmpeg, sox, arecord, GStreamer and LAME write for a size that they do not know. */
const UNKNOWN_SIZES = [0xffffffff, 0x7ffff000, 0x80000000, 0x7fff0000, 0x7fffffff];
/** Other programs write any very large size, or a large round one less the size of their header. */
export const LEAST_GUESS = 1e9;
const LEAST_ROUND_GUESS = 1e6;
/** Others write the size of an hour, say. Few downloads stop so early that a size is this many times the audio. */
const LEAST_EXCESS = 100;
const LONGEST_HEADER = 128;
const LONGEST_STRAY_TAIL = 512;

export interface StatedData {
  readonly offset: number;
  readonly size: number;
  readonly blockBytes: number;
  readonly littleEndian: boolean;
}

export interface DataSize {
  /** In bytes. It passes the end of a file that was cut short. */
  readonly size: number;
  /** Why the file may be incomplete. */
  readonly doubt?: string;
}

/** Whether a chunk that fits in the file, or a tag, begins here. */
function startsMetadata(source: ByteSource, at: number, little: boolean): boolean {
  const head = peek(source, at, 8);
  if (head.length < 8) return false;
  const fits = isChunkName(tagAt(head, 0)) && at + 8 + viewOf(head).getUint32(4, little) <= source.size;
  return fits || startsTag(head) || ['LIST', 'id3 '].includes(tagAt(head, 0));
}

/** Whether a size is about one digit and then zeros, in decimal or hexadecimal. */
function isRound(size: number): boolean {
  return [10, 16].some((base) => {
    const unit = base ** (size.toString(base).length - 1);
    return Math.abs(size - Math.round(size / unit) * unit) <= LONGEST_HEADER;
  });
}

/** Whether a size that passes the end of the file was never the size of its audio. */
function isPlaceholder(size: number, available: number): boolean {
  if (size >= LEAST_GUESS) return true;
  return size >= LEAST_ROUND_GUESS && available < size / (isRound(size) ? 2 : LEAST_EXCESS);
}

export function dataSize(source: AudioSource, stated: StatedData): DataSize {
  const { offset, blockBytes, littleEndian } = stated;
  const available = source.size - offset;
  let { size } = stated;
  if (startsMetadata(source, offset + size + (size % 2), littleEndian)) return { size };
  if (size === 0 || UNKNOWN_SIZES.some((mark) => size <= mark && size > mark - blockBytes))
    return { size: available };
  while (available - size >= 2 ** 32) size += 2 ** 32;
  const end = offset + size;
  const isPadding = (): boolean => peek(source, end, 1 << 20).every((byte) => byte === 0);
  const isGuess =
    size > available
      ? isPlaceholder(size, available)
      : available - size > LONGEST_STRAY_TAIL && !startsMetadata(source, end, littleEndian) && !isPadding();
  if (!isGuess) return { size };
  // A header that was written before the end has a RIFF size to match.
  if (
    size < available &&
    8 + viewOf(source.read(4, 4)).getUint32(0, littleEndian) > end + 1 &&
    !source.salvage
  )
    throw salvageable(
      source,
      `The header covers only ${formatCount(size)} of ${formatCount(available)} bytes of audio.`,
    );
  const sizes = `${formatCount(size)} bytes of audio, but there are ${formatCount(available)}`;
  return {
    size: available,
    doubt: `The header states ${sizes}, as when a recording is streamed or interrupted.`,
  };
}
