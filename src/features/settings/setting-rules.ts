import { SonorantError } from '../../core/errors.js';
import { checkChoice, checkInteger, checkNumber } from '../../core/options.js';
import {
  EDGE_RULES,
  FEATURE_KINDS,
  LOG_SCALES,
  MEL_SCALES,
  NORMALISATIONS,
  WINDOW_SHAPES,
  type FeatureSettings,
} from './settings.js';

export const MOST_FFT_SIZE = 65536;

/** What a setting may hold. Validation, flags and help are all made from these. */
export type SettingRule = {
  readonly help: string;
  readonly nullable?: boolean;
  readonly optional?: boolean;
} & (
  | { readonly type: 'boolean' }
  | { readonly type: 'choice'; readonly choices: readonly string[] }
  | { readonly type: 'integer' | 'number'; readonly least: number; readonly most: number }
);

const toggle = (help: string): SettingRule => ({ type: 'boolean', help });
const oneOf = (choices: readonly string[], help: string): SettingRule => ({ type: 'choice', choices, help });
const whole = (least: number, most: number, help: string): SettingRule => ({
  type: 'integer',
  least,
  most,
  help,
});
const real = (least: number, most: number, help: string): SettingRule => ({
  type: 'number',
  least,
  most,
  help,
});
const orNull = (rule: SettingRule): SettingRule => ({ ...rule, nullable: true });

export const SETTING_RULES: Readonly<Record<keyof FeatureSettings, SettingRule>> = {
  kind: oneOf(FEATURE_KINDS, 'what to compute'),
  sampleRate: orNull(whole(1000, 768000, "hertz to resample to (none: each file's own rate)")),
  sampleScale: real(1e-6, 2 ** 31, 'multiplies the samples, whose full scale is 1'),
  dither: real(0, 2 ** 31, 'deviation of the noise added to scaled samples'),
  seed: whole(0, Infinity, 'seed of every random draw'),
  windowSeconds: orNull(real(0.0001, 4, 'window length in seconds')),
  windowSamples: orNull(whole(2, MOST_FFT_SIZE, 'window length in samples')),
  hopSeconds: orNull(real(0.0001, 4, 'step between frames in seconds')),
  hopSamples: orNull(whole(1, MOST_FFT_SIZE, 'step between frames in samples')),
  edges: oneOf(EDGE_RULES, 'how frames meet the ends of the audio'),
  dropLastFrame: toggle('leave out the last frame'),
  removeDc: toggle("subtract each frame's mean"),
  preemphasis: real(0, 1, 'pre-emphasis coefficient'),
  preemphasiseFrames: toggle('pre-emphasise each frame alone'),
  window: oneOf(WINDOW_SHAPES, 'window shape'),
  periodicWindow: toggle('use a periodic window'),
  fftSize: orNull(whole(2, MOST_FFT_SIZE, 'any size that holds the window (none: a power of two)')),
  power: whole(1, 2, '1 for magnitudes, 2 for powers'),
  bands: whole(1, 1024, 'mel bands'),
  lowFrequency: real(0, Infinity, 'lower edge of the mel bands, in hertz'),
  highFrequency: real(-Infinity, Infinity, 'upper edge; 0 or less counts down from half the rate'),
  melScale: oneOf(MEL_SCALES, 'mel scale'),
  unitArea: toggle('give each mel filter the same area'),
  log: oneOf(LOG_SCALES, 'logarithm'),
  floor: real(1e-36, 1e36, 'least value that the logarithm is taken of'),
  dynamicRange: orNull(real(0, 1000, "floor, in decibels under the utterance's peak")),
  relativeLevel: toggle("measure from the utterance's own level"),
  logOffset: real(-1e6, 1e6, 'added to the logarithms'),
  logGain: real(1e-6, 1e6, 'then multiplies them'),
  cepstra: whole(1, 1024, 'cepstral coefficients, the zeroth included'),
  lifter: real(0, 1e6, 'cepstral lifter, or 0'),
  energy: toggle('put the frame energy in column 0'),
  deltas: whole(0, 3, 'orders of deltas to append'),
  deltaWidth: whole(1, 50, 'frames on each side of a delta'),
  normalise: oneOf(NORMALISATIONS, 'over what to subtract the mean'),
  normaliseVariance: toggle('also divide by the standard deviation'),
  normaliseFirst: { ...toggle('normalise before taking deltas, not after'), optional: true },
  slidingFrames: whole(2, 100000, 'window of sliding normalisation'),
  detectSpeech: toggle('add a speech mask and a bandwidth'),
  speechRange: real(0, 200, "decibels under the utterance's level that speech may be"),
  speechMargin: real(0, 200, 'decibels above the noise that speech must be'),
  speechVariation: real(0, 200, "decibels by which speech's spectral shape must vary"),
  speechPadding: real(0, 10, 'seconds kept on each side of speech'),
  speechOnly: toggle('keep only the speech frames'),
  linear: toggle('add the Fourier bins as the array "linear"'),
};

export function refuseSettings(problem: string, remedy: string): never {
  throw new SonorantError('bad-option', { problem, remedy });
}

function checkSetting(name: string, value: unknown, rule: SettingRule): void {
  if ((value === null && rule.nullable) || (value === undefined && rule.optional)) return;
  if (rule.type === 'choice') checkChoice(name, value as string, rule.choices);
  else if (rule.type === 'integer') checkInteger(name, value as number, rule.least, rule.most);
  else if (rule.type === 'number') checkNumber(name, value as number, rule.least, rule.most);
  else if (typeof value !== 'boolean')
    refuseSettings(`${name} is ${JSON.stringify(value)}.`, 'Give true or false.');
}

function checkCombination(settings: FeatureSettings): void {
  const { kind, bands, cepstra, windowSeconds, windowSamples, hopSeconds, hopSamples } = settings;
  if (windowSeconds !== null && windowSamples !== null) {
    refuseSettings('windowSeconds and windowSamples are both set.', 'Give one of them.');
  }
  if ((windowSeconds ?? windowSamples ?? settings.fftSize) === null) {
    refuseSettings('The window has no length.', 'Give windowSeconds, windowSamples or fftSize.');
  }
  if ((hopSeconds === null) === (hopSamples === null)) {
    refuseSettings('hopSeconds and hopSamples are both set, or neither is.', 'Give one of them.');
  }
  if (kind === 'cepstrum' && cepstra > bands) {
    refuseSettings(`${bands} bands cannot give ${cepstra} cepstra.`, 'Lower cepstra, or raise bands.');
  }
  const needsLog = {
    'kind cepstrum': kind === 'cepstrum',
    dynamicRange: settings.dynamicRange !== null,
    relativeLevel: settings.relativeLevel,
    logOffset: settings.logOffset !== 0,
    logGain: settings.logGain !== 1,
  };
  for (const [name, used] of Object.entries(needsLog)) {
    if (used && settings.log === 'none') {
      refuseSettings(
        `${name} needs a logarithm, but log is none.`,
        `Set log to ln, log10 or db, or drop ${name}.`,
      );
    }
  }
  for (const name of ['normaliseVariance', 'normaliseFirst'] as const) {
    if (settings[name] && settings.normalise === 'none')
      refuseSettings(`${name} is on, but normalise is none.`, 'Set normalise too, such as to utterance.');
  }
}

/** Refuses settings that are incomplete, unknown, out of range or at odds with each other. */
export function checkFeatureSettings(settings: FeatureSettings): FeatureSettings {
  if (typeof settings !== 'object' || settings === null) {
    refuseSettings('The feature settings are not an object.', 'Make them with featureSettings(preset).');
  }
  for (const name of Object.keys(settings)) {
    if (Object.hasOwn(SETTING_RULES, name)) continue;
    const names = Object.keys(SETTING_RULES).join(', ');
    refuseSettings(`There is no feature setting "${name}".`, `Choose from: ${names}.`);
  }
  for (const [name, rule] of Object.entries(SETTING_RULES)) {
    checkSetting(name, settings[name as keyof FeatureSettings], rule);
  }
  checkCombination(settings);
  return settings;
}
