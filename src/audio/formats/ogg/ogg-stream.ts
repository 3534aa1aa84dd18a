// One logical stream of an Ogg file: its headers, then the samples that each page stands for.
import type { SonorantError } from '../../../core/errors.js';
import { damaged, damagedAt, lostSamples, type AudioSource, type Block } from '../../decoder.js';
import type { Packet, Place, Stretch } from '../packets/packet-codec.js';
import type { OggCodec, OggPacketCodec } from './ogg-codec.js';
import type { OggPage } from './ogg-pages.js';

/** A longer jump is a live stream joined late, not a hole to fill. */
const LONGEST_LOSS_SECONDS = 600;

export interface OggStream {
  readonly kind: OggCodec;
  readonly serial: number;
  /** Until the first audio packet, which opens the codec. */
  headers: Uint8Array[];
  codec?: OggPacketCodec;
  position: number;
  at: number;
  /** Samples still to drop at the start. */
  padding: number;
  /** Of the last page, and the first byte of its last packet. */
  end: number;
  sequence: number;
  hasEnded: boolean;
  granule?: number;
  previous?: number;
  /** Whether the pages' numbers have jumped since the last audio. */
  hasJumped?: boolean;
}

export function startStream(
  kind: OggCodec,
  { serial, sequence, offset }: OggPage,
  position: number,
): OggStream {
  const page = { end: offset, sequence: sequence - 1, hasEnded: false };
  return { kind, serial, headers: [], position, at: 0, padding: kind.padding, ...page };
}

export const lostPage = (source: AudioSource, position: number): SonorantError =>
  damagedAt(source, position, 'An Ogg page is missing or fails its checksum');

function timePackets(codec: OggPacketCodec, stream: OggStream, packets: readonly Uint8Array[]): Packet[] {
  let { at, previous } = stream;
  return packets.map((bytes) => {
    const packet = { bytes, at, length: codec.lengthOf(bytes, previous) };
    at += packet.length;
    previous = bytes[0];
    return packet;
  });
}

const lengthOf = (packets: readonly Packet[]): number => packets.reduce((sum, { length }) => sum + length, 0);

/** Fills in for lost pages, and starts the decoder again at this one. Returns its whole packets. */
function* recover(
  source: AudioSource,
  stream: OggStream,
  codec: OggPacketCodec,
  page: OggPage,
  audio: readonly Uint8Array[],
): Generator<Block, Packet[]> {
  const { position, kind } = stream;
  const span = page.granule - (stream.granule ?? 0);
  const isRepeat = span <= 0;
  Object.assign(stream, { codec: { ...codec }, at: 0, previous: undefined });
  const packets = isRepeat ? [] : timePackets(codec, stream, audio.slice(page.beginsMidPacket ? 1 : 0));
  const missing = Math.max(0, span - lengthOf(packets) - stream.padding);
  if (missing <= LONGEST_LOSS_SECONDS * kind.sampleRate) stream.position += missing;
  if (!isRepeat) Object.assign(stream, { padding: 0, granule: page.granule - lengthOf(packets) });
  yield* lostSamples(source, lostPage(source, position), position, stream.position, kind.channelCount);
  return packets;
}

/**
 * Where a page holds more samples than its position accounts for, the rest are padding: at the end of the last
 * page, or else at the start of the first. A last page without the flag may pad only its last packet.
 */
function trim(
  stream: OggStream,
  page: OggPage,
  packets: readonly Packet[],
): { skip: number; length: number } {
  let length = lengthOf(packets);
  const excess = page.granule < 0 ? 0 : Math.max(0, length - (page.granule - (stream.granule ?? 0)));
  const mostAtEnd = page.isLast ? length : page.hasNext ? 0 : packets[packets.length - 1].length;
  if (excess <= mostAtEnd) length -= excess;
  else if (stream.granule === undefined) stream.padding += excess;
  const skip = Math.min(stream.padding, length);
  stream.padding -= skip;
  return { skip, length: length - skip };
}

/** Takes the stream's next page. */
export function* pageSteps(
  source: AudioSource,
  stream: OggStream,
  page: OggPage,
): Generator<Stretch | Block> {
  stream.hasJumped ||= page.sequence !== stream.sequence + 1;
  Object.assign(stream, { end: page.end, sequence: page.sequence, hasEnded: page.isLast });
  const audio = page.packets.filter((packet) => packet.length > 0);
  while (!stream.codec && audio.length > 0 && stream.kind.isHeader(audio[0], stream.headers.length))
    stream.headers.push(...audio.splice(0, 1));
  if (audio.length === 0) {
    if (stream.hasJumped && page.isLast) throw lostPage(source, stream.position);
    return;
  }
  stream.codec ??= stream.kind.open(stream.headers.splice(0));
  if (!stream.codec) throw damaged(source, 'The headers of the Ogg stream are damaged.');

  let packets = timePackets(stream.codec, stream, audio);
  // Wrong page numbers are harmless if the positions show that no sample is missing.
  if (stream.hasJumped && page.granule - (stream.granule ?? 0) !== lengthOf(packets))
    packets = yield* recover(source, stream, stream.codec, page, audio);
  stream.hasJumped = false;
  if (packets.length === 0) return;
  const { codec, position: start } = stream;
  const { skip, length } = trim(stream, page, packets);
  stream.position += length;
  stream.at += lengthOf(packets);
  stream.granule = page.granule;
  stream.previous = packets[packets.length - 1].bytes[0];
  const place: Place | undefined = page.endsMidPacket ? undefined : { ...stream, codec };
  yield { codec, packets, start, skip, length, place };
}
