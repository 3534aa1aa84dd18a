import type { ByteSource } from '../../core/io/files.js';
import { formatCount } from '../../core/text/text.js';
import {
  BLOCK_SAMPLES,
  cutShort,
  damaged,
  damagedAt,
  peek,
  tagAt,
  viewOf,
  type Block,
  type Decoder,
} from '../decoder.js';
import { byteWindow, type ByteWindow } from './byte-window.js';
import {
  decodeFrame,
  LONGEST_FRAME_HEADER,
  parseFrameHeader,
  parseStreamInfo,
  STREAM_INFO_BYTES,
  type FlacStream,
  type FrameHeader,
} from './flac-frames.js';
import { startsTag } from './tags.js';

const LONGEST_BLOCK = 65536;
/** The header has 24 bits for it. */
const LARGEST_FRAME = 1 << 24;
const SEARCH_BYTES = 1 << 15;
const MOST_METADATA_BLOCKS = 10_000;

/** One pass over a file. */
interface Pass {
  readonly source: ByteSource;
  readonly stream: FlacStream;
  readonly window: ByteWindow;
}

/** Holds the latest frame. It is emptied before anything else can run, so every file shares it. */
let frameSamples: Float32Array | undefined;

function firstFrameOffset(source: ByteSource): number {
  for (let at = 4, count = 0; count < MOST_METADATA_BLOCKS; count++) {
    const word = viewOf(source.read(at, 4)).getInt32(0);
    at += 4 + (word & 0xffffff);
    if (word < 0) return at;
  }
  throw damaged(source, 'The FLAC metadata has no end.');
}

/** Like `decodeFrame`. A frame does not state its size, so this reads more bytes if the first guess is short. */
function readFrame(
  { stream, window }: Pass,
  offset: number,
  header: FrameHeader,
  output: Float32Array,
): number {
  for (let guess = stream.largestFrame || 1 << 14; ; guess *= 4) {
    const bytes = window(offset, guess);
    const size = decodeFrame(bytes, header, stream, output);
    if (size !== 0 || bytes.length < guess) return size;
    if (guess >= LARGEST_FRAME) return -1;
  }
}

/** The first valid frame that begins soon after `from`. */
function findFrame(
  pass: Pass,
  from: number,
  output: Float32Array,
): { offset: number; start: number } | undefined {
  const { source, stream } = pass;
  const bytes = peek(source, from, Math.max(SEARCH_BYTES, stream.largestFrame + LONGEST_FRAME_HEADER));
  for (let at = bytes.indexOf(0xff), tries = 0; at >= 0 && tries < 8; at = bytes.indexOf(0xff, at + 1)) {
    const header = parseFrameHeader(bytes, at, stream);
    if (!header) continue;
    if (readFrame(pass, from + at, header, output) > 0) return { offset: from + at, start: header.start };
    tries++;
  }
  return undefined;
}

/** Bisects the file for a frame that starts at or shortly before `sample`. */
function seek(
  pass: Pass,
  first: number,
  sample: number,
  output: Float32Array,
): { offset: number; start: number } {
  let low = { offset: first, start: 0 };
  for (let high = pass.source.size; low.start < sample && high - low.offset > SEARCH_BYTES;) {
    const middle = Math.floor((low.offset + high) / 2);
    const found = findFrame(pass, middle, output);
    if (found && found.start <= sample) low = found;
    else high = middle;
  }
  return low;
}

function* flacBlocks(source: ByteSource, stream: FlacStream, first: number, from: number): Generator<Block> {
  const pass = { source, stream, window: byteWindow(source) };
  const { channelCount, length: stated } = stream;
  const frame = (frameSamples ??= new Float32Array(8 * LONGEST_BLOCK));
  const headerAt = (at: number): FrameHeader | undefined =>
    parseFrameHeader(pass.window(at, LONGEST_FRAME_HEADER), 0, stream);
  let header = headerAt(first);
  // A stream that was cut from a longer one without recoding keeps its old frame numbers.
  const origin = header?.start ?? 0;
  let { offset, start: position } =
    from > 0 ? seek(pass, first, origin + from, frame) : { offset: first, start: 0 };
  if (offset !== first) [header, position] = [headerAt(offset), position - origin];

  while (header) {
    const start = position;
    const remaining = stated > start ? stated - start : Infinity;
    const capacity = Math.max(header.length, Math.min(BLOCK_SAMPLES, remaining));
    const channels = Array.from({ length: channelCount }, () => new Float32Array(capacity));
    for (; header && position + header.length <= start + capacity; header = headerAt(offset)) {
      const { length } = header;
      const size = header.start === origin + position ? readFrame(pass, offset, header, frame) : -1;
      if (size === 0) throw cutShort(source, position, stated || undefined);
      if (size < 0) throw damagedAt(source, position, 'A FLAC frame is missing or fails its checksum');
      channels.forEach((samples, c) =>
        samples.set(frame.subarray(c * length, (c + 1) * length), position - start),
      );
      offset += size;
      position += length;
    }
    yield { start, channels: channels.map((samples) => samples.subarray(0, position - start)) };
  }

  const rest = peek(source, offset, LONGEST_FRAME_HEADER);
  const isComplete = stated > 0 && position >= stated;
  if (!isComplete && rest.length === LONGEST_FRAME_HEADER && !startsTag(rest))
    throw damagedAt(source, position, 'A FLAC frame has a damaged header');
  if (position < stated || (!isComplete && rest.length > 0 && !startsTag(rest)))
    throw cutShort(source, position, stated || undefined);
  if (stated > 0 && position > stated)
    throw damaged(
      source,
      `The header states ${formatCount(stated)} samples, but there are ${formatCount(position)}.`,
    );
  if (tagAt(rest, 0) === 'fLaC')
    throw damagedAt(source, position, 'A second FLAC file is joined to the first');
}

export function openFlac(source: ByteSource): Decoder {
  const stream = parseStreamInfo(source, peek(source, 8, STREAM_INFO_BYTES));
  const first = firstFrameOffset(source);
  return {
    format: 'flac',
    sampleRate: stream.sampleRate,
    channelCount: stream.channelCount,
    seeks: true,
    blocks: (from) => flacBlocks(source, stream, first, from),
  };
}
