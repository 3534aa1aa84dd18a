export {
  computeFeatures,
  estimateBandwidth,
  featureShape,
  type ComputeFeaturesOptions,
  type Features,
} from '../features/compute-features.js';
export { createFeatureStream, type FeatureStream } from '../features/feature-stream.js';
export { frameTiming, type FeatureTiming } from '../features/framing.js';
export { FEATURE_PRESETS, featureSettings, type FeaturePreset } from '../features/presets.js';
export { readFeatureSettings, type ReadFeatureSettingsOptions } from '../features/read-settings.js';
export type { FeatureSettings } from '../features/settings.js';
export type { FeatureBlock } from '../features/shaper.js';
