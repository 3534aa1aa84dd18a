/** A codec's part in decoding one Ogg stream, as its first packet describes it. */
export interface OggCodec {
  readonly format: string;
  readonly sampleRate: number;
  readonly channelCount: number;
  /** Samples at the start that are the encoder's padding. */
  readonly padding: number;
  isHeader(packet: Uint8Array, index: number): boolean;
  start(headers: readonly Uint8Array[]): Promise<PacketDecoder>;
}

export interface PacketDecoder {
  /** One or more packets' samples, by channel. Throws if a packet is damaged. */
  decode(packets: Uint8Array[]): Float32Array[] | Promise<Float32Array[]>;
  release(): void;
}
