import { checkChoice } from '../../core/options.js';
import { checkFeatureSettings } from './setting-rules.js';
import type { FeatureSettings } from './settings.js';

/** The names that `featureSettings` takes. */
export const FEATURE_PRESETS = [
  'kaldi-mfcc',
  'kaldi-fbank',
  'librosa-mel',
  'librosa-mfcc',
  'whisper',
  'tacotron',
  'speaker',
] as const;
export type FeaturePreset = (typeof FEATURE_PRESETS)[number];

/** `compute-fbank-feats --dither=0`. */
const KALDI: FeatureSettings = {
  kind: 'mel',
  sampleRate: null,
  sampleScale: 32768,
  dither: 0,
  seed: 0,
  windowSeconds: 0.025,
  windowSamples: null,
  hopSeconds: 0.01,
  hopSamples: null,
  edges: 'snip',
  dropLastFrame: false,
  removeDc: true,
  preemphasis: 0.97,
  preemphasiseFrames: true,
  window: 'povey',
  periodicWindow: false,
  fftSize: null,
  power: 2,
  bands: 23,
  lowFrequency: 20,
  highFrequency: 0,
  melScale: 'kaldi',
  unitArea: false,
  log: 'ln',
  floor: 2 ** -23, // float32's epsilon
  dynamicRange: null,
  relativeLevel: false,
  logOffset: 0,
  logGain: 1,
  cepstra: 13,
  lifter: 22,
  energy: false,
  deltas: 0,
  deltaWidth: 2,
  normalise: 'none',
  normaliseVariance: false,
  slidingFrames: 300,
  detectSpeech: false,
  speechRange: 30,
  speechMargin: 4,
  speechVariation: 1.25,
  speechPadding: 0.02,
  speechOnly: false,
  linear: false,
};

/** `librosa.feature.melspectrogram`. */
const LIBROSA: FeatureSettings = {
  ...KALDI,
  sampleScale: 1,
  windowSeconds: null,
  hopSeconds: null,
  hopSamples: 512,
  edges: 'zeros',
  removeDc: false,
  preemphasis: 0,
  preemphasiseFrames: false,
  window: 'hann',
  periodicWindow: true,
  fftSize: 2048,
  bands: 128,
  lowFrequency: 0,
  melScale: 'slaney',
  unitArea: true,
  log: 'none',
  floor: 1e-10,
  cepstra: 20,
  lifter: 0,
};

const PRESETS: Readonly<Record<FeaturePreset, FeatureSettings>> = {
  'kaldi-mfcc': { ...KALDI, kind: 'cepstrum', energy: true },
  'kaldi-fbank': KALDI,
  'librosa-mel': LIBROSA,
  'librosa-mfcc': { ...LIBROSA, kind: 'cepstrum', log: 'db', dynamicRange: 80 },
  // OpenAI's log_mel_spectrogram, with no padding to 30 seconds.
  whisper: {
    ...LIBROSA,
    sampleRate: 16000,
    hopSamples: 160,
    edges: 'reflect',
    dropLastFrame: true,
    fftSize: 400,
    bands: 80,
    log: 'log10',
    dynamicRange: 80,
    logOffset: 4,
    logGain: 0.25,
  },
  // Wang et al., "Tacotron: Towards End-to-End Speech Synthesis" (2017), on librosa's frames and filters.
  tacotron: {
    ...LIBROSA,
    sampleRate: 24000,
    windowSeconds: 0.05,
    hopSeconds: 0.0125,
    hopSamples: null,
    preemphasis: 0.97,
    power: 1,
    bands: 80,
    log: 'ln',
    floor: 1e-5,
    linear: true,
  },
  speaker: {
    ...KALDI,
    kind: 'cepstrum',
    sampleRate: 16000,
    bands: 60,
    highFrequency: -400,
    floor: 1e-30, // only keeps the logarithm finite: dynamicRange is the floor that acts
    dynamicRange: 80,
    relativeLevel: true,
    cepstra: 40,
    lifter: 0,
    energy: true,
    deltas: 1,
    detectSpeech: true,
  },
};

const OTHER_UNIT = {
  windowSeconds: 'windowSamples',
  windowSamples: 'windowSeconds',
  hopSeconds: 'hopSamples',
  hopSamples: 'hopSeconds',
} as const;

/**
 * Complete, checked settings: a preset (or earlier settings) with some values changed. A window or hop given
 * in seconds replaces one in samples, and the other way round.
 */
export function featureSettings(
  preset: FeaturePreset | FeatureSettings,
  overrides: Partial<FeatureSettings> = {},
): FeatureSettings {
  const base = typeof preset === 'object' ? preset : PRESETS[checkChoice('preset', preset, FEATURE_PRESETS)];
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
  const replaced = Object.entries(OTHER_UNIT)
    .filter(([name]) => given.some(([key, value]) => key === name && value !== null))
    .map(([, other]): [string, null] => [other, null]);
  const settings = { ...base, ...Object.fromEntries([...replaced, ...given]) };
  // Off is recorded as absent, so that stores and models that predate the setting keep their fingerprints.
  if (settings.normaliseFirst === false) delete settings.normaliseFirst;
  return Object.freeze(checkFeatureSettings(settings));
}
