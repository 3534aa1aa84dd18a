// The `sonorant/features` entry: spectra and cepstra, of one recording or a corpus.
export { storeFeatureSettings, storeTiming } from '../extraction/store-timing.js';
export { computeFeatures, estimateBandwidth, featureShape } from '../features/compute-features.js';
export type { Features } from '../features/compute-features.js';
export { createFeatureStream } from '../features/feature-stream.js';
export type { FeatureStream, FeatureStreamOptions } from '../features/feature-stream.js';
export { frameTiming, type FeatureTiming } from '../features/spectra/framing.js';
export { griffinLim, type GriffinLimOptions } from '../features/spectra/griffin-lim.js';
export type { ComputeFeaturesOptions } from '../features/passes.js';
export { FEATURE_PRESETS, featureSettings, type FeaturePreset } from '../features/settings/presets.js';
export { readFeatureSettings, type ReadFeatureSettingsOptions } from '../features/settings/read-settings.js';
export type { FeatureSettings } from '../features/settings/settings.js';
export type { FeatureBlock } from '../features/shaper.js';
export { inverseStft, stft, type InverseStftOptions } from '../features/spectra/stft.js';
export { extractFeatures } from '../extraction/features/extract-features.js';
export type { ExtractedFeatures, ExtractFeaturesOptions } from '../extraction/features/extract-features.js';
export type { AugmentedCopies } from '../extraction/features/augmented-copies.js';
