import { viewOf } from '../../decoder.js';
import { bytesOfPackets, type Packet, type PacketDecoder } from '../packets/packet-codec.js';
import type { OggCodec } from './ogg-codec.js';

const RATE = 48000;
// An Opus decoder only converges on the state of one that began earlier. So that a seek is exact, a long stream
// is always decoded in spans, each by a new decoder that begins a little before it.
const FIRST_SPAN = 40 * RATE;
const LATER_SPAN = 5 * RATE;
const WARM_UP = RATE;

/** From the packet's first bytes (RFC 6716, section 3.1). */
function lengthOf([toc, counts = 0]: Uint8Array): number {
  const config = toc >> 3;
  const frame =
    config < 12
      ? [480, 960, 1920, 2880][config & 3]
      : config < 16
        ? 480 << (config & 1)
        : 120 << (config & 3);
  return frame * [1, 2, 2, counts & 63][toc & 3];
}

async function startOpus(identity: Uint8Array, history: readonly Packet[]): Promise<PacketDecoder> {
  const channels = identity[9];
  const mapping = identity[18] !== 0 && {
    streamCount: identity[19],
    coupledStreamCount: identity[20],
    channelMappingTable: identity.subarray(21, 21 + channels),
  };
  const outputGain = viewOf(identity).getInt16(16, true);
  const { createOpusDecoder } = await import('@audio/decode-opus/core');
  const library = await createOpusDecoder();
  let isConfigured = false;
  return {
    warmUp: bytesOfPackets(history),
    decode(packets) {
      if (!isConfigured) library.configure({ channels, outputGain, ...mapping });
      isConfigured = true;
      const { channelData, errors } = library.decodeFrames(packets);
      if (errors.length > 0) throw new Error(errors[0].message);
      return channelData;
    },
    release: () => library.free(),
  };
}

/** From the identification header (RFC 7845, section 5.1). Opus always decodes at 48 kHz. */
export function opusCodec(identity: Uint8Array): OggCodec {
  return {
    format: 'opus',
    sampleRate: RATE,
    channelCount: identity[9],
    padding: viewOf(identity).getUint16(10, true),
    isHeader: (_, index) => index < 2,
    open: () => ({
      lengthOf,
      restarts: true,
      warmUpFrom: (at) => (at < FIRST_SPAN ? -1 : at - (at % LATER_SPAN) - WARM_UP),
      start: (history) => startOpus(identity, history),
    }),
  };
}
