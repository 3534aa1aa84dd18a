import { viewOf } from '../../decoder.js';
import type { OggCodec } from './ogg-codec.js';

/** From the identification header (RFC 7845, section 5.1). Opus always decodes at 48 kHz. */
export function opusCodec(identity: Uint8Array): OggCodec {
  const view = viewOf(identity);
  const channels = identity[9];
  const mapping = identity[18] !== 0 && {
    streamCount: identity[19],
    coupledStreamCount: identity[20],
    channelMappingTable: identity.subarray(21, 21 + channels),
  };
  return {
    format: 'opus',
    sampleRate: 48000,
    channelCount: channels,
    padding: view.getUint16(10, true),
    isHeader: (_, index) => index < 2,
    async start() {
      const { createOpusDecoder } = await import('@audio/decode-opus/core');
      const library = await createOpusDecoder();
      let isConfigured = false;
      return {
        decode(packets) {
          if (!isConfigured) library.configure({ channels, outputGain: view.getInt16(16, true), ...mapping });
          isConfigured = true;
          const { channelData, errors } = library.decodeFrames(packets);
          if (errors.length > 0) throw new Error(errors[0].message);
          return channelData;
        },
        release: () => library.free(),
      };
    },
  };
}
