// Written by `npm run arguments` from the types of the exported functions. Do not edit.

import { checked } from '../core/arguments/checked.js';

import * as entry from '../entries/corpus.js';

import * as shapes from './shapes.js';

export * from '../entries/corpus.js';

/** @internal */ export const alignRows = /* @__PURE__ */ checked('alignRows', entry.alignRows, { parameters: { table: shapes.Table, alignments: { each: shapes.Alignment }, options: ['undefined', shapes.AlignRowsOptions] } });

/** @internal */ export const attributeWords = /* @__PURE__ */ checked('attributeWords', entry.attributeWords, { parameters: { passages: { each: shapes.Passage }, turns: { each: shapes.Turn }, options: ['undefined', shapes.AttributeWordsOptions] } });

/** @internal */ export const auditCorpus = /* @__PURE__ */ checked('auditCorpus', entry.auditCorpus, { parameters: { corpus: shapes.Corpus, work: ['undefined', shapes.WorkOptions] }, async: true });

/** @internal */ export const exportKaldiDirectory = /* @__PURE__ */ checked('exportKaldiDirectory', entry.exportKaldiDirectory, { parameters: { folder: 'string', corpus: shapes.Corpus, options: ['undefined', shapes.WriteKaldiOptions] }, async: true });

/** @internal */ export const formatTurns = /* @__PURE__ */ checked('formatTurns', entry.formatTurns, { parameters: { turns: { each: shapes.Turn }, format: 'string' } });

/** @internal */ export const frameLabels = /* @__PURE__ */ checked('frameLabels', entry.frameLabels, { parameters: { intervals: { each: shapes.Interval }, frames: 'number', options: { required: { frameShift: 'number' }, optional: { firstCentre: 'number', gap: 'string' }, results: [[['frameShift', 'frameLength', 'firstCentre'], []]] } } });

/** @internal */ export const frameRange = /* @__PURE__ */ checked('frameRange', entry.frameRange, { parameters: { 'argument 1': { required: { start: 'number', end: 'number' } }, frameTiming: shapes.FrameTiming, frames: ['number', 'undefined'] } });

/** @internal */ export const joinCorpora = /* @__PURE__ */ checked('joinCorpora', entry.joinCorpora, { parameters: { corpora: { each: shapes.Corpus }, options: ['undefined', shapes.JoinOptions] } });

/** @internal */ export const openUtterance = /* @__PURE__ */ checked('openUtterance', entry.openUtterance, { parameters: { utterance: shapes.Utterance, options: ['undefined', { optional: { onEvent: 'function' } }] }, async: true, methods: { chunks: { parameters: { options: ['undefined', shapes.ReadAudioOptions] } } } });

/** @internal */ export const readAlignments = /* @__PURE__ */ checked('readAlignments', entry.readAlignments, { parameters: { path: 'string', options: ['undefined', { optional: { executor: shapes.Executor, signal: 'object', onEvent: 'function', device: 'string', encoding: 'string' } }] }, async: true });

/** @internal */ export const readCorpus = /* @__PURE__ */ checked('readCorpus', entry.readCorpus, { parameters: { path: 'string', options: ['undefined', shapes.CorpusOptions] }, async: true });

/** @internal */ export const readItemList = /* @__PURE__ */ checked('readItemList', entry.readItemList, { parameters: { path: 'string', options: ['undefined', shapes.CorpusOptions] }, async: true });

/** @internal */ export const readTranscript = /* @__PURE__ */ checked('readTranscript', entry.readTranscript, { parameters: { path: 'string', options: ['undefined', { optional: { executor: shapes.Executor, signal: 'object', onEvent: 'function', device: 'string', encoding: 'string' } }] }, async: true });

/** @internal */ export const readTurns = /* @__PURE__ */ checked('readTurns', entry.readTurns, { parameters: { path: 'string', options: ['undefined', { optional: { executor: shapes.Executor, signal: 'object', onEvent: 'function', device: 'string', encoding: 'string' } }] }, async: true });

/** @internal */ export const readUem = /* @__PURE__ */ checked('readUem', entry.readUem, { parameters: { path: 'string', options: ['undefined', shapes.TextOptions] } });

/** @internal */ export const readUtterance = /* @__PURE__ */ checked('readUtterance', entry.readUtterance, { parameters: { utterance: shapes.Utterance, options: ['undefined', { optional: { start: 'number', end: 'number', channel: ['number', 'string'], sampleRate: 'number', onEvent: 'function' }, results: [[['id', 'where', 'path'], ['start', 'end', 'channel', 'command', 'embeddedRow', 'timeAxis', 'npyRate', 'maxOverrun', 'salvage']]] }] }, async: true });

/** @internal */ export const readUtteranceFeatures = /* @__PURE__ */ checked('readUtteranceFeatures', entry.readUtteranceFeatures, { parameters: { utterance: shapes.Utterance, range: ['undefined', { optional: { start: 'number', end: 'number' }, results: [[['id', 'where', 'path'], ['start', 'end', 'channel', 'command', 'embeddedRow', 'timeAxis', 'npyRate', 'maxOverrun', 'salvage']]] }] } });

/** @internal */ export const segmentCorpus = /* @__PURE__ */ checked('segmentCorpus', entry.segmentCorpus, { parameters: { corpus: shapes.Corpus, alignments: { each: shapes.Alignment }, options: ['undefined', shapes.SegmentCorpusOptions] } });

/** @internal */ export const segmentTurns = /* @__PURE__ */ checked('segmentTurns', entry.segmentTurns, { parameters: { corpus: shapes.Corpus, turns: { each: shapes.Turn }, options: ['undefined', shapes.SegmentTurnsOptions] }, async: true });

/** @internal */ export const selectUtterances = /* @__PURE__ */ checked('selectUtterances', entry.selectUtterances, { parameters: { corpus: shapes.Corpus, rows: { each: 'number' } } });

/** @internal */ export const utteranceAt = /* @__PURE__ */ checked('utteranceAt', entry.utteranceAt, { parameters: { corpus: shapes.Corpus, row: 'number' } });

/** @internal */ export const writeKaldiDirectory = /* @__PURE__ */ checked('writeKaldiDirectory', entry.writeKaldiDirectory, { parameters: { folder: 'string', corpus: shapes.Corpus, options: ['undefined', shapes.WriteKaldiOptions] } });

/** @internal */ export const writeManifest = /* @__PURE__ */ checked('writeManifest', entry.writeManifest, { parameters: { path: 'string', corpus: shapes.Corpus } });

/** @internal */ export const writeSyntheticCorpus = /* @__PURE__ */ checked('writeSyntheticCorpus', entry.writeSyntheticCorpus, { parameters: { folder: 'string', options: shapes.SyntheticCorpusOptions } });

/** @internal */ export const writeTurns = /* @__PURE__ */ checked('writeTurns', entry.writeTurns, { parameters: { path: 'string', turns: { each: shapes.Turn }, options: ['undefined', shapes.WriteTurnsOptions] } });
