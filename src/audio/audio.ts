import { SonorantError } from '../core/errors.js';
import { checkInteger } from '../core/options.js';
import { formatCount } from '../core/text/text.js';
import { firstNonFinite } from '../numeric/samples.js';

/** Samples in memory: one array for each channel, all of one length. Full scale is 1. */
export interface Audio {
  readonly sampleRate: number;
  readonly channels: readonly Float32Array[];
}

/** The highest sample rate that a FLAC header can hold. */
export const HIGHEST_SAMPLE_RATE = 1_048_575;
export const MOST_CHANNELS = 256;

/** Refuses hand-made audio with a bad rate, no channel, uneven channels or samples that are not finite. */
export function checkAudio({ sampleRate, channels }: Audio): void {
  checkInteger('sampleRate', sampleRate, 1, HIGHEST_SAMPLE_RATE);
  checkInteger('The number of channels', channels.length, 1, MOST_CHANNELS);
  for (const samples of channels) {
    if (!(samples instanceof Float32Array) || samples.length !== channels[0].length) {
      throw new SonorantError('bad-data', {
        problem: 'The channels are not Float32Arrays of one length.',
        remedy: 'Give audio as { sampleRate, channels: [Float32Array, …] }.',
      });
    }
    const at = firstNonFinite(samples);
    if (at >= 0) {
      throw new SonorantError('bad-data', {
        problem: `Sample ${formatCount(at)} is ${samples[at]}.`,
        remedy: 'Give finite samples.',
        reason: 'not-finite',
      });
    }
  }
}

export function mixChannels(channels: readonly Float32Array[]): Float32Array {
  if (channels.length === 1) return channels[0];
  const mixed = new Float32Array(channels[0].length);
  for (const samples of channels) for (let i = 0; i < mixed.length; i++) mixed[i] += samples[i];
  for (let i = 0; i < mixed.length; i++) mixed[i] /= channels.length;
  return mixed;
}

/** The mean of the channels. For mono audio it returns the channel itself, not a copy. */
export function toMono(audio: Audio): Float32Array {
  return mixChannels(audio.channels);
}

/** One or more chunks, end to end, in new arrays. */
export function joinChunks(chunks: readonly (readonly Float32Array[])[]): Float32Array[] {
  const length = chunks.reduce((sum, chunk) => sum + chunk[0].length, 0);
  return chunks[0].map((_, channel) => {
    const joined = new Float32Array(length);
    let at = 0;
    for (const chunk of chunks) {
      joined.set(chunk[channel], at);
      at += chunk[channel].length;
    }
    return joined;
  });
}
