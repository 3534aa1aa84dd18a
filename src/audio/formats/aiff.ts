// AIFF and AIFF-C.
import type { ByteSource } from '../../core/io/files.js';
import { cutShort, damaged, tagAt, viewOf, type AudioSource, type Decoder } from '../decoder.js';
import { chunksOf, type Chunk } from './chunks.js';
import { integerType, pcmDecoder, SAMPLE_BYTES, type SampleType } from './pcm.js';

const NAMED_TYPES = new Map<string, SampleType>([
  ['fl32', 'f32'],
  ['fl64', 'f64'],
  ['alaw', 'alaw'],
  ['ulaw', 'mulaw'],
  ['raw ', 'u8'],
  ['in24', 'i24'],
  ['in32', 'i32'],
  ['42n1', 'i24'],
  ['42ni', 'i24'],
  ['23ni', 'i32'],
]);
const LITTLE_ENDIAN = ['sowt', '42n1', '42ni', '23ni'];
/** What sox states for the size of the samples when it writes to a pipe. ffmpeg states no size. */
const PIPED_BYTES = 0x7f000000;

/** An 80-bit float. The old Macintosh rates, such as 22,254.5 Hz, are rounded. */
function rateAt(view: DataView, at: number): number {
  return Math.round(view.getUint32(at + 2) * 2 ** (view.getUint16(at) - 16383 - 31));
}

function findChunks(source: ByteSource): { common: Uint8Array; sound: Chunk } {
  let common: Uint8Array | undefined;
  let sound: Chunk | undefined;
  for (const chunk of chunksOf(source, false)) {
    if (chunk.name === 'COMM' && chunk.size >= 18)
      common = source.read(chunk.offset, Math.min(chunk.size, 22));
    else if (chunk.name === 'SSND') sound = chunk;
    if (common && sound) return { common, sound };
  }
  throw damaged(source, `The AIFF file has no ${common ? 'SSND' : 'valid COMM'} chunk.`);
}

/** Undefined for a codec that is left to ffmpeg. */
export function openAiff(source: AudioSource): Decoder | undefined {
  const { common, sound } = findChunks(source);
  const view = viewOf(common);
  const [channelCount, stated, bits] = [view.getUint16(0), view.getUint32(2), view.getUint16(6)];
  const codec = tagAt(source.read(8, 4), 0) === 'AIFC' ? tagAt(common, 18).toLowerCase() : 'none';
  const isInteger = ['none', 'twos', 'sowt'].includes(codec);
  const type = isInteger ? integerType(Math.ceil(bits / 8)) : NAMED_TYPES.get(codec);
  if (!type && isInteger) throw damaged(source, `The AIFF header gives ${bits} bits a sample.`);
  if (!type) {
    if (!source.salvage) source.read(sound.offset + sound.size, 0);
    return undefined;
  }

  const offset = sound.offset + 8 + viewOf(source.read(sound.offset, 4)).getUint32(0);
  const frameBytes = SAMPLE_BYTES[type] * channelCount;
  const framesUpTo = (end: number): number => Math.max(0, Math.floor((end - offset) / frameBytes));
  const isPiped =
    sound.size === 0 || (stated === Math.floor(PIPED_BYTES / frameBytes) && stated > framesUpTo(source.size));
  const held = framesUpTo(isPiped ? source.size : sound.offset + sound.size);
  if (!isPiped && held < stated) throw cutShort(source, held, stated);
  const layout = { format: 'aiff', sampleRate: rateAt(view, 8), channelCount, type, offset };
  return pcmDecoder(source, {
    ...layout,
    littleEndian: LITTLE_ENDIAN.includes(codec),
    length: isPiped ? held : stated,
  });
}
