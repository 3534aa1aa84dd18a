import type { ByteSource } from '../../core/io/files.js';
import { formatCount } from '../../core/text/text.js';
import { BLOCK_SAMPLES, cutShort, damaged, damagedAt, doubtAt, emptyBlock, lostSamples } from '../decoder.js';
import { peek, tagAt, unsupported, viewOf, type AudioSource, type Block, type Decoder } from '../decoder.js';
import { parseStreamInfo, STREAM_INFO_BYTES, type FlacStream } from './flac-frames.js';
import { findLaterFrame, headerAt, readFrame, seek, startPass, type Pass } from './flac-search.js';
import { startsTag } from './tags.js';

const MOST_METADATA_BLOCKS = 10_000;
/** A writer to a pipe may append the header fields that it could not go back to. */
const LONGEST_STRAY_TAIL = 128;
/** A stated length from here up comes from the placeholder size of a streamed WAV. */
const LEAST_GUESS = 1e8;

function firstFrameOffset(source: ByteSource): number {
  for (let at = 4, count = 0; count < MOST_METADATA_BLOCKS; count++) {
    const word = viewOf(source.read(at, 4)).getInt32(0);
    at += 4 + (word & 0xffffff);
    if (word < 0) return at;
  }
  throw damaged(source, 'The FLAC metadata has no end.');
}

/**
 * Before 2007 there was no flag for frames that are numbered by sample, only block sizes that differ in the
 * header (RFC 9639, appendix B.1). Some writers leave those sizes wrong, so the first two frames decide.
 */
function withNumbering(source: ByteSource, stream: FlacStream, first: number): FlacStream {
  if (stream.samplesPerNumber > 0) return stream;
  const pass = startPass(source, { ...stream, samplesPerNumber: 1 });
  const header = headerAt(pass, first);
  const next = header && headerAt(pass, first + Math.max(0, readFrame(pass, first, header)));
  const isFixed = header && next?.start === header.start + 1;
  return isFixed ? { ...stream, samplesPerNumber: header.length } : pass.stream;
}

/** Checks the end of the frames, at `position`, against the header. `origin` is the first frame's sample. */
function* checkEnd(
  source: AudioSource,
  pass: Pass,
  offset: number,
  position: number,
  origin: number,
): Generator<Block, void> {
  const { length: stated, isProvisional } = pass.stream;
  const rest = peek(source, offset, 8);
  if (tagAt(rest, 0) === 'fLaC')
    throw unsupported(source, 'A second FLAC file is joined to the first.', 'Separate them.');
  if (stated > 0 && (position === stated || origin + position === stated)) return;
  // A piece of a longer stream keeps that stream's header.
  const isBinding = position < stated && !isProvisional && origin === 0;
  if (rest.length > 0 && !startsTag(rest)) {
    const header = headerAt(pass, offset);
    const isCut = header ? readFrame(pass, offset, header) === 0 : source.size - offset <= LONGEST_STRAY_TAIL;
    if (!isCut) throw damagedAt(source, position, 'A FLAC frame is missing or fails its checksum');
    if (isBinding || (header && position < stated && stated < LEAST_GUESS))
      throw cutShort(source, position, stated);
    yield doubtAt(position, 'What follows the last FLAC frame is not a whole frame');
  } else if (isBinding) throw cutShort(source, position, stated);
  else if (stated > 0) {
    const problem = `The header states ${formatCount(stated)} samples, but there are ${formatCount(position)}.`;
    yield emptyBlock(position, { kind: 'incomplete', problem });
  }
}

function* flacBlocks(
  source: AudioSource,
  stream: FlacStream,
  first: number,
  from: number,
): Generator<Block, void> {
  const pass = startPass(source, stream);
  const { channelCount, length: stated } = stream;
  // A stream that was cut from a longer one without recoding keeps its old frame numbers.
  const origin = headerAt(pass, first)?.start ?? 0;
  const found = seek(pass, { offset: first, start: origin }, origin + from);
  let [offset, position] = [found.offset, found.start - origin];

  /** The sound frames that come next, as far as a block holds them. */
  function takeFrames(): Block | undefined {
    const start = position;
    let header = headerAt(pass, offset);
    if (!header) return undefined;
    const capacity = Math.max(
      header.length,
      Math.min(BLOCK_SAMPLES, stated > start ? stated - start : Infinity),
    );
    const channels = Array.from({ length: channelCount }, () => new Float32Array(capacity));
    for (; header && position + header.length <= start + capacity; header = headerAt(pass, offset)) {
      const { length } = header;
      const size = header.start === origin + position ? readFrame(pass, offset, header) : -1;
      if (size <= 0) break;
      channels.forEach((samples, c) =>
        samples.set(pass.frame.subarray(c * length, (c + 1) * length), position - start),
      );
      offset += size;
      position += length;
    }
    if (position === start) return undefined;
    return { start, channels: channels.map((samples) => samples.subarray(0, position - start)) };
  }

  for (;;) {
    for (let block = takeFrames(); block; block = takeFrames()) yield block;
    const isEnd = (stated > 0 && position === stated) || tagAt(peek(source, offset, 4), 0) === 'fLaC';
    const next = isEnd ? undefined : findLaterFrame(pass, offset, origin + position);
    if (!next) return yield* checkEnd(source, pass, offset, position, origin);
    const error = damagedAt(source, position, 'A FLAC frame is missing or fails its checksum');
    yield* lostSamples(source, error, position, next.start - origin, channelCount);
    [offset, position] = [next.offset, next.start - origin];
  }
}

export function openFlac(source: AudioSource): Decoder {
  const first = firstFrameOffset(source);
  const stream = withNumbering(source, parseStreamInfo(source, peek(source, 8, STREAM_INFO_BYTES)), first);
  return {
    format: 'flac',
    sampleRate: stream.sampleRate,
    channelCount: stream.channelCount,
    seekCost: 0,
    blocks: (from) => flacBlocks(source, stream, first, from),
  };
}
