import type { PacketCodec } from '../packets/packet-codec.js';

/** A codec's part in decoding one Ogg stream, as its first packet describes it. */
export interface OggCodec {
  readonly format: string;
  readonly sampleRate: number;
  readonly channelCount: number;
  /** Samples at the start that are the encoder's padding. */
  readonly padding: number;
  isHeader(packet: Uint8Array, index: number): boolean;
  /** Undefined if the headers are damaged. The result outlives the file, so it holds no view of its bytes. */
  open(headers: readonly Uint8Array[]): OggPacketCodec | undefined;
}

export interface OggPacketCodec extends PacketCodec {
  /** The samples that a packet decodes to, given the first byte of the packet before it. */
  lengthOf(packet: Uint8Array, previous: number | undefined): number;
}
