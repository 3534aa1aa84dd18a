// RIFF, RIFX, RF64 and BW64 WAVE files.
import type { ByteSource } from '../../core/io/files.js';
import { checkLayout, damaged, tagAt, viewOf, type AudioSource, type Decoder } from '../decoder.js';
import { adpcmDecoder } from './adpcm.js';
import { chunksOf, type Chunk } from './chunks.js';
import { openWithFfmpeg } from './ffmpeg/ffmpeg.js';
import { integerType, pcmDecoder, SAMPLE_BYTES, type SampleType } from './pcm.js';
import { dataSize } from './wav-size.js';

const CODEC = { pcm: 1, microsoftAdpcm: 2, float: 3, alaw: 6, mulaw: 7, imaAdpcm: 0x11, extensible: 0xfffe };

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

function sampleType(codec: number, bytes: number): SampleType | undefined {
  if (codec === CODEC.pcm) return bytes === 1 ? 'u8' : integerType(bytes);
  if (codec === CODEC.float) return bytes === 4 ? 'f32' : bytes === 8 ? 'f64' : undefined;
  if (bytes !== 1) return undefined;
  return codec === CODEC.alaw ? 'alaw' : codec === CODEC.mulaw ? 'mulaw' : undefined;
}

export interface WavHeader extends WavChunks {
  readonly littleEndian: boolean;
  readonly codec: number;
  readonly sampleRate: number;
  readonly channelCount: number;
  readonly blockBytes: number;
  readonly bits: number;
}

export function wavHeader(source: ByteSource): WavHeader {
  const littleEndian = tagAt(source.read(0, 4), 0) !== 'RIFX';
  const chunks = findChunks(source, littleEndian);
  const { format } = chunks;
  const word = (at: number): number => format.getUint16(at, littleEndian);
  // The codec leads the GUID. Big-endian writers differ on whether that field has 16 or 32 bits.
  const codec = word(0) === CODEC.extensible && format.byteLength >= 28 ? word(24) || word(26) : word(0);
  const [channelCount, blockBytes, bits] = [word(2), word(12), word(14)];
  const sampleRate = format.getUint32(4, littleEndian);
  checkLayout(source, sampleRate, channelCount);
  return { ...chunks, littleEndian, codec, sampleRate, channelCount, blockBytes, bits };
}

/** Undefined if the audio is compressed. */
export function wavSampleType(
  source: ByteSource,
  { codec, channelCount, blockBytes, bits }: WavHeader,
): SampleType | undefined {
  if (![CODEC.pcm, CODEC.float, CODEC.alaw, CODEC.mulaw].includes(codec)) return undefined;
  // Samples are left-justified in their container, so its width is what counts.
  const container = blockBytes / channelCount;
  const type = bits > 0 && bits <= 8 * container ? sampleType(codec, container) : undefined;
  if (type) return type;
  const shape = `${bits} bits, ${channelCount} channels and ${blockBytes} bytes a frame`;
  throw damaged(source, `The WAV header gives ${shape}, which do not fit together.`);
}

export function openWav(source: AudioSource): Decoder | Promise<Decoder> {
  const header = wavHeader(source);
  const { format, data, statedLength, wideSize, littleEndian } = header;
  const { codec, sampleRate, channelCount, blockBytes, bits } = header;
  const { offset } = data;
  const stated = data.size === 0xffffffff ? (wideSize ?? data.size) : data.size;
  const { size, doubt } = dataSize(source, {
    offset,
    size: stated,
    blockBytes: Math.max(blockBytes, 1),
    littleEndian,
  });
  const layout = { sampleRate, channelCount, offset, doubt };

  if ((codec === CODEC.imaAdpcm || codec === CODEC.microsoftAdpcm) && bits === 4 && littleEndian) {
    const kind = codec === CODEC.imaAdpcm ? 'ima' : 'microsoft';
    return adpcmDecoder(source, { ...layout, kind, size, blockBytes, statedLength, format });
  }
  const type = wavSampleType(source, header);
  if (!type) {
    if (!source.salvage) source.read(offset + size, 0);
    return openWithFfmpeg(source, { format: 'ffmpeg', isStreamed: size !== stated, doubt });
  }
  const length = Math.floor(size / (SAMPLE_BYTES[type] * channelCount));
  return pcmDecoder(source, { ...layout, format: 'wav', type, littleEndian, length });
}
