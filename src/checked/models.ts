// Written by `npm run arguments` from the types of the exported functions. Do not edit.

import { checked } from '../core/arguments/checked.js';

import * as entry from '../entries/models.js';

import * as shapes from './shapes.js';

export * from '../entries/models.js';

/** @internal */ export const adaptGmm = /* @__PURE__ */ checked('adaptGmm', entry.adaptGmm, { parameters: { prior: shapes.Gmm, source: [shapes.Matrix, shapes.Store, shapes.StoreSubset], options: ['undefined', shapes.AdaptOptions] }, async: true });

/** @internal */ export const applyTransform = /* @__PURE__ */ checked('applyTransform', entry.applyTransform, { parameters: { transform: shapes.VectorTransform, vectors: shapes.Matrix } });

/** @internal */ export const buildEmbeddings = /* @__PURE__ */ checked('buildEmbeddings', entry.buildEmbeddings, { parameters: { source: [shapes.Matrix, shapes.Store, shapes.StoreSubset], out: 'string', options: shapes.BuildEmbeddingsOptions }, async: true });

/** @internal */ export const buildStatistics = /* @__PURE__ */ checked('buildStatistics', entry.buildStatistics, { parameters: { source: [shapes.Matrix, shapes.Store, shapes.StoreSubset], out: 'string', options: shapes.BuildStatisticsOptions }, async: true });

/** @internal */ export const buildUnits = /* @__PURE__ */ checked('buildUnits', entry.buildUnits, { parameters: { source: [shapes.Matrix, shapes.Store, shapes.StoreSubset], out: 'string', options: shapes.BuildUnitsOptions }, async: true });

/** @internal */ export const composeTransforms = /* @__PURE__ */ checked('composeTransforms', entry.composeTransforms, { parameters: { transforms: { each: shapes.VectorTransform } }, rest: true });

/** @internal */ export const computeStatistics = /* @__PURE__ */ checked('computeStatistics', entry.computeStatistics, { parameters: { ubm: [shapes.FullGmm_2, shapes.Gmm, shapes.PreparedUbm], utterances: { each: shapes.Matrix }, options: ['undefined', shapes.ComputeStatisticsOptions] } });

/** @internal */ export const cosineScores = /* @__PURE__ */ checked('cosineScores', entry.cosineScores, { parameters: { enrollment: shapes.Matrix, tests: shapes.Matrix, options: ['undefined', { optional: { speakers: { each: { each: 'number' } } } }] } });

/** @internal */ export const enrollOffsets = /* @__PURE__ */ checked('enrollOffsets', entry.enrollOffsets, { parameters: { model: [shapes.Isv, shapes.Jfa, shapes.PreparedJfa], statistics: shapes.BaumWelchStatistics, options: ['undefined', shapes.EnrollOffsetsOptions] } });

/** @internal */ export const extractIvectors = /* @__PURE__ */ checked('extractIvectors', entry.extractIvectors, { parameters: { model: [shapes.IvectorExtractor, shapes.PreparedIvectors], statistics: shapes.BaumWelchStatistics, options: ['undefined', shapes.ExactOption] } });

/** @internal */ export const fitTransform = /* @__PURE__ */ checked('fitTransform', entry.fitTransform, { parameters: { source: [shapes.Matrix, shapes.Store, shapes.StoreSubset], options: shapes.TransformOptions }, async: true });

/** @internal */ export const frameData = /* @__PURE__ */ checked('frameData', entry.frameData, { parameters: { source: [shapes.Matrix, shapes.Store, shapes.StoreSubset], mostShardFrames: ['number', 'undefined'] } });

/** @internal */ export const fullGmmLogLikelihoods = /* @__PURE__ */ checked('fullGmmLogLikelihoods', entry.fullGmmLogLikelihoods, { parameters: { gmm: shapes.FullGmm_2, frames: shapes.Matrix } });

/** @internal */ export const gmmLikelihoodRatios = /* @__PURE__ */ checked('gmmLikelihoodRatios', entry.gmmLikelihoodRatios, { parameters: { speakers: { each: shapes.Gmm }, ubm: shapes.Gmm, utterances: { each: shapes.Matrix } } });

/** @internal */ export const gmmLogLikelihoods = /* @__PURE__ */ checked('gmmLogLikelihoods', entry.gmmLogLikelihoods, { parameters: { gmm: shapes.Gmm, frames: shapes.Matrix } });

/** @internal */ export const linearMapModel = /* @__PURE__ */ checked('linearMapModel', entry.linearMapModel, { parameters: { ubm: shapes.Gmm, relevance: ['number', 'undefined'] } });

/** @internal */ export const linearScores = /* @__PURE__ */ checked('linearScores', entry.linearScores, { parameters: { offsets: shapes.Matrix, tests: shapes.Matrix } });

/** @internal */ export const loadModel = /* @__PURE__ */ checked('loadModel', entry.loadModel, { parameters: { input: ['ArrayBuffer', 'string', 'typed array'], kinds: { each: 'string' } }, rest: true });

/** @internal */ export const nearestCentres = /* @__PURE__ */ checked('nearestCentres', entry.nearestCentres, { parameters: { kMeans: shapes.KMeans, frames: shapes.Matrix } });

/** @internal */ export const ppcaTransform = /* @__PURE__ */ checked('ppcaTransform', entry.ppcaTransform, { parameters: { model: shapes.Ppca } });

/** @internal */ export const readStatistics = /* @__PURE__ */ checked('readStatistics', entry.readStatistics, { parameters: { store: shapes.Store, items: ['undefined', { each: 'number' }], options: ['undefined', { optional: { second: 'boolean' } }] } });

/** @internal */ export const readVectors = /* @__PURE__ */ checked('readVectors', entry.readVectors, { parameters: { store: shapes.Store, items: ['undefined', { each: 'number' }] } });

/** @internal */ export const saveModel = /* @__PURE__ */ checked('saveModel', entry.saveModel, { parameters: { path: 'string', model: shapes.AnyModel, options: ['undefined', { optional: { compact: 'boolean' } }] } });

/** @internal */ export const scoreVectors = /* @__PURE__ */ checked('scoreVectors', entry.scoreVectors, { parameters: { backend: [shapes.Plda, shapes.SubspacePlda, shapes.VectorTransform], enrollment: shapes.Matrix, tests: shapes.Matrix, options: ['undefined', shapes.ScoreVectorsOptions] } });

/** @internal */ export const subsetStore = /* @__PURE__ */ checked('subsetStore', entry.subsetStore, { parameters: { store: shapes.Store, subset: shapes.Corpus, options: ['undefined', shapes.SubsetOptions] } });

/** @internal */ export const testVectors = /* @__PURE__ */ checked('testVectors', entry.testVectors, { parameters: { model: [shapes.Isv, shapes.Jfa, shapes.PreparedJfa], statistics: shapes.BaumWelchStatistics, options: ['undefined', shapes.ExactOption] } });

/** @internal */ export const trainEm = /* @__PURE__ */ checked('trainEm', entry.trainEm, { parameters: { steps: shapes.EmSteps, start: 'any', data: shapes.EmData, options: ['undefined', shapes.EmOptions] }, async: true });

/** @internal */ export const trainFullGmm = /* @__PURE__ */ checked('trainFullGmm', entry.trainFullGmm, { parameters: { source: [shapes.Matrix, shapes.Store, shapes.StoreSubset], options: shapes.FullGmmOptions }, async: true });

/** @internal */ export const trainGmm = /* @__PURE__ */ checked('trainGmm', entry.trainGmm, { parameters: { source: [shapes.Matrix, shapes.Store, shapes.StoreSubset], options: shapes.GmmOptions }, async: true });

/** @internal */ export const trainIsv = /* @__PURE__ */ checked('trainIsv', entry.trainIsv, { parameters: { source: [shapes.BaumWelchStatistics, shapes.Store, shapes.StoreSubset], options: shapes.IsvOptions }, async: true });

/** @internal */ export const trainIvector = /* @__PURE__ */ checked('trainIvector', entry.trainIvector, { parameters: { source: [shapes.BaumWelchStatistics, shapes.Store, shapes.StoreSubset], options: shapes.IvectorOptions }, async: true });

/** @internal */ export const trainJfa = /* @__PURE__ */ checked('trainJfa', entry.trainJfa, { parameters: { source: [shapes.BaumWelchStatistics, shapes.Store, shapes.StoreSubset], options: shapes.JfaOptions }, async: true });

/** @internal */ export const trainKMeans = /* @__PURE__ */ checked('trainKMeans', entry.trainKMeans, { parameters: { source: [shapes.Matrix, shapes.Store, shapes.StoreSubset], options: shapes.KMeansOptions }, async: true });

/** @internal */ export const trainPlda = /* @__PURE__ */ checked('trainPlda', entry.trainPlda, { parameters: { source: [shapes.Matrix, shapes.Store, shapes.StoreSubset], options: ['undefined', shapes.PldaOptions] }, async: true });

/** @internal */ export const trainPpca = /* @__PURE__ */ checked('trainPpca', entry.trainPpca, { parameters: { source: [shapes.Matrix, shapes.Store, shapes.StoreSubset], options: shapes.PpcaOptions }, async: true });

/** @internal */ export const trainSubspacePlda = /* @__PURE__ */ checked('trainSubspacePlda', entry.trainSubspacePlda, { parameters: { source: [shapes.Matrix, shapes.Store, shapes.StoreSubset], options: ['undefined', shapes.SubspacePldaOptions] }, async: true });
