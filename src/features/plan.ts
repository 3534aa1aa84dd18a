import {
  bandFilter,
  cosineFilters,
  identityFilters,
  melFilters,
  packFilters,
  type Filters,
} from './spectra/filters.js';
import { framingOf, type Framing } from './spectra/framing.js';
import { checkFeatureSettings } from './settings/setting-rules.js';
import type { FeatureSettings } from './settings/settings.js';
import { planSpectra, type SpectrumPlan } from './spectra/spectra.js';
import { BANDWIDTH_BANDS } from './bandwidth.js';
import { SPEECH_BAND_EDGES } from './speech-shapes.js';

const MOST_CACHED_PLANS = 16;

/** The tables that some settings need at one sample rate. */
export interface FeaturePlan {
  readonly settings: FeatureSettings;
  readonly framing: Framing;
  readonly main: SpectrumPlan;
  /** From the main spectra to the columns before deltas. With `energy`, the first is left for it. */
  readonly columns: Filters;
  readonly linear?: SpectrumPlan;
  /** The detector's bands, then the bandwidth's. */
  readonly probes?: SpectrumPlan;
  /** Mel bands so narrow that no Fourier bin falls in them. */
  readonly emptyBands: number;
}

/** Plain powers under a Hann window, so that the detector's thresholds hold whatever the features are. */
function planProbes(settings: FeatureSettings, framing: Framing): SpectrumPlan {
  const flat = (): number => 1;
  const width = framing.sampleRate / 2 / BANDWIDTH_BANDS;
  const filters = [
    ...SPEECH_BAND_EDGES.slice(1).map((high, i) => bandFilter(framing, SPEECH_BAND_EDGES[i], high, flat)),
    ...Array.from({ length: BANDWIDTH_BANDS }, (_, i) =>
      bandFilter(framing, i * width, (i + 1) * width, flat),
    ),
  ];
  const plain = { window: 'hann', removeDc: true, preemphasis: 0, power: 2, log: 'none' } as const;
  return planSpectra({ ...settings, ...plain }, framing, filters);
}

function makePlan(settings: FeatureSettings, sampleRate: number): FeaturePlan {
  const framing = framingOf(settings, sampleRate);
  const bins = identityFilters((framing.fftSize >> 1) + 1);
  const bands = settings.kind === 'spectrum' ? bins : melFilters(settings, framing);
  const columns = settings.kind === 'cepstrum' ? cosineFilters(settings) : identityFilters(bands.length);
  if (settings.energy) columns.splice(0, settings.kind === 'cepstrum' ? 1 : 0, { start: 0, weights: [] });
  return {
    settings,
    framing,
    main: planSpectra(settings, framing, bands),
    columns: packFilters(columns),
    linear: settings.linear ? planSpectra(settings, framing, bins) : undefined,
    probes: settings.detectSpeech ? planProbes(settings, framing) : undefined,
    emptyBands: bands.filter(({ weights }) => !weights.some((weight) => weight > 0)).length,
  };
}

const plans = new Map<string, FeaturePlan>();
const latest = new WeakMap<FeatureSettings, FeaturePlan>();

/** Making a plan takes longer than a short utterance does, so recent ones are kept. */
export function planFeatures(settings: FeatureSettings, audioRate: number): FeaturePlan {
  const sampleRate = settings?.sampleRate ?? audioRate;
  const known = latest.get(settings);
  if (known?.framing.sampleRate === sampleRate) return known;
  const key = JSON.stringify([settings, sampleRate]);
  let plan = plans.get(key);
  if (!plan) {
    if (plans.size >= MOST_CACHED_PLANS) plans.clear();
    plans.set(key, (plan = makePlan({ ...checkFeatureSettings(settings) }, audioRate)));
  }
  if (Object.isFrozen(settings)) latest.set(settings, plan);
  return plan;
}
