// Vorbis, Opus and FLAC in Ogg: one stream, or several end to end.
import type { ByteSource } from '../../../core/io/files.js';
import { counted } from '../../../core/text/text.js';
import {
  checkLayout,
  cutShort,
  damaged,
  doubtAt,
  lostSamples,
  peek,
  tagAt,
  unsupported,
} from '../../decoder.js';
import type { AudioSource, Block, Decoder } from '../../decoder.js';
import { byteWindow } from '../byte-window.js';
import { packetBlocks } from '../packets/packet-blocks.js';
import type { Place, Stretch } from '../packets/packet-codec.js';
import { startsTag } from '../tags.js';
import type { OggCodec } from './ogg-codec.js';
import { flacCodec } from './ogg-flac.js';
import { findPageStart, isInterleaved, oggPages, type OggPage } from './ogg-pages.js';
import { lostPage, pageSteps, startStream, type OggStream } from './ogg-stream.js';
import { opusCodec } from './opus.js';
import { vorbisCodec } from './vorbis.js';

/** About what a seek costs, as seconds of decoding. */
const SEEK_SECONDS = { opus: 5, other: 0.5 };
/** Ambisonics with a demixing matrix (RFC 8486). */
const OPUS_PROJECTION = 3;

/** The codec whose stream a page begins, whatever its flags say. */
function codecOf(
  source: ByteSource,
  { packets: [first = new Uint8Array(0)] }: OggPage,
): OggCodec | undefined {
  const name = tagAt(first, 0, 8);
  if (name.startsWith('\x01vorbis') && first.length >= 30) return vorbisCodec(new Uint8Array(first));
  if (name === 'OpusHead' && first.length >= 19 && first[18] !== OPUS_PROJECTION)
    return opusCodec(new Uint8Array(first));
  return name.startsWith('\x7fFLAC') ? flacCodec(source, first) : undefined;
}

/** Checks a stream that has no more pages, and the bytes from there to `next`. Tags may follow it. */
function* endStream(source: AudioSource, stream: OggStream, next: number): Generator<Block> {
  const { position, end, hasEnded } = stream;
  const broken = end === next ? -1 : findPageStart(byteWindow(source), end);
  const isClean =
    (broken < 0 || broken >= next) && (hasEnded || end === next || startsTag(peek(source, end, 8)));
  if (!isClean) {
    const error = next === source.size && !hasEnded ? cutShort(source, position) : lostPage(source, position);
    yield* lostSamples(source, error, position, position, 1);
  } else if (!hasEnded) yield doubtAt(position, 'The Ogg stream stops without its end flag');
}

function* oggWalk(source: AudioSource, first: OggCodec, place?: Place): Generator<Stretch | Block> {
  let stream = place && ({ ...(place as Place & OggStream) } as OggStream | undefined);
  for (const page of oggPages(source, stream?.end)) {
    const kind = codecOf(source, page);
    const position = stream?.position ?? 0;
    if (kind || (page.isFirst && page.serial !== stream?.serial)) {
      if (stream) yield* endStream(source, stream, page.offset);
      if (kind?.sampleRate !== first.sampleRate || kind.channelCount !== first.channelCount) {
        const after = counted(position, 'sample');
        throw unsupported(source, `The rate, channel count or codec changes after ${after}.`);
      }
      stream = startStream(kind, page, position);
    }
    if (page.serial !== stream?.serial) throw lostPage(source, position);
    yield* pageSteps(source, stream, page);
  }
  if (stream) yield* endStream(source, stream, source.size);
}

/** Undefined for other codecs and for interleaved streams, such as video, which are left to ffmpeg. */
export function openOgg(source: AudioSource): Decoder | undefined {
  const [page] = oggPages(source);
  if (page?.offset !== 0) throw damaged(source, 'The first Ogg page is damaged or cut short.');
  const codec = codecOf(source, page);
  if (!codec || isInterleaved(source)) return undefined;
  const { format, sampleRate, channelCount } = codec;
  checkLayout(source, sampleRate, channelCount);
  return {
    format,
    sampleRate,
    channelCount,
    seekCost: sampleRate * SEEK_SECONDS[format === 'opus' ? format : 'other'],
    blocks: (from) => packetBlocks(source, (place) => oggWalk(source, codec, place), sampleRate, from),
  };
}
