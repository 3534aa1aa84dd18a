export {
  computeFeatures,
  estimateBandwidth,
  featureShape,
  type Features,
} from '../features/compute-features.js';
export { createFeatureStream, type FeatureStream } from '../features/feature-stream.js';
export { frameTiming, type FeatureTiming } from '../features/framing.js';
export { griffinLim, type GriffinLimOptions } from '../features/griffin-lim.js';
export type { ComputeFeaturesOptions } from '../features/passes.js';
export { FEATURE_PRESETS, featureSettings, type FeaturePreset } from '../features/presets.js';
export { readFeatureSettings, type ReadFeatureSettingsOptions } from '../features/read-settings.js';
export type { FeatureSettings } from '../features/settings.js';
export type { FeatureBlock } from '../features/shaper.js';
export { inverseStft, stft, type InverseStftOptions } from '../features/stft.js';
export {
  extractFeatures,
  type ExtractedFeatures,
  type ExtractFeaturesOptions,
} from '../pipeline/extract-features.js';
export type { AugmentedCopies } from '../pipeline/extraction/augmented-copies.js';
export { storeFeatureSettings, storeTiming } from '../data/store-timing.js';
