import type { OggVorbisDecoder } from '@wasm-audio-decoders/ogg-vorbis';
import { sameBytes } from '../../../core/arrays/bytes.js';
import { viewOf } from '../../decoder.js';
import { bytesOfPackets, type Packet, type PacketDecoder } from '../packets/packet-codec.js';
import type { OggCodec, OggPacketCodec } from './ogg-codec.js';

type LibraryPage = Parameters<OggVorbisDecoder['decodeOggPages']>[0][number];

interface Prepared {
  readonly library: OggVorbisDecoder;
  readonly identity: Uint8Array;
  readonly setup: Uint8Array;
}

/** The size of the library's input buffer. */
const LARGEST_PACKET = 128 * 1024;
const MOST_IDLE = 2;
/** A mode is a block flag, two 16-bit zeros and an 8-bit mapping, of which there are at most 64 of each. */
const MODE_BITS = 41;
const MOST_MODES = 64;

// Building the codebooks takes longer than decoding a sentence, and the files of a corpus share theirs.
const idle: Prepared[] = [];

/** The parts of a parsed page that the library reads. */
function libraryPage(
  packets: Uint8Array[],
  data: Uint8Array = new Uint8Array(0),
  vorbisSetup?: Uint8Array,
): LibraryPage {
  const codecFrames = packets.map((packet) => ({ data: packet, header: { vorbisSetup } }));
  return { data, codecFrames } as unknown as LibraryPage;
}

async function prepare(identity: Uint8Array, setup: Uint8Array): Promise<Prepared> {
  const index = idle.findIndex(
    (other) => sameBytes(other.identity, identity) && sameBytes(other.setup, setup),
  );
  if (index >= 0) return idle.splice(index, 1)[0];
  const { OggVorbisDecoder } = await import('@wasm-audio-decoders/ogg-vorbis');
  const library = new OggVorbisDecoder();
  await library.ready;
  return { library, identity, setup };
}

async function startVorbis(
  identity: Uint8Array,
  setup: Uint8Array,
  history: readonly Packet[],
): Promise<PacketDecoder> {
  const prepared = await prepare(identity, setup);
  let isPrimed = false;
  let isSound = false;

  async function run(page: LibraryPage): Promise<Float32Array[]> {
    isSound = false;
    const { channelData, errors } = await prepared.library.decodeOggPages([page]);
    if (errors.length > 0) throw new Error(errors[0].message);
    isSound = true;
    return channelData;
  }

  return {
    warmUp: bytesOfPackets(history),
    decode: async (packets) => {
      if (packets.some((packet) => packet.length > LARGEST_PACKET)) throw new Error('A packet is too large.');
      if (isPrimed) return run(libraryPage(packets));
      // A stream's first packet only primes the overlap. What a reused decoder gives for it is the last file's tail.
      await run(libraryPage(packets.slice(0, 1), identity, setup));
      isPrimed = true;
      return run(libraryPage(packets.slice(1)));
    },
    release() {
      if (isSound && idle.push(prepared) > MOST_IDLE) idle.shift();
    },
  };
}

/**
 * Each mode's block flag: 1 for long blocks. The modes end the setup header, after their number less one, so they
 * are read backwards from its framing bit, which spares parsing the codebooks (Vorbis I, section 4.2.4).
 */
function blockFlags(setup: Uint8Array): number[] {
  function field(start: number, width: number): number {
    let value = 0;
    for (let bit = start + width - 1; bit >= start; bit--)
      value = 2 * value + ((setup[bit >> 3] >> (bit & 7)) & 1);
    return value;
  }
  const lastByte = setup.findLastIndex((byte) => byte !== 0);
  const framingBit = 8 * lastByte + 31 - Math.clz32(setup[lastByte]);
  const flags: number[] = [];
  let count = 0;
  for (let at = framingBit - MODE_BITS; at > 0 && flags.length < MOST_MODES; at -= MODE_BITS) {
    if (field(at + 1, 32) !== 0 || field(at + 33, 8) >= MOST_MODES) break;
    flags.unshift(field(at, 1));
    if (field(at - 6, 6) === flags.length - 1) count = flags.length;
  }
  return flags.slice(flags.length - count);
}

function openVorbis(identity: Uint8Array, setup: Uint8Array): OggPacketCodec | undefined {
  const sizes = blockFlags(setup).map((flag) => 1 << ((identity[28] >> (4 * flag)) & 15));
  if (sizes.length === 0) return undefined;
  const modeMask = (1 << Math.ceil(Math.log2(sizes.length))) - 1;
  const sizeOf = (firstByte: number): number => sizes[(firstByte >> 1) & modeMask] ?? 0;
  return {
    // A packet gives the samples from the middle of the block before it to the middle of its own.
    lengthOf: (packet, previous) =>
      previous === undefined ? 0 : (sizeOf(previous) + sizeOf(packet[0])) >> 2,
    warmUpFrom: (at) => at - 1,
    start: (history) => startVorbis(identity, setup, history),
  };
}

/** From the identification header (Vorbis I specification, section 4.2.2). */
export function vorbisCodec(identity: Uint8Array): OggCodec {
  return {
    format: 'vorbis',
    sampleRate: viewOf(identity).getUint32(12, true),
    channelCount: identity[11],
    padding: 0,
    isHeader: (_, index) => index < 3,
    open: ([, , setup]) => openVorbis(identity, new Uint8Array(setup)),
  };
}
