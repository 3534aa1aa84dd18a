// Written by `npm run arguments` from the types of the exported functions. Do not edit.

import { checked } from '../core/arguments/checked.js';

import * as entry from '../entries/data.js';

import * as shapes from './shapes.js';

export * from '../entries/data.js';

/** @internal */ export const alignWordPairs = /* @__PURE__ */ checked('alignWordPairs', entry.alignWordPairs, { parameters: { tokens: shapes.Items, path: 'string', options: ['undefined', shapes.AlignWordPairsOptions] }, async: true });

/** @internal */ export const arrayItems = /* @__PURE__ */ checked('arrayItems', entry.arrayItems, { parameters: { arrays: 'object', options: ['undefined', shapes.ArrayItemsOptions] } });

/** @internal */ export const augmentItems = /* @__PURE__ */ checked('augmentItems', entry.augmentItems, { parameters: { items: shapes.Items, settings: shapes.AugmentSettings, options: ['undefined', { optional: { seed: 'number' } }] } });

/** @internal */ export const batchAlignedPairs = /* @__PURE__ */ checked('batchAlignedPairs', entry.batchAlignedPairs, { parameters: { pairs: [{ each: shapes.AlignedPair }, shapes.Items], options: [{ required: { order: 'string', column: 'string', classes: 'number', perClass: 'number' }, optional: { margin: 'number', scaler: shapes.Scaler, context: { optional: { left: 'number', right: 'number', pad: 'string' } }, batchesPerEpoch: 'number', last: 'string', seed: 'number', dtype: 'string', pad: 'string', minLength: 'number', lengthMultiple: 'number', layout: 'string', channels: { each: 'string' }, channelAxis: 'number', minWidth: 'number' } }, { required: { order: 'string', column: 'string' }, optional: { margin: 'number', scaler: shapes.Scaler, context: { optional: { left: 'number', right: 'number', pad: 'string' } }, size: 'number', last: 'string', seed: 'number', dtype: 'string', pad: 'string', minLength: 'number', lengthMultiple: 'number', layout: 'string', channels: { each: 'string' }, channelAxis: 'number', minWidth: 'number' } }, { required: { order: 'string', maxFrames: 'number' }, optional: { margin: 'number', scaler: shapes.Scaler, context: { optional: { left: 'number', right: 'number', pad: 'string' } }, buckets: 'number', size: 'number', last: 'string', seed: 'number', dtype: 'string', pad: 'string', minLength: 'number', lengthMultiple: 'number', layout: 'string', channels: { each: 'string' }, channelAxis: 'number', minWidth: 'number' } }, { required: { order: 'string', size: 'number' }, optional: { margin: 'number', scaler: shapes.Scaler, context: { optional: { left: 'number', right: 'number', pad: 'string' } }, replacement: 'boolean', last: 'string', seed: 'number', dtype: 'string', pad: 'string', minLength: 'number', lengthMultiple: 'number', layout: 'string', channels: { each: 'string' }, channelAxis: 'number', minWidth: 'number' } }, { required: { order: 'string', size: 'number' }, optional: { margin: 'number', scaler: shapes.Scaler, context: { optional: { left: 'number', right: 'number', pad: 'string' } }, weights: { each: 'number' }, column: 'string', batchesPerEpoch: 'number', last: 'string', seed: 'number', dtype: 'string', pad: 'string', minLength: 'number', lengthMultiple: 'number', layout: 'string', channels: { each: 'string' }, channelAxis: 'number', minWidth: 'number' } }, { required: { size: 'number' }, optional: { margin: 'number', scaler: shapes.Scaler, context: { optional: { left: 'number', right: 'number', pad: 'string' } }, order: 'string', last: 'string', seed: 'number', dtype: 'string', pad: 'string', minLength: 'number', lengthMultiple: 'number', layout: 'string', channels: { each: 'string' }, channelAxis: 'number', minWidth: 'number' } }] } });

/** @internal */ export const batchItems = /* @__PURE__ */ checked('batchItems', entry.batchItems, { parameters: { items: shapes.Items, options: [{ required: { order: 'string', column: 'string', classes: 'number', perClass: 'number' }, optional: { batchesPerEpoch: 'number', last: 'string', seed: 'number', dtype: 'string', pad: 'string', minLength: 'number', lengthMultiple: 'number', layout: 'string', channels: { each: 'string' }, channelAxis: 'number', minWidth: 'number' } }, { required: { order: 'string', column: 'string' }, optional: { size: 'number', last: 'string', seed: 'number', dtype: 'string', pad: 'string', minLength: 'number', lengthMultiple: 'number', layout: 'string', channels: { each: 'string' }, channelAxis: 'number', minWidth: 'number' } }, { required: { order: 'string', maxFrames: 'number' }, optional: { buckets: 'number', size: 'number', last: 'string', seed: 'number', dtype: 'string', pad: 'string', minLength: 'number', lengthMultiple: 'number', layout: 'string', channels: { each: 'string' }, channelAxis: 'number', minWidth: 'number' } }, { required: { order: 'string', size: 'number' }, optional: { replacement: 'boolean', last: 'string', seed: 'number', dtype: 'string', pad: 'string', minLength: 'number', lengthMultiple: 'number', layout: 'string', channels: { each: 'string' }, channelAxis: 'number', minWidth: 'number' } }, { required: { order: 'string', size: 'number' }, optional: { weights: { each: 'number' }, column: 'string', batchesPerEpoch: 'number', last: 'string', seed: 'number', dtype: 'string', pad: 'string', minLength: 'number', lengthMultiple: 'number', layout: 'string', channels: { each: 'string' }, channelAxis: 'number', minWidth: 'number' } }, { required: { size: 'number' }, optional: { order: 'string', last: 'string', seed: 'number', dtype: 'string', pad: 'string', minLength: 'number', lengthMultiple: 'number', layout: 'string', channels: { each: 'string' }, channelAxis: 'number', minWidth: 'number' } }] } });

/** @internal */ export const batchStream = /* @__PURE__ */ checked('batchStream', entry.batchStream, { parameters: { stream: { each: shapes.Item }, options: shapes.BatchStreamOptions } });

/** @internal */ export const batchWordPairs = /* @__PURE__ */ checked('batchWordPairs', entry.batchWordPairs, { parameters: { pairs: shapes.WordPairs, options: shapes.WordPairBatchOptions } });

/** @internal */ export const cacheDataset = /* @__PURE__ */ checked('cacheDataset', entry.cacheDataset, { parameters: { dataset: shapes.Batched, options: ['undefined', shapes.CacheOptions] } });

/** @internal */ export const contextItems = /* @__PURE__ */ checked('contextItems', entry.contextItems, { parameters: { items: shapes.Items, options: { optional: { left: 'number', right: 'number', pad: 'string', margin: 'number', array: ['string', { each: 'string' }] }, results: [[['leftOut', 'length', 'tokens', 'store', 'words', 'speakers', 'first', 'second', 'array', 'margin', 'dtw', 'realignments'], []], [['length', 'tokens', 'store', 'words', 'speakers', 'first', 'second', 'array', 'margin', 'dtw', 'realignments'], []]] } } });

/** @internal */ export const corpusItems = /* @__PURE__ */ checked('corpusItems', entry.corpusItems, { parameters: { corpus: shapes.Corpus, options: ['undefined', shapes.CorpusItemsOptions] }, async: true });

/** @internal */ export const cropItems = /* @__PURE__ */ checked('cropItems', entry.cropItems, { parameters: { items: shapes.Items, options: shapes.CropOptions } });

/** @internal */ export const decodeCharacters = /* @__PURE__ */ checked('decodeCharacters', entry.decodeCharacters, { parameters: { characterVocabulary: shapes.CharacterVocabulary, codes: { each: 'number' } } });

/** @internal */ export const decodeLabels = /* @__PURE__ */ checked('decodeLabels', entry.decodeLabels, { parameters: { labelVocabulary: shapes.LabelVocabulary, tensor: shapes.Tensor } });

/** @internal */ export const dtw = /* @__PURE__ */ checked('dtw', entry.dtw, { parameters: { first: shapes.AnyMatrix, second: shapes.AnyMatrix, options: ['undefined', shapes.DtwOptions] } });

/** @internal */ export const dtwCost = /* @__PURE__ */ checked('dtwCost', entry.dtwCost, { parameters: { first: shapes.AnyMatrix, second: shapes.AnyMatrix, options: ['undefined', shapes.DtwOptions] } });

/** @internal */ export const encodeCharacters = /* @__PURE__ */ checked('encodeCharacters', entry.encodeCharacters, { parameters: { vocabulary: shapes.CharacterVocabulary, text: 'string' } });

/** @internal */ export const encodeLabels = /* @__PURE__ */ checked('encodeLabels', entry.encodeLabels, { parameters: { vocabulary: shapes.LabelVocabulary, labels: { each: 'string' }, encoding: ['string', 'undefined'] } });

/** @internal */ export const featureItems = /* @__PURE__ */ checked('featureItems', entry.featureItems, { parameters: { items: shapes.Items, settings: shapes.FeatureSettings } });

/** @internal */ export const findLeaks = /* @__PURE__ */ checked('findLeaks', entry.findLeaks, { parameters: { given: { each: [shapes.Corpus, shapes.Store] }, options: ['undefined', shapes.LeakOptions] }, async: true, strict: ['balance', 'count', 'folds', 'largest', 'overfit', 'ratios', 'seed', 'shuffle', 'stratify'] });

/** @internal */ export const fitCharacterVocabulary = /* @__PURE__ */ checked('fitCharacterVocabulary', entry.fitCharacterVocabulary, { parameters: { texts: ['string', { each: 'string' }], options: ['undefined', shapes.TextNormalisation] } });

/** @internal */ export const fitLabelVocabulary = /* @__PURE__ */ checked('fitLabelVocabulary', entry.fitLabelVocabulary, { parameters: { labels: ['string', { each: 'string' }] } });

/** @internal */ export const fitScaler = /* @__PURE__ */ checked('fitScaler', entry.fitScaler, { parameters: { items: shapes.Items, options: ['undefined', shapes.FitScalerOptions] }, async: true });

/** @internal */ export const fitTtsSetup = /* @__PURE__ */ checked('fitTtsSetup', entry.fitTtsSetup, { parameters: { items: shapes.Items, options: ['undefined', shapes.FitTtsSetupOptions] }, async: true });

/** @internal */ export const foldRows = /* @__PURE__ */ checked('foldRows', entry.foldRows, { parameters: { table: shapes.Table, options: ['undefined', shapes.FoldOptions] }, strict: ['audio', 'balance', 'device', 'largest', 'overfit', 'ratios'] });

/** @internal */ export const frameDistances = /* @__PURE__ */ checked('frameDistances', entry.frameDistances, { parameters: { first: shapes.AnyMatrix, second: shapes.AnyMatrix, options: ['undefined', { optional: { distance: 'string' } }] } });

/** @internal */ export const frameItems = /* @__PURE__ */ checked('frameItems', entry.frameItems, { parameters: { items: shapes.Items } });

/** @internal */ export const frameLabelItems = /* @__PURE__ */ checked('frameLabelItems', entry.frameLabelItems, { parameters: { items: shapes.Items, alignments: { each: shapes.Alignment }, options: ['undefined', shapes.FrameLabelOptions] } });

/** @internal */ export const iterateBatches = /* @__PURE__ */ checked('iterateBatches', entry.iterateBatches, { parameters: { batches: shapes.Batched, options: ['undefined', shapes.IterateOptions] } });

/** @internal */ export const labelItems = /* @__PURE__ */ checked('labelItems', entry.labelItems, { parameters: { items: shapes.Items, column: 'string', options: ['undefined', shapes.LabelItemsOptions] } });

/** @internal */ export const labelPairs = /* @__PURE__ */ checked('labelPairs', entry.labelPairs, { parameters: { items: shapes.Items, options: ['undefined', shapes.LabelPairOptions] } });

/** @internal */ export const labelTriplets = /* @__PURE__ */ checked('labelTriplets', entry.labelTriplets, { parameters: { items: shapes.Items, options: ['undefined', shapes.TripletOptions] } });

/** @internal */ export const loadCharacterVocabulary = /* @__PURE__ */ checked('loadCharacterVocabulary', entry.loadCharacterVocabulary, { parameters: { path: 'string', options: ['undefined', shapes.TextOptions] } });

/** @internal */ export const loadLabelVocabulary = /* @__PURE__ */ checked('loadLabelVocabulary', entry.loadLabelVocabulary, { parameters: { path: 'string', options: ['undefined', shapes.TextOptions] } });

/** @internal */ export const loadScaler = /* @__PURE__ */ checked('loadScaler', entry.loadScaler, { parameters: { path: 'string' } });

/** @internal */ export const loadTtsSetup = /* @__PURE__ */ checked('loadTtsSetup', entry.loadTtsSetup, { parameters: { path: 'string' } });

/** @internal */ export const mapBatches = /* @__PURE__ */ checked('mapBatches', entry.mapBatches, { parameters: { batches: shapes.Batched, mapper: ['function', shapes.Address], options: ['undefined', shapes.MapOptions] } });

/** @internal */ export const mapItems = /* @__PURE__ */ checked('mapItems', entry.mapItems, { parameters: { items: shapes.Items, mapper: ['function', shapes.Address], options: ['undefined', shapes.MapItemsOptions] } });

/** @internal */ export const openPaddedTtsItems = /* @__PURE__ */ checked('openPaddedTtsItems', entry.openPaddedTtsItems, { parameters: { folder: 'string', options: ['undefined', shapes.PaddedTtsOptions] } });

/** @internal */ export const openWordPairs = /* @__PURE__ */ checked('openWordPairs', entry.openWordPairs, { parameters: { path: 'string', tokens: shapes.Items }, async: true });

/** @internal */ export const overfitRows = /* @__PURE__ */ checked('overfitRows', entry.overfitRows, { parameters: { table: shapes.Table, perClass: 'number', options: ['undefined', shapes.ClassOptions] }, strict: [] });

/** @internal */ export const pairedTokens = /* @__PURE__ */ checked('pairedTokens', entry.pairedTokens, { parameters: { pairs: shapes.WordPairs } });

/** @internal */ export const preloadItems = /* @__PURE__ */ checked('preloadItems', entry.preloadItems, { parameters: { items: shapes.Items, options: ['undefined', shapes.PreloadOptions] }, async: true });

/** @internal */ export const promptBatches = /* @__PURE__ */ checked('promptBatches', entry.promptBatches, { parameters: { prompts: { each: 'string' }, characters: ['undefined', shapes.CharacterVocabulary], options: ['undefined', shapes.PromptOptions] } });

/** @internal */ export const readPrompts = /* @__PURE__ */ checked('readPrompts', entry.readPrompts, { parameters: { path: 'string', options: ['undefined', shapes.TextOptions] } });

/** @internal */ export const readSuppliedPairs = /* @__PURE__ */ checked('readSuppliedPairs', entry.readSuppliedPairs, { parameters: { path: 'string', options: ['undefined', shapes.TextOptions] } });

/** @internal */ export const readTokens = /* @__PURE__ */ checked('readTokens', entry.readTokens, { parameters: { items: shapes.Items, path: 'string', options: ['undefined', shapes.ReadTokensOptions] }, async: true });

/** @internal */ export const realignWordPairs = /* @__PURE__ */ checked('realignWordPairs', entry.realignWordPairs, { parameters: { pairs: shapes.WordPairs, embed: 'function', options: ['undefined', shapes.RealignOptions] }, async: true });

/** @internal */ export const saveCharacterVocabulary = /* @__PURE__ */ checked('saveCharacterVocabulary', entry.saveCharacterVocabulary, { parameters: { path: 'string', vocabulary: shapes.CharacterVocabulary } });

/** @internal */ export const saveLabelVocabulary = /* @__PURE__ */ checked('saveLabelVocabulary', entry.saveLabelVocabulary, { parameters: { path: 'string', vocabulary: shapes.LabelVocabulary } });

/** @internal */ export const saveScaler = /* @__PURE__ */ checked('saveScaler', entry.saveScaler, { parameters: { path: 'string', scaler: shapes.Scaler } });

/** @internal */ export const saveTtsSetup = /* @__PURE__ */ checked('saveTtsSetup', entry.saveTtsSetup, { parameters: { path: 'string', ttsSetup: shapes.TtsSetup } });

/** @internal */ export const scaleFrames = /* @__PURE__ */ checked('scaleFrames', entry.scaleFrames, { parameters: { frames: shapes.Matrix, scaler: shapes.Scaler } });

/** @internal */ export const scaleItems = /* @__PURE__ */ checked('scaleItems', entry.scaleItems, { parameters: { items: shapes.Items, scaler: shapes.Scaler, options: ['undefined', { optional: { array: 'string' } }] } });

/** @internal */ export const segmentItems = /* @__PURE__ */ checked('segmentItems', entry.segmentItems, { parameters: { items: shapes.Items, segments: shapes.Segments } });

/** @internal */ export const selectClasses = /* @__PURE__ */ checked('selectClasses', entry.selectClasses, { parameters: { table: shapes.Table, options: ['undefined', shapes.SelectClassesOptions] }, strict: ['audio', 'device', 'folds', 'group', 'keepRecordings', 'overfit', 'ratios', 'shuffle', 'stratify'] });

/** @internal */ export const selectItems = /* @__PURE__ */ checked('selectItems', entry.selectItems, { parameters: { items: shapes.Items, which: ['function', { each: 'number' }] } });

/** @internal */ export const sentenceItems = /* @__PURE__ */ checked('sentenceItems', entry.sentenceItems, { parameters: { items: shapes.Items, options: shapes.SentenceOptions }, async: true });

/** @internal */ export const shuffleStream = /* @__PURE__ */ checked('shuffleStream', entry.shuffleStream, { parameters: { stream: 'list', options: ['undefined', shapes.ShuffleStreamOptions] } });

/** @internal */ export const specAugmentItems = /* @__PURE__ */ checked('specAugmentItems', entry.specAugmentItems, { parameters: { items: shapes.Items, given: ['undefined', shapes.SpecAugmentOptions] } });

/** @internal */ export const splitCorpus = /* @__PURE__ */ checked('splitCorpus', entry.splitCorpus, { parameters: { data: [shapes.Corpus, shapes.Store, shapes.StoreSubset], folder: 'string', options: ['undefined', shapes.SplitCorpusOptions] }, async: true, strict: [] });

/** @internal */ export const splitRows = /* @__PURE__ */ checked('splitRows', entry.splitRows, { parameters: { table: shapes.Table, options: ['undefined', shapes.SplitOptions] }, strict: ['audio', 'balance', 'device', 'folds', 'largest', 'overfit'] });

/** @internal */ export const stackContext = /* @__PURE__ */ checked('stackContext', entry.stackContext, { parameters: { frames: shapes.Matrix, options: shapes.ContextOptions } });

/** @internal */ export const storeItems = /* @__PURE__ */ checked('storeItems', entry.storeItems, { parameters: { store: ['string', shapes.Store], options: ['undefined', shapes.StoreItemsOptions] } });

/** @internal */ export const subsetItems = /* @__PURE__ */ checked('subsetItems', entry.subsetItems, { parameters: { items: shapes.Items, subset: shapes.Corpus, options: ['undefined', shapes.SubsetOptions] } });

/** @internal */ export const summariseWordPairs = /* @__PURE__ */ checked('summariseWordPairs', entry.summariseWordPairs, { parameters: { pairs: shapes.WordPairs, sampling: ['undefined', shapes.DifferentWordSampling] } });

/** @internal */ export const transcriptItems = /* @__PURE__ */ checked('transcriptItems', entry.transcriptItems, { parameters: { items: shapes.Items, options: ['undefined', shapes.TranscriptOptions] } });

/** @internal */ export const ttsAudio = /* @__PURE__ */ checked('ttsAudio', entry.ttsAudio, { parameters: { linear: shapes.Frames, setup: shapes.TtsSetup, options: ['undefined', shapes.GriffinLimOptions] } });

/** @internal */ export const ttsBatches = /* @__PURE__ */ checked('ttsBatches', entry.ttsBatches, { parameters: { items: shapes.Items, setup: shapes.TtsSetup, options: [{ required: { order: 'string', column: 'string', classes: 'number', perClass: 'number' }, optional: { batchesPerEpoch: 'number', last: 'string', seed: 'number', pad: 'string', dtype: 'string', minLength: 'number', reduction: 'number', paddedTargets: 'boolean' } }, { required: { order: 'string', column: 'string' }, optional: { size: 'number', last: 'string', seed: 'number', pad: 'string', dtype: 'string', minLength: 'number', reduction: 'number', paddedTargets: 'boolean' } }, { required: { order: 'string', maxFrames: 'number' }, optional: { buckets: 'number', size: 'number', last: 'string', seed: 'number', pad: 'string', dtype: 'string', minLength: 'number', reduction: 'number', paddedTargets: 'boolean' } }, { required: { order: 'string', size: 'number' }, optional: { replacement: 'boolean', last: 'string', seed: 'number', pad: 'string', dtype: 'string', minLength: 'number', reduction: 'number', paddedTargets: 'boolean' } }, { required: { order: 'string', size: 'number' }, optional: { weights: { each: 'number' }, column: 'string', batchesPerEpoch: 'number', last: 'string', seed: 'number', pad: 'string', dtype: 'string', minLength: 'number', reduction: 'number', paddedTargets: 'boolean' } }, { required: { size: 'number' }, optional: { order: 'string', last: 'string', seed: 'number', pad: 'string', dtype: 'string', minLength: 'number', reduction: 'number', paddedTargets: 'boolean' } }] } });

/** @internal */ export const ttsItems = /* @__PURE__ */ checked('ttsItems', entry.ttsItems, { parameters: { from: ['string', shapes.Store], options: ['undefined', shapes.TtsItemsOptions] } });

/** @internal */ export const unpadFrames = /* @__PURE__ */ checked('unpadFrames', entry.unpadFrames, { parameters: { tensor: shapes.Tensor, row: 'number', length: 'number' } });

/** @internal */ export const unscaleFrames = /* @__PURE__ */ checked('unscaleFrames', entry.unscaleFrames, { parameters: { frames: shapes.Matrix, scaler: shapes.Scaler } });

/** @internal */ export const wordPairAlignment = /* @__PURE__ */ checked('wordPairAlignment', entry.wordPairAlignment, { parameters: { pairs: shapes.WordPairs, pair: 'number' } });
