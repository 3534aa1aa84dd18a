export { arrayItems, type ArrayItemsOptions, type ItemValues } from '../data/array-items.js';
export { batchItems, type Batch, type BatchOptions } from '../data/batch-items.js';
export type { BatchOrder } from '../data/batch-orders.js';
export type { BatchPlanOptions } from '../data/batch-plan.js';
export { cacheDataset, type CacheOptions } from '../data/cache.js';
export type { Collated, CollateOptions } from '../data/collate.js';
export { contextItems, stackContext, type ContextOptions } from '../data/context.js';
export { corpusItems, type CorpusItemsOptions } from '../data/corpus-items.js';
export { cropItems, type CropOptions } from '../data/crop.js';
export type { Batched, Dataset } from '../data/dataset.js';
export { fitScaler, type FitScalerOptions } from '../data/fit-scaler.js';
export type { FrameRateOptions } from '../data/item-timing.js';
export type { ArraySpec, ArraySpecs, Item, Items, PadMode, TimeRange } from '../data/items.js';
export { iterateBatches, type BatchIterator, type BatchState, type IterateOptions } from '../data/iterate.js';
export {
  frameLabelItems,
  labelItems,
  type FrameLabelOptions,
  type LabelItemsOptions,
} from '../data/label-items.js';
export type { LayoutOptions } from '../data/layouts.js';
export {
  mapBatches,
  mapItems,
  type MapItemsOptions,
  type MapOptions,
  type Mapper,
} from '../data/map-items.js';
export { preloadItems, type PreloadOptions } from '../data/preload.js';
export { loadScaler, saveScaler } from '../data/scaler-file.js';
export { scaleFrames, scaleItems, unscaleFrames, type Scaler } from '../data/scaler.js';
export {
  frameItems,
  segmentItems,
  sentenceItems,
  type Segments,
  type SentenceOptions,
} from '../data/segments.js';
export { selectItems, type ItemFilter } from '../data/select-items.js';
export { specAugmentItems, type SpecAugmentOptions } from '../data/spec-augment.js';
export { storeItems, type StoreItemsOptions } from '../data/store-items.js';
export {
  batchStream,
  shuffleStream,
  type BatchStreamOptions,
  type ShuffleStreamOptions,
} from '../data/streams.js';
export { subsetItems, type SubsetOptions } from '../data/subset-items.js';
export { augmentItems, featureItems } from '../data/waveform-steps.js';
