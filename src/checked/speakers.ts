// Written by `npm run arguments` from the types of the exported functions. Do not edit.

import { checked } from '../core/arguments/checked.js';

import * as entry from '../entries/speakers.js';

import * as shapes from './shapes.js';

export * from '../entries/speakers.js';

/** @internal */ export const encodeSpeakers = /* @__PURE__ */ checked('encodeSpeakers', entry.encodeSpeakers, { parameters: { speakers: { each: shapes.Speaker } } });

/** @internal */ export const enroll = /* @__PURE__ */ checked('enroll', entry.enroll, { parameters: { recogniser: shapes.Recogniser, speaker: ['string', shapes.Speaker], recordings: { each: shapes.Recording } } });

/** @internal */ export const identify = /* @__PURE__ */ checked('identify', entry.identify, { parameters: { recogniser: shapes.Recogniser, speakers: { each: shapes.Speaker }, audio: shapes.Recording, options: ['undefined', shapes.DecisionOptions] }, strict: ['augment', 'components', 'enroll', 'model', 'out', 'rank', 'scoring', 'seed', 'skipBad', 'synthetic', 'test', 'trials'] });

/** @internal */ export const loadRecogniser = /* @__PURE__ */ checked('loadRecogniser', entry.loadRecogniser, { parameters: { input: ['ArrayBuffer', 'string', 'typed array'] } });

/** @internal */ export const loadSpeakers = /* @__PURE__ */ checked('loadSpeakers', entry.loadSpeakers, { parameters: { input: ['ArrayBuffer', 'string', 'typed array'] } });

/** @internal */ export const renderReport = /* @__PURE__ */ checked('renderReport', entry.renderReport, { parameters: { report: shapes.RunReport } });

/** @internal */ export const runExperiment = /* @__PURE__ */ checked('runExperiment', entry.runExperiment, { parameters: { corpus: shapes.Corpus, options: shapes.ExperimentOptions }, async: true });

/** @internal */ export const saveSpeakers = /* @__PURE__ */ checked('saveSpeakers', entry.saveSpeakers, { parameters: { path: 'string', speakers: { each: shapes.Speaker } } });

/** @internal */ export const scoreCorpus = /* @__PURE__ */ checked('scoreCorpus', entry.scoreCorpus, { parameters: { recogniser: shapes.Recogniser, options: shapes.ScoreCorpusOptions }, async: true });

/** @internal */ export const scoreStores = /* @__PURE__ */ checked('scoreStores', entry.scoreStores, { parameters: { enrollment: shapes.Store, test: shapes.Store, options: ['undefined', shapes.ScoreStoresOptions] } });

/** @internal */ export const trainRecogniser = /* @__PURE__ */ checked('trainRecogniser', entry.trainRecogniser, { parameters: { corpus: shapes.Corpus, options: shapes.TrainRecogniserOptions }, async: true });

/** @internal */ export const verify = /* @__PURE__ */ checked('verify', entry.verify, { parameters: { recogniser: shapes.Recogniser, speaker: shapes.Speaker, audio: shapes.Recording, options: ['undefined', shapes.DecisionOptions] }, strict: ['augment', 'components', 'enroll', 'model', 'out', 'rank', 'scoring', 'seed', 'skipBad', 'synthetic', 'test', 'trials'] });
