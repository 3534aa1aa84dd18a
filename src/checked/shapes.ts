// Written by `npm run arguments` from the types of the exported functions. Do not edit.

import type { RecordShape } from '../core/arguments/shape.js';

/** @internal */ export const Audio: RecordShape = { name: 'Audio', from: 'readAudio', required: { sampleRate: 'number', channels: { each: 'typed array' } } };

/** @internal */ export const AugmentSettings: RecordShape = { name: 'AugmentSettings', optional: { speed: { optional: { probability: 'number', factor: ['list', 'number'] } }, reverb: { optional: { probability: 'number', rt60: ['list', 'number'], directRatio: ['list', 'number'], folder: 'string' } }, channel: { optional: { probability: 'number', ripple: ['list', 'number'], tilt: ['list', 'number'], lowCut: ['list', 'number'], highCut: ['list', 'number'] } }, noise: { optional: { probability: 'number', snr: ['list', 'number'], kinds: { each: 'string' }, folder: 'string' } }, gain: { optional: { probability: 'number', decibels: ['list', 'number'] } } } };

/** @internal */ export const Random: RecordShape = { name: 'Random', from: 'keyedRandom', required: { uniform: 'function', integer: 'function', normal: 'function' } };

/** @internal */ export const EncodeWavOptions: RecordShape = { name: 'EncodeWavOptions', optional: { encoding: 'string', onEvent: 'function' } };

/** @internal */ export const ByteSource: RecordShape = { name: 'ByteSource', required: { name: 'string', size: 'number', read: 'function', close: 'function' } };

/** @internal */ export const OpenAudioOptions: RecordShape = { name: 'OpenAudioOptions', optional: { npyRate: 'number', salvage: 'boolean', onEvent: 'function' }, results: [[['source', 'kind', 'root', 'table'], ['origin', 'commandFolder', 'timeAxis', 'npyRate', 'maxOverrun', 'channel', 'salvage']], [['id', 'where', 'path'], ['start', 'end', 'channel', 'command', 'embeddedRow', 'timeAxis', 'npyRate', 'maxOverrun', 'salvage']]] };

/** @internal */ export const ReadAudioOptions: RecordShape = { name: 'ReadAudioOptions', optional: { start: 'number', end: 'number', channel: ['number', 'string'], sampleRate: 'number' }, results: [[['id', 'where', 'path'], ['start', 'end', 'channel', 'command', 'embeddedRow', 'timeAxis', 'npyRate', 'maxOverrun', 'salvage']]] };

/** @internal */ export const SynthesiseSpeechOptions: RecordShape = { name: 'SynthesiseSpeechOptions', required: { speaker: 'number', words: { each: 'string' } }, optional: { take: 'number', seed: 'number', sampleRate: 'number' } };

/** @internal */ export const TextColumn: RecordShape = { name: 'TextColumn', required: { name: 'string', bytes: 'typed array', offsets: 'typed array' } };

/** @internal */ export const Table: RecordShape = { name: 'Table', from: 'tableFromColumns', required: { length: 'number', columns: { each: TextColumn } } };

/** @internal */ export const Tier: RecordShape = { name: 'Tier', required: { name: 'string', intervals: { each: 'object' } } };

/** @internal */ export const Alignment: RecordShape = { name: 'Alignment', required: { name: 'string', source: 'string', tiers: { each: Tier } } };

/** @internal */ export const AlignRowsOptions: RecordShape = { name: 'AlignRowsOptions', optional: { tier: ['number', 'string'], skipUnaligned: 'boolean', onEvent: 'function' } };

/** @internal */ export const Passage: RecordShape = { name: 'Passage', required: { recording: 'string', text: 'string', start: 'number', end: 'number' } };

/** @internal */ export const Turn: RecordShape = { name: 'Turn', required: { recording: 'string', speaker: 'string', start: 'number', end: 'number' } };

/** @internal */ export const AttributeWordsOptions: RecordShape = { name: 'AttributeWordsOptions', optional: { keepPassages: 'boolean', onEvent: 'function' } };

/** @internal */ export const Table_2: RecordShape = { name: 'Table', from: 'tableFromColumns', required: { length: 'number', columns: { each: 'object' } } };

/** @internal */ export const Corpus: RecordShape = { name: 'Corpus', from: 'readCorpus', required: { source: 'string', root: 'string', table: Table_2 } };

/** @internal */ export const Executor: RecordShape = { name: 'Executor', from: 'threadExecutor', required: { concurrency: 'number', run: 'function', share: 'function', close: 'function' } };

/** @internal */ export const WorkOptions: RecordShape = { name: 'WorkOptions', optional: { executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const WriteKaldiOptions: RecordShape = { name: 'WriteKaldiOptions', optional: { plainPaths: 'boolean', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const Interval: RecordShape = { name: 'Interval', required: { start: 'number', end: 'number', label: 'string' } };

/** @internal */ export const FrameTiming: RecordShape = { name: 'FrameTiming', from: 'frameTiming', required: { frameShift: 'number' } };

/** @internal */ export const JoinOptions: RecordShape = { name: 'JoinOptions', optional: { names: { each: 'string' }, prefix: { each: 'string' }, weights: { each: 'number' }, until: 'string', seed: 'number', onEvent: 'function' } };

/** @internal */ export const Utterance: RecordShape = { name: 'Utterance', from: 'utteranceAt', required: { id: 'string', where: 'string', path: 'string' } };

/** @internal */ export const CorpusOptions: RecordShape = { name: 'CorpusOptions', optional: { root: 'string', replacePrefix: { required: { from: 'string', to: 'string' }, optional: {} }, pattern: 'string', allowCommands: 'boolean', timeAxis: 'string', npyRate: 'number', maxOverrun: 'number', channel: ['number', 'string'], salvage: 'boolean', executor: Executor, signal: 'object', onEvent: 'function', device: 'string', encoding: 'string' }, results: [[['source', 'kind', 'root', 'table'], ['origin', 'commandFolder', 'timeAxis', 'npyRate', 'maxOverrun', 'channel', 'salvage']], [['id', 'where', 'path'], ['start', 'end', 'channel', 'command', 'embeddedRow', 'timeAxis', 'npyRate', 'maxOverrun', 'salvage']]] };

/** @internal */ export const TextOptions: RecordShape = { name: 'TextOptions', optional: { encoding: 'string', onEvent: 'function' } };

/** @internal */ export const SegmentCorpusOptions: RecordShape = { name: 'SegmentCorpusOptions', optional: { skipLabels: { each: 'string' }, tier: ['number', 'string'], skipUnaligned: 'boolean', onEvent: 'function' } };

/** @internal */ export const SegmentTurnsOptions: RecordShape = { name: 'SegmentTurnsOptions', optional: { sharedNames: ['boolean', { each: 'string' }], minSeconds: 'number', maxSeconds: 'number', maxPause: 'number', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const SyntheticCorpusOptions: RecordShape = { name: 'SyntheticCorpusOptions', required: { speakers: 'number', utterances: 'number' }, optional: { wordsPerUtterance: 'number', sampleRate: 'number', seed: 'number' }, results: [[['kind', 'utterances', 'speakers', 'labels', 'seconds', 'shortestSeconds', 'longestSeconds', 'frames', 'columns', 'bySampleRate', 'byChannels', 'byFormat', 'bySpeaker', 'byLabel', 'unreadable', 'silent', 'clipped', 'duplicates', 'cut', 'incomplete', 'salvaged', 'cancel', 'independent'], []], [['speakers', 'utterances', 'speechSeconds'], ['credit']]] };

/** @internal */ export const WriteTurnsOptions: RecordShape = { name: 'WriteTurnsOptions', optional: { recordings: { each: { required: { id: 'string' } } } } };

/** @internal */ export const Items: RecordShape = { name: 'Items', from: 'storeItems', required: { get: 'function', arrays: 'object', idAt: 'function', lengthAt: 'function', table: 'function', length: 'number' } };

/** @internal */ export const SuppliedPair: RecordShape = { name: 'SuppliedPair', required: { first: 'string', second: 'string' } };

/** @internal */ export const AlignWordPairsOptions: RecordShape = { name: 'AlignWordPairsOptions', optional: { margin: 'number', restart: 'boolean', word: 'string', speaker: 'string', pairs: { each: SuppliedPair }, count: 'number', maxPerWord: 'number', weighting: 'string', seed: 'number', distance: 'string', band: 'number', array: 'string', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' }, results: [[['leftOut', 'length', 'tokens', 'store', 'words', 'speakers', 'first', 'second', 'array', 'margin', 'dtw', 'realignments'], []], [['length', 'tokens', 'store', 'words', 'speakers', 'first', 'second', 'array', 'margin', 'dtw', 'realignments'], []]] };

/** @internal */ export const ArrayItemsOptions: RecordShape = { name: 'ArrayItemsOptions', optional: { table: Table, untimed: { each: 'string' } } };

/** @internal */ export const Matrix: RecordShape = { name: 'Matrix', from: 'matrixFromRows', required: { rows: 'number', cols: 'number', data: 'typed array' } };

/** @internal */ export const AlignedPair: RecordShape = { name: 'AlignedPair', required: { x1: [{ each: ['boolean', 'list', 'number'] }, Matrix], x2: [{ each: ['boolean', 'list', 'number'] }, Matrix], y: ['boolean', 'number', { each: ['boolean', 'number'] }] } };

/** @internal */ export const Scaler: RecordShape = { name: 'Scaler', from: 'loadScaler', required: { offset: { each: 'number' }, scale: { each: 'number' } } };

/** @internal */ export const Item: RecordShape = { name: 'Item', required: { id: 'string', arrays: 'object' } };

/** @internal */ export const BatchStreamOptions: RecordShape = { name: 'BatchStreamOptions', required: { size: 'number' }, optional: { arrays: 'object', epoch: 'number', dtype: 'string', pad: 'string', minLength: 'number', lengthMultiple: 'number', layout: 'string', channels: { each: 'string' }, channelAxis: 'number', minWidth: 'number', last: 'string', onEvent: 'function' } };

/** @internal */ export const StoreReference: RecordShape = { name: 'StoreReference', required: { path: 'string', fingerprint: 'string' } };

/** @internal */ export const Categories: RecordShape = { name: 'Categories', required: { names: { each: 'string' }, codes: 'typed array' } };

/** @internal */ export const WordPairs: RecordShape = { name: 'WordPairs', from: 'openWordPairs', required: { length: 'number', tokens: Items, store: StoreReference, words: Categories, speakers: Categories, first: 'typed array', second: 'typed array', array: 'string', margin: 'number', dtw: { required: { distance: 'string', band: 'number' } }, realignments: 'number' } };

/** @internal */ export const WordPairBatchOptions: RecordShape = { name: 'WordPairBatchOptions', required: { size: 'number' }, optional: { order: 'string', last: 'string', differentWarp: 'string', stack: 'string', different: 'number', sameSpeakerShare: ['number', 'string'], seed: 'number', scaler: Scaler, context: { optional: { left: 'number', right: 'number', pad: 'string' } } } };

/** @internal */ export const Batched: RecordShape = { name: 'Batched', required: { length: 'number', get: 'function' } };

/** @internal */ export const CacheOptions: RecordShape = { name: 'CacheOptions', optional: { folder: 'string', maxBytes: 'number', epochs: 'number', key: 'string', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const CorpusItemsOptions: RecordShape = { name: 'CorpusItemsOptions', optional: { channel: ['number', 'string'], sampleRate: 'number', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const CropOptions: RecordShape = { name: 'CropOptions', required: { length: 'number' }, optional: { at: 'string', pad: 'string', seed: 'number' } };

/** @internal */ export const CharacterVocabulary: RecordShape = { name: 'CharacterVocabulary', from: 'loadCharacterVocabulary', required: { paddingId: 'number', labels: { each: 'string' }, form: 'string', lowercase: 'boolean' } };

/** @internal */ export const LabelVocabulary: RecordShape = { name: 'LabelVocabulary', from: 'loadLabelVocabulary', required: { labels: { each: 'string' } } };

/** @internal */ export const Tensor: RecordShape = { name: 'Tensor', required: { shape: { each: 'number' }, data: 'typed array' } };

/** @internal */ export const AnyMatrix: RecordShape = { name: 'AnyMatrix', from: 'matrixFromRows', required: { rows: 'number', cols: 'number', data: { each: 'number' } } };

/** @internal */ export const DtwOptions: RecordShape = { name: 'DtwOptions', optional: { distance: 'string', band: 'number' } };

/** @internal */ export const FeatureSettings: RecordShape = { name: 'FeatureSettings', from: 'featureSettings', required: { kind: 'string', sampleRate: ['null', 'number'], sampleScale: 'number', dither: 'number', seed: 'number', windowSeconds: ['null', 'number'], windowSamples: ['null', 'number'], hopSeconds: ['null', 'number'], hopSamples: ['null', 'number'], edges: 'string', dropLastFrame: 'boolean', removeDc: 'boolean', preemphasis: 'number', preemphasiseFrames: 'boolean', window: 'string', periodicWindow: 'boolean', fftSize: ['null', 'number'], power: 'number', bands: 'number', lowFrequency: 'number', highFrequency: 'number', melScale: 'string', unitArea: 'boolean', log: 'string', floor: 'number', dynamicRange: ['null', 'number'], relativeLevel: 'boolean', logOffset: 'number', logGain: 'number', cepstra: 'number', lifter: 'number', energy: 'boolean', deltas: 'number', deltaWidth: 'number', normalise: 'string', normaliseVariance: 'boolean', slidingFrames: 'number', detectSpeech: 'boolean', speechRange: 'number', speechMargin: 'number', speechVariation: 'number', speechPadding: 'number', speechOnly: 'boolean', linear: 'boolean' }, optional: { normaliseFirst: 'boolean' } };

/** @internal */ export const StoreArray: RecordShape = { name: 'StoreArray', required: { name: 'string', dtype: 'string', rowShape: { each: 'number' } } };

/** @internal */ export const Store: RecordShape = { name: 'Store', from: 'openStore', required: { path: 'string', length: 'number', table: Table_2, provenance: 'object', fingerprint: 'string', arrays: { each: StoreArray }, array: 'function', idAt: 'function', indexOf: 'function', rowCount: 'function', rowCounts: 'function', read: 'function', readFrames: 'function', readInto: 'function', close: 'function' } };

/** @internal */ export const LeakOptions: RecordShape = { name: 'LeakOptions', optional: { group: ['string', { each: 'string' }], keepRecordings: 'boolean', audio: 'boolean', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const TextNormalisation: RecordShape = { name: 'TextNormalisation', optional: { form: 'string', lowercase: 'boolean' }, results: [[['paddingId', 'labels', 'form', 'lowercase'], []]] };

/** @internal */ export const FitScalerOptions: RecordShape = { name: 'FitScalerOptions', optional: { kind: 'string', array: 'string', sample: 'number', seed: 'number', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const FitTtsSetupOptions: RecordShape = { name: 'FitTtsSetupOptions', optional: { settings: FeatureSettings, sample: 'number', seed: 'number', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const FoldOptions: RecordShape = { name: 'FoldOptions', optional: { folds: 'number', stratify: ['boolean', 'string'], shuffle: 'boolean', seed: 'number', group: ['string', { each: 'string' }], keepRecordings: 'boolean' } };

/** @internal */ export const FrameLabelOptions: RecordShape = { name: 'FrameLabelOptions', optional: { gap: 'string', vocabulary: LabelVocabulary, encoding: 'string', name: 'string', tier: ['number', 'string'], skipUnaligned: 'boolean', onEvent: 'function', frameRate: 'number', firstCentre: 'number' } };

/** @internal */ export const BatchState: RecordShape = { name: 'BatchState', required: { version: 'number', fingerprint: 'string', shards: 'number', firstEpoch: 'number', step: 'number' } };

/** @internal */ export const IterateOptions: RecordShape = { name: 'IterateOptions', optional: { epochs: 'number', firstEpoch: 'number', steps: 'number', shard: { required: { index: 'number', count: 'number' }, optional: {} }, state: BatchState, reuseBuffers: 'boolean', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const LabelItemsOptions: RecordShape = { name: 'LabelItemsOptions', optional: { vocabulary: LabelVocabulary, encoding: 'string', name: 'string' } };

/** @internal */ export const LabelPairOptions: RecordShape = { name: 'LabelPairOptions', optional: { secondLabel: 'string', array: 'string', label: 'string', partners: 'number', tooFew: 'string', seed: 'number', onEvent: 'function' } };

/** @internal */ export const TripletOptions: RecordShape = { name: 'TripletOptions', optional: { array: 'string', label: 'string', partners: 'number', tooFew: 'string', seed: 'number', onEvent: 'function' } };

/** @internal */ export const Address: RecordShape = { name: 'Address', required: { module: 'string', name: 'string' } };

/** @internal */ export const MapOptions: RecordShape = { name: 'MapOptions', optional: { eachEpoch: 'boolean', seed: 'number' } };

/** @internal */ export const MapItemsOptions: RecordShape = { name: 'MapItemsOptions', optional: { arrays: 'object', shortens: 'boolean', eachEpoch: 'boolean', seed: 'number' } };

/** @internal */ export const PaddedTtsOptions: RecordShape = { name: 'PaddedTtsOptions', optional: { characters: ['string', CharacterVocabulary] } };

/** @internal */ export const ClassOptions: RecordShape = { name: 'ClassOptions', optional: { column: 'string', seed: 'number' } };

/** @internal */ export const PreloadOptions: RecordShape = { name: 'PreloadOptions', optional: { maxBytes: 'number', epoch: 'number', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const PromptOptions: RecordShape = { name: 'PromptOptions', optional: { size: 'number', length: 'number', onEvent: 'function' } };

/** @internal */ export const ReadTokensOptions: RecordShape = { name: 'ReadTokensOptions', optional: { skipMissing: 'boolean', trimLastFrame: 'boolean', tier: ['number', 'string'], skipLabels: { each: 'string' }, frameRate: 'number', firstCentre: 'number', encoding: 'string', onEvent: 'function', executor: Executor, signal: 'object', device: 'string' } };

/** @internal */ export const RealignOptions: RecordShape = { name: 'RealignOptions', optional: { out: 'string', scaler: Scaler, context: { optional: { left: 'number', right: 'number', pad: 'string' } }, distance: 'string', band: 'number', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const TtsSetup: RecordShape = { name: 'TtsSetup', from: 'loadTtsSetup', required: { linear: Scaler, mel: Scaler } };

/** @internal */ export const Segments: RecordShape = { name: 'Segments', required: { sources: 'typed array', starts: 'typed array', ends: 'typed array' } };

/** @internal */ export const SelectClassesOptions: RecordShape = { name: 'SelectClassesOptions', optional: { largest: 'number', balance: 'boolean', column: 'string', seed: 'number' } };

/** @internal */ export const SentenceOptions: RecordShape = { name: 'SentenceOptions', required: { array: 'string', marker: 'number' }, optional: { minLength: 'number', onEvent: 'function' } };

/** @internal */ export const ShuffleStreamOptions: RecordShape = { name: 'ShuffleStreamOptions', optional: { buffer: 'number', seed: 'number', epoch: 'number' } };

/** @internal */ export const SpecAugmentOptions: RecordShape = { name: 'SpecAugmentOptions', optional: { preset: 'string', probability: 'number', frequencyMasks: 'number', frequencyWidth: 'number', timeMasks: 'number', timeWidth: 'number', timeShare: 'number', totalTimeShare: 'number', timeWarp: 'number', fill: 'string', array: 'string', seed: 'number', onEvent: 'function' } };

/** @internal */ export const Store_2: RecordShape = { name: 'Store', from: 'openStore', required: { path: 'string', length: 'number', table: 'object', provenance: 'object', fingerprint: 'string', arrays: { each: 'object' }, array: 'function', idAt: 'function', indexOf: 'function', rowCount: 'function', rowCounts: 'function', read: 'function', readFrames: 'function', readInto: 'function', close: 'function' } };

/** @internal */ export const StoreSubset: RecordShape = { name: 'StoreSubset', from: 'subsetStore', required: { store: Store_2, items: { each: 'number' } } };

/** @internal */ export const SplitCorpusOptions: RecordShape = { name: 'SplitCorpusOptions', optional: { audio: 'boolean', overfit: 'number', ratios: { each: 'number' }, stratify: ['boolean', 'string'], shuffle: 'boolean', seed: 'number', group: ['string', { each: 'string' }], keepRecordings: 'boolean', folds: 'number', largest: 'number', balance: 'boolean', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const SplitOptions: RecordShape = { name: 'SplitOptions', optional: { ratios: { each: 'number' }, stratify: ['boolean', 'string'], shuffle: 'boolean', seed: 'number', group: ['string', { each: 'string' }], keepRecordings: 'boolean' } };

/** @internal */ export const ContextOptions: RecordShape = { name: 'ContextOptions', optional: { left: 'number', right: 'number', pad: 'string', margin: 'number' } };

/** @internal */ export const StoreItemsOptions: RecordShape = { name: 'StoreItemsOptions', optional: { arrays: { each: 'string' }, untimed: { each: 'string' } } };

/** @internal */ export const SubsetOptions: RecordShape = { name: 'SubsetOptions', optional: { withCopies: 'boolean', skipMissing: 'boolean', onEvent: 'function' } };

/** @internal */ export const DifferentWordSampling: RecordShape = { name: 'DifferentWordSampling', optional: { different: 'number', sameSpeakerShare: ['number', 'string'], seed: 'number' } };

/** @internal */ export const TranscriptOptions: RecordShape = { name: 'TranscriptOptions', optional: { column: 'string', units: 'string', vocabulary: CharacterVocabulary, form: 'string', lowercase: 'boolean' }, results: [[['paddingId', 'labels', 'form', 'lowercase'], []]] };

/** @internal */ export const Frames: RecordShape = { name: 'Frames', from: 'matrixFromRows', required: { rows: 'number', cols: 'number', data: 'typed array' } };

/** @internal */ export const GriffinLimOptions: RecordShape = { name: 'GriffinLimOptions', optional: { iterations: 'number', momentum: 'number', sharpen: 'number', seed: 'number', sampleRate: 'number' } };

/** @internal */ export const TtsItemsOptions: RecordShape = { name: 'TtsItemsOptions', optional: { column: 'string', characters: CharacterVocabulary, speakers: LabelVocabulary, form: 'string', lowercase: 'boolean' }, results: [[['paddingId', 'labels', 'form', 'lowercase'], []], [['linear', 'mel'], ['characters', 'speakers', 'settings']]] };

/** @internal */ export const AbxOptions: RecordShape = { name: 'AbxOptions', optional: { on: 'string', across: 'string', within: ['string', { each: 'string' }], distance: 'string', averaging: 'string', onContrast: 'function', maxTokens: 'number', maxAcross: 'number', seed: 'number', band: 'number', array: 'string', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const Calibration: RecordShape = { name: 'Calibration', from: 'fitCalibration', required: { weights: { each: 'number' }, bias: 'number' } };

/** @internal */ export const Matrix_2: RecordShape = { name: 'Matrix', from: 'matrixFromRows', required: { rows: 'number', cols: 'number', data: { each: 'number' } } };

/** @internal */ export const CohortOptions: RecordShape = { name: 'CohortOptions', optional: { top: 'number', exclude: { required: { rows: { each: ['number', 'string'] }, cohort: { each: ['number', 'string'] } }, optional: {} } } };

/** @internal */ export const LabelledScores: RecordShape = { name: 'LabelledScores', required: { scores: 'typed array', isTarget: 'typed array' } };

/** @internal */ export const ScoredTrials: RecordShape = { name: 'ScoredTrials', from: 'trialsFromMatrix', required: { isTarget: 'typed array', speakers: { each: 'string' }, utterances: { each: 'string' }, speakerIndex: 'typed array', utteranceIndex: 'typed array', scores: 'typed array' } };

/** @internal */ export const EvaluateOptions: RecordShape = { name: 'EvaluateOptions', optional: { threshold: 'number', seed: 'number', targetPrior: 'number', missCost: 'number', falseAcceptCost: 'number' }, results: [[['minimum', 'actual', 'targetPrior', 'missCost', 'falseAcceptCost'], []]] };

/** @internal */ export const ScoredRegion: RecordShape = { name: 'ScoredRegion', required: { recording: 'string', start: 'number', end: 'number' } };

/** @internal */ export const EvaluateTurnsOptions: RecordShape = { name: 'EvaluateTurnsOptions', optional: { collar: 'number', skipOverlap: 'boolean', uem: { each: ScoredRegion }, onEvent: 'function' }, results: [[['collar', 'skipOverlap', 'rightSpeakerCount', 'recordings', 'der', 'missed', 'falseAlarm', 'confusion', 'jer', 'seconds'], []]] };

/** @internal */ export const ImpostorSummary: RecordShape = { name: 'ImpostorSummary', from: 'summariseImpostors', required: { trials: 'number', accepted: { each: 'number' }, thresholds: { each: 'number' }, tailScale: 'number' } };

/** @internal */ export const CalibrationOptions: RecordShape = { name: 'CalibrationOptions', optional: { targetPrior: 'number' } };

/** @internal */ export const ScoreList: RecordShape = { name: 'ScoreList', from: 'readScores', required: { scores: 'typed array', source: 'string', duplicates: 'number', speakers: { each: 'string' }, utterances: { each: 'string' }, speakerIndex: 'typed array', utteranceIndex: 'typed array' } };

/** @internal */ export const TrialList: RecordShape = { name: 'TrialList', from: 'readTrialList', required: { source: 'string', duplicates: 'number', speakers: { each: 'string' }, utterances: { each: 'string' }, speakerIndex: 'typed array', utteranceIndex: 'typed array' } };

/** @internal */ export const LabelScoresOptions: RecordShape = { name: 'LabelScoresOptions', optional: { skipMissing: 'boolean', encoding: 'string', onEvent: 'function' } };

/** @internal */ export const CohortStats: RecordShape = { name: 'CohortStats', from: 'cohortStats', required: { means: 'typed array', deviations: 'typed array' } };

/** @internal */ export const NormalisationStats: RecordShape = { name: 'NormalisationStats', optional: { speakers: CohortStats, utterances: CohortStats } };

/** @internal */ export const SameDifferentOptions: RecordShape = { name: 'SameDifferentOptions', optional: { on: 'string', across: 'string', maxTokens: 'number', seed: 'number', distance: 'string', band: 'number', array: 'string', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const Scored: RecordShape = { name: 'Scored', required: { speakers: { each: 'string' }, utterances: { each: 'string' }, speakerIndex: 'typed array', utteranceIndex: 'typed array', scores: 'typed array' } };

/** @internal */ export const ComputeFeaturesOptions: RecordShape = { name: 'ComputeFeaturesOptions', optional: { id: 'string', speech: { each: 'number' }, onEvent: 'function' } };

/** @internal */ export const FeatureStreamOptions: RecordShape = { name: 'FeatureStreamOptions', optional: { lookahead: 'number' } };

/** @internal */ export const AugmentedCopies: RecordShape = { name: 'AugmentedCopies', required: { copies: 'number', settings: [{ each: AugmentSettings }, AugmentSettings] }, optional: { seed: 'number' } };

/** @internal */ export const ExtractFeaturesOptions: RecordShape = { name: 'ExtractFeaturesOptions', optional: { settings: ['string', FeatureSettings], dtype: 'string', skipBad: 'boolean', speechMasks: Store, augment: AugmentedCopies, executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const InverseStftOptions: RecordShape = { name: 'InverseStftOptions', optional: { sampleRate: 'number', length: 'number' } };

/** @internal */ export const ReadFeatureSettingsOptions: RecordShape = { name: 'ReadFeatureSettingsOptions', optional: { preset: 'string' } };

/** @internal */ export const Gmm: RecordShape = { name: 'Gmm', required: { weights: 'typed array', means: Matrix, variances: Matrix } };

/** @internal */ export const AdaptOptions: RecordShape = { name: 'AdaptOptions', optional: { relevance: 'number', alpha: 'number', update: { each: 'string' }, varianceFloor: 'number', iterations: 'number', tolerance: 'number', checkpoints: 'string', stage: 'string', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const VectorTransform: RecordShape = { name: 'VectorTransform', required: { steps: { each: [{ required: { type: 'string', mean: 'typed array' } }, { required: { type: 'string' } }] } } };

/** @internal */ export const Gmm_2: RecordShape = { name: 'Gmm', required: { weights: 'typed array', means: 'object', variances: 'object' } };

/** @internal */ export const Isv: RecordShape = { name: 'Isv', from: 'linearMapModel', required: { ubm: Gmm_2, channelLoadings: Matrix, diagonal: 'typed array' } };

/** @internal */ export const FullGmm: RecordShape = { name: 'FullGmm', required: { weights: 'typed array', means: 'object', covariances: 'object' } };

/** @internal */ export const IvectorExtractor: RecordShape = { name: 'IvectorExtractor', required: { ubm: [FullGmm, Gmm_2], loadings: Matrix } };

/** @internal */ export const Jfa: RecordShape = { name: 'Jfa', required: { speakerLoadings: Matrix, diagonal: 'typed array', ubm: Gmm_2, channelLoadings: Matrix } };

/** @internal */ export const Ppca: RecordShape = { name: 'Ppca', required: { mean: 'typed array', loadings: Matrix, noiseVariance: 'number' } };

/** @internal */ export const BuildEmbeddingsOptions: RecordShape = { name: 'BuildEmbeddingsOptions', required: { model: [Gmm, Isv, IvectorExtractor, Jfa, Ppca, VectorTransform] }, optional: { transform: VectorTransform, relevance: 'number', prune: 'number', dtype: 'string', stage: 'string', executor: Executor, signal: 'object', onEvent: 'function', device: 'string', exact: 'boolean' } };

/** @internal */ export const FullGmm_2: RecordShape = { name: 'FullGmm', required: { weights: 'typed array', means: Matrix, covariances: Matrix } };

/** @internal */ export const StatisticsRange: RecordShape = { name: 'StatisticsRange', required: { start: 'number', end: 'number' } };

/** @internal */ export const BuildStatisticsOptions: RecordShape = { name: 'BuildStatisticsOptions', required: { ubm: [FullGmm_2, Gmm] }, optional: { per: ['string', { each: StatisticsRange }], mask: { each: ['boolean', 'number'] }, dtype: 'string', skipBad: 'boolean', stage: 'string', second: 'boolean', centred: 'boolean', prune: 'number', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const KMeans: RecordShape = { name: 'KMeans', required: { centres: Matrix } };

/** @internal */ export const BuildUnitsOptions: RecordShape = { name: 'BuildUnitsOptions', required: { model: KMeans }, optional: { features: 'string', mergeRepeats: 'boolean', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const PreparedFullGmm: RecordShape = { name: 'PreparedFullGmm', required: { origin: 'typed array', coefficients: 'object', cut: 'number' } };

/** @internal */ export const PreparedGmm: RecordShape = { name: 'PreparedGmm', required: { components: 'number', dimensions: 'number', prune: 'number', constants: 'typed array', scales: 'typed array', shifts: 'typed array', means: 'typed array', rounding: 'typed array' } };

/** @internal */ export const PreparedUbm: RecordShape = { name: 'PreparedUbm', required: { mixture: [PreparedFullGmm, PreparedGmm], fingerprint: 'string', means: Matrix } };

/** @internal */ export const ComputeStatisticsOptions: RecordShape = { name: 'ComputeStatisticsOptions', optional: { masks: { each: { each: ['boolean', 'number'] } }, second: 'boolean', centred: 'boolean', prune: 'number' } };

/** @internal */ export const UbmIdentity: RecordShape = { name: 'UbmIdentity', required: { fingerprint: 'string', means: 'object' } };

/** @internal */ export const LoadedSubspace: RecordShape = { name: 'LoadedSubspace', required: { loadings: 'object', weighted: 'object', grams: 'object', noise: 'object' } };

/** @internal */ export const PreparedJfa: RecordShape = { name: 'PreparedJfa', required: { ubm: UbmIdentity, speaker: LoadedSubspace, channel: LoadedSubspace, diagonal: 'typed array', precisions: 'typed array' } };

/** @internal */ export const BaumWelchStatistics: RecordShape = { name: 'BaumWelchStatistics', required: { zeroth: Matrix, first: Matrix, centred: 'boolean' } };

/** @internal */ export const EnrollOffsetsOptions: RecordShape = { name: 'EnrollOffsetsOptions', optional: { speakers: { each: { each: 'number' } }, rounds: 'number', exact: 'boolean' } };

/** @internal */ export const Subspace: RecordShape = { name: 'Subspace', required: { weighted: 'object', grams: 'object', noise: 'object' } };

/** @internal */ export const PreparedIvectors: RecordShape = { name: 'PreparedIvectors', required: { ubm: UbmIdentity, subspace: Subspace } };

/** @internal */ export const ExactOption: RecordShape = { name: 'ExactOption', optional: { exact: 'boolean' } };

/** @internal */ export const TransformOptions: RecordShape = { name: 'TransformOptions', required: { steps: { each: 'string' } }, optional: { speakers: ['string', { each: ['number', 'string'] }], dimensions: 'number', centre: 'boolean', shrinkage: ['number', 'string'], executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const AnyModel: RecordShape = { name: 'AnyModel', required: { kind: 'string' } };

/** @internal */ export const Plda: RecordShape = { name: 'Plda', required: { mean: 'typed array', between: Matrix, within: Matrix } };

/** @internal */ export const SubspacePlda: RecordShape = { name: 'SubspacePlda', required: { speakerLoadings: Matrix, channelLoadings: Matrix, variances: 'typed array', mean: 'typed array' } };

/** @internal */ export const ScoreVectorsOptions: RecordShape = { name: 'ScoreVectorsOptions', optional: { speakers: { each: { each: 'number' } }, normaliseLength: 'boolean' } };

/** @internal */ export const EmSteps: RecordShape = { name: 'EmSteps', required: { prepare: 'function', zeros: 'function', accumulate: 'function', update: 'function' } };

/** @internal */ export const ShardReader: RecordShape = { name: 'ShardReader', required: { blocks: 'function', module: 'string', name: 'string' } };

/** @internal */ export const EmData: RecordShape = { name: 'EmData', from: 'frameData', required: { reader: ShardReader, source: 'any', shards: 'list', fingerprint: 'function' } };

/** @internal */ export const EmOptions: RecordShape = { name: 'EmOptions', optional: { iterations: 'number', tolerance: 'number', checkpoints: 'string', stage: 'string', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const FullGmmOptions: RecordShape = { name: 'FullGmmOptions', optional: { components: 'number', start: [{ required: { means: Matrix, weights: 'typed array', covariances: Matrix } }, { required: { means: Matrix, weights: 'typed array', variances: Matrix } }], seed: 'number', varianceFloor: 'number', minFrames: 'number', prune: 'number', iterations: 'number', tolerance: 'number', checkpoints: 'string', stage: 'string', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const GmmOptions: RecordShape = { name: 'GmmOptions', optional: { components: 'number', start: { required: { means: Matrix, weights: 'typed array', variances: Matrix } }, initialise: 'string', seed: 'number', update: { each: 'string' }, varianceFloor: 'number', minFrames: 'number', prune: 'number', iterations: 'number', tolerance: 'number', checkpoints: 'string', stage: 'string', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const IsvOptions: RecordShape = { name: 'IsvOptions', required: { ubm: Gmm }, optional: { rank: 'number', speakers: ['string', { each: ['number', 'string'] }], relevance: 'number', start: 'object', iterations: 'number', seed: 'number', taskMemory: 'number', tolerance: 'number', checkpoints: 'string', stage: 'string', executor: Executor, signal: 'object', onEvent: 'function', device: 'string', exact: 'boolean' } };

/** @internal */ export const IvectorOptions: RecordShape = { name: 'IvectorOptions', required: { ubm: [FullGmm_2, Gmm] }, optional: { rank: 'number', start: { required: { loadings: Matrix } }, minimumDivergence: 'boolean', updateVariances: 'boolean', varianceFloor: 'number', iterations: 'number', seed: 'number', taskMemory: 'number', tolerance: 'number', checkpoints: 'string', stage: 'string', executor: Executor, signal: 'object', onEvent: 'function', device: 'string', exact: 'boolean' } };

/** @internal */ export const JfaOptions: RecordShape = { name: 'JfaOptions', required: { ubm: Gmm }, optional: { speakerRank: 'number', channelRank: 'number', minimumDivergence: 'boolean', diagonalFloor: 'number', speakers: ['string', { each: ['number', 'string'] }], relevance: 'number', start: 'object', iterations: 'number', seed: 'number', taskMemory: 'number', tolerance: 'number', checkpoints: 'string', stage: 'string', executor: Executor, signal: 'object', onEvent: 'function', device: 'string', exact: 'boolean' } };

/** @internal */ export const KMeansOptions: RecordShape = { name: 'KMeansOptions', optional: { components: 'number', start: { required: { centres: Matrix } }, seed: 'number', iterations: 'number', tolerance: 'number', checkpoints: 'string', stage: 'string', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const PldaOptions: RecordShape = { name: 'PldaOptions', optional: { start: { required: { between: Matrix, within: Matrix } }, iterations: 'number', speakers: ['string', { each: ['number', 'string'] }], transform: VectorTransform, tolerance: 'number', checkpoints: 'string', stage: 'string', executor: Executor, signal: 'object', onEvent: 'function', device: 'string', shrinkage: ['number', 'string'] } };

/** @internal */ export const PpcaOptions: RecordShape = { name: 'PpcaOptions', optional: { rank: 'number', start: { required: { mean: 'typed array', loadings: Matrix, noiseVariance: 'number' } }, seed: 'number', iterations: 'number', tolerance: 'number', checkpoints: 'string', stage: 'string', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const SubspacePldaOptions: RecordShape = { name: 'SubspacePldaOptions', optional: { speakerRank: 'number', channelRank: 'number', start: { required: { channelLoadings: Matrix, variances: 'typed array', speakerLoadings: Matrix } }, minimumDivergence: 'boolean', speakers: ['string', { each: ['number', 'string'] }], transform: VectorTransform, iterations: 'number', tolerance: 'number', checkpoints: 'string', stage: 'string', executor: Executor, signal: 'object', onEvent: 'function', device: 'string', shrinkage: ['number', 'string'] } };

/** @internal */ export const AlignmentPlotOptions: RecordShape = { name: 'AlignmentPlotOptions', optional: { names: 'list', title: 'string', width: 'number', height: 'number' } };

/** @internal */ export const AttentionPlotOptions: RecordShape = { name: 'AttentionPlotOptions', optional: { symbols: ['string', { each: 'string' }], title: 'string', width: 'number', height: 'number' } };

/** @internal */ export const OperatingPoint: RecordShape = { name: 'OperatingPoint', required: { threshold: 'number', missRate: 'number', falseAcceptRate: 'number' } };

/** @internal */ export const DetCurve: RecordShape = { name: 'DetCurve', required: { eer: 'number', det: { each: OperatingPoint } } };

/** @internal */ export const PlotOptions: RecordShape = { name: 'PlotOptions', optional: { title: 'string', width: 'number', height: 'number' } };

/** @internal */ export const Timing: RecordShape = { name: 'Timing', from: 'storeTiming', required: { frameShift: 'number', firstCentre: 'number' } };

/** @internal */ export const FeaturePlotOptions: RecordShape = { name: 'FeaturePlotOptions', optional: { timing: Timing, speech: { each: 'number' }, standardise: 'boolean', log: 'boolean', title: 'string', width: 'number', height: 'number' } };

/** @internal */ export const SpectrogramPlotOptions: RecordShape = { name: 'SpectrogramPlotOptions', optional: { detectSpeech: 'boolean', start: 'number', title: 'string', width: 'number', height: 'number' } };

/** @internal */ export const TurnsPlotOptions: RecordShape = { name: 'TurnsPlotOptions', optional: { recording: 'string', reference: { each: Turn }, start: 'number', end: 'number', title: 'string', width: 'number', height: 'number', onEvent: 'function' }, results: [[['id', 'where', 'path'], ['start', 'end', 'channel', 'command', 'embeddedRow', 'timeAxis', 'npyRate', 'maxOverrun', 'salvage']]] };

/** @internal */ export const NetworkBranch: RecordShape = { name: 'NetworkBranch', required: { encoder: 'string', network: 'object', systems: { each: 'object' } } };

/** @internal */ export const StatisticsBranch: RecordShape = { name: 'StatisticsBranch', required: { features: 'object', ubm: 'object', systems: { each: 'object' } } };

/** @internal */ export const SuppliedBranch: RecordShape = { name: 'SuppliedBranch', required: { encoder: 'string', systems: { each: 'object' } } };

/** @internal */ export const Recogniser: RecordShape = { name: 'Recogniser', from: 'loadRecogniser', required: { id: 'string', description: 'string', sampleRate: 'number', bandwidth: 'number', training: { required: { speakers: 'number', utterances: 'number', speechSeconds: 'number' } }, streams: { each: [NetworkBranch, StatisticsBranch, SuppliedBranch] }, calibrations: { each: Calibration }, impostors: ImpostorSummary } };

/** @internal */ export const CalibrateOptions: RecordShape = { name: 'CalibrateOptions', optional: { cache: 'string', falseAcceptRate: 'number', seed: 'number', skipBad: 'boolean', cohort: Store, cohortTop: 'number', relevance: 'number', normaliseLength: 'boolean', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const ClusterSpeakersOptions: RecordShape = { name: 'ClusterSpeakersOptions', optional: { count: 'number', group: { each: 'string' }, onEvent: 'function', signal: 'object', device: 'string' } };

/** @internal */ export const PcmRecording: RecordShape = { name: 'PcmRecording', required: { sampleRate: 'number', samples: 'typed array' } };

/** @internal */ export const EncoderSource: RecordShape = { name: 'EncoderSource', required: { encoder: ['ArrayBuffer', 'string', 'typed array'] } };

/** @internal */ export const EnrolledRecording: RecordShape = { name: 'EnrolledRecording', required: { fingerprint: 'string', speechSeconds: 'number' } };

/** @internal */ export const Enrolled: RecordShape = { name: 'Enrolled', required: { vectors: 'object' } };

/** @internal */ export const Speaker: RecordShape = { name: 'Speaker', required: { name: 'string', recogniser: 'string', speechSeconds: 'number', warnings: { each: 'string' }, recordings: { each: EnrolledRecording }, enrolled: { each: { each: Enrolled } } } };

/** @internal */ export const OnnxRuntime: RecordShape = { name: 'OnnxRuntime', required: { InferenceSession: { required: { create: 'function' } }, Tensor: 'object' } };

/** @internal */ export const DiarizeOptions: RecordShape = { name: 'DiarizeOptions', optional: { model: ['ArrayBuffer', 'string', 'typed array', EncoderSource, Recogniser], cache: 'string', skipBad: 'boolean', count: 'number', minCount: 'number', maxCount: 'number', speakers: { each: Speaker }, falseAcceptRate: 'number', threshold: 'number', others: { each: Speaker }, salvage: 'boolean', channel: ['number', 'string'], executor: Executor, signal: 'object', onEvent: 'function', device: 'string', endpoint: 'string', token: 'string', runtime: OnnxRuntime, detector: ['ArrayBuffer', 'string', 'typed array'] }, results: [[['source', 'kind', 'root', 'table'], ['origin', 'commandFolder', 'timeAxis', 'npyRate', 'maxOverrun', 'channel', 'salvage']], [['id', 'where', 'path'], ['start', 'end', 'channel', 'command', 'embeddedRow', 'timeAxis', 'npyRate', 'maxOverrun', 'salvage']], [['threshold', 'missRate', 'falseAcceptRate'], []], [['model', 'scores', 'metrics', 'report', 'cache'], ['split']]] };

/** @internal */ export const EmbedCorpusOptions: RecordShape = { name: 'EmbedCorpusOptions', optional: { speechOnly: 'boolean', skipBad: 'boolean', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const EncodeSpeakerOptions: RecordShape = { name: 'EncodeSpeakerOptions', optional: { dtype: 'string' } };

/** @internal */ export const EnrollOptions: RecordShape = { name: 'EnrollOptions', optional: { others: { each: Speaker }, channel: ['number', 'string'] } };

/** @internal */ export const VoiceLeakOptions: RecordShape = { name: 'VoiceLeakOptions', optional: { whereIs: 'function', onEvent: 'function', signal: 'object', device: 'string' } };

/** @internal */ export const DecisionOptions: RecordShape = { name: 'DecisionOptions', optional: { others: { each: Speaker }, falseAcceptRate: 'number', threshold: 'number', channel: ['number', 'string'] }, results: [[['threshold', 'missRate', 'falseAcceptRate'], []]] };

/** @internal */ export const OpenRecogniserOptions: RecordShape = { name: 'OpenRecogniserOptions', optional: { runtime: OnnxRuntime, threads: 'number', maxWaiting: 'number', worker: 'function', endpoint: 'string', token: 'string', onEvent: 'function', signal: 'object', detector: ['ArrayBuffer', 'string', 'typed array'], device: 'string' } };

/** @internal */ export const SuppliedEmbedding: RecordShape = { name: 'SuppliedEmbedding', required: { embedding: { each: 'number' } } };

/** @internal */ export const LiveListenOptions: RecordShape = { name: 'LiveListenOptions', required: { sampleRate: 'number' }, optional: { format: 'string', channelCount: 'number', follow: 'boolean', decideWithin: 'number', top: 'number', signal: 'object', falseAcceptRate: 'number', threshold: 'number', channel: ['number', 'string'], others: { each: Speaker } } };

/** @internal */ export const EmbedOptions: RecordShape = { name: 'EmbedOptions', optional: { speechOnly: 'boolean', maxSeconds: 'number', signal: 'object', salvage: 'boolean', channel: ['number', 'string'] }, results: [[['source', 'kind', 'root', 'table'], ['origin', 'commandFolder', 'timeAxis', 'npyRate', 'maxOverrun', 'channel', 'salvage']], [['id', 'where', 'path'], ['start', 'end', 'channel', 'command', 'embeddedRow', 'timeAxis', 'npyRate', 'maxOverrun', 'salvage']]] };

/** @internal */ export const DiarizeRecordingOptions: RecordShape = { name: 'DiarizeRecordingOptions', optional: { count: 'number', minCount: 'number', maxCount: 'number', speakers: { each: Speaker }, falseAcceptRate: 'number', threshold: 'number', others: { each: Speaker }, maxSeconds: 'number', signal: 'object', salvage: 'boolean', channel: ['number', 'string'], onEvent: 'function', detector: ['ArrayBuffer', 'string', 'typed array'] }, results: [[['source', 'kind', 'root', 'table'], ['origin', 'commandFolder', 'timeAxis', 'npyRate', 'maxOverrun', 'channel', 'salvage']], [['id', 'where', 'path'], ['start', 'end', 'channel', 'command', 'embeddedRow', 'timeAxis', 'npyRate', 'maxOverrun', 'salvage']], [['threshold', 'missRate', 'falseAcceptRate'], []]] };

/** @internal */ export const Evaluation: RecordShape = { name: 'Evaluation', from: 'evaluateTrials', required: { targetTrials: 'number', impostorTrials: 'number', eer: 'number', eerThreshold: 'number', dcf: 'object', cllr: 'object', det: { each: 'object' } } };

/** @internal */ export const RunReport: RecordShape = { name: 'RunReport', required: { title: 'string', system: 'string', trials: ScoredTrials, evaluation: Evaluation, calibrated: 'boolean', heldOut: 'string', parts: 'object' } };

/** @internal */ export const ExperimentOptions: RecordShape = { name: 'ExperimentOptions', required: { out: 'string' }, optional: { synthetic: 'boolean', enroll: Corpus, test: Corpus, trials: TrialList, encoder: Recogniser, model: 'string', components: 'number', rank: 'number', scoring: 'string', augment: 'boolean', exact: 'boolean', seed: 'number', skipBad: 'boolean', falseAcceptRate: 'number', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const ScoreCorpusOptions: RecordShape = { name: 'ScoreCorpusOptions', required: { enroll: [{ each: Speaker }, Corpus], test: Corpus, cache: 'string' }, optional: { trials: TrialList, skipBad: 'boolean', decide: 'boolean', others: { each: Speaker }, falseAcceptRate: 'number', threshold: 'number', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const MaybeLabelledTrials: RecordShape = { name: 'MaybeLabelledTrials', required: { speakers: { each: 'string' }, utterances: { each: 'string' }, speakerIndex: 'typed array', utteranceIndex: 'typed array' } };

/** @internal */ export const ScoreStoresOptions: RecordShape = { name: 'ScoreStoresOptions', optional: { backend: [FullGmm_2, Gmm, Isv, IvectorExtractor, Jfa, KMeans, Plda, Ppca, Recogniser, SubspacePlda, VectorTransform], trials: MaybeLabelledTrials, skipBad: 'boolean', decide: 'boolean', cohort: Store, cohortTop: 'number', relevance: 'number', normaliseLength: 'boolean', falseAcceptRate: 'number', threshold: 'number', onEvent: 'function' }, results: [[['threshold', 'missRate', 'falseAcceptRate'], []]] };

/** @internal */ export const ServeRecogniserOptions: RecordShape = { name: 'ServeRecogniserOptions', optional: { runtime: OnnxRuntime } };

/** @internal */ export const TrainRecogniserOptions: RecordShape = { name: 'TrainRecogniserOptions', required: { cache: 'string' }, optional: { encoder: Recogniser, model: 'string', components: 'number', rank: 'number', scoring: 'string', augment: 'boolean', exact: 'boolean', seed: 'number', skipBad: 'boolean', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const ExportStoreOptions: RecordShape = { name: 'ExportStoreOptions', optional: { format: 'string', array: 'string', vectors: 'boolean', speakerPrefix: 'boolean', executor: Executor, signal: 'object', onEvent: 'function', device: 'string' } };

/** @internal */ export const ImportStoreOptions: RecordShape = { name: 'ImportStoreOptions', optional: { manifest: 'string', matrix: 'string', ids: 'string', dtype: 'string', vectorsAs: 'string', executor: Executor, signal: 'object', onEvent: 'function', device: 'string', encoding: 'string' } };

/** @internal */ export const JoinStoresOptions: RecordShape = { name: 'JoinStoresOptions', optional: { names: { each: 'string' }, prefix: { each: 'string' }, weights: { each: 'number' }, until: 'string', seed: 'number', onEvent: 'function', executor: Executor, signal: 'object', device: 'string' } };

/** @internal */ export const StoreItem: RecordShape = { name: 'StoreItem', required: { id: 'string', arrays: 'object' } };

/** @internal */ export const WriteStoreOptions: RecordShape = { name: 'WriteStoreOptions', optional: { dtypes: 'object', provenance: 'object', signal: 'object' } };

/** @internal */ export const QueueOptions: RecordShape = { name: 'QueueOptions', optional: { folder: 'string', wait: 'number', threads: 'number', onEvent: 'function' } };

/** @internal */ export const Recogniser_2: RecordShape = { name: 'Recogniser', from: 'loadRecogniser', required: { id: 'string', description: 'string', sampleRate: 'number', bandwidth: 'number', training: 'object', streams: { each: 'object' }, calibrations: { each: 'object' }, impostors: 'object' } };

/** @internal */ export const OpenRecogniser: RecordShape = { name: 'OpenRecogniser', from: 'openRecogniser', required: { model: Recogniser_2, enroll: 'function', verify: 'function', identify: 'function', listen: 'function', compare: 'function', embed: 'function', diarize: 'function', close: 'function' } };

/** @internal */ export const OpenGalleryOptions: RecordShape = { name: 'OpenGalleryOptions', optional: { readOnly: 'boolean', signal: 'object' } };

/** @internal */ export const GalleryEnrollOptions: RecordShape = { name: 'GalleryEnrollOptions', optional: { replace: 'boolean', maxSeconds: 'number', signal: 'object', salvage: 'boolean', channel: ['number', 'string'] }, results: [[['source', 'kind', 'root', 'table'], ['origin', 'commandFolder', 'timeAxis', 'npyRate', 'maxOverrun', 'channel', 'salvage']], [['id', 'where', 'path'], ['start', 'end', 'channel', 'command', 'embeddedRow', 'timeAxis', 'npyRate', 'maxOverrun', 'salvage']]] };

/** @internal */ export const GalleryIdentifyOptions: RecordShape = { name: 'GalleryIdentifyOptions', optional: { top: 'number', others: { each: Speaker }, falseAcceptRate: 'number', threshold: 'number', channel: ['number', 'string'], maxSeconds: 'number', signal: 'object', salvage: 'boolean' }, results: [[['source', 'kind', 'root', 'table'], ['origin', 'commandFolder', 'timeAxis', 'npyRate', 'maxOverrun', 'channel', 'salvage']], [['id', 'where', 'path'], ['start', 'end', 'channel', 'command', 'embeddedRow', 'timeAxis', 'npyRate', 'maxOverrun', 'salvage']], [['threshold', 'missRate', 'falseAcceptRate'], []]] };

/** @internal */ export const GalleryListenOptions: RecordShape = { name: 'GalleryListenOptions', required: { sampleRate: 'number' }, optional: { speaker: 'string', format: 'string', channelCount: 'number', follow: 'boolean', decideWithin: 'number', top: 'number', signal: 'object', falseAcceptRate: 'number', threshold: 'number', channel: ['number', 'string'], others: { each: Speaker } } };

/** @internal */ export const GalleryCallOptions: RecordShape = { name: 'GalleryCallOptions', optional: { signal: 'object' } };

/** @internal */ export const GalleryListOptions: RecordShape = { name: 'GalleryListOptions', optional: { start: 'number', end: 'number', signal: 'object' }, results: [[['id', 'where', 'path'], ['start', 'end', 'channel', 'command', 'embeddedRow', 'timeAxis', 'npyRate', 'maxOverrun', 'salvage']]] };
