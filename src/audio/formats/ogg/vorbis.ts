import type { OggVorbisDecoder } from '@wasm-audio-decoders/ogg-vorbis';
import { sameBytes } from '../../../core/arrays/bytes.js';
import { viewOf } from '../../decoder.js';
import type { OggCodec, PacketDecoder } from './ogg-codec.js';

type LibraryPage = Parameters<OggVorbisDecoder['decodeOggPages']>[0][number];

interface Prepared {
  readonly library: OggVorbisDecoder;
  readonly identity: Uint8Array;
  readonly setup: Uint8Array;
}

/** The size of the library's input buffer. */
const LARGEST_PACKET = 128 * 1024;
const MOST_IDLE = 2;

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
  return { library, identity: identity.slice(), setup: setup.slice() };
}

async function startVorbis([identity, , setup]: readonly Uint8Array[]): Promise<PacketDecoder> {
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

/** From the identification header (Vorbis I specification, section 4.2.2). */
export function vorbisCodec(identity: Uint8Array): OggCodec {
  return {
    format: 'vorbis',
    sampleRate: viewOf(identity).getUint32(12, true),
    channelCount: identity[11],
    padding: 0,
    isHeader: (_, index) => index < 3,
    start: startVorbis,
  };
}
