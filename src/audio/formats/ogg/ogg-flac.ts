import type { ByteSource } from '../../../core/io/files.js';
import { joinChunks } from '../../audio.js';
import { decodeFrame, parseFrameHeader, parseStreamInfo } from '../flac-frames.js';
import type { PacketDecoder } from '../packets/packet-codec.js';
import type { OggCodec } from './ogg-codec.js';

/** RFC 9639, section 10.1: each audio packet is a frame. */
export function flacCodec(source: ByteSource, identity: Uint8Array): OggCodec {
  const stream = parseStreamInfo(source, identity.subarray(17));
  const { sampleRate, channelCount } = stream;
  function decodePacket(packet: Uint8Array): Float32Array[] {
    const header = parseFrameHeader(packet, 0, stream);
    const length = header?.length ?? 0;
    const samples = new Float32Array(channelCount * length);
    if (!header || decodeFrame(packet, header, stream, samples) <= 0) throw new Error('A frame is damaged.');
    return Array.from({ length: channelCount }, (_, c) => samples.subarray(c * length, (c + 1) * length));
  }
  const decoder: PacketDecoder = {
    warmUp: [],
    decode: (packets) => joinChunks(packets.map(decodePacket)),
    release() {},
  };
  const isHeader = (packet: Uint8Array): boolean => packet[0] !== 0xff;
  return {
    format: 'flac',
    sampleRate,
    channelCount,
    padding: 0,
    isHeader,
    open: () => ({
      lengthOf: (packet) => parseFrameHeader(packet, 0, stream)?.length ?? 0,
      warmUpFrom: (at) => at,
      start: () => Promise.resolve(decoder),
    }),
  };
}
