import { sliceSource } from '../../../core/io/files.js';
import { peek, tagAt, type AudioSource, type Decoder } from '../../decoder.js';
import { byteWindow } from '../byte-window.js';
import { packetBlocks, type PacketWalk } from '../packets/packet-blocks.js';
import { parseMp3Frame } from './mp3-frames.js';
import { mp3Walk } from './mp3-walk.js';

const ID3V1_BYTES = 128;
const SEEK_FRAMES = 32;

/** Undefined for layers I and II, free bit rates and AAC, which are left to ffmpeg. */
export function openMp3(source: AudioSource): Decoder | undefined {
  const layout = parseMp3Frame(peek(source, 0, 4));
  if (!layout) return undefined;
  const { sampleRate, channelCount } = layout;
  // A last frame that is short must not take its missing bytes from the tag.
  const tagStart = source.size - ID3V1_BYTES;
  const size = tagStart > 4 && tagAt(source.read(tagStart, 3), 0) === 'TAG' ? tagStart : source.size;
  const walk: PacketWalk = (place) =>
    mp3Walk(source, { window: byteWindow(sliceSource(source, 0, size)), size, layout }, place);
  return {
    format: 'mp3',
    sampleRate,
    channelCount,
    seekCost: SEEK_FRAMES * layout.length,
    blocks: (from) => packetBlocks(source, walk, sampleRate, from),
  };
}
