// Written by `npm run arguments` from the types of the exported functions. Do not edit.

import { checked } from '../core/arguments/checked.js';

import * as entry from '../entries/evaluation.js';

import * as shapes from './shapes.js';

export * from '../entries/evaluation.js';

/** @internal */ export const abxError = /* @__PURE__ */ checked('abxError', entry.abxError, { parameters: { tokens: shapes.Items, options: ['undefined', shapes.AbxOptions] }, async: true });

/** @internal */ export const applyCalibration = /* @__PURE__ */ checked('applyCalibration', entry.applyCalibration, { parameters: { calibration: shapes.Calibration, systems: { each: 'typed array' } } });

/** @internal */ export const cohortStats = /* @__PURE__ */ checked('cohortStats', entry.cohortStats, { parameters: { cohortScores: shapes.Matrix_2, options: ['undefined', shapes.CohortOptions] }, strict: ['seed'] });

/** @internal */ export const equalErrorRate = /* @__PURE__ */ checked('equalErrorRate', entry.equalErrorRate, { parameters: { trials: shapes.LabelledScores } });

/** @internal */ export const evaluateTrials = /* @__PURE__ */ checked('evaluateTrials', entry.evaluateTrials, { parameters: { trials: shapes.ScoredTrials, options: ['undefined', shapes.EvaluateOptions] } });

/** @internal */ export const evaluateTurns = /* @__PURE__ */ checked('evaluateTurns', entry.evaluateTurns, { parameters: { reference: { each: shapes.Turn }, hypothesis: { each: shapes.Turn }, options: ['undefined', shapes.EvaluateTurnsOptions] } });

/** @internal */ export const falseAcceptThreshold = /* @__PURE__ */ checked('falseAcceptThreshold', entry.falseAcceptThreshold, { parameters: { summary: shapes.ImpostorSummary, rate: 'number' } });

/** @internal */ export const fitCalibration = /* @__PURE__ */ checked('fitCalibration', entry.fitCalibration, { parameters: { systems: { each: 'typed array' }, isTarget: 'typed array', options: ['undefined', shapes.CalibrationOptions] }, strict: ['falseAcceptCost', 'missCost', 'seed', 'threshold'] });

/** @internal */ export const labelScores = /* @__PURE__ */ checked('labelScores', entry.labelScores, { parameters: { scores: shapes.ScoreList, key: ['undefined', shapes.Corpus, shapes.TrialList], options: ['undefined', shapes.LabelScoresOptions] } });

/** @internal */ export const normaliseScores = /* @__PURE__ */ checked('normaliseScores', entry.normaliseScores, { parameters: { scores: shapes.Matrix_2, stats: shapes.NormalisationStats }, strict: ['sampleRate', 'seed', 'wordsPerUtterance'] });

/** @internal */ export const readScores = /* @__PURE__ */ checked('readScores', entry.readScores, { parameters: { input: ['string', shapes.ByteSource], options: ['undefined', shapes.TextOptions] } });

/** @internal */ export const readTrialList = /* @__PURE__ */ checked('readTrialList', entry.readTrialList, { parameters: { input: ['string', shapes.ByteSource], options: ['undefined', shapes.TextOptions] } });

/** @internal */ export const sameDifferentPrecision = /* @__PURE__ */ checked('sameDifferentPrecision', entry.sameDifferentPrecision, { parameters: { tokens: shapes.Items, options: ['undefined', shapes.SameDifferentOptions] }, async: true });

/** @internal */ export const summariseImpostors = /* @__PURE__ */ checked('summariseImpostors', entry.summariseImpostors, { parameters: { trials: shapes.LabelledScores } });

/** @internal */ export const trialsFromMatrix = /* @__PURE__ */ checked('trialsFromMatrix', entry.trialsFromMatrix, { parameters: { scores: shapes.Matrix_2, axes: { required: { speakers: { each: 'string' }, utterances: { each: 'string' }, utteranceSpeakers: { each: 'string' } } } } });

/** @internal */ export const writeScores = /* @__PURE__ */ checked('writeScores', entry.writeScores, { parameters: { path: 'string', trials: shapes.Scored } });
