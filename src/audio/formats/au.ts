// Sun's AU format: six big-endian words, a comment, then the samples.
import { viewOf, type AudioSource, type Decoder } from '../decoder.js';
import { pcmDecoder, SAMPLE_BYTES, type SampleType } from './pcm.js';

export const AU_HEADER_BYTES = 24;
const UNKNOWN_SIZE = 0xffffffff;
const SAMPLE_TYPES: Readonly<Record<number, SampleType | undefined>> = {
  1: 'mulaw',
  2: 'i8',
  3: 'i16',
  4: 'i24',
  5: 'i32',
  6: 'f32',
  7: 'f64',
  27: 'alaw',
};

export function parseAuHeader(
  bytes: Uint8Array,
): Record<'offset' | 'size' | 'codec' | 'sampleRate' | 'channelCount', number> {
  const [offset, size, codec, sampleRate, channelCount] = [4, 8, 12, 16, 20].map((at) =>
    viewOf(bytes).getUint32(at),
  );
  return { offset, size, codec, sampleRate, channelCount };
}

/** Undefined for a codec that is left to ffmpeg. */
export function openAu(source: AudioSource): Decoder | undefined {
  const { size, codec, ...layout } = parseAuHeader(source.read(0, AU_HEADER_BYTES));
  const type = SAMPLE_TYPES[codec];
  if (!type) return undefined;
  const bytes = size === UNKNOWN_SIZE ? source.size - layout.offset : size;
  const length = Math.floor(bytes / (SAMPLE_BYTES[type] * layout.channelCount));
  return pcmDecoder(source, { ...layout, format: 'au', type, littleEndian: false, length });
}
