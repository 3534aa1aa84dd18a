// The `sonorant` entry. It runs in browsers too. Whatever is listed here has to keep working for good.

// Basics
export { SonorantError, type ErrorCode, type ErrorDetails } from './core/errors.js';
export { defineTask, inlineExecutor, type Address, type Executor, type Task } from './core/executor.js';
export type { ByteSource } from './core/files.js';
export { matrixFromRows, type FloatArray, type Frames, type Matrix } from './core/matrix.js';
export { keyedRandom, type Random } from './core/random.js';
export { columnTexts, recordAt, tableFromColumns } from './core/table.js';
export type { Categories, Table, TextColumn } from './core/table.js';
export type { Dtype, NumberArray, Tensor, TypedArray } from './core/tensor.js';
export type { WorkEvent, WorkOptions } from './core/work.js';
export type { KernelVariant } from './numeric/kernel-set.js';
export { kernelVariant } from './numeric/kernels.js';

// Audio
export { toMono, type Audio } from './audio/audio.js';
export { augmentAudio } from './audio/augment.js';
export type { AugmentRange, AugmentSettings, NoiseKind } from './audio/augment/settings.js';
export { encodeWav, type EncodeWavOptions } from './audio/encode-wav.js';
export { openAudio } from './audio/open-audio.js';
export type { AudioInput, AudioReader, OpenAudioOptions, ReadAudioOptions } from './audio/open-audio.js';
export { readAudio } from './audio/read-audio.js';
export { resample } from './audio/resample.js';
export { SYNTHETIC_WORDS } from './audio/synthesis/lexicon.js';
export { synthesiseSpeech } from './audio/synthesis/synthesise-speech.js';
export type { SpokenUnit, SynthesiseSpeechOptions } from './audio/synthesis/synthesise-speech.js';
export type { SyntheticSpeech } from './audio/synthesis/synthesise-speech.js';
export { writeSyntheticCorpus, type SyntheticCorpusOptions } from './pipeline/synthetic-corpus.js';

// Corpora and alignments
export { alignRows, type AlignRowsOptions } from './corpus/alignments/align-rows.js';
export type { Alignment, Interval, Tier } from './corpus/alignments/alignment.js';
export { frameLabels, frameRange, type FrameTiming } from './corpus/alignments/frame-labels.js';
export { readAlignments } from './corpus/alignments/read-alignments.js';
export { segmentCorpus, type SegmentCorpusOptions } from './corpus/alignments/segment-corpus.js';
export { selectUtterances, utteranceAt } from './corpus/corpus.js';
export type { Corpus, CorpusKind, CorpusOptions, TimeAxis, Utterance } from './corpus/corpus.js';
export { readCorpus } from './corpus/read-corpus.js';
export { openUtterance, readUtterance } from './corpus/utterance-audio.js';
export { readUtteranceFeatures } from './corpus/utterance-features.js';
export { writeKaldiDirectory, type WriteKaldiOptions } from './corpus/write-kaldi.js';
export { writeManifest } from './corpus/write-manifest.js';
export { auditCorpus } from './pipeline/audit-corpus.js';
export type { AuditFindings, AuditShare, CorpusAudit } from './pipeline/audit-corpus.js';

// Features
export { storeFeatureSettings, storeTiming } from './data/store-timing.js';
export { computeFeatures, estimateBandwidth, featureShape } from './features/compute-features.js';
export type { Features } from './features/compute-features.js';
export { createFeatureStream, type FeatureStream } from './features/feature-stream.js';
export { frameTiming, type FeatureTiming } from './features/framing.js';
export { griffinLim, type GriffinLimOptions } from './features/griffin-lim.js';
export type { ComputeFeaturesOptions } from './features/passes.js';
export { FEATURE_PRESETS, featureSettings, type FeaturePreset } from './features/presets.js';
export { readFeatureSettings, type ReadFeatureSettingsOptions } from './features/read-settings.js';
export type { FeatureSettings } from './features/settings.js';
export type { FeatureBlock } from './features/shaper.js';
export { inverseStft, stft, type InverseStftOptions } from './features/stft.js';
export { extractFeatures } from './pipeline/extract-features.js';
export type { ExtractedFeatures, ExtractFeaturesOptions } from './pipeline/extract-features.js';
export type { AugmentedCopies } from './pipeline/extraction/augmented-copies.js';

// Stores
export { exportStore } from './pipeline/export-store.js';
export type { ExportedStore, ExportFormat, ExportStoreOptions } from './pipeline/export-store.js';
export { importStore, type ImportedStore, type ImportStoreOptions } from './pipeline/import-store.js';
export type { SkippedItem } from './store/build-store.js';
export { checkStore, type DamagedFile, type StoreCheck } from './store/check-store.js';
export { cleanCaches, type CleanedPath, type CleanReport } from './store/clean-caches.js';
export { isStore } from './store/description.js';
export { openStore } from './store/open-store.js';
export type { StoreReference } from './store/store-reference.js';
export type { Store, StoreArray, StoreDtype, StoreRange } from './store/store.js';
export type { StoreRows } from './store/stored-values.js';
export { writeStore, type StoreItem, type WriteStoreOptions } from './store/write-store.js';

// Splits and labels
export { decodeLabels, encodeLabels, fitLabelVocabulary } from './data/label-vocabulary.js';
export { loadLabelVocabulary, saveLabelVocabulary } from './data/label-vocabulary.js';
export type { LabelEncoding, LabelVocabulary } from './data/label-vocabulary.js';
export type { SplitSummary } from './data/splits/describe-split.js';
export type { GroupOptions } from './data/splits/groups.js';
export { overfitRows, selectClasses } from './data/splits/select-classes.js';
export type { ClassOptions, SelectClassesOptions } from './data/splits/select-classes.js';
export type { SplitSettings } from './data/splits/split-settings.js';
export { foldRows, splitRows } from './data/splits/split.js';
export type { DivisionOptions, FoldOptions, Split, SplitOptions } from './data/splits/split.js';
export { findLeaks, type LeakCheck, type LeakOptions, type LeakReport } from './pipeline/find-leaks.js';
export { splitCorpus, type SplitCorpusOptions, type SplitCorpusResult } from './pipeline/split-corpus.js';

// Batches
export type { NestedList } from './data/array-items.js';
export { arrayItems, type ArrayItemsOptions, type ItemValues } from './data/array-items.js';
export { batchItems, type Batch, type BatchOptions } from './data/batch-items.js';
export type { BatchOrder } from './data/batch-orders.js';
export type { BatchPlanOptions } from './data/batch-plan.js';
export { cacheDataset, type CacheOptions } from './data/cache.js';
export type { Collated, CollateOptions } from './data/collate.js';
export { contextItems, stackContext, type ContextOptions } from './data/context.js';
export { corpusItems, type CorpusItemsOptions } from './data/corpus-items.js';
export { cropItems, type CropOptions } from './data/crop.js';
export type { Batched, Dataset } from './data/dataset.js';
export { fitScaler, type FitScalerOptions } from './data/fit-scaler.js';
export type { FrameRateOptions } from './data/item-timing.js';
export type { ArraySpec, ArraySpecs, Item, Items, PadMode, TimeRange } from './data/items.js';
export { iterateBatches, type BatchIterator, type BatchState, type IterateOptions } from './data/iterate.js';
export { frameLabelItems, labelItems } from './data/label-items.js';
export type { FrameLabelOptions, LabelItemsOptions } from './data/label-items.js';
export type { LayoutOptions } from './data/layouts.js';
export { mapBatches, mapItems } from './data/map-items.js';
export type { MapItemsOptions, MapOptions, Mapper } from './data/map-items.js';
export { preloadItems, type PreloadOptions } from './data/preload.js';
export { loadScaler, saveScaler } from './data/scaler-file.js';
export { scaleFrames, scaleItems, unscaleFrames, type Scaler } from './data/scaler.js';
export { frameItems, segmentItems, sentenceItems } from './data/segments.js';
export type { Segments, SentenceOptions } from './data/segments.js';
export { selectItems, type ItemFilter } from './data/select-items.js';
export { specAugmentItems, type SpecAugmentOptions } from './data/spec-augment.js';
export { storeItems, type StoreItemsOptions } from './data/store-items.js';
export { batchStream, shuffleStream } from './data/streams.js';
export type { BatchStreamOptions, ShuffleStreamOptions } from './data/streams.js';
export { subsetItems, type SubsetOptions } from './data/subset-items.js';
export { augmentItems, featureItems } from './data/waveform-steps.js';

// Text to speech
export { loadCharacterVocabulary, saveCharacterVocabulary } from './data/tts/character-file.js';
export { decodeCharacters, encodeCharacters, fitCharacterVocabulary } from './data/tts/characters.js';
export type { CharacterVocabulary, EncodedText, TextNormalisation } from './data/tts/characters.js';
export { openPaddedTtsItems, type PaddedTtsOptions } from './data/tts/padded-items.js';
export { promptBatches, readPrompts } from './data/tts/prompts.js';
export type { PromptBatch, PromptBatches, PromptOptions } from './data/tts/prompts.js';
export { ttsBatches, unpadFrames, type TtsBatch, type TtsBatchOptions } from './data/tts/tts-batches.js';
export { ttsItems, type TtsItemsOptions } from './data/tts/tts-items.js';
export { fitTtsSetup, loadTtsSetup, saveTtsSetup, ttsAudio } from './data/tts/tts-setup.js';
export type { FitTtsSetupOptions, TtsSetup } from './data/tts/tts-setup.js';

// Pairs, DTW and ABX
export type { LeftOut, PairChoice } from './data/pairs/choose-pairs.js';
export type { DifferentWordSampling } from './data/pairs/different-word-pairs.js';
export { labelPairs, labelTriplets } from './data/pairs/label-pairs.js';
export type { LabelPairOptions, PairedItems, TripletOptions } from './data/pairs/label-pairs.js';
export type { PartnerOptions } from './data/pairs/label-partners.js';
export { readTokens, type ReadTokensOptions } from './data/pairs/read-tokens.js';
export type { WordPairSampling, WordWeighting } from './data/pairs/same-word-pairs.js';
export { readSuppliedPairs, type SuppliedPair } from './data/pairs/supplied-pairs.js';
export type { WordInputOptions } from './data/pairs/warp.js';
export { batchWordPairs, type WordPairBatchOptions } from './data/pairs/word-pair-batches.js';
export { summariseWordPairs } from './data/pairs/word-pair-summary.js';
export type { MeanAndDeviation, WordPairSummary } from './data/pairs/word-pair-summary.js';
export { openWordPairs, pairedTokens, wordPairAlignment, type WordPairs } from './data/pairs/word-pairs.js';
export type { AbxSubsampling } from './evaluation/abx-cells.js';
export type { AbxAveraging, AbxContrast } from './evaluation/abx-score.js';
export type { DtwDistance, DtwOptions } from './numeric/dtw-input.js';
export { dtw, dtwCost, frameDistances } from './numeric/dtw.js';
export type { DtwAlignment, DtwCost, DtwPaths } from './numeric/dtw.js';
export { abxError, type AbxOptions, type AbxResult } from './pipeline/abx.js';
export { alignWordPairs } from './pipeline/align-word-pairs.js';
export type { AlignedWordPairs, AlignWordPairsOptions } from './pipeline/align-word-pairs.js';
export { plotWordPair } from './pipeline/plot-word-pair.js';
export { realignWordPairs, type EmbedFrames, type RealignOptions } from './pipeline/realign-word-pairs.js';
export { sameDifferentPrecision } from './pipeline/same-different.js';
export type { SameDifferentOptions, SameDifferentResult } from './pipeline/same-different.js';

// The EM driver
export type { EmContribution, EmData, EmIteration, EmOptions, EmResult } from './em/contract.js';
export type { EmStatistics, EmSteps, EmUpdateContext, ShardReader, WidePart } from './em/contract.js';
export type { WideSteps } from './em/contract.js';
export { frameData } from './em/frame-data.js';
export type { FrameSource, StoreSubset } from './em/frame-source.js';
export { trainEm } from './em/train.js';

// Models
export type { FactorOptions } from './models/factors/train-subspace.js';
export { fullGmmLogLikelihoods, type FullGmm } from './models/full-gmm/full-gmm.js';
export { trainFullGmm, type FullGmmOptions } from './models/full-gmm/train-full-gmm.js';
export { adaptGmm, type AdaptOptions } from './models/gmm/adapt-gmm.js';
export { gmmLogLikelihoods, type Gmm } from './models/gmm/gmm.js';
export { gmmLikelihoodRatios } from './models/gmm/likelihood-ratio.js';
export { trainGmm, type GmmOptions } from './models/gmm/train-gmm.js';
export { extractIvectors, type IvectorExtractor } from './models/ivector/ivector.js';
export { trainIvector, type IvectorOptions } from './models/ivector/train-ivector.js';
export { linearMapModel, type Isv, type Jfa } from './models/jfa/jfa.js';
export { enrollOffsets, linearScores, testVectors } from './models/jfa/linear-scoring.js';
export type { EnrollOffsetsOptions, SpeakerOffsets } from './models/jfa/linear-scoring.js';
export { trainIsv, type IsvOptions } from './models/jfa/train-isv.js';
export { trainJfa, type JfaOptions, type JfaResult } from './models/jfa/train-jfa.js';
export { nearestCentres, type KMeans, type NearestCentres } from './models/kmeans/kmeans.js';
export { trainKMeans, type KMeansOptions } from './models/kmeans/train-kmeans.js';
export { loadModel, saveModel, type AnyModel, type FileInput } from './models/model-file.js';
export type { SpeakerLabels } from './models/speaker-labels.js';
export type { StatisticsSource } from './models/statistics/statistics-data.js';
export { readStatistics } from './models/statistics/statistics-store.js';
export { computeStatistics } from './models/statistics/statistics.js';
export type { BaumWelchOptions, BaumWelchStatistics } from './models/statistics/statistics.js';
export type { Ubm } from './models/statistics/ubm.js';
export { buildEmbeddings } from './pipeline/build-embeddings.js';
export type { BuildEmbeddingsOptions, BuiltEmbeddings } from './pipeline/build-embeddings.js';
export { buildStatistics } from './pipeline/build-statistics.js';
export type { BuildStatisticsOptions, BuiltStatistics } from './pipeline/build-statistics.js';
export type { Embedder } from './pipeline/embedders.js';
export type { StatisticsRange, StatisticsUnit } from './pipeline/statistics-items.js';

// Back ends
export { fitTransform, type TransformName, type TransformOptions } from './models/backend/fit-transform.js';
export { cosineScores, scoreVectors } from './models/backend/score-vectors.js';
export type { Backend, ScoreVectorsOptions } from './models/backend/score-vectors.js';
export { applyTransform, composeTransforms } from './models/backend/transform.js';
export type { TransformStep, VectorTransform } from './models/backend/transform.js';
export { readVectors, type VectorSource } from './models/backend/vector-source.js';
export type { Plda, SubspacePlda } from './models/plda/plda.js';
export { trainPlda, type PldaOptions } from './models/plda/train-plda.js';
export { trainSubspacePlda, type SubspacePldaOptions } from './models/plda/train-subspace-plda.js';
export { ppcaTransform, type Ppca } from './models/ppca/ppca.js';
export { trainPpca, type PpcaOptions } from './models/ppca/train-ppca.js';
export { scoreStores, type ScoreStoresOptions, type StoreScores } from './pipeline/score-stores.js';

// Evaluation
export { applyCalibration, fitCalibration } from './evaluation/calibration.js';
export type { Calibration, CalibrationOptions } from './evaluation/calibration.js';
export type { CostOptions, DetectionCost } from './evaluation/costs.js';
export type { EerInterval } from './evaluation/eer-interval.js';
export { equalErrorRate, type OperatingPoint } from './evaluation/error-curve.js';
export { evaluateTrials, type EvaluateOptions, type Evaluation } from './evaluation/evaluate.js';
export { labelScores, type LabelledTrials, type LabelScoresOptions } from './evaluation/label-scores.js';
export { readScores, readTrialList } from './evaluation/read-trials.js';
export type { ReadTrialsOptions, ScoreList, TrialList } from './evaluation/read-trials.js';
export { cohortStats, normaliseScores } from './evaluation/score-normalisation.js';
export type { CohortOptions, CohortStats, NormalisationStats } from './evaluation/score-normalisation.js';
export { falseAcceptThreshold, summariseImpostors } from './evaluation/threshold.js';
export type { ImpostorSummary, ThresholdChoice } from './evaluation/threshold.js';
export { trialsFromMatrix } from './evaluation/trials.js';
export type { LabelledScores, ScoreAxes, ScoredTrials, TrialPairs, Trials } from './evaluation/trials.js';
export { writeScores } from './evaluation/write-scores.js';

// Plots
export type { PlotOptions } from './report/chart.js';
export { plotAlignment, plotAttention } from './report/plot-alignment.js';
export type { AlignmentPlotOptions, AttentionPlotOptions } from './report/plot-alignment.js';
export { plotDet, type DetCurve } from './report/plot-det.js';
export { plotFeatures, plotSpectrogram } from './report/plot-features.js';
export type { FeaturePlotOptions, SpectrogramPlotOptions } from './report/plot-features.js';
export type { CorpusPart, RunReport } from './report/run-report.js';
export { writePlot } from './report/write-plot.js';
export { renderReport } from './report/write-report.js';

// Recognising speakers
export { identify, verify } from './pipeline/recogniser/decide.js';
export type { DecisionOptions, Identification, Verification } from './pipeline/recogniser/decide.js';
export { enroll, type Recording, type Speaker } from './pipeline/recogniser/enroll.js';
export { loadRecogniser, type Recogniser } from './pipeline/recogniser/recogniser.js';
export { encodeSpeakers, loadSpeakers, saveSpeakers } from './pipeline/recogniser/speaker-file.js';
export type { RunFiles } from './pipeline/run/outputs.js';
export { runExperiment } from './pipeline/run/run-experiment.js';
export type { Experiment, ExperimentOptions, Metrics } from './pipeline/run/run-experiment.js';
export type { Skipped as SkippedRecording } from './pipeline/scoring/extract-streams.js';
export type { MaybeLabelledTrials } from './pipeline/scoring/protocol.js';
export { scoreCorpus, type ScoreCorpusOptions, type ScoredCorpus } from './pipeline/scoring/score-corpus.js';
export type { StageTime } from './pipeline/stage-timer.js';
export type { Sizes as RecogniserSizes } from './pipeline/training/sizes.js';
export { trainRecogniser } from './pipeline/training/train-recogniser.js';
export type { TrainedRecogniser, TrainRecogniserOptions } from './pipeline/training/train-recogniser.js';
export type { Curve as TrainingCurve } from './pipeline/training/train-stream.js';
