// Vorbis, Opus and FLAC in Ogg.
import type { ByteSource } from '../../../core/io/files.js';
import { joinChunks } from '../../audio.js';
import { checkLayout, cutShort, damagedAt, tagAt, type Block, type Decoder } from '../../decoder.js';
import { decodeFrame, parseFrameHeader, parseStreamInfo } from '../flac-frames.js';
import type { OggCodec, PacketDecoder } from './ogg-codec.js';
import { isInterleaved, oggPages, type OggPage } from './ogg-pages.js';
import { opusCodec } from './opus.js';
import { vorbisCodec } from './vorbis.js';

/** RFC 9639, section 10.1: each audio packet is a frame. */
function flacCodec(source: ByteSource, identity: Uint8Array): OggCodec {
  const stream = parseStreamInfo(source, identity.subarray(17));
  const { sampleRate, channelCount } = stream;
  function decodePacket(packet: Uint8Array): Float32Array[] {
    const header = parseFrameHeader(packet, 0, stream);
    const length = header?.length ?? 0;
    const samples = new Float32Array(channelCount * length);
    if (!header || decodeFrame(packet, header, stream, samples) <= 0) throw new Error('A frame is damaged.');
    return Array.from({ length: channelCount }, (_, c) => samples.subarray(c * length, (c + 1) * length));
  }
  const decoder: PacketDecoder = { decode: (packets) => joinChunks(packets.map(decodePacket)), release() {} };
  const isHeader = (packet: Uint8Array): boolean => packet[0] !== 0xff;
  return {
    format: 'flac',
    sampleRate,
    channelCount,
    padding: 0,
    isHeader,
    start: () => Promise.resolve(decoder),
  };
}

function codecOf(source: ByteSource, identity: Uint8Array = new Uint8Array(0)): OggCodec | undefined {
  if (tagAt(identity, 1, 6) === 'vorbis' && identity.length >= 30) return vorbisCodec(identity);
  if (tagAt(identity, 0, 8) === 'OpusHead' && identity.length >= 19) return opusCodec(identity);
  return tagAt(identity, 1) === 'FLAC' ? flacCodec(source, identity) : undefined;
}

/** One stream, whose samples are numbered from `start`. Returns the number after its last. */
async function* streamBlocks(
  source: ByteSource,
  codec: OggCodec,
  firstPage: OggPage,
  pages: Generator<OggPage>,
  start: number,
): AsyncGenerator<Block, number> {
  const headers: Uint8Array[] = [];
  let decoder: PacketDecoder | undefined;
  let padding = codec.padding;
  let position = start;
  let lastGranule: number | undefined;
  try {
    for (let page: OggPage | undefined = firstPage; page; page = pages.next().value as OggPage | undefined) {
      const packets = page.packets.filter((packet) => packet.length > 0);
      while (!decoder && packets.length > 0 && codec.isHeader(packets[0], headers.length))
        headers.push(...packets.splice(0, 1));
      if (packets.length > 0) {
        decoder ??= await codec.start(headers);
        let channels: Float32Array[];
        try {
          channels = await decoder.decode(packets);
        } catch {
          throw damagedAt(source, position, 'A packet cannot be decoded');
        }
        // Where a page holds more samples than its position accounts for, the rest are padding: at the end
        // of the last page, or else at the start of the first.
        let length = channels[0]?.length ?? 0;
        const excess = page.granule < 0 ? 0 : Math.max(0, length - (page.granule - (lastGranule ?? 0)));
        if (page.isLast && excess <= length) length -= excess;
        else if (lastGranule === undefined) padding += excess;
        lastGranule = page.granule;
        const skipped = Math.min(padding, length);
        padding -= skipped;
        if (skipped < length)
          yield { start: position, channels: channels.map((c) => c.subarray(skipped, length)) };
        position += length - skipped;
      }
      if (page.isLast) return position;
    }
    throw cutShort(source, position);
  } finally {
    decoder?.release();
  }
}

async function* oggBlocks(source: ByteSource, { sampleRate, channelCount }: OggCodec): AsyncGenerator<Block> {
  const pages = oggPages(source);
  let position = 0;
  for (const page of pages) {
    const codec = codecOf(source, page.packets[0]);
    if (codec?.sampleRate !== sampleRate || codec.channelCount !== channelCount)
      throw damagedAt(source, position, 'A second stream with another rate, channel count or codec begins');
    position = yield* streamBlocks(source, codec, page, pages, position);
  }
}

/** Undefined for other codecs and for interleaved streams, such as video, which are left to ffmpeg. */
export function openOgg(source: ByteSource): Decoder | undefined {
  const [first] = oggPages(source);
  const codec = codecOf(source, first?.packets[0]);
  if (!codec || isInterleaved(source)) return undefined;
  const { format, sampleRate, channelCount } = codec;
  checkLayout(source, sampleRate, channelCount);
  return { format, sampleRate, channelCount, seeks: false, blocks: () => oggBlocks(source, codec) };
}
