import { SonorantError } from '../core/errors.js';
import { counted } from '../core/text/text.js';
import { refuseSettings } from './settings/setting-rules.js';
import type { Frames } from '../core/arrays/matrix.js';
import { addColumns } from '../numeric/samples.js';
import type { Analysis } from './analyser.js';
import { BANDWIDTH_BANDS, bandwidthOf } from './bandwidth.js';
import { joinFrames } from './frame-blocks.js';
import { newFrames } from './frame-memory.js';
import { levelsOf } from './level.js';
import type { FeaturePlan } from './plan.js';
import type { FeatureSettings } from './settings/settings.js';
import { SPEECH_BANDS } from './speech-shapes.js';
import { findSpeech } from './speech.js';

/** Frames this many decibels above the noise set the level. */
export const LEVEL_MARGIN = 4;

/** What the features need to know of a whole utterance. */
export interface Survey {
  readonly frames: number;
  /** The largest values of the main and linear spectra. */
  readonly peak: number;
  readonly linearPeak: number;
  /** The frame energy of the utterance's louder part. */
  readonly level: number;
  readonly speech?: Uint8Array;
  readonly bandwidth?: number;
}

export interface Surveyor {
  add(analysis: Analysis): void;
  finish(): Survey;
}

/** The settings in use that make a frame depend on the whole utterance. */
export function surveyedSettings(settings: FeatureSettings): (keyof FeatureSettings)[] {
  return (['dynamicRange', 'relativeLevel', 'detectSpeech', 'speechOnly'] as const).filter(
    (name) => settings[name] !== null && settings[name] !== false,
  );
}

/** Adds the bandwidth's bands to the long-term spectrum, and returns the detector's. */
export function splitProbes(probes: Frames, longTerm?: Float64Array): Frames {
  const { rows, cols, data } = probes;
  const bands = newFrames(rows, SPEECH_BANDS);
  for (let t = 0; t < rows; t++) {
    for (let i = 0; i < SPEECH_BANDS; i++) bands.data[t * SPEECH_BANDS + i] = data[t * cols + i];
  }
  if (longTerm) addColumns(probes, SPEECH_BANDS, longTerm);
  return bands;
}

function checkedMask(mask: ArrayLike<number>, frames: number): Uint8Array {
  if (mask.length === frames) return Uint8Array.from(mask, (value) => (value ? 1 : 0));
  throw new SonorantError('bad-data', {
    problem: `The speech mask has ${counted(mask.length, 'frame')}, but the audio gives ${counted(frames, 'frame')}.`,
    remedy: 'Make the mask with the same window, hop and edges.',
  });
}

export function checkSpeechIsKnown({ speechOnly, detectSpeech }: FeatureSettings): void {
  if (!speechOnly || detectSpeech) return;
  refuseSettings(
    'speechOnly is on, but nothing says which frames are speech.',
    'Turn on detectSpeech, or supply a mask.',
  );
}

/** Keeps about ten numbers for each frame, so hours of audio fit. A `mask` replaces the detector's. */
export function createSurveyor({ settings, framing }: FeaturePlan, mask?: ArrayLike<number>): Surveyor {
  if (!mask) checkSpeechIsKnown(settings);
  const energies: Frames[] = [];
  const speechBands: Frames[] = [];
  const longTerm = new Float64Array(BANDWIDTH_BANDS);
  let frames = 0;
  let peak = -Infinity;
  let linearPeak = -Infinity;
  return {
    add({ main, linear, probes }) {
      frames += main.values.rows;
      peak = Math.max(peak, main.peak);
      linearPeak = Math.max(linearPeak, linear?.peak ?? -Infinity);
      if (settings.relativeLevel || (settings.energy && settings.dynamicRange !== null)) {
        energies.push({ rows: main.values.rows, cols: 1, data: main.energies });
      }
      if (probes) speechBands.push(splitProbes(probes.values, longTerm));
    },
    finish() {
      const level =
        energies.length > 0 ? levelsOf(joinFrames(energies.splice(0)).data, LEVEL_MARGIN).level : 0;
      const survey = { frames, peak, linearPeak, level, speech: mask && checkedMask(mask, frames) };
      if (speechBands.length === 0) return survey;
      const speech =
        survey.speech ??
        findSpeech(joinFrames(speechBands.splice(0)), framing.hop / framing.sampleRate, settings);
      return { ...survey, speech, bandwidth: bandwidthOf(longTerm, framing.sampleRate) };
    },
  };
}
