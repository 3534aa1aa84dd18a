// What a recogniser is made of. The settings were chosen by cross-validation over training speakers: see docs/accuracy.md.
import type { AugmentSettings } from '../../audio/augment.js';
import { featureSettings } from '../../features/settings/presets.js';
import type { FeatureSettings } from '../../features/settings/settings.js';
import { clamp } from '../../numeric/clamp.js';
import type { CorpusAudit } from '../../corpus/audit/audit-corpus.js';

export const MODEL_NAMES = ['gmm', 'ivector', 'isv', 'jfa', 'fusion'] as const;
export type ModelName = (typeof MODEL_NAMES)[number];

export const SCORINGS = ['linear', 'llr'] as const;

export interface SystemRecipe {
  readonly kind: 'gmm' | 'gmm-llr' | 'isv' | 'jfa' | 'ivector' | 'supervector';
  /** How many of `COPIES` it trains on, beside the recordings themselves. */
  readonly copies: number;
}

export interface BranchRecipe {
  readonly name: string;
  readonly features: FeatureSettings;
  readonly systems: readonly SystemRecipe[];
}

/** An ordinary room, microphone and background, none of them extreme. */
const CHANNEL: AugmentSettings = {
  reverb: { probability: 0.6, rt60: [0.1, 0.6], directRatio: [0, 15] },
  channel: {
    probability: 0.9,
    ripple: [1, 4],
    tilt: [-1.5, 1.5],
    lowCut: [20, 150],
    highCut: [6000, 20_000],
  },
  noise: { probability: 0.8, snr: [12, 35], kinds: ['coloured', 'coloured', 'coloured', 'modulated', 'hum'] },
};

/** The augmented copies of each recording. One at another speed counts as another speaker. */
export const COPIES: readonly AugmentSettings[] = [
  CHANNEL,
  { ...CHANNEL, speed: { factor: 0.9 } },
  { ...CHANNEL, speed: { factor: 1.1 } },
];

/** How many of `COPIES` any of these branches trains on. */
export const copiesOf = (recipes: readonly BranchRecipe[]): number =>
  Math.max(...recipes.flatMap(({ systems }) => systems.map(({ copies }) => copies)));

/** With more speakers than this, made-up ones no longer repay their cost. */
const MANY_SPEAKERS = 1000;
const WIDE_RATE = 16_000;
const NARROW_RATE = 8000;

/** The highest rate, from 8 to 16 kHz, that nine tenths of the audio has. */
export function chooseSampleRate({ bySampleRate, seconds }: CorpusAudit): number {
  let below = 0;
  const ascending = bySampleRate.toSorted((a, b) => Number(a.name) - Number(b.name));
  const rate = ascending.find((share) => (below += share.seconds) > seconds / 10)?.name ?? WIDE_RATE;
  return clamp(Number(rate), NARROW_RATE, WIDE_RATE);
}

/** The `speaker` preset, with bands as wide at any rate as they are at 16 kHz. */
function speakerFeatures(sampleRate: number, changes: Partial<FeatureSettings> = {}): FeatureSettings {
  const preset = featureSettings('speaker');
  const mels = (rate: number): number => Math.log(1 + rate / 2 / 700);
  const share = mels(sampleRate) / mels(WIDE_RATE);
  return featureSettings(preset, {
    sampleRate,
    bands: Math.round(share * preset.bands),
    cepstra: Math.round(share * preset.cepstra),
    highFrequency: (preset.highFrequency * sampleRate) / WIDE_RATE,
    speechOnly: true,
    ...changes,
  });
}

export interface RecipeChoices {
  readonly model: ModelName;
  readonly scoring: (typeof SCORINGS)[number];
  readonly augment: boolean;
  readonly sampleRate: number;
  readonly speakers: number;
}

export function branchRecipes({
  model,
  scoring,
  augment,
  sampleRate,
  speakers,
}: RecipeChoices): BranchRecipe[] {
  const channelCopies = augment ? 1 : 0;
  const allCopies = augment && speakers <= MANY_SPEAKERS ? COPIES.length : channelCopies;
  const ivector: SystemRecipe = { kind: 'ivector', copies: allCopies };
  if (model !== 'fusion') {
    const kind = model === 'gmm' && scoring === 'llr' ? 'gmm-llr' : model;
    const copies = kind === 'ivector' || kind === 'jfa' ? allCopies : channelCopies;
    return [{ name: 'speech', features: speakerFeatures(sampleRate), systems: [{ kind, copies }] }];
  }
  return [
    // Quiet sounds tell speakers apart well, as long as the channel stays the same.
    {
      name: 'detailed',
      features: speakerFeatures(sampleRate, {
        speechRange: 45,
        speechMargin: 2,
        speechPadding: 0.1,
        dynamicRange: 100,
        preemphasis: 0,
      }),
      systems: [{ kind: 'supervector', copies: 0 }, ivector],
    },
    // A floor 57 dB under the peak hides the parts of the spectrum that noise and echo would change.
    {
      name: 'floored',
      features: speakerFeatures(sampleRate, {
        dynamicRange: 57,
        preemphasis: 0,
        window: 'hamming',
        windowSeconds: 0.02,
        speechRange: 40,
        speechMargin: 3,
      }),
      systems: [{ kind: 'supervector', copies: channelCopies }, ivector],
    },
  ];
}
