import { checkInteger } from '../core/options.js';
import { clamp } from '../numeric/clamp.js';
import { joinChunks } from './audio.js';
import { resampler } from './resampler.js';

/** Resamples chunks, holding back the outputs that depend on samples to come. */
export function resampleStream(
  fromRate: number,
  toRate: number,
): (chunk: Float32Array, last: boolean) => Float32Array {
  if (fromRate === toRate) return (chunk) => chunk;
  const converter = resampler(checkInteger('sampleRate', fromRate, 1), toRate);
  let held: Float32Array = new Float32Array();
  let start = 0;
  let next = 0;
  return (chunk, last) => {
    const [samples] = joinChunks([[held], [chunk]]);
    const end = start + samples.length;
    let until = converter.outputLength(end);
    while (!last && until > next && converter.inputRange(until - 1, until)[1] > end) until--;
    const output = until > next ? converter.apply({ start, samples }, next, until) : new Float32Array();
    next = until;
    const spent = clamp(converter.inputRange(next, next + 1)[0], start, end) - start;
    held = samples.subarray(spent);
    start += spent;
    return output;
  };
}
