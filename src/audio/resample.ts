import { checkAudio, joinChunks, type Audio } from './audio.js';
import { BLOCK_SAMPLES } from './decoder.js';
import { resampler, type Resampler } from './resampler.js';

export function resampleSamples(samples: Float32Array, fromRate: number, toRate: number): Float32Array {
  if (fromRate === toRate) return samples;
  const converter = resampler(fromRate, toRate);
  return converter.apply({ start: 0, samples }, 0, converter.outputLength(samples.length));
}

/**
 * Converts to another rate with no delay, giving round(length × new rate / old rate) samples. The response is
 * flat to 91% of the lower Nyquist frequency and 120 dB down beyond it. Equal rates give the same arrays.
 */
export function resample(audio: Audio, sampleRate: number): Audio {
  checkAudio(audio);
  const channels = audio.channels.map((samples) => resampleSamples(samples, audio.sampleRate, sampleRate));
  return { sampleRate, channels };
}

/** Outputs `from` to `to` of a stream, equal to that slice of the resampled whole. */
export async function* resampleChunks(
  converter: Resampler,
  read: (from: number, to: number) => AsyncIterable<Float32Array[]>,
  from: number,
  to: number,
): AsyncGenerator<Float32Array[]> {
  const firstNeeded = (output: number): number => Math.max(0, converter.inputRange(output, output + 1)[0]);
  const step = Math.ceil(BLOCK_SAMPLES * Math.min(1, converter.ratio));
  // The chunks in `held` cover inputs `start` to `end`.
  let held: Float32Array[][] = [];
  let start = firstNeeded(from);
  let end = start;
  let next = from;

  function convert(until: number): Float32Array[] {
    const input = held.length === 1 ? held[0] : joinChunks(held);
    const output = input.map((samples) => converter.apply({ start, samples }, next, until));
    const spent = Math.min(firstNeeded(until), end) - start;
    held = [input.map((samples) => samples.subarray(spent))];
    start += spent;
    next = until;
    return output;
  }

  for await (const chunk of read(start, to === Infinity ? to : converter.inputRange(from, to)[1])) {
    held.push(chunk);
    end += chunk[0].length;
    while (next + step <= to && converter.inputRange(next, next + step)[1] <= end) yield convert(next + step);
  }
  const last = Math.min(to, converter.outputLength(end));
  while (next < last) yield convert(Math.min(next + step, last));
}
