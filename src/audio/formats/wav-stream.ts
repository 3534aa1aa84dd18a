// A WAV file that is read once, as it is written: from a recorder, or through a pipe.
import { concatBytes } from '../../core/arrays/bytes.js';
import { SonorantError } from '../../core/errors.js';
import { memorySource } from '../../core/io/files.js';
import { tagAt, viewOf } from '../decoder.js';
import { isChunkName } from './chunks.js';
import { decodeChannel, SAMPLE_BYTES, type PcmEncoding } from './pcm.js';
import { startsTag } from './tags.js';
import { LEAST_GUESS } from './wav-size.js';
import { wavHeader, wavSampleType } from './wav.js';

const MOST_HEADER_BYTES = 1 << 24;
const REMEDY =
  'Convert it on the way with `ffmpeg -i INPUT -f wav -`, or describe bare samples with `raw` and `rawRate`.';

export interface WavStream {
  readonly sampleRate: number;
  readonly channelCount: number;
  /** Interleaved, as they arrive. */
  readonly samples: AsyncIterable<Float32Array>;
}

interface ByteReader {
  /** The next `count` bytes, or all that are left. They are not used up. */
  peek(count: number): Promise<Uint8Array>;
  /** Uses up `count` bytes or all that are left, in whole `unit`s. */
  take(count: number, unit?: number): AsyncGenerator<Uint8Array>;
}

function byteReader(chunks: AsyncIterable<Uint8Array>): ByteReader {
  const iterator = chunks[Symbol.asyncIterator]();
  let held: Uint8Array = new Uint8Array();
  async function peek(count: number): Promise<Uint8Array> {
    const parts = [held];
    for (let length = held.length; length < count;) {
      const next = await iterator.next();
      if (next.done) break;
      parts.push(next.value);
      length += next.value.length;
    }
    if (parts.length > 1) held = concatBytes(parts);
    return held.subarray(0, count);
  }
  async function* take(count: number, unit = 1): AsyncGenerator<Uint8Array> {
    for (let left = count; left >= unit && (await peek(unit)).length === unit;) {
      const part = held.subarray(0, Math.floor(Math.min(left, held.length) / unit) * unit);
      held = held.subarray(part.length);
      left -= part.length;
      yield part;
    }
  }
  return { peek, take };
}

async function skip(reader: ByteReader, count: number): Promise<void> {
  for (const parts = reader.take(count); !(await parts.next()).done;);
}

const isWav = (head: Uint8Array): boolean => /^(RIFF|RIFX|RF64|BW64)[^]{4}WAVE/.test(tagAt(head, 0, 12));

interface Layout extends PcmEncoding {
  readonly sampleRate: number;
  /** Bytes of audio, or Infinity if the writer did not know. */
  readonly size: number;
  /** Bytes of the file after its audio. */
  readonly trailer: number;
}

async function readLayout(reader: ByteReader, where: string): Promise<Layout> {
  const refuse = (problem: string): SonorantError =>
    new SonorantError('bad-file', { where, problem, remedy: REMEDY });
  const first = await reader.peek(12);
  if (first.length === 0)
    throw new SonorantError('bad-file', {
      where,
      problem: 'It is empty.',
      remedy: 'Check the program that writes it.',
    });
  if (!isWav(first)) throw refuse('It does not begin with a WAV header.');
  const little = tagAt(first, 0) !== 'RIFX';
  let at = 12;
  for (let head = await reader.peek(at + 8); tagAt(head, at) !== 'data'; head = await reader.peek(at + 8)) {
    if (head.length < at + 8 || !isChunkName(tagAt(head, at)))
      throw refuse('Its WAV header is cut short or damaged.');
    const size = viewOf(head).getUint32(at + 4, little);
    at += 8 + size + (size % 2);
    if (at > MOST_HEADER_BYTES) throw refuse('No audio begins in its first 16 MB.');
  }
  const source = memorySource(await reader.peek(at + 8), where);
  const header = wavHeader(source);
  const type = wavSampleType(source, header);
  if (!type) throw refuse('Its audio is compressed, which a stream cannot be.');
  await skip(reader, source.size);
  const { sampleRate, channelCount, littleEndian, data } = header;
  const size = data.size === 0 || data.size >= LEAST_GUESS ? Infinity : data.size;
  const trailer = Math.max(8 + viewOf(first).getUint32(4, little) - source.size - size, 0);
  return { sampleRate, channelCount, littleEndian, type, size, trailer: trailer < LEAST_GUESS ? trailer : 0 };
}

/** Resolves once the header has come. Files that follow one another are one stream. `where` names it in errors. */
export async function openWavStream(chunks: AsyncIterable<Uint8Array>, where: string): Promise<WavStream> {
  const reader = byteReader(chunks);
  const first = await readLayout(reader, where);
  const { sampleRate, channelCount } = first;

  async function* samples(): AsyncGenerator<Float32Array> {
    for (let layout = first; layout.sampleRate === sampleRate && layout.channelCount === channelCount;) {
      for await (const bytes of reader.take(layout.size, SAMPLE_BYTES[layout.type]))
        yield decodeChannel(viewOf(bytes), 0, { ...layout, channelCount: 1 });
      await skip(reader, layout.trailer);
      const next = await reader.peek(12);
      if (layout.size === Infinity || next.length < 8 || startsTag(next) || tagAt(next, 0) === 'LIST') return;
      // More audio than the header stated means that its size was a guess.
      layout = isWav(next) ? await readLayout(reader, where) : { ...layout, size: Infinity, trailer: 0 };
    }
    throw new SonorantError('bad-file', {
      where,
      problem: 'A second WAV file follows the first, at another rate or with other channels.',
      remedy: 'Convert them to one format.',
    });
  }
  return { sampleRate, channelCount, samples: samples() };
}
