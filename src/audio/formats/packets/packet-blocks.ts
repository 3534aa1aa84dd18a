// Seeking in a format with no reliable index: count the packets before a sample, and decode only from there.
import { yieldToEvents } from '../../../core/work/executor.js';
import { damagedAt, emptyBlock, endOf, type AudioSource, type Block } from '../../decoder.js';
import { bytesOfPackets } from './packet-codec.js';
import type { Packet, PacketCodec, PacketDecoder, Place, Stretch } from './packet-codec.js';

/** From the start of the file, or from a place that it gave before. Its blocks stand for what is lost. */
export type PacketWalk = (place?: Place) => Iterable<Stretch | Block>;

const SECONDS_BETWEEN_PLACES = 10;
/** In samples, for every codec with a warm-up. */
const LONGEST_PACKET = 8192;

/** Divides packets where the decoder has to restart. */
function* groupsOf({ codec, packets }: Stretch, from: number): Generator<Packet[]> {
  let first = 0;
  for (let i = 1; i <= packets.length; i++) {
    const [last, next] = [packets[i - 1], packets.at(i)];
    const divides =
      !next ||
      (last.at < from && next.at + next.length > from) ||
      (codec.restarts && codec.warmUpFrom(last.at) !== codec.warmUpFrom(next.at));
    if (!divides) continue;
    yield packets.slice(first, i);
    first = i;
  }
}

/** Decodes groups of packets that come in order, of which any at the start may be passed over. */
function runningDecoder(source: AudioSource): {
  pass(codec: PacketCodec, packets: Packet[]): void;
  decode(codec: PacketCodec, packets: Packet[], position: number): Promise<Float32Array[]>;
  release(): void;
} {
  let [current, origin, history]: [PacketCodec | undefined, number, Packet[]] = [undefined, 0, []];
  let decoder: PacketDecoder | undefined;
  function release(): void {
    decoder?.release();
    decoder = undefined;
  }
  /** Returns the packets that come before these, as far back as a warm-up goes. */
  function pass(codec: PacketCodec, packets: Packet[]): Packet[] {
    const from = codec.warmUpFrom(packets[0].at);
    if (codec !== current || (codec.restarts && from !== origin)) release();
    const before = codec === current ? history.filter(({ at, length }) => at + length > from) : [];
    [current, origin, history] = [codec, from, before.concat(packets)];
    return before;
  }
  async function decode(codec: PacketCodec, packets: Packet[], position: number): Promise<Float32Array[]> {
    const before = pass(codec, packets);
    const isWarm = decoder !== undefined;
    decoder ??= await codec.start(before);
    const warmUp = isWarm ? [] : decoder.warmUp;
    const wanted = packets.reduce((sum, { length }) => sum + length, 0);
    try {
      const channels = await decoder.decode([...warmUp, ...bytesOfPackets(packets)]);
      const extra = (channels[0]?.length ?? 0) - wanted;
      if (extra === 0 || (extra > 0 && warmUp.length > 0)) return channels.map((all) => all.subarray(extra));
    } catch {
      // Reported below, as is a packet of the wrong length.
    }
    throw damagedAt(source, position, 'A packet cannot be decoded');
  }
  return { pass, decode, release };
}

/** The blocks from sample `from` on. They equal those samples of a read from the start, to the bit. */
export async function* packetBlocks(
  source: AudioSource,
  walk: PacketWalk,
  sampleRate: number,
  from: number,
): AsyncGenerator<Block> {
  const places = source.places as Place[];
  const resumed = places.findLast(
    ({ position, at, codec }) =>
      position <= from && at <= codec.warmUpFrom(at + from - position - LONGEST_PACKET),
  );
  const decoder = runningDecoder(source);
  let end = resumed?.position ?? 0;
  try {
    for (const step of walk(resumed)) {
      if ('channels' in step) {
        end = endOf(step);
        if (end > from) yield step;
        continue;
      }
      const { codec, start, skip, length, place } = step;
      const isDue = start + length >= (places.at(-1)?.position ?? 0) + SECONDS_BETWEEN_PLACES * sampleRate;
      if (place && isDue && from > 0) places.push(place);
      end = start + length;
      // Adding this turns a sample of the decoder's into a position in the recording.
      const shift = start - skip - step.packets[0].at;
      for (const packets of groupsOf(step, from - shift)) {
        const [first, last] = [packets[0], packets[packets.length - 1]];
        const [head, tail] = [first.at + shift, Math.min(last.at + last.length + shift, end)];
        if (from > 0 && tail <= from) {
          decoder.pass(codec, packets);
          continue;
        }
        const kept = Math.max(head, start);
        const channels = await decoder.decode(codec, packets, kept);
        if (kept < tail)
          yield { start: kept, channels: channels.map((all) => all.subarray(kept - head, tail - head)) };
      }
      if (isDue && end <= from) await yieldToEvents();
    }
    if (end <= from) yield emptyBlock(end);
  } finally {
    decoder.release();
  }
}
