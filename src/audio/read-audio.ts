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
import type { AudioWarning } from './warnings.js';

/** A file's samples: one array for each channel. Full scale is 1. */
export interface DecodedAudio extends Audio {
  /** Present if there are any. Each also goes to `onEvent`. */
  readonly warnings?: readonly AudioWarning[];
}

/** Over all channels: 4 GiB of float32. */
const MOST_SAMPLES_IN_MEMORY = 2 ** 30;

/** A range of an open recording, in arrays of its own. */
export async function readRange(reader: AudioReader, options: ReadAudioOptions = {}): Promise<DecodedAudio> {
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
  const audio = { sampleRate: options.sampleRate ?? reader.sampleRate, channels: joinChunks(chunks) };
  return reader.warnings.length > 0 ? { ...audio, warnings: [...reader.warnings] } : audio;
}

/** Decodes a recording, or a part that equals that slice of the whole. Damage is an error, without `salvage`. */
export async function readAudio(
  input: AudioInput,
  options: ReadAudioOptions & OpenAudioOptions = {},
): Promise<DecodedAudio> {
  const reader = await openAudio(input, options);
  try {
    return await readRange(reader, options);
  } finally {
    reader.close();
  }
}
