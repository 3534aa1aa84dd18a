import { SonorantError } from '../core/errors.js';
import { checkChoice } from '../core/options.js';
import { counted, encodeUtf8 } from '../core/text/text.js';
import { warn, type WorkOptions } from '../core/work/work.js';
import { clamp } from '../numeric/clamp.js';
import { checkAudio, type Audio } from './audio.js';
import { viewOf } from './decoder.js';

export interface EncodeWavOptions extends Pick<WorkOptions, 'onEvent'> {
  /** `int16` by default. Integers are rounded without dither; samples past full scale clip, with a warning. */
  readonly encoding?: 'int16' | 'int24' | 'float32';
}

const SAMPLE_BYTES = { int16: 2, int24: 3, float32: 4 };

/** The bytes of a WAV file, up to the format's 4 GiB. */
export function encodeWav(audio: Audio, options: EncodeWavOptions = {}): Uint8Array<ArrayBuffer> {
  checkAudio(audio);
  const { sampleRate, channels } = audio;
  const encoding = checkChoice('encoding', options.encoding ?? 'int16', ['int16', 'int24', 'float32']);
  const width = SAMPLE_BYTES[encoding];
  const isFloat = encoding === 'float32';
  const frameBytes = width * channels.length;
  const dataBytes = frameBytes * channels[0].length;
  // Any codec but integer PCM takes a longer format chunk and a `fact` chunk.
  const headerBytes = isFloat ? 58 : 44;
  const size = headerBytes + dataBytes + (dataBytes % 2);
  if (size >= 2 ** 32) {
    throw new SonorantError('limit', {
      problem: 'The audio needs more than the 4 GiB that a WAV file can hold.',
      remedy: 'Write it in parts.',
    });
  }

  const bytes = new Uint8Array(size);
  const view = viewOf(bytes);
  function beginChunk(at: number, name: string, length: number): void {
    bytes.set(encodeUtf8(name), at);
    view.setUint32(at + 4, length, true);
  }
  beginChunk(0, 'RIFF', size - 8);
  bytes.set(encodeUtf8('WAVE'), 8);
  beginChunk(12, 'fmt ', isFloat ? 18 : 16);
  view.setUint16(20, isFloat ? 3 : 1, true);
  view.setUint16(22, channels.length, true);
  view.setUint32(24, sampleRate, true);
  view.setUint32(28, sampleRate * frameBytes, true);
  view.setUint16(32, frameBytes, true);
  view.setUint16(34, 8 * width, true);
  if (isFloat) {
    beginChunk(38, 'fact', 4);
    view.setUint32(46, channels[0].length, true);
  }
  beginChunk(headerBytes - 8, 'data', dataBytes);

  const scale = 2 ** (8 * width - 1);
  let clipped = 0;
  channels.forEach((samples, channel) => {
    for (let i = 0, at = headerBytes + channel * width; i < samples.length; i++, at += frameBytes) {
      if (isFloat) {
        view.setFloat32(at, samples[i], true);
        continue;
      }
      if (Math.abs(samples[i]) > 1) clipped++;
      const value = clamp(Math.floor(samples[i] * scale + 0.5), -scale, scale - 1);
      view.setUint16(at, value, true);
      if (width === 3) bytes[at + 2] = value >> 16;
    }
  });
  if (clipped > 0)
    warn(
      options,
      `Clipped ${counted(clipped, 'sample')} past full scale. Lower the level, or write float32.`,
    );
  return bytes;
}
