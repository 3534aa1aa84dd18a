// What lies between the frames of an MP3 file: tags, filler, or the remains of lost frames.
import { tagAt, viewOf } from '../../decoder.js';
import type { ByteWindow } from '../byte-window.js';
import { id3Size } from '../tags.js';
import {
  LARGEST_MP3_FRAME,
  parseEncoderNote,
  parseMp3Frame,
  reservoirOf,
  type Mp3Frame,
} from './mp3-frames.js';

export interface Mp3File {
  readonly window: ByteWindow;
  readonly size: number;
  /** The first frame. */
  readonly layout: Mp3Frame;
}

export interface FoundFrame {
  readonly offset: number;
  readonly frame: Mp3Frame;
  /** Fewer than the frame's size at the end of the file. */
  readonly bytes: Uint8Array;
}

const SEARCH_BYTES = 1 << 14;
/** So many frames in a row are very unlikely to happen by chance. */
const CONVINCING_FRAMES = 3;

export const fitsLayout = (frame: Mp3Frame, { sampleRate, channelCount }: Mp3Frame): boolean =>
  frame.sampleRate === sampleRate && frame.channelCount === channelCount;

/** The size of the tag that `head` begins, or 0. */
function tagSize(head: Uint8Array): number {
  if (tagAt(head, 0, 8) === 'APETAGEX' && head.length >= 32) return 32 + viewOf(head).getUint32(12, true);
  return tagAt(head, 0, 3) === 'TAG' ? 128 : id3Size(head);
}

/** The frame at `offset`, past any tags. At anything else, the offset of that. */
export function frameAt({ window }: Mp3File, offset: number): FoundFrame | number {
  for (;;) {
    const head = window(offset, LARGEST_MP3_FRAME);
    const frame = parseMp3Frame(head);
    if (frame) return { offset, frame, bytes: head.subarray(0, frame.size) };
    const size = tagSize(head);
    if (size === 0) return offset;
    offset += size;
  }
}

/** Whether a stretch of bytes repeats one value, as padding does. */
function isUniform({ window }: Mp3File, start: number, end: number): boolean {
  const bytes = window(start, Math.min(end - start, SEARCH_BYTES));
  return end - start <= SEARCH_BYTES && bytes.every((byte) => byte === bytes[0]);
}

function beginsFrames(file: Mp3File, start: number): boolean {
  const first = parseMp3Frame(file.window(start, 4));
  for (let at = start, count = 0; first && count < CONVINCING_FRAMES; count++) {
    if (at === file.size) return fitsLayout(first, file.layout);
    const frame = parseMp3Frame(file.window(at, 4));
    if (!frame || !fitsLayout(frame, first)) return false;
    at += frame.size;
    // Filler may follow every frame.
    const next = file.window(at, LARGEST_MP3_FRAME);
    const filler = parseMp3Frame(next)
      ? 0
      : next.findIndex((byte, i) => byte !== next[0] || !!parseMp3Frame(next, i));
    at += filler < 0 ? next.length : filler;
  }
  return first !== undefined;
}

/** The next frame after bytes that are no frame, if there is one. */
export function findFrames(file: Mp3File, from: number): FoundFrame | undefined {
  for (let start = from; start < file.size; start += SEARCH_BYTES) {
    const bytes = file.window(start, SEARCH_BYTES);
    for (let at = bytes.indexOf(0xff); at >= 0; at = bytes.indexOf(0xff, at + 1))
      if (beginsFrames(file, start + at)) return frameAt(file, start + at) as FoundFrame;
  }
  return undefined;
}

/** The frames from `offset` to the end or to another file's note, whatever lies between them. */
export function countFrames(file: Mp3File, offset: number): number {
  for (let count = 0; ; count++) {
    const here = frameAt(file, offset);
    const next = typeof here === 'number' ? findFrames(file, here) : here;
    if (!next || parseEncoderNote(next.bytes, next.frame)) return count;
    offset = next.offset + next.frame.size;
  }
}

/**
 * Whether no frame seems lost between two frames of a file that does not count them. The second has to take
 * exactly the reservoir that the first left. It may take less if only padding lies between them.
 */
export function seemConsecutive(
  file: Mp3File,
  before: FoundFrame,
  gapStart: number,
  after: FoundFrame,
): boolean {
  const gap = after.offset - gapStart;
  const frames = Math.round(gap / before.frame.size);
  if (frames > 0 && Math.abs(gap - frames * before.frame.size) <= frames) return false;
  const [{ left }, { taken }] = [before, after].map(({ bytes, frame }) => reservoirOf(bytes, frame));
  return (taken === left && taken > 0) || (taken <= left && isUniform(file, gapStart, after.offset));
}
