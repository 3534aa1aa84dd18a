import { SonorantError } from '../core/errors.js';
import { formatCount } from '../core/text/text.js';
import { joinChunks, type Audio } from './audio.js';
import {
  openAudio,
  type AudioInput,
  type AudioReader,
  type OpenAudioOptions,
  type ReadAudioOptions,
} from './open-audio.js';

/** Over all channels: 4 GiB of float32. */
const MOST_SAMPLES_IN_MEMORY = 2 ** 30;

/** A range of an open recording, in arrays of its own. */
export async function readRange(reader: AudioReader, options: ReadAudioOptions = {}): Promise<Audio> {
  const chunks: Float32Array[][] = [];
  let total = 0;
  for await (const chunk of reader.chunks(options)) {
    chunks.push(chunk);
    total += chunk.length * chunk[0].length;
    if (total > MOST_SAMPLES_IN_MEMORY) {
      throw new SonorantError('limit', {
        problem: `The audio has more than ${formatCount(MOST_SAMPLES_IN_MEMORY)} samples, too many to hold at once.`,
        remedy: 'Read a part with start and end, or stream it with openAudio.',
      });
    }
  }
  return { sampleRate: options.sampleRate ?? reader.sampleRate, channels: joinChunks(chunks) };
}

/** Decodes a recording, or a part that equals that slice of the whole. Damaged audio is an error. */
export async function readAudio(
  input: AudioInput,
  options: ReadAudioOptions & OpenAudioOptions = {},
): Promise<Audio> {
  const reader = await openAudio(input, options);
  try {
    return await readRange(reader, options);
  } finally {
    reader.close();
  }
}
