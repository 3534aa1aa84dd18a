// The `sonorant/data` entry: splits, batches, pairs and text, for any neural trainer.

// Splits and labels
export { decodeLabels, encodeLabels, fitLabelVocabulary } from '../data/items/label-vocabulary.js';
export { loadLabelVocabulary, saveLabelVocabulary } from '../data/items/label-vocabulary.js';
export type { LabelEncoding, LabelVocabulary } from '../data/items/label-vocabulary.js';
export type { SplitSummary } from '../data/splits/describe-split.js';
export type { GroupOptions } from '../data/splits/groups.js';
export { overfitRows, selectClasses } from '../data/splits/select-classes.js';
export type { ClassOptions, SelectClassesOptions } from '../data/splits/select-classes.js';
export type { SplitSettings } from '../data/splits/split-settings.js';
export { foldRows, splitRows } from '../data/splits/split.js';
export type { DivisionOptions, FoldOptions, Split, SplitOptions } from '../data/splits/split.js';
export { findLeaks, type LeakCheck, type LeakOptions, type LeakReport } from '../data/splits/find-leaks.js';
export { splitCorpus, type SplitCorpusOptions } from '../data/splits/split-corpus.js';
export type { SplitCorpusResult } from '../data/splits/split-record.js';

// Batches
export type { NestedList } from '../data/items/array-items.js';
export { arrayItems, type ArrayItemsOptions, type ItemValues } from '../data/items/array-items.js';
export { batchItems, type Batch, type BatchOptions } from '../data/batches/batch-items.js';
export type { BatchOrder } from '../data/batches/batch-orders.js';
export type { BatchPlanOptions } from '../data/batches/batch-plan.js';
export { cacheDataset, type CacheOptions } from '../data/steps/cache.js';
export type { Collated, CollateOptions } from '../data/batches/collate.js';
export { contextItems, stackContext, type ContextOptions } from '../data/steps/context.js';
export { corpusItems, type CorpusItemsOptions } from '../data/items/corpus-items.js';
export { cropItems, type CropOptions } from '../data/steps/crop.js';
export type { Batched, Dataset } from '../data/dataset/dataset.js';
export { fitScaler, type FitScalerOptions } from '../data/steps/fit-scaler.js';
export type { FrameRateOptions } from '../data/items/item-timing.js';
export type { ArraySpec, ArraySpecs, Item, Items, PadMode, TimeRange } from '../data/items/items.js';
export { iterateBatches, type BatchIterator, type IterateOptions } from '../data/batches/iterate.js';
export type { BatchState } from '../data/batches/batch-state.js';
export { labelItems, type LabelItemsOptions } from '../data/steps/label-items.js';
export { frameLabelItems, type FrameLabelOptions } from '../data/steps/frame-label-items.js';
export type { LayoutOptions } from '../data/batches/layouts.js';
export { mapBatches, mapItems } from '../data/steps/map-items.js';
export type { MapItemsOptions, MapOptions, Mapper } from '../data/steps/map-items.js';
export { preloadItems, type PreloadOptions } from '../data/steps/preload.js';
export { loadScaler, saveScaler } from '../data/steps/scaler-file.js';
export { scaleFrames, scaleItems, unscaleFrames, type Scaler } from '../data/steps/scaler.js';
export { frameItems, segmentItems, sentenceItems } from '../data/steps/segments.js';
export type { Segments, SentenceOptions } from '../data/steps/segments.js';
export { selectItems, type ItemFilter } from '../data/items/select-items.js';
export { specAugmentItems, type SpecAugmentOptions } from '../data/steps/spec-augment.js';
export { storeItems, type StoreItemsOptions } from '../data/items/store-items.js';
export { batchStream, shuffleStream } from '../data/batches/streams.js';
export type { BatchStreamOptions, ShuffleStreamOptions } from '../data/batches/streams.js';
export { subsetItems } from '../data/items/subset-items.js';
export type { SubsetOptions } from '../corpus/subset-rows.js';
export { augmentItems, featureItems } from '../data/steps/waveform-steps.js';

// Text to speech
export { loadCharacterVocabulary, saveCharacterVocabulary } from '../data/tts/character-file.js';
export { decodeCharacters, encodeCharacters, fitCharacterVocabulary } from '../data/tts/characters.js';
export type {
  CharacterVocabulary,
  EncodedText,
  TextNormalisation,
  TextUnits,
} from '../data/tts/characters.js';
export { openPaddedTtsItems, type PaddedTtsOptions } from '../data/tts/padded-items.js';
export { promptBatches, readPrompts } from '../data/tts/prompts.js';
export type { PromptBatch, PromptBatches, PromptOptions } from '../data/tts/prompts.js';
export { ttsBatches, unpadFrames, type TtsBatch, type TtsBatchOptions } from '../data/tts/tts-batches.js';
export { transcriptItems, type TranscriptOptions } from '../data/tts/transcripts.js';
export { ttsItems, type TtsItemsOptions } from '../data/tts/tts-items.js';
export { fitTtsSetup, loadTtsSetup, saveTtsSetup, ttsAudio } from '../data/tts/tts-setup.js';
export type { FitTtsSetupOptions, TtsSetup } from '../data/tts/tts-setup.js';

// Pairs, DTW and ABX
export { batchAlignedPairs, type AlignedPair, type AlignedPairOptions } from '../data/pairs/aligned-pairs.js';
export type { LeftOut, PairChoice } from '../data/pairs/choose-pairs.js';
export type { DifferentWordSampling } from '../data/pairs/different-word-pairs.js';
export { labelPairs, labelTriplets } from '../data/pairs/label-pairs.js';
export type { LabelPairOptions, PairedItems, TripletOptions } from '../data/pairs/label-pairs.js';
export type { PartnerOptions } from '../data/pairs/label-partners.js';
export { readTokens, type ReadTokensOptions } from '../data/tokens/read-tokens.js';
export type { WordPairSampling, WordWeighting } from '../data/pairs/same-word-pairs.js';
export { readSuppliedPairs, type SuppliedPair } from '../data/pairs/supplied-pairs.js';
export type { WordInputOptions } from '../data/pairs/warp.js';
export { batchWordPairs, type WordPairBatchOptions } from '../data/pairs/word-pair-batches.js';
export { summariseWordPairs } from '../data/pairs/word-pair-summary.js';
export type { MeanAndDeviation, WordPairSummary } from '../data/pairs/word-pair-summary.js';
export { openWordPairs, pairedTokens, wordPairAlignment, type WordPairs } from '../data/pairs/word-pairs.js';
export type { DtwDistance, DtwOptions } from '../numeric/dtw-input.js';
export { dtw, dtwCost, frameDistances } from '../numeric/dtw.js';
export type { DtwAlignment, DtwCost, DtwPaths } from '../numeric/dtw.js';
export { alignWordPairs } from '../data/pairs/align-word-pairs.js';
export type { AlignedWordPairs, AlignWordPairsOptions } from '../data/pairs/align-word-pairs.js';
export { realignWordPairs, type EmbedFrames, type RealignOptions } from '../data/pairs/realign-word-pairs.js';
