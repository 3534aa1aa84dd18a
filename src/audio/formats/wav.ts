// RIFF, RIFX, RF64 and BW64 WAVE files.
import type { ByteSource } from '../../core/io/files.js';
import { formatCount } from '../../core/text/text.js';
import { checkLayout, damaged, peek, tagAt, viewOf, type Decoder } from '../decoder.js';
import { adpcmDecoder } from './adpcm.js';
import { chunksOf, isChunkName, type Chunk } from './chunks.js';
import { integerType, pcmDecoder, SAMPLE_BYTES, type SampleType } from './pcm.js';
import { startsTag } from './tags.js';

const CODEC = { pcm: 1, microsoftAdpcm: 2, float: 3, alaw: 6, mulaw: 7, imaAdpcm: 0x11, extensible: 0xfffe };

/** What ffmpeg, sox, arecord, GStreamer and LAME write for a size when they cannot seek back. */
const UNKNOWN_SIZES = [0xffffffff, 0x7ffff000, 0x80000000, 0x7fff0000, 0x7fffffff];
const LONGEST_STRAY_TAIL = 512;

interface WavChunks {
  readonly format: DataView;
  readonly data: Chunk;
  /** From the `fact` chunk. */
  readonly statedLength?: number;
  /** From RF64's `ds64` chunk. */
  readonly wideSize?: number;
}

function findChunks(source: ByteSource, little: boolean): WavChunks {
  let format: DataView | undefined;
  let data: Chunk | undefined;
  let statedLength: number | undefined;
  let wideSize: number | undefined;
  for (const chunk of chunksOf(source, little)) {
    const { name, offset, size } = chunk;
    const body = (): DataView => viewOf(source.read(offset, Math.min(size, 2048)));
    if (name === 'fmt ' && size >= 16) format = body();
    else if (name === 'fact' && size >= 4) statedLength = body().getUint32(0, little);
    else if (name === 'ds64' && size >= 16) wideSize = Number(body().getBigUint64(8, true));
    else if (name === 'data') data = chunk;
    if (format && data) return { format, data, statedLength, wideSize };
  }
  throw damaged(source, `The WAV file has no ${format ? 'data' : 'valid format'} chunk.`);
}

/** Whether a chunk that fits in the file, or a tag, begins here. */
function startsMetadata(source: ByteSource, at: number, little: boolean): boolean {
  const head = peek(source, at, 8);
  if (head.length < 8) return false;
  const fits = isChunkName(tagAt(head, 0)) && at + 8 + viewOf(head).getUint32(4, little) <= source.size;
  return fits || startsTag(head) || ['LIST', 'id3 '].includes(tagAt(head, 0));
}

/** Bytes of audio. A writer to a pipe could not state them, and a 32-bit size wraps round at 4 GiB. */
function dataSize(
  source: ByteSource,
  { data, wideSize }: WavChunks,
  blockBytes: number,
  little: boolean,
): number {
  const available = source.size - data.offset;
  let size = data.size === 0xffffffff && wideSize !== undefined ? wideSize : data.size;
  if (startsMetadata(source, data.offset + size + (size % 2), little)) return size;
  if (size === 0 || UNKNOWN_SIZES.some((mark) => size <= mark && size > mark - blockBytes)) return available;
  while (available - size >= 2 ** 32) size += 2 ** 32;
  const end = data.offset + size;
  const isPadding = (): boolean => peek(source, end, 1 << 20).every((byte) => byte === 0);
  if (available - size > LONGEST_STRAY_TAIL && !startsMetadata(source, end, little) && !isPadding()) {
    throw damaged(
      source,
      `The header covers only ${formatCount(size)} of ${formatCount(available)} bytes of audio, ` +
        'as when a recorder is interrupted (`sox --ignore-length` can recover them).',
    );
  }
  return size;
}

function sampleType(codec: number, bytes: number): SampleType | undefined {
  if (codec === CODEC.pcm) return bytes === 1 ? 'u8' : integerType(bytes);
  if (codec === CODEC.float) return bytes === 4 ? 'f32' : bytes === 8 ? 'f64' : undefined;
  if (bytes !== 1) return undefined;
  return codec === CODEC.alaw ? 'alaw' : codec === CODEC.mulaw ? 'mulaw' : undefined;
}

/** Undefined for a codec that is left to ffmpeg. */
export function openWav(source: ByteSource): Decoder | undefined {
  const littleEndian = tagAt(source.read(0, 4), 0) !== 'RIFX';
  const chunks = findChunks(source, littleEndian);
  const { format, data, statedLength } = chunks;
  const word = (at: number): number => format.getUint16(at, littleEndian);
  // The codec leads the GUID. Big-endian writers differ on whether that field has 16 or 32 bits.
  const codec = word(0) === CODEC.extensible && format.byteLength >= 28 ? word(24) || word(26) : word(0);
  const [channelCount, blockBytes, bits] = [word(2), word(12), word(14)];
  const sampleRate = format.getUint32(4, littleEndian);
  checkLayout(source, sampleRate, channelCount);
  const size = dataSize(source, chunks, Math.max(blockBytes, 1), littleEndian);
  const layout = { sampleRate, channelCount, offset: data.offset };

  if ((codec === CODEC.imaAdpcm || codec === CODEC.microsoftAdpcm) && bits === 4 && littleEndian) {
    const kind = codec === CODEC.imaAdpcm ? 'ima' : 'microsoft';
    return adpcmDecoder(source, { ...layout, kind, size, blockBytes, statedLength, format });
  }
  if (![CODEC.pcm, CODEC.float, CODEC.alaw, CODEC.mulaw].includes(codec)) {
    source.read(data.offset + size, 0);
    return undefined;
  }
  // Samples are left-justified in their container, so its width is what counts.
  const container = blockBytes / channelCount;
  const type = bits > 0 && bits <= 8 * container ? sampleType(codec, container) : undefined;
  if (!type) {
    const shape = `${bits} bits, ${channelCount} channels and ${blockBytes} bytes a frame`;
    throw damaged(source, `The WAV header gives ${shape}, which do not fit together.`);
  }
  const length = Math.floor(size / (SAMPLE_BYTES[type] * channelCount));
  return pcmDecoder(source, { ...layout, format: 'wav', type, littleEndian, length });
}
