import { concatBytes } from '../../core/arrays/bytes.js';
import type { ByteSource } from '../../core/io/files.js';
import { cutShort, damagedAt, peek, tagAt, viewOf, type Block, type Decoder } from '../decoder.js';
import { byteWindow, type ByteWindow } from './byte-window.js';
import {
  checksumHolds,
  holdsMp3Frames,
  LARGEST_MP3_FRAME,
  parseEncoderNote,
  parseMp3Frame,
  type EncoderNote,
  type Mp3Frame,
} from './mp3-frames.js';
import { id3Size, startsTag } from './tags.js';

const FRAMES_A_BLOCK = 32;
const SEARCH_BYTES = 1 << 20;
/** Taggers pad with zeros. More than this is the gap left by an unfinished download. */
const LONGEST_PADDING = 4096;

/** A place in the file, which may be several MP3 files joined. */
interface Walk {
  readonly source: ByteSource;
  readonly window: ByteWindow;
  readonly layout: Mp3Frame;
  offset: number;
  position: number;
}

/** The size of the tag that `head` begins, or 0. */
function tagSize(head: Uint8Array): number {
  if (tagAt(head, 0, 8) === 'APETAGEX' && head.length >= 32) return 32 + viewOf(head).getUint32(12, true);
  return tagAt(head, 0, 3) === 'TAG' ? 128 : id3Size(head);
}

/** The next frame, past any tags. Undefined at anything else. */
function nextFrame(walk: Walk): { frame: Mp3Frame; bytes: Uint8Array } | undefined {
  for (;;) {
    const head = walk.window(walk.offset, LARGEST_MP3_FRAME);
    const frame = parseMp3Frame(head);
    if (frame) return { frame, bytes: head.subarray(0, frame.size) };
    const size = tagSize(head);
    if (size === 0) return undefined;
    walk.offset += size;
  }
}

/** The frames of sound up to the stated count, or else up to another file's note or the end. */
function* soundFrames(walk: Walk, note: EncoderNote | undefined): Generator<Uint8Array> {
  const { source, layout } = walk;
  const { position: start, offset: firstByte } = walk;
  const fault = (count: number, what: string): Error =>
    damagedAt(source, start + count * layout.length, what);
  for (let count = 0; count !== note?.frames; count++) {
    const next = nextFrame(walk);
    const isCut = next && next.bytes.length < next.frame.size;
    if (!next || isCut || parseEncoderNote(next.bytes, next.frame)) {
      if (!next && holdsMp3Frames(peek(source, walk.offset, SEARCH_BYTES)))
        throw fault(count, 'An MP3 frame is damaged');
      const { frames, size, lead = 0, tail = 0 } = note ?? {};
      // Some encoders count the note's own frame. Their byte count shows that nothing is missing.
      if (!isCut && frames === count + 1 && size && walk.offset - firstByte >= size) return;
      const found = start + Math.max(0, count * layout.length - lead);
      if (frames || isCut)
        throw cutShort(source, found, frames && start + frames * layout.length - lead - tail);
      return;
    }
    if (next.frame.sampleRate !== layout.sampleRate || next.frame.channelCount !== layout.channelCount)
      throw fault(count, 'The rate or channel count changes');
    if (!checksumHolds(next.bytes, next.frame)) throw fault(count, 'An MP3 frame fails its checksum');
    walk.offset += next.frame.size;
    yield next.bytes;
  }
}

function* batches(frames: Iterable<Uint8Array>): Generator<Uint8Array[]> {
  let batch: Uint8Array[] = [];
  for (const frame of frames) {
    if (batch.push(frame) < FRAMES_A_BLOCK) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

/** What one run of an encoder wrote, less its padding. */
async function* partBlocks(walk: Walk, note: EncoderNote | undefined): AsyncGenerator<Block> {
  const { source, layout } = walk;
  const { MPEGDecoder } = await import('mpg123-decoder');
  const library = new MPEGDecoder({ enableGapless: false });
  await library.ready;
  const first = note?.lead ?? 0;
  const last = note?.frames ? note.frames * layout.length - note.tail : Infinity;
  let fed = 0;
  let decoded = 0;
  for (const batch of batches(soundFrames(walk, note))) {
    const { channelData, samplesDecoded } = library.decode(concatBytes(batch));
    const channels = channelData
      .slice(0, layout.channelCount)
      .map((samples) => samples.subarray(Math.max(0, first - decoded), Math.max(0, last - decoded)));
    fed += batch.length * layout.length;
    decoded += samplesDecoded;
    if (decoded !== fed) throw damagedAt(source, walk.position, 'An MP3 frame cannot be decoded');
    if (channels[0].length > 0) yield { start: walk.position, channels };
    walk.position += channels[0].length;
  }
}

async function* mp3Blocks(source: ByteSource, layout: Mp3Frame): AsyncGenerator<Block> {
  const walk = { source, layout, window: byteWindow(source), offset: 0, position: 0 };
  let note: EncoderNote | undefined;
  for (let next = nextFrame(walk); next; next = nextFrame(walk)) {
    note = parseEncoderNote(next.bytes, next.frame);
    if (note) walk.offset += next.frame.size;
    yield* partBlocks(walk, note);
  }
  // With no frame count to confirm the length, only tags and a little padding may follow.
  const rest = peek(source, walk.offset, SEARCH_BYTES);
  const unpadded = rest.findIndex((byte) => byte !== 0);
  const isClean = unpadded < 0 ? rest.length <= LONGEST_PADDING : startsTag(rest.subarray(unpadded));
  if (holdsMp3Frames(rest) || (!note?.frames && !isClean))
    throw damagedAt(source, walk.position, 'An MP3 frame is damaged');
}

/** Undefined for layers I and II, free bit rates and AAC, which are left to ffmpeg. */
export function openMp3(source: ByteSource): Decoder | undefined {
  const layout = parseMp3Frame(peek(source, 0, 4));
  if (!layout) return undefined;
  const { sampleRate, channelCount } = layout;
  return { format: 'mp3', sampleRate, channelCount, seeks: false, blocks: () => mp3Blocks(source, layout) };
}
