// The frames of an MP3 file, which may be several files joined, and the samples that each stands for.
import { counted } from '../../../core/text/text.js';
import { cutShort, damagedAt, doubtAt, lostSamples, unsupported } from '../../decoder.js';
import type { AudioSource, Block } from '../../decoder.js';
import type { Packet, Place, Stretch } from '../packets/packet-codec.js';
import { startsTag } from '../tags.js';
import { mp3Codec } from './mp3-codec.js';
import { checksumHolds, parseEncoderNote, type EncoderNote } from './mp3-frames.js';
import { countFrames, findFrames, fitsLayout, frameAt, seemConsecutive } from './mp3-gaps.js';
import type { FoundFrame, Mp3File } from './mp3-gaps.js';

const FRAMES_A_BLOCK = 16;
/** Taggers pad with zeros. More than this is the gap left by an unfinished download. */
const LONGEST_TAIL = 4096;

/** A place within one run of an encoder. */
interface Walk extends Place {
  position: number;
  at: number;
  codec: Place['codec'];
  offset: number;
  readonly note?: EncoderNote;
  /** The run's first position and byte. */
  readonly start: number;
  readonly firstByte: number;
  /** Its frames so far, and where the last of them is. */
  count: number;
  lastFrame?: number;
  /** Whether it has been found to hold as many frames as its note states. */
  isWhole?: boolean;
}

function startRun(file: Mp3File, { offset, frame, bytes }: FoundFrame, position: number): Walk {
  const note = parseEncoderNote(bytes, frame);
  const firstByte = note ? offset + frame.size : offset;
  const codec = mp3Codec(file.layout);
  return { position, at: 0, codec, offset: firstByte, note, start: position, firstByte, count: 0 };
}

/** The position in the recording after `count` frames of the run, less the encoder's padding. */
function positionAfter({ layout }: Mp3File, { note, start }: Walk, count: number): number {
  const last = note?.frames ? note.frames * layout.length - note.tail : Infinity;
  return start + Math.max(0, Math.min(count * layout.length, last) - (note?.lead ?? 0));
}

const isOver = ({ count, note }: Walk): boolean => count === note?.frames;

/** The next few frames, up to anything that is not a sound frame of this run. */
function takeFrames(file: Mp3File, walk: Walk): Stretch | undefined {
  const { length } = file.layout;
  const skip = Math.max(0, (walk.note?.lead ?? 0) - walk.count * length);
  const packets: Packet[] = [];
  for (; packets.length < FRAMES_A_BLOCK && !isOver(walk); walk.count++, walk.at += length) {
    const next = frameAt(file, walk.offset);
    if (typeof next === 'number') break;
    const { offset, frame, bytes } = next;
    if (bytes.length < frame.size || !fitsLayout(frame, file.layout)) break;
    if (parseEncoderNote(bytes, frame) || !checksumHolds(bytes, frame)) break;
    packets.push({ bytes, at: walk.at, length });
    walk.lastFrame = offset;
    walk.offset = offset + frame.size;
  }
  if (packets.length === 0) return undefined;
  const start = walk.position;
  walk.position = positionAfter(file, walk, walk.count);
  return { codec: walk.codec, packets, start, skip, length: walk.position - start, place: { ...walk } };
}

/** Puts silence in place of the frames that would fill the bytes up to `offset`. */
function* loseFrames(
  source: AudioSource,
  file: Mp3File,
  walk: Walk,
  offset: number,
  fault: string,
): Generator<Block, void> {
  const frameBytes = walk.count > 0 ? (walk.offset - walk.firstByte) / walk.count : file.layout.size;
  const lost = Math.max(1, Math.round((offset - walk.offset) / frameBytes));
  const count = Math.min(walk.count + lost, walk.note?.frames ?? Infinity);
  const position = positionAfter(file, walk, count);
  const error = damagedAt(source, walk.position, fault);
  yield* lostSamples(source, error, walk.position, position, file.layout.channelCount);
  Object.assign(walk, { offset, count, position, at: 0, codec: mp3Codec(file.layout), lastFrame: undefined });
}

/** Passes bytes that are no frame, from `start` up to `next`. */
function* crossGap(
  source: AudioSource,
  file: Mp3File,
  walk: Walk,
  start: number,
  next: FoundFrame,
): Generator<Block, void> {
  const stated = walk.note?.frames;
  const spare =
    !stated || walk.isWhole || isOver(walk) ? 0 : walk.count + countFrames(file, next.offset) - stated;
  walk.isWhole = !!stated && spare === 0;
  const before = walk.lastFrame === undefined ? undefined : (frameAt(file, walk.lastFrame) as FoundFrame);
  const isJoin = isOver(walk) || parseEncoderNote(next.bytes, next.frame);
  if (spare < 0 || !(walk.isWhole || isJoin || !before || seemConsecutive(file, before, start, next)))
    return yield* loseFrames(source, file, walk, next.offset, 'An MP3 frame is damaged');
  walk.offset = next.offset;
  const filler = counted(next.offset - start, 'byte');
  if (!walk.isWhole)
    yield doubtAt(walk.position, `Filler of ${filler} between two MP3 frames was passed over`);
}

/** Checks a run that stops here against its note. `isCut` says that part of one more frame follows. */
function* endRun(source: AudioSource, file: Mp3File, walk: Walk, isCut: boolean): Generator<Block, void> {
  const { count, position, note: { frames = count, size } = {} } = walk;
  // Some encoders count the note's own frame. Their byte count shows that nothing is missing.
  const countsNote = size !== undefined && walk.offset - walk.firstByte >= size;
  if (count + (isCut || countsNote ? 1 : 0) < frames)
    throw cutShort(source, position, positionAfter(file, walk, frames));
  if (isCut) yield doubtAt(position, 'The last MP3 frame is cut short, and was left out');
}

/** With no frame count to confirm the length, what follows the last frame may be the remains of others. */
function* checkTail(source: AudioSource, file: Mp3File, walk: Walk, start: number): Generator<Block, void> {
  if (walk.note?.frames || start >= file.size) return;
  const tail = file.window(start, LONGEST_TAIL);
  const unpadded = tail.findIndex((byte) => byte !== 0);
  if (unpadded >= 0 && startsTag(tail.subarray(unpadded))) return;
  if (file.size - start > LONGEST_TAIL) throw damagedAt(source, walk.position, 'An MP3 frame is damaged');
  if (unpadded >= 0)
    yield doubtAt(walk.position, 'What follows the last MP3 frame is neither a frame nor a tag');
}

export function* mp3Walk(
  source: AudioSource,
  file: Mp3File,
  place?: Place,
): Generator<Stretch | Block, void> {
  let walk = place ? { ...(place as Walk) } : startRun(file, frameAt(file, 0) as FoundFrame, 0);
  for (;;) {
    for (let stretch = takeFrames(file, walk); stretch; stretch = takeFrames(file, walk)) yield stretch;
    const here = frameAt(file, walk.offset);
    if (typeof here === 'number') {
      const next = findFrames(file, here);
      if (next) yield* crossGap(source, file, walk, here, next);
      if (next) continue;
      yield* endRun(source, file, walk, false);
      return yield* checkTail(source, file, walk, here);
    }
    const { offset, frame, bytes } = here;
    if (bytes.length < frame.size) return yield* endRun(source, file, walk, true);
    if (!fitsLayout(frame, file.layout)) {
      if (findFrames(file, offset)?.offset === offset && countFrames(file, offset) > 1)
        throw unsupported(
          source,
          `The rate or channel count changes after ${counted(walk.position, 'sample')}.`,
        );
      const next = findFrames(file, offset + 1)?.offset ?? file.size;
      yield* loseFrames(source, file, walk, next, 'An MP3 frame is damaged');
    } else if (isOver(walk) || parseEncoderNote(bytes, frame)) {
      yield* endRun(source, file, walk, false);
      walk = startRun(file, here, walk.position);
    } else yield* loseFrames(source, file, walk, offset + frame.size, 'An MP3 frame fails its checksum');
  }
}
