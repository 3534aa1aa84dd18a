// From chunks as they come to mono blocks of one length. All that follows sees only those, so no chunk size can matter.
import { HIGHEST_SAMPLE_RATE, mixChannels, MOST_CHANNELS } from '../../audio/audio.js';
import { channelComparer } from '../../audio/channels/compare-channels.js';
import { viewOf } from '../../audio/decoder.js';
import { decodeChannel, SAMPLE_BYTES } from '../../audio/formats/pcm.js';
import { SonorantError } from '../../core/errors.js';
import { checkChoice, checkInteger } from '../../core/options.js';
import { formatCount } from '../../core/text/text.js';
import { firstNonFinite } from '../../numeric/samples.js';
import type { Caution } from '../cautions.js';
import { PCM_FORMATS, SAMPLE_TYPES } from '../encoders/recording.js';
import { channelFor, checkChannel, COMPARED_SECONDS } from '../encoders/sound.js';
import type { LiveOptions } from './live-types.js';

export const BLOCKS_A_SECOND = 20;
/** Speech cannot be told apart in a narrower band than half of this. */
export const LEAST_SAMPLE_RATE = 4000;
const WHERE = 'the stream';

type Format = (typeof PCM_FORMATS)[number];

export interface LiveInput {
  /** The chunk's own bytes, if it is of the stream's format. The first chunk settles a format that was not given. */
  bytesOf(chunk: unknown): Uint8Array;
  secondsOf(byteCount: number): number;
  /** The blocks that these bytes complete. */
  blocks(bytes: Uint8Array): Generator<Float32Array>;
  /** What is left, to the last whole sample. */
  rest(): Float32Array;
  /** About the channels so far. */
  cautions(): readonly Caution[];
}

function formatOf(chunk: unknown, expected?: Format): Format {
  const own = chunk instanceof Int16Array ? 's16le' : chunk instanceof Float32Array ? 'f32le' : undefined;
  if (!own && !(chunk instanceof Uint8Array))
    throw new SonorantError('bad-option', {
      problem: 'The chunk is not samples.',
      remedy: 'Push a Float32Array, an Int16Array or a Uint8Array.',
    });
  const format = own ?? expected;
  if (format && format === (expected ?? format)) return format;
  throw new SonorantError('bad-option', {
    problem: format
      ? `The chunk holds ${format} samples, and the stream ${expected}.`
      : 'The chunk is bytes, and nothing says what they hold.',
    remedy: format ? 'Keep to one format.' : `Give \`format\`: one of ${PCM_FORMATS.join(', ')}.`,
  });
}

export function liveInput(options: LiveOptions): LiveInput {
  const { sampleRate, channelCount = 1 } = options;
  checkInteger('sampleRate', sampleRate, LEAST_SAMPLE_RATE, HIGHEST_SAMPLE_RATE);
  checkInteger('channelCount', channelCount, 1, MOST_CHANNELS);
  checkChannel(options.channel ?? 'mix', channelCount);
  const blockLength = Math.ceil(sampleRate / BLOCKS_A_SECOND);
  const comparer = channelComparer(sampleRate, options.channel === undefined ? channelCount : 1);
  let format = options.format === undefined ? undefined : checkChoice('format', options.format, PCM_FORMATS);
  let [found, cautions] = channelFor('same', WHERE);
  let pending: Uint8Array | undefined;
  let [filled, count] = [0, 0];

  const type = (): keyof typeof SAMPLE_BYTES => SAMPLE_TYPES[format ?? 'f32le'];
  const frameBytes = (): number => SAMPLE_BYTES[type()] * channelCount;

  function decode(bytes: Uint8Array): Float32Array {
    const encoding = { type: type(), littleEndian: true, channelCount };
    const channels = Array.from({ length: channelCount }, (_, c) =>
      decodeChannel(viewOf(bytes), c, encoding),
    );
    for (const samples of channels) {
      const at = firstNonFinite(samples);
      if (at < 0) continue;
      throw new SonorantError('bad-data', {
        problem: `Sample ${formatCount(count * blockLength + at)} of the stream is ${samples[at]}.`,
        remedy: 'Check the format, and give finite samples.',
        reason: 'not-finite',
      });
    }
    if (++count <= COMPARED_SECONDS * BLOCKS_A_SECOND) {
      comparer.add(channels);
      if (count % (BLOCKS_A_SECOND / 2) === 0) [found, cautions] = channelFor(comparer.relation(), WHERE);
    }
    const channel = options.channel ?? found;
    return channel === 'mix' ? mixChannels(channels) : channels[channel];
  }

  return {
    bytesOf(chunk) {
      format = formatOf(chunk, format);
      const { buffer, byteOffset, byteLength } = chunk as ArrayBufferView;
      return new Uint8Array(buffer, byteOffset, byteLength);
    },
    secondsOf: (byteCount) => byteCount / frameBytes() / sampleRate,
    *blocks(bytes) {
      pending ??= new Uint8Array(blockLength * frameBytes());
      for (let at = 0; at < bytes.length;) {
        const part = bytes.subarray(at, at + pending.length - filled);
        pending.set(part, filled);
        at += part.length;
        filled = (filled + part.length) % pending.length;
        if (filled === 0) yield decode(pending);
      }
    },
    rest: () => (pending ? decode(pending.subarray(0, filled)) : new Float32Array()),
    cautions: () => cautions,
  };
}
