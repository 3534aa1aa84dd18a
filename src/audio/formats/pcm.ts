// Uncompressed and companded samples, as WAV, AIFF, SPHERE and .npy files hold them.
import { decodeFloat16 } from '../../core/arrays/float16.js';
import { formatCount } from '../../core/text/text.js';
import { firstNonFinite } from '../../numeric/samples.js';
import {
  BLOCK_SAMPLES,
  checkLayout,
  cutShort,
  emptyBlock,
  lostSamples,
  salvageable,
  viewOf,
  type AudioSource,
  type Block,
  type Decoder,
} from '../decoder.js';
import { BYTE_TABLES } from './byte-samples.js';

export const SAMPLE_BYTES = {
  u8: 1,
  i8: 1,
  alaw: 1,
  mulaw: 1,
  i16: 2,
  i24: 3,
  i32: 4,
  i64: 8,
  f16: 2,
  f32: 4,
  f64: 8,
};
export type SampleType = keyof typeof SAMPLE_BYTES;

/** The signed type that takes this many bytes. */
export function integerType(bytes: number): SampleType | undefined {
  return (['i8', 'i16', 'i24', 'i32', 'i64'] as const).find((type) => SAMPLE_BYTES[type] === bytes);
}

export interface PcmEncoding {
  readonly type: SampleType;
  readonly littleEndian: boolean;
  readonly channelCount: number;
}

export interface PcmLayout extends PcmEncoding {
  readonly format: string;
  readonly sampleRate: number;
  /** Of the first sample, in bytes. */
  readonly offset: number;
  /** Samples in each channel. */
  readonly length: number;
  /** Whether the channels lie one after another, rather than interleaved. */
  readonly planar?: boolean;
  /** Why the file may be incomplete. */
  readonly doubt?: string;
}

export function decodeChannel(view: DataView, channel: number, encoding: PcmEncoding): Float32Array {
  const { type, littleEndian: little } = encoding;
  const step = SAMPLE_BYTES[type] * encoding.channelCount;
  const count = Math.floor(view.byteLength / step);
  const out = new Float32Array(count);
  let at = SAMPLE_BYTES[type] * channel;
  if (type === 'i16') {
    for (let i = 0; i < count; i++, at += step) out[i] = view.getInt16(at, little) / 2 ** 15;
  } else if (type === 'i24') {
    const [high, low] = little ? [1, 0] : [0, 2];
    for (let i = 0; i < count; i++, at += step)
      out[i] = ((view.getInt16(at + high, little) << 8) | view.getUint8(at + low)) / 2 ** 23;
  } else if (type === 'i32') {
    for (let i = 0; i < count; i++, at += step) out[i] = view.getInt32(at, little) / 2 ** 31;
  } else if (type === 'i64') {
    for (let i = 0; i < count; i++, at += step) out[i] = Number(view.getBigInt64(at, little)) / 2 ** 63;
  } else if (type === 'f16') {
    return decodeFloat16(Uint16Array.from(out, (_, i) => view.getUint16(at + i * step, little)));
  } else if (type === 'f32') {
    for (let i = 0; i < count; i++, at += step) out[i] = view.getFloat32(at, little);
  } else if (type === 'f64') {
    for (let i = 0; i < count; i++, at += step) out[i] = view.getFloat64(at, little);
  } else {
    const table = BYTE_TABLES[type];
    for (let i = 0; i < count; i++, at += step) out[i] = table[view.getUint8(at)];
  }
  return out;
}

/** Interleaved samples as a block. Refuses NaN and infinity, or when salvaging makes them 0. */
export function decodePcm(
  source: AudioSource,
  bytes: Uint8Array,
  encoding: PcmEncoding,
  start: number,
): Block {
  const view = viewOf(bytes);
  let warning: Block['warning'];
  const channels = Array.from({ length: encoding.channelCount }, (_, channel) => {
    const samples = decodeChannel(view, channel, encoding);
    const at = encoding.type.startsWith('f') ? firstNonFinite(samples) : -1;
    if (at < 0) return samples;
    const problem = `Sample ${formatCount(start + at)} is ${samples[at]}.`;
    if (!source.salvage) throw salvageable(source, problem, 'not-finite');
    warning ??= { kind: 'salvaged', problem: `${problem} Such samples were set to 0.` };
    return samples.map((value) => (Number.isFinite(value) ? value : 0));
  });
  return { start, channels, warning };
}

/** What follows the last sample of a format that states its length. Fewer samples than that are damage. */
export function endingOf(source: AudioSource, length: number, stated: number, doubt?: string): Block[] {
  if (length < stated) return [...lostSamples(source, cutShort(source, length, stated), length, length, 1)];
  return doubt === undefined ? [] : [emptyBlock(length, { kind: 'incomplete', problem: doubt })];
}

export function pcmDecoder(source: AudioSource, layout: PcmLayout): Decoder {
  const { format, sampleRate, channelCount, offset } = layout;
  checkLayout(source, sampleRate, channelCount);
  const frameBytes = SAMPLE_BYTES[layout.type] * channelCount;
  const present = Math.max(0, Math.floor((source.size - offset) / frameBytes));
  const length = Math.min(present, layout.length);
  const ending = endingOf(source, length, layout.length, layout.doubt);
  if (layout.planar && length < layout.length) throw cutShort(source, length, layout.length);
  const step = Math.ceil(BLOCK_SAMPLES / channelCount);

  function blockAt(start: number): Block {
    const count = Math.min(step, length - start);
    if (!layout.planar)
      return decodePcm(source, source.read(offset + start * frameBytes, count * frameBytes), layout, start);
    const width = SAMPLE_BYTES[layout.type];
    const planes = Array.from({ length: channelCount }, (_, channel) => {
      const bytes = source.read(offset + (channel * length + start) * width, count * width);
      return decodePcm(source, bytes, { ...layout, channelCount: 1 }, start);
    });
    const warning = planes.find((plane) => plane.warning)?.warning;
    return { start, channels: planes.map(({ channels }) => channels[0]), warning };
  }

  return {
    format,
    sampleRate,
    channelCount,
    seekCost: 0,
    *blocks(from) {
      for (let start = Math.max(0, Math.min(from, length - 1)); start < length; start += step)
        yield blockAt(start);
      yield* ending;
    },
  };
}
