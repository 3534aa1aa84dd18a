import type { MPEGDecoder } from 'mpg123-decoder';
import { concatBytes } from '../../../core/arrays/bytes.js';
import { bytesOfPackets, type Packet, type PacketCodec } from '../packets/packet-codec.js';
import { mainDataOffset, parseMp3Frame, sideInfoOffset, type Mp3Frame } from './mp3-frames.js';

/** A frame's samples overlap with this many frames before it. */
const OVERLAPPING_FRAMES = 2;
const LARGEST_RESERVOIR = 511;
/** Enough to hold the largest reservoir at the lowest bit rate. */
const LONGEST_WARM_UP = 264;
/** The order in which mpg123 adds its filter's terms, and so its rounding, repeats after this many frames. */
const PHASE_FRAMES = 8;

interface Library {
  readonly codec: PacketCodec;
  readonly decoder: MPEGDecoder;
  frames: number;
}

// Making a decoder takes as long as decoding a few seconds, so the next seek in the same file takes this one.
let idle: Library | undefined;

/** A frame that passes the reservoir on, but has no sound of its own to decode from it. */
function muted(bytes: Uint8Array): Uint8Array {
  const frame = parseMp3Frame(bytes) as Mp3Frame;
  const [copy, at] = [new Uint8Array(bytes), sideInfoOffset(frame)];
  copy[at + 1] &= frame.length === 1152 ? 0x80 : 0;
  return copy.fill(0, at + 2, mainDataOffset(frame));
}

/** The index from which `history` fills the reservoir for its overlapping frames, or -1 if it cannot. */
function firstOfReservoir(history: readonly Packet[]): number {
  for (let i = history.length - OVERLAPPING_FRAMES - 1, held = 0; i >= 0; i--) {
    const frame = parseMp3Frame(history[i].bytes) as Mp3Frame;
    held += frame.size - mainDataOffset(frame);
    if (held >= LARGEST_RESERVOIR) return i;
  }
  return -1;
}

/** Frames that bring a decoder to the state of one that decoded the whole run, after any `fed` others. */
function warmUpFrames(history: readonly Packet[], first: number, fed: number): Uint8Array[] {
  const frames = bytesOfPackets(history.slice(first)).map((bytes, i, { length }) =>
    i < length - OVERLAPPING_FRAMES ? muted(bytes) : bytes,
  );
  const behind = (history[first].at / history[first].length - fed) % PHASE_FRAMES;
  return [...Array<Uint8Array>((behind + PHASE_FRAMES) % PHASE_FRAMES).fill(frames[0]), ...frames];
}

async function newLibrary(codec: PacketCodec): Promise<Library> {
  const { MPEGDecoder } = await import('mpg123-decoder');
  const decoder = new MPEGDecoder({ enableGapless: false });
  await decoder.ready;
  return { codec, decoder, frames: 0 };
}

export function mp3Codec({ channelCount, length }: Mp3Frame): PacketCodec {
  const codec: PacketCodec = {
    warmUpFrom: (at) => at - LONGEST_WARM_UP * length,
    async start(history) {
      // Near the start of a run, a new decoder takes all of it.
      const first = firstOfReservoir(history);
      const spare = first >= 0 && idle?.codec === codec ? idle : undefined;
      if (spare) idle = undefined;
      const library = spare ?? (await newLibrary(codec));
      return {
        warmUp: first < 0 ? bytesOfPackets(history) : warmUpFrames(history, first, library.frames),
        decode(frames) {
          library.frames += frames.length;
          return library.decoder.decode(concatBytes(frames)).channelData.slice(0, channelCount);
        },
        release: () => void (idle = library),
      };
    },
  };
  return codec;
}
