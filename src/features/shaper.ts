import { rowRange, type Frames } from '../core/arrays/matrix.js';
import { callKernel } from '../numeric/kernels.js';
import type { Analysis } from './analyser.js';
import { deltaStep } from './deltas.js';
import { identityFilters, packFilters, type Filters } from './spectra/filters.js';
import { joinFrames, maskedRows, type FrameStep } from './frame-blocks.js';
import { newFrames } from './frame-memory.js';
import { normaliseRows, slidingStep, type Moments } from './normalise.js';
import type { FeaturePlan } from './plan.js';
import type { FeatureSettings } from './settings/settings.js';
import { BLOCK_FRAMES, logFactor } from './spectra/spectra.js';
import type { Survey } from './survey.js';

/** Some frames of an utterance. The arrays have the same number of rows. */
export interface FeatureBlock {
  /** Frames × dimensions. */
  readonly features: Frames;
  /** With the setting `linear`: frames × (fftSize / 2 + 1). */
  readonly linear?: Frames;
  /** With a detector or a supplied mask: 1 for each frame of speech, else 0. */
  readonly speech?: Uint8Array;
}

/** What logarithms are floored under, and measured from. */
export type Scale = Pick<Survey, 'peak' | 'linearPeak' | 'level'>;

/** Takes the analyses of an utterance in order. `last` marks the final one. `scale` stands in for a survey's. */
export type Shaper = (analysis: Analysis, last: boolean, scale?: Scale) => FeatureBlock;

/** Columns of the features. */
export function dimensionsOf({ columns, settings }: FeaturePlan): number {
  return columns[0] * (settings.deltas + 1);
}

/** A frame's sum of squares, on the scale of the spectra: as a magnitude if they are, and as its logarithm. */
function energyScale(settings: FeatureSettings): (energy: number) => number {
  const factor = logFactor(settings);
  return (energy) => {
    const power = energy * settings.sampleScale ** 2;
    const value = settings.power === 1 ? Math.sqrt(power) : power;
    return factor === 0 ? value : factor * Math.log(Math.max(value, settings.floor));
  };
}

function filterRows(input: Frames, floor: number, shift: number, filters: Filters): Frames {
  const output = newFrames(input.rows, filters[0]);
  for (let row = 0; row < input.rows; row += BLOCK_FRAMES) {
    const rows = Math.min(BLOCK_FRAMES, input.rows - row);
    const [from, to] = [input.data.subarray(row * input.cols), output.data.subarray(row * output.cols)];
    callKernel('filter_rows', rows, input.cols, from, floor, shift, ...filters, to);
  }
  return output;
}

/** Floors and shifts the logarithms, takes cepstra and adds the energy: the steps that treat each frame alone. */
function staticStep(
  { settings, columns, linear }: FeaturePlan,
  survey?: Scale,
): (analysis: Analysis) => FeatureBlock {
  const scaleEnergy = energyScale(settings);
  const level = scaleEnergy(survey?.level ?? 0);
  const perDecibel = (logFactor(settings) * settings.power * Math.LN10) / 20;
  const floorUnder = (peak = 0): number =>
    settings.dynamicRange === null ? -Infinity : peak - settings.dynamicRange * perDecibel;
  const shift = settings.logOffset * settings.logGain - (settings.relativeLevel ? level : 0);
  const asAnalysed = settings.dynamicRange === null && shift === 0;
  const sameColumns = settings.kind !== 'cepstrum' && !settings.energy;
  const bins = linear && !asAnalysed ? packFilters(identityFilters(linear.cols)) : undefined;

  return ({ main, linear }) => {
    const features =
      asAnalysed && sameColumns
        ? main.values
        : filterRows(main.values, floorUnder(survey?.peak), shift, columns);
    for (let t = 0; settings.energy && t < features.rows; t++) {
      features.data[t * features.cols] = Math.max(scaleEnergy(main.energies[t]), floorUnder(level)) + shift;
    }
    if (!linear) return { features };
    return {
      features,
      linear: bins ? filterRows(linear.values, floorUnder(survey?.linearPeak), shift, bins) : linear.values,
    };
  };
}

function contextSteps(plan: FeaturePlan): FrameStep[] {
  const { deltas, deltaWidth, normalise, slidingFrames, normaliseVariance, normaliseFirst } = plan.settings;
  const steps = deltas > 0 ? [deltaStep(deltas, deltaWidth)] : [];
  if (normalise !== 'sliding') return steps;
  const sliding = (cols: number): FrameStep => slidingStep(cols, slidingFrames, normaliseVariance);
  return normaliseFirst ? [sliding(plan.columns[0]), ...steps] : [...steps, sliding(dimensionsOf(plan))];
}

/** Every step after the spectra, up to but without `finishBlock`. Causal settings need no survey. */
export function createShaper(plan: FeaturePlan, survey?: Survey): Shaper {
  const shapeStatic = staticStep(plan, survey);
  const steps = contextSteps(plan);
  let waiting: Frames | undefined;
  let done = 0;
  return (analysis, last, scale) => {
    const shaped = (scale ? staticStep(plan, scale) : shapeStatic)(analysis);
    const features = steps.reduce((block, step) => step(block, last), shaped.features);
    // Steps with context hold frames back, and the linear spectrum waits with them.
    const linear = shaped.linear && joinFrames([waiting ?? rowRange(shaped.linear, 0, 0), shaped.linear]);
    waiting = linear && rowRange(linear, features.rows, linear.rows);
    done += features.rows;
    return {
      features,
      ...(linear && { linear: rowRange(linear, 0, features.rows) }),
      ...(survey?.speech && { speech: survey.speech.subarray(done - features.rows, done) }),
    };
  };
}

/** Normalises the features in place by the moments of their utterance, speaker or corpus, and drops non-speech. */
export function finishBlock(block: FeatureBlock, settings: FeatureSettings, moments?: Moments): FeatureBlock {
  const { features, linear, speech } = block;
  const statics = features.cols / (settings.normaliseFirst ? settings.deltas + 1 : 1);
  if (moments) normaliseRows(features.data, moments, settings.normaliseVariance, statics);
  if (!settings.speechOnly || !speech) return block;
  const kept = maskedRows(features, speech);
  return {
    features: kept,
    ...(linear && { linear: maskedRows(linear, speech) }),
    speech: new Uint8Array(kept.rows).fill(1),
  };
}
