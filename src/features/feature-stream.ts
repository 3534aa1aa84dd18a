import { joinChunks } from '../audio/audio.js';
import { resampler } from '../audio/resampler.js';
import { SonorantError } from '../core/errors.js';
import { checkInteger } from '../core/options.js';
import { clamp } from '../numeric/clamp.js';
import { createAnalyser } from './analyser.js';
import { planFeatures } from './plan.js';
import { refuseSettings } from './settings/setting-rules.js';
import type { FeatureSettings } from './settings/settings.js';
import { createShaper, type FeatureBlock } from './shaper.js';
import { surveyedSettings } from './survey.js';

/** Features of mono audio that arrives in chunks. */
export interface FeatureStream {
  /** The frames that this chunk completes, which may be none. The chunk is not kept. */
  push(samples: Float32Array): FeatureBlock;
  /** Ends the audio, and returns the frames that were waiting for more. */
  finish(): FeatureBlock;
}

/**
 * A stream whose frames equal those of `computeFeatures` to the bit, however the audio is divided.
 * `sampleRate` is that of the chunks. Settings that need the whole utterance are refused by name.
 */
export function createFeatureStream(settings: FeatureSettings, sampleRate: number): FeatureStream {
  const plan = planFeatures(settings, sampleRate);
  const global: string[] = surveyedSettings(settings);
  if (settings.normalise !== 'none' && settings.normalise !== 'sliding') global.push('normalise');
  if (global.length > 0) {
    refuseSettings(
      `These settings need the whole utterance, so cannot be streamed: ${global.join(', ')}.`,
      'Turn them off, or use computeFeatures.',
    );
  }
  const convert = createConverter(sampleRate, plan.framing.sampleRate);
  const analyse = createAnalyser(plan);
  const shape = createShaper(plan);
  let finished = false;

  function feed(samples: Float32Array, last: boolean): FeatureBlock {
    if (finished) refuseSettings('The stream has finished.', 'Create another for the next recording.');
    if (!(samples instanceof Float32Array)) {
      throw new SonorantError('bad-data', {
        problem: 'The chunk is not a Float32Array.',
        remedy: "Push one channel's samples.",
      });
    }
    finished = last;
    return shape(analyse(convert(samples, last), last), last);
  }
  return { push: (samples) => feed(samples, false), finish: () => feed(new Float32Array(), true) };
}

/** Resamples chunks, holding back the outputs that depend on samples to come. */
function createConverter(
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
