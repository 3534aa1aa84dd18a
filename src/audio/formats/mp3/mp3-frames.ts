// The frames of MPEG audio layer III, and the Xing, LAME and VBRI notes that a first frame may hold.
import { tagAt, viewOf } from '../../decoder.js';

export interface Mp3Frame {
  readonly sampleRate: number;
  readonly channelCount: number;
  /** In samples. */
  readonly length: number;
  /** In bytes, like `sideInfo`. */
  readonly size: number;
  readonly sideInfo: number;
  readonly hasChecksum: boolean;
}

/** What an encoder noted about the frames that follow. */
export interface EncoderNote {
  readonly frames?: number;
  /** Of those frames, in bytes. */
  readonly size?: number;
  /** Samples to drop at the start and at the end. */
  readonly lead: number;
  readonly tail: number;
}

export const LARGEST_MP3_FRAME = 1441;

const MPEG1_KILOBITS = [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
const MPEG2_KILOBITS = [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
const MPEG1_RATES = [44100, 48000, 32000];
/** By version: 2.5, reserved, 2 and 1. */
const RATE_DIVISORS = [4, NaN, 2, 1];
/** Every decoder's output lags by this many samples. */
const DECODER_DELAY = 529;

/** Undefined unless a layer III frame with a stated bit rate begins at `at`. */
export function parseMp3Frame(bytes: Uint8Array, at = 0): Mp3Frame | undefined {
  if (at + 4 > bytes.length || bytes[at] !== 0xff || (bytes[at + 1] & 0xe6) !== 0xe2) return undefined;
  const version = (bytes[at + 1] >> 3) & 3;
  const isMpeg1 = version === 3;
  const kilobits = (isMpeg1 ? MPEG1_KILOBITS : MPEG2_KILOBITS)[bytes[at + 2] >> 4];
  const sampleRate = MPEG1_RATES[(bytes[at + 2] >> 2) & 3] / RATE_DIVISORS[version];
  if (!kilobits || !sampleRate) return undefined;
  const channelCount = bytes[at + 3] >> 6 === 3 ? 1 : 2;
  const length = isMpeg1 ? 1152 : 576;
  return {
    sampleRate,
    channelCount,
    length,
    size: Math.floor((length * kilobits * 125) / sampleRate) + ((bytes[at + 2] >> 1) & 1),
    sideInfo: (isMpeg1 ? [17, 32] : [9, 17])[channelCount - 1],
    hasChecksum: (bytes[at + 1] & 1) === 0,
  };
}

/** Where a frame's side information begins, and where the bytes after it do. */
export const sideInfoOffset = (frame: Mp3Frame): number => (frame.hasChecksum ? 6 : 4);
export const mainDataOffset = (frame: Mp3Frame): number => sideInfoOffset(frame) + frame.sideInfo;

/**
 * A frame's data may begin in the frames before it (the bit reservoir). These are the bytes that it takes from
 * them, and the most that it leaves for the next.
 */
export function reservoirOf(bytes: Uint8Array, frame: Mp3Frame): { taken: number; left: number } {
  function field(start: number, width: number): number {
    const at = sideInfoOffset(frame) + (start >> 3);
    const bits = (bytes[at] << 16) | (bytes[at + 1] << 8) | bytes[at + 2];
    return (bits >> (24 - (start & 7) - width)) & ((1 << width) - 1);
  }
  const { channelCount } = frame;
  const [takenBits, granules, first, step] =
    frame.length === 1152 ? [9, 2, 16 + 2 * channelCount, 59] : [8, 1, 8 + channelCount, 63];
  let usedBits = 0;
  for (let part = 0; part < granules * channelCount; part++) usedBits += field(first + part * step, 12);
  const taken = field(0, takenBits);
  return { taken, left: taken + frame.size - mainDataOffset(frame) - Math.ceil(usedBits / 8) };
}

/** The optional CRC-16 covers the end of the header and the side information. */
export function checksumHolds(bytes: Uint8Array, frame: Mp3Frame): boolean {
  if (!frame.hasChecksum) return true;
  let crc = 0xffff;
  for (let at = 2; at < 6 + frame.sideInfo; at += at === 3 ? 3 : 1) {
    crc ^= bytes[at] << 8;
    for (let bit = 0; bit < 8; bit++) crc = crc & 0x8000 ? (crc << 1) ^ 0x18005 : crc << 1;
  }
  return crc === ((bytes[4] << 8) | bytes[5]);
}

/** Undefined for an ordinary frame of sound. */
export function parseEncoderNote(bytes: Uint8Array, frame: Mp3Frame): EncoderNote | undefined {
  if (bytes[36] === 0x56 && tagAt(bytes, 36) === 'VBRI') return { lead: 0, tail: 0 };
  let at = 4 + frame.sideInfo;
  if (bytes[at + 2] !== 0x6e && bytes[at + 2] !== 0x66) return undefined; // A seek asks this of every frame.
  if (!['Xing', 'Info'].includes(tagAt(bytes, at)) || at + 12 > bytes.length) return undefined;
  const flags = bytes[at + 7];
  const frames = (flags & 1 && viewOf(bytes).getUint32(at + 8)) || undefined;
  const size =
    (flags & 3) === 3 && at + 16 <= bytes.length ? viewOf(bytes).getUint32(at + 12) - frame.size : undefined;
  // The frame count, byte count, seek table and quality are each optional. LAME's extension follows them.
  at += [4, 4, 100, 4].reduce((sum, size, bit) => sum + ((flags >> bit) & 1) * size, 8);
  if (at + 24 > bytes.length || bytes[at] === 0) return { frames, size, lead: 0, tail: 0 };
  const packed = viewOf(bytes).getUint32(at + 20);
  return {
    frames,
    size,
    lead: ((packed >> 12) & 4095) + DECODER_DELAY,
    tail: Math.max(0, (packed & 4095) - DECODER_DELAY),
  };
}
