// The stream header and frames of FLAC (RFC 9639), in either of its containers.
import type { ByteSource } from '../../core/io/files.js';
import { callKernel } from '../../numeric/kernels.js';
import { checkLayout, damaged, viewOf } from '../decoder.js';

export interface FlacStream {
  readonly sampleRate: number;
  readonly channelCount: number;
  readonly bits: number;
  /** What a frame's number counts, unless a flag says samples. 0 if the header leaves it in doubt. */
  readonly samplesPerNumber: number;
  /** In bytes. 0 if unknown, as is the length. */
  readonly largestFrame: number;
  readonly length: number;
  /** Whether it lacks all that an encoder fills in when it has finished. */
  readonly isProvisional: boolean;
}

export interface FrameHeader {
  readonly start: number;
  readonly length: number;
  /** The code for the channels and their stereo coding. */
  readonly layout: number;
  /** In bytes. */
  readonly size: number;
}

export const STREAM_INFO_BYTES = 34;
export const LONGEST_FRAME_HEADER = 16;

const BLOCK_LENGTHS = [0, 192, 576, 1152, 2304, 4608, 0, 0, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768];
const SAMPLE_RATES = [0, 88200, 176400, 192000, 8000, 16000, 22050, 24000, 32000, 44100, 48000, 96000];
const SAMPLE_BITS = [0, 8, 12, -1, 16, 20, 24, 32];

export function parseStreamInfo(source: ByteSource, bytes: Uint8Array): FlacStream {
  if (bytes.length < STREAM_INFO_BYTES) throw damaged(source, 'The FLAC header is cut short.');
  const view = viewOf(bytes);
  const packed = view.getUint32(10);
  const stream = {
    samplesPerNumber: view.getUint16(0) === view.getUint16(2) ? view.getUint16(2) : 0,
    largestFrame: view.getUint32(6) & 0xffffff,
    sampleRate: packed >>> 12,
    channelCount: ((packed >> 9) & 7) + 1,
    bits: ((packed >> 4) & 31) + 1,
    length: (packed & 15) * 2 ** 32 + view.getUint32(14),
    // The smallest frame's size, and the MD5 of the audio.
    isProvisional:
      view.getUint32(4) >>> 8 === 0 && bytes.subarray(18, STREAM_INFO_BYTES).every((byte) => byte === 0),
  };
  checkLayout(source, stream.sampleRate, stream.channelCount);
  return stream;
}

function crc8(bytes: Uint8Array, start: number, end: number): number {
  let crc = 0;
  for (let at = start; at < end; at++) {
    crc ^= bytes[at];
    for (let bit = 0; bit < 8; bit++) crc = crc & 128 ? (crc << 1) ^ 0x107 : crc << 1;
  }
  return crc;
}

/** Undefined unless a valid frame header of this stream begins at `offset`. */
export function parseFrameHeader(
  bytes: Uint8Array,
  offset: number,
  stream: FlacStream,
): FrameHeader | undefined {
  if (bytes[offset] !== 0xff || (bytes[offset + 1] & 0xfe) !== 0xf8) return undefined;
  const [lengthCode, rateCode] = [bytes[offset + 2] >> 4, bytes[offset + 2] & 15];
  const [layout, bitsCode] = [bytes[offset + 3] >> 4, (bytes[offset + 3] >> 1) & 7];
  let at = offset + 4;
  const take = (count: number): number => (count === 1 ? bytes[at++] : (bytes[at++] << 8) | bytes[at++]);

  // The frame's number, or with variable blocks its first sample's, is coded like a UTF-8 character.
  const leadingOnes = Math.clz32(~(bytes[at] << 24));
  let number = bytes[at++] & (127 >> leadingOnes);
  for (let i = 1; i < leadingOnes; i++) number = number * 64 + (bytes[at++] & 63);
  const length = lengthCode === 6 || lengthCode === 7 ? take(lengthCode - 5) + 1 : BLOCK_LENGTHS[lengthCode];
  const rate =
    SAMPLE_RATES[rateCode] ?? (rateCode === 12 ? take(1) * 1000 : take(2) * (rateCode === 14 ? 10 : 1));
  const fits =
    length > 0 &&
    layout <= 10 &&
    (layout < 8 ? layout + 1 : 2) === stream.channelCount &&
    (rateCode === 0 || rate === stream.sampleRate) &&
    (bitsCode === 0 || SAMPLE_BITS[bitsCode] === stream.bits);
  if (!fits || crc8(bytes, offset, at) !== bytes[at]) return undefined;
  const start = bytes[offset + 1] & 1 ? number : number * stream.samplesPerNumber;
  return { start, length, layout, size: at + 1 - offset };
}

/**
 * Decodes the frame that leads `bytes` into `output`, a channel after another. Returns the frame's size, 0 if
 * it is incomplete, or -1 if it fails its checksum.
 */
export function decodeFrame(
  bytes: Uint8Array,
  header: FrameHeader,
  stream: FlacStream,
  output: Float32Array,
): number {
  return callKernel(
    'flac_frame',
    bytes.length,
    header.size,
    header.length,
    header.layout,
    stream.bits,
    bytes,
    output,
  );
}
