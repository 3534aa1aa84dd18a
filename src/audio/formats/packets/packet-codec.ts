// What MP3, Vorbis, Opus and FLAC in Ogg have in common: packets whose lengths are known without decoding them.

export interface Packet {
  readonly bytes: Uint8Array;
  /** The samples that the decoder gives before this packet, and for it. Both include any padding. */
  readonly at: number;
  readonly length: number;
}

/** One run of an encoder. A file that was joined from others has several. */
export interface PacketCodec {
  /** A decoder that starts with the packet holding this earlier sample is exact from sample `at`. */
  warmUpFrom(at: number): number;
  /** No warm-up is exact, so every read starts a new decoder wherever `warmUpFrom` changes. */
  readonly restarts?: boolean;
  /** `history` holds the packets of the warm-up. */
  start(history: readonly Packet[]): Promise<PacketDecoder>;
}

export interface PacketDecoder {
  /** To be decoded first, and their samples dropped. */
  readonly warmUp: readonly Uint8Array[];
  /** One or more packets' samples, by channel. Throws if a packet is damaged. */
  decode(packets: Uint8Array[]): Float32Array[] | Promise<Float32Array[]>;
  release(): void;
}

/** Where a walk over a file's packets has got to. Each format adds what it needs to carry on from there. */
export interface Place {
  /** In the recording, and in the decoder's output. */
  readonly position: number;
  readonly at: number;
  readonly codec: PacketCodec;
}

/** Consecutive packets. After `skip` samples of padding, they give the recording's `length` from `start`. */
export interface Stretch {
  readonly codec: PacketCodec;
  readonly packets: readonly Packet[];
  readonly start: number;
  readonly skip: number;
  readonly length: number;
  /** Just after them, if a walk can begin there. */
  readonly place?: Place;
}

export const bytesOfPackets = (packets: readonly Packet[]): Uint8Array[] => packets.map(({ bytes }) => bytes);
