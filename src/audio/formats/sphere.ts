// NIST SPHERE: a text header of `name -type value` lines, then the samples.
import type { ByteSource } from '../../core/io/files.js';
import { decodeUtf8 } from '../../core/text/text.js';
import { damaged, peek, tagAt, unsupported, type AudioSource, type Decoder } from '../decoder.js';
import { openWithFfmpeg } from './ffmpeg/ffmpeg.js';
import { integerType, pcmDecoder, SAMPLE_BYTES, type SampleType } from './pcm.js';

const LONGEST_HEADER = 1 << 16;
const CONVERT = 'Convert it with `sph2pipe -f wav FILE out.wav`, or with `w_decode` from NIST.';
const COMPANDED = new Map<string, SampleType>([
  ['ulaw', 'mulaw'],
  ['mu-law', 'mulaw'],
  ['alaw', 'alaw'],
]);

function readFields(source: ByteSource, size: number): Map<string, string> {
  const lines = size >= 16 && size <= LONGEST_HEADER ? decodeUtf8(source.read(0, size)).split('\n') : [];
  const end = lines.findIndex((line) => line.startsWith('end_head'));
  if (end < 0) throw damaged(source, 'The SPHERE header is damaged.');
  const words = lines.slice(2, end).map((line) => line.trim().split(/\s+/));
  return new Map(words.map(([name, , value = '']) => [name, value.toLowerCase()]));
}

export function openSphere(source: AudioSource): Decoder | Promise<Decoder> {
  const offset = Number.parseInt(tagAt(peek(source, 8, 8), 0, 8));
  const fields = readFields(source, offset);
  function count(name: string): number | undefined {
    const value = fields.get(name);
    if (value === undefined) return undefined;
    if (/^\d{1,15}(\.0*)?$/.test(value)) return Number(value);
    throw damaged(source, `The SPHERE header's ${name} is not a whole number.`);
  }

  const coding = fields.get('sample_coding') ?? 'pcm';
  const stated = count('sample_count');
  if (coding.startsWith('pcm,embedded-shorten'))
    return openWithFfmpeg(source, { format: 'sphere', length: stated });
  if (/embedded-|^pculaw$/.test(coding))
    throw unsupported(
      source,
      `Neither Sonorant nor ffmpeg can decode the SPHERE coding "${coding}".`,
      CONVERT,
    );

  const bytes = count('sample_n_bytes') ?? 2;
  const type = coding === 'pcm' ? integerType(bytes) : COMPANDED.get(coding);
  if (!type) throw damaged(source, 'The SPHERE header gives an unknown sample coding.');
  const order = fields.get('sample_byte_format') ?? '';
  const littleEndian = /^01(23?)?$/.test(order);
  if (SAMPLE_BYTES[type] > 1 && !littleEndian && !/^(3?2)?10$/.test(order))
    throw damaged(source, 'The SPHERE header gives no known byte order.');
  const channelCount = count('channel_count') ?? 1;
  const length = stated || Math.floor((source.size - offset) / (SAMPLE_BYTES[type] * channelCount));
  const sampleRate = count('sample_rate') ?? 0;
  return pcmDecoder(source, {
    format: 'sphere',
    sampleRate,
    channelCount,
    type,
    littleEndian,
    offset,
    length,
  });
}
