import { checkAudio, toMono, type Audio } from '../audio/audio.js';
import { resampleSamples } from '../audio/resample.js';
import { resampler } from '../audio/resampler.js';
import { SonorantError } from '../core/errors.js';
import { counted } from '../core/text.js';
import { createAnalyser } from './analyser.js';
import { frameCount, type Framing } from './framing.js';
import { addFrames, zeroMoments } from './normalise.js';
import { planFeatures } from './plan.js';
import { featureSettings } from './presets.js';
import { refuseSettings } from './setting-rules.js';
import type { FeatureSettings } from './settings.js';
import { createShaper, dimensionsOf, finishBlock, type FeatureBlock } from './shaper.js';
import { createSurveyor, statisticsMask } from './survey.js';

export interface ComputeFeaturesOptions {
  /** Keys the dither. With an item's id, the features equal those that `extractFeatures` stores for it. */
  readonly id?: string;
  /** A speech mask to use in place of the detector's: a value for each frame, 0 where there is no speech. */
  readonly speech?: ArrayLike<number>;
}

/** The features of one utterance. */
export interface Features extends FeatureBlock {
  /** With a detector: see `estimateBandwidth`. */
  readonly bandwidth?: number;
}

export function tooShort({ sampleRate, leastSamples }: Framing, samples: number): SonorantError {
  const needed = counted(Math.max(leastSamples, 1), 'sample');
  return new SonorantError('bad-data', {
    problem: `The audio is too short: it has ${counted(samples, 'sample')} at ${sampleRate} Hz, and a frame needs ${needed}.`,
    remedy: 'Give a longer recording.',
  });
}

/** The mean of the channels, at a given rate. */
function monoAt(audio: Audio, sampleRate: number): Float32Array {
  // Scanning the samples would take as long as their spectra do, and the frame energies show a bad one.
  const isPlain = audio.channels.length === 1 && audio.channels[0] instanceof Float32Array;
  checkAudio(isPlain ? { ...audio, channels: [new Float32Array()] } : audio);
  return resampleSamples(toMono(audio), audio.sampleRate, sampleRate);
}

/**
 * The features of one recording, frames × dimensions. Channels are mixed, and the audio is resampled if the
 * settings name a rate. Audio too short for one frame is an error.
 */
export function computeFeatures(
  audio: Audio,
  settings: FeatureSettings,
  options: ComputeFeaturesOptions = {},
): Features {
  const plan = planFeatures(settings, audio.sampleRate);
  const { normalise } = settings;
  if (normalise === 'speaker' || normalise === 'corpus') {
    refuseSettings(
      `One recording cannot be normalised by ${normalise}.`,
      'Use extractFeatures, or normalise by utterance.',
    );
  }
  const samples = monoAt(audio, plan.framing.sampleRate);
  const analysis = createAnalyser(plan, options.id)(samples, true);
  if (analysis.main.values.rows === 0) throw tooShort(plan.framing, samples.length);
  const surveyor = createSurveyor(plan, options.speech);
  surveyor.add(analysis);
  const survey = surveyor.finish();

  const block = createShaper(plan, survey)(analysis, true);
  const moments = normalise === 'utterance' ? zeroMoments(block.features.cols) : undefined;
  if (moments) addFrames(moments, block.features, statisticsMask(survey));
  const features = finishBlock(block, settings, moments);
  return survey.bandwidth === undefined ? features : { ...features, bandwidth: survey.bandwidth };
}

/**
 * The frequency in hertz above which a recording has been cut off, or half its rate if it has not. Telephone
 * audio upsampled to 16 kHz gives about 4,000. The resolution is 1/64 of the rate, and silence gives 0.
 */
export function estimateBandwidth(audio: Audio): number {
  const settings = featureSettings('kaldi-fbank', { bands: 1, detectSpeech: true });
  return computeFeatures(audio, settings).bandwidth ?? 0;
}

/** The shape of the features of `samples` samples at `sampleRate`, before `speechOnly` drops any frames. */
export function featureShape(
  settings: FeatureSettings,
  samples: number,
  sampleRate: number,
): { readonly rows: number; readonly cols: number } {
  const plan = planFeatures(settings, sampleRate);
  const rate = plan.framing.sampleRate;
  const length = rate === sampleRate ? samples : resampler(sampleRate, rate).outputLength(samples);
  return { rows: frameCount(plan.framing, length), cols: dimensionsOf(plan) };
}
