// Finding frames in a FLAC file, which states neither their sizes nor their places.
import type { ByteSource } from '../../core/io/files.js';
import { peek } from '../decoder.js';
import { byteWindow, type ByteWindow } from './byte-window.js';
import { decodeFrame, LONGEST_FRAME_HEADER, parseFrameHeader } from './flac-frames.js';
import type { FlacStream, FrameHeader } from './flac-frames.js';

const LONGEST_BLOCK = 65536;
/** The header has 24 bits for it. */
const LARGEST_FRAME = 1 << 24;
const SEARCH_BYTES = 1 << 15;
const MOST_FALSE_STARTS = 8;

/** One pass over a file. */
export interface Pass {
  readonly source: ByteSource;
  readonly stream: FlacStream;
  readonly window: ByteWindow;
  /** The latest frame's samples, a channel after another. */
  readonly frame: Float32Array;
}

export interface FramePlace {
  readonly offset: number;
  readonly start: number;
}

/** It is emptied before anything else can run, so every file shares it. */
let frameSamples: Float32Array | undefined;

export function startPass(source: ByteSource, stream: FlacStream): Pass {
  frameSamples ??= new Float32Array(8 * LONGEST_BLOCK);
  return { source, stream, window: byteWindow(source), frame: frameSamples };
}

export function headerAt({ window, stream }: Pass, offset: number): FrameHeader | undefined {
  return parseFrameHeader(window(offset, LONGEST_FRAME_HEADER), 0, stream);
}

/** Like `decodeFrame`. A frame does not state its size, so this reads more bytes if the first guess is short. */
export function readFrame({ stream, window, frame }: Pass, offset: number, header: FrameHeader): number {
  for (let guess = stream.largestFrame || 1 << 14; ; guess *= 4) {
    const bytes = window(offset, guess);
    const size = decodeFrame(bytes, header, stream, frame);
    if (size !== 0 || bytes.length < guess) return size;
    if (guess >= LARGEST_FRAME) return -1;
  }
}

/** The first valid frame that begins soon after byte `from`, and not before sample `least`. */
function findFrame(pass: Pass, from: number, least = 0): FramePlace | undefined {
  const { source, stream } = pass;
  const bytes = peek(source, from, Math.max(SEARCH_BYTES, stream.largestFrame) + LONGEST_FRAME_HEADER);
  let tries = 0;
  for (let at = bytes.indexOf(0xff); at >= 0 && tries < MOST_FALSE_STARTS; at = bytes.indexOf(0xff, at + 1)) {
    const header = parseFrameHeader(bytes, at, stream);
    if (!header || header.start < least) continue;
    if (readFrame(pass, from + at, header) > 0) return { offset: from + at, start: header.start };
    tries++;
  }
  return undefined;
}

/** The same, anywhere in the rest of the file. */
export function findLaterFrame(pass: Pass, from: number, least: number): FramePlace | undefined {
  for (let offset = from; offset < pass.source.size; offset += SEARCH_BYTES) {
    const found = findFrame(pass, offset, least);
    if (found) return found;
  }
  return undefined;
}

/** Bisects the file, from its first frame, for one that starts at or shortly before `sample`. */
export function seek(pass: Pass, first: FramePlace, sample: number): FramePlace {
  let low = first;
  for (let high = pass.source.size; low.start < sample && high - low.offset > SEARCH_BYTES;) {
    const middle = Math.floor((low.offset + high) / 2);
    const found = findFrame(pass, middle);
    if (found && found.start <= sample) low = found;
    else high = middle;
  }
  return low;
}
