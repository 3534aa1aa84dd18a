import { checkAudio, type Audio } from '../audio/audio.js';
import { resampleSamples } from '../audio/resample.js';
import { resampler } from '../audio/resampler.js';
import { checkedMix } from '../audio/warnings.js';
import { frameCount } from './spectra/framing.js';
import { addFrames, zeroMoments } from './normalise.js';
import { shapeSamples, type ComputeFeaturesOptions } from './passes.js';
import { planFeatures } from './plan.js';
import { featureSettings } from './settings/presets.js';
import { refuseSettings } from './settings/setting-rules.js';
import type { FeatureSettings } from './settings/settings.js';
import { dimensionsOf, finishBlock, type FeatureBlock } from './shaper.js';

/** The features of one utterance. */
export interface Features extends FeatureBlock {
  /** With a detector: see `estimateBandwidth`. */
  readonly bandwidth?: number;
}

/** The mean of the channels, at a given rate. */
function monoAt(audio: Audio, sampleRate: number, { onEvent }: ComputeFeaturesOptions): Float32Array {
  // Scanning the samples would take as long as their spectra do, and the frame energies show a bad one.
  const isPlain = audio.channels.length === 1 && audio.channels[0] instanceof Float32Array;
  checkAudio(isPlain ? { ...audio, channels: [new Float32Array()] } : audio);
  return resampleSamples(checkedMix(audio, { onEvent }), audio.sampleRate, sampleRate);
}

/**
 * The features of one recording, frames × dimensions. Channels are mixed, and the audio is resampled if the
 * settings name a rate. Audio too short for one frame is an error, as are channels that cancel.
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
  const { survey, block } = shapeSamples(plan, monoAt(audio, plan.framing.sampleRate, options), options);
  const moments = normalise === 'utterance' ? zeroMoments(block.features.cols) : undefined;
  if (moments) addFrames(moments, block.features, survey.speech?.includes(1) ? survey.speech : undefined);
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

/** Counts the frames of any number of samples at `sampleRate`, before `speechOnly` drops some. */
export function frameCounter(settings: FeatureSettings, sampleRate: number): (samples: number) => number {
  const { framing } = planFeatures(settings, sampleRate);
  const converter = framing.sampleRate === sampleRate ? undefined : resampler(sampleRate, framing.sampleRate);
  return (samples) => frameCount(framing, converter?.outputLength(samples) ?? samples);
}

/** The shape of the features of `samples` samples at `sampleRate`, before `speechOnly` drops any frames. */
export function featureShape(
  settings: FeatureSettings,
  samples: number,
  sampleRate: number,
): { readonly rows: number; readonly cols: number } {
  return {
    rows: frameCounter(settings, sampleRate)(samples),
    cols: dimensionsOf(planFeatures(settings, sampleRate)),
  };
}
