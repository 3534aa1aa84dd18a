// Written by `npm run arguments` from the types of the exported functions. Do not edit.

import { checked } from '../core/arguments/checked.js';

import * as entry from '../entries/speakers.js';

import * as shapes from './shapes.js';

export * from '../entries/speakers.js';

/** @internal */ export const calibrateRecogniser = /* @__PURE__ */ checked('calibrateRecogniser', entry.calibrateRecogniser, { parameters: { model: ['undefined', shapes.FullGmm_2, shapes.Gmm, shapes.Isv, shapes.IvectorExtractor, shapes.Jfa, shapes.KMeans, shapes.Plda, shapes.Ppca, shapes.Recogniser, shapes.SubspacePlda, shapes.VectorTransform], data: [shapes.Corpus, shapes.Store], options: ['undefined', shapes.CalibrateOptions] }, async: true });

/** @internal */ export const clusterSpeakers = /* @__PURE__ */ checked('clusterSpeakers', entry.clusterSpeakers, { parameters: { store: shapes.Store, options: ['undefined', shapes.ClusterSpeakersOptions] }, async: true });

/** @internal */ export const decodeSpeaker = /* @__PURE__ */ checked('decodeSpeaker', entry.decodeSpeaker, { parameters: { bytes: ['ArrayBuffer', 'typed array'] } });

/** @internal */ export const diarize = /* @__PURE__ */ checked('diarize', entry.diarize, { parameters: { input: ['ArrayBuffer', 'object', 'string', 'typed array', shapes.Audio, shapes.ByteSource, shapes.Corpus, shapes.PcmRecording, { required: { sampleRate: 'number', channels: { each: 'typed array' } } }], options: ['undefined', shapes.DiarizeOptions] }, async: true });

/** @internal */ export const embedCorpus = /* @__PURE__ */ checked('embedCorpus', entry.embedCorpus, { parameters: { recogniser: shapes.Recogniser, corpus: shapes.Corpus, out: 'string', options: ['undefined', shapes.EmbedCorpusOptions] }, async: true });

/** @internal */ export const encodeSpeaker = /* @__PURE__ */ checked('encodeSpeaker', entry.encodeSpeaker, { parameters: { speaker: shapes.Speaker, options: ['undefined', shapes.EncodeSpeakerOptions] } });

/** @internal */ export const encodeSpeakers = /* @__PURE__ */ checked('encodeSpeakers', entry.encodeSpeakers, { parameters: { speakers: { each: shapes.Speaker } } });

/** @internal */ export const enroll = /* @__PURE__ */ checked('enroll', entry.enroll, { parameters: { recogniser: shapes.Recogniser, speaker: ['string', shapes.Speaker], recordings: { each: [shapes.Audio, shapes.PcmRecording, { required: { sampleRate: 'number', channels: { each: 'typed array' } } }] }, options: ['undefined', shapes.EnrollOptions] }, strict: ['cache', 'count', 'detector', 'device', 'endpoint', 'falseAcceptRate', 'maxCount', 'minCount', 'model', 'runtime', 'salvage', 'seed', 'skipBad', 'speakers', 'threshold', 'token'] });

/** @internal */ export const enrollBackground = /* @__PURE__ */ checked('enrollBackground', entry.enrollBackground, { parameters: { recogniser: shapes.Recogniser, corpus: shapes.Corpus, work: ['undefined', shapes.WorkOptions] }, async: true });

/** @internal */ export const findVoiceLeaks = /* @__PURE__ */ checked('findVoiceLeaks', entry.findVoiceLeaks, { parameters: { splits: { each: shapes.Store }, options: ['undefined', shapes.VoiceLeakOptions] }, async: true });

/** @internal */ export const identify = /* @__PURE__ */ checked('identify', entry.identify, { parameters: { recogniser: shapes.Recogniser, speakers: { each: shapes.Speaker }, audio: [shapes.Audio, shapes.PcmRecording, { required: { sampleRate: 'number', channels: { each: 'typed array' } } }], options: ['undefined', shapes.DecisionOptions] }, strict: ['backend', 'cache', 'cohort', 'cohortTop', 'count', 'decide', 'detector', 'device', 'endpoint', 'enroll', 'maxCount', 'minCount', 'model', 'normaliseLength', 'relevance', 'runtime', 'salvage', 'seed', 'skipBad', 'speakers', 'test', 'token', 'trials'] });

/** @internal */ export const loadRecogniser = /* @__PURE__ */ checked('loadRecogniser', entry.loadRecogniser, { parameters: { input: ['ArrayBuffer', 'string', 'typed array'] } });

/** @internal */ export const loadSpeakers = /* @__PURE__ */ checked('loadSpeakers', entry.loadSpeakers, { parameters: { input: ['ArrayBuffer', 'string', 'typed array'] } });

/** @internal */ export const openRecogniser = /* @__PURE__ */ checked('openRecogniser', entry.openRecogniser, { parameters: { model: ['ArrayBuffer', 'string', 'typed array', shapes.EncoderSource, shapes.Recogniser], options: ['undefined', shapes.OpenRecogniserOptions] }, async: true, methods: { enroll: { parameters: { speaker: ['string', shapes.Speaker], recordings: { each: ['ArrayBuffer', 'object', 'string', 'typed array', shapes.Audio, shapes.ByteSource, shapes.PcmRecording, shapes.SuppliedEmbedding, { required: { sampleRate: 'number', channels: { each: 'typed array' } } }] }, options: ['undefined', { optional: { others: { each: shapes.Speaker }, channel: ['number', 'string'], maxSeconds: 'number', signal: 'object', salvage: 'boolean' }, results: [[['source', 'kind', 'root', 'table'], ['origin', 'commandFolder', 'timeAxis', 'npyRate', 'maxOverrun', 'channel', 'salvage']], [['id', 'where', 'path'], ['start', 'end', 'channel', 'command', 'embeddedRow', 'timeAxis', 'npyRate', 'maxOverrun', 'salvage']]] }] }, async: true }, verify: { parameters: { speaker: shapes.Speaker, recording: ['ArrayBuffer', 'object', 'string', 'typed array', shapes.Audio, shapes.ByteSource, shapes.PcmRecording, shapes.SuppliedEmbedding, { required: { sampleRate: 'number', channels: { each: 'typed array' } } }], options: ['undefined', { optional: { others: { each: shapes.Speaker }, falseAcceptRate: 'number', threshold: 'number', channel: ['number', 'string'], maxSeconds: 'number', signal: 'object', salvage: 'boolean' }, results: [[['source', 'kind', 'root', 'table'], ['origin', 'commandFolder', 'timeAxis', 'npyRate', 'maxOverrun', 'channel', 'salvage']], [['id', 'where', 'path'], ['start', 'end', 'channel', 'command', 'embeddedRow', 'timeAxis', 'npyRate', 'maxOverrun', 'salvage']], [['threshold', 'missRate', 'falseAcceptRate'], []]] }] }, async: true }, identify: { parameters: { speakers: { each: shapes.Speaker }, recording: ['ArrayBuffer', 'object', 'string', 'typed array', shapes.Audio, shapes.ByteSource, shapes.PcmRecording, shapes.SuppliedEmbedding, { required: { sampleRate: 'number', channels: { each: 'typed array' } } }], options: ['undefined', { optional: { others: { each: shapes.Speaker }, falseAcceptRate: 'number', threshold: 'number', channel: ['number', 'string'], maxSeconds: 'number', signal: 'object', salvage: 'boolean' }, results: [[['source', 'kind', 'root', 'table'], ['origin', 'commandFolder', 'timeAxis', 'npyRate', 'maxOverrun', 'channel', 'salvage']], [['id', 'where', 'path'], ['start', 'end', 'channel', 'command', 'embeddedRow', 'timeAxis', 'npyRate', 'maxOverrun', 'salvage']], [['threshold', 'missRate', 'falseAcceptRate'], []]] }] }, async: true }, listen: { parameters: { speakers: { each: shapes.Speaker }, options: shapes.LiveListenOptions } }, compare: { parameters: { first: ['ArrayBuffer', 'object', 'string', 'typed array', shapes.Audio, shapes.ByteSource, shapes.PcmRecording, shapes.SuppliedEmbedding, { required: { sampleRate: 'number', channels: { each: 'typed array' } } }], second: ['ArrayBuffer', 'object', 'string', 'typed array', shapes.Audio, shapes.ByteSource, shapes.PcmRecording, shapes.SuppliedEmbedding, { required: { sampleRate: 'number', channels: { each: 'typed array' } } }], options: ['undefined', { optional: { others: { each: shapes.Speaker }, falseAcceptRate: 'number', threshold: 'number', channel: ['number', 'string'], maxSeconds: 'number', signal: 'object', salvage: 'boolean' }, results: [[['source', 'kind', 'root', 'table'], ['origin', 'commandFolder', 'timeAxis', 'npyRate', 'maxOverrun', 'channel', 'salvage']], [['id', 'where', 'path'], ['start', 'end', 'channel', 'command', 'embeddedRow', 'timeAxis', 'npyRate', 'maxOverrun', 'salvage']], [['threshold', 'missRate', 'falseAcceptRate'], []]] }] }, async: true }, embed: { parameters: { recording: ['ArrayBuffer', 'object', 'string', 'typed array', shapes.Audio, shapes.ByteSource, shapes.PcmRecording, shapes.SuppliedEmbedding, { required: { sampleRate: 'number', channels: { each: 'typed array' } } }], options: ['undefined', shapes.EmbedOptions] }, async: true }, diarize: { parameters: { recording: ['ArrayBuffer', 'object', 'string', 'typed array', shapes.Audio, shapes.ByteSource, shapes.PcmRecording, { required: { sampleRate: 'number', channels: { each: 'typed array' } } }], options: ['undefined', shapes.DiarizeRecordingOptions] }, async: true } } });

/** @internal */ export const renderReport = /* @__PURE__ */ checked('renderReport', entry.renderReport, { parameters: { report: shapes.RunReport } });

/** @internal */ export const runExperiment = /* @__PURE__ */ checked('runExperiment', entry.runExperiment, { parameters: { corpus: shapes.Corpus, options: shapes.ExperimentOptions }, async: true });

/** @internal */ export const saveSpeakers = /* @__PURE__ */ checked('saveSpeakers', entry.saveSpeakers, { parameters: { path: 'string', speakers: { each: shapes.Speaker } } });

/** @internal */ export const scoreCorpus = /* @__PURE__ */ checked('scoreCorpus', entry.scoreCorpus, { parameters: { recogniser: shapes.Recogniser, options: shapes.ScoreCorpusOptions }, async: true });

/** @internal */ export const scoreStores = /* @__PURE__ */ checked('scoreStores', entry.scoreStores, { parameters: { enrollment: shapes.Store, test: shapes.Store, options: ['undefined', shapes.ScoreStoresOptions] } });

/** @internal */ export const serveRecogniser = /* @__PURE__ */ checked('serveRecogniser', entry.serveRecogniser, { parameters: { options: ['undefined', shapes.ServeRecogniserOptions] } });

/** @internal */ export const trainRecogniser = /* @__PURE__ */ checked('trainRecogniser', entry.trainRecogniser, { parameters: { corpus: shapes.Corpus, options: shapes.TrainRecogniserOptions }, async: true });

/** @internal */ export const verify = /* @__PURE__ */ checked('verify', entry.verify, { parameters: { recogniser: shapes.Recogniser, speaker: shapes.Speaker, audio: [shapes.Audio, shapes.PcmRecording, { required: { sampleRate: 'number', channels: { each: 'typed array' } } }], options: ['undefined', shapes.DecisionOptions] }, strict: ['backend', 'cache', 'cohort', 'cohortTop', 'count', 'decide', 'detector', 'device', 'endpoint', 'enroll', 'maxCount', 'minCount', 'model', 'normaliseLength', 'relevance', 'runtime', 'salvage', 'seed', 'skipBad', 'speakers', 'test', 'token', 'trials'] });
