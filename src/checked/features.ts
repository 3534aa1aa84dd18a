// Written by `npm run arguments` from the types of the exported functions. Do not edit.

import { checked } from '../core/arguments/checked.js';

import * as entry from '../entries/features.js';

import * as shapes from './shapes.js';

export * from '../entries/features.js';

/** @internal */ export const computeFeatures = /* @__PURE__ */ checked('computeFeatures', entry.computeFeatures, { parameters: { audio: shapes.Audio, settings: shapes.FeatureSettings, options: ['undefined', shapes.ComputeFeaturesOptions] } });

/** @internal */ export const createFeatureStream = /* @__PURE__ */ checked('createFeatureStream', entry.createFeatureStream, { parameters: { settings: shapes.FeatureSettings, sampleRate: 'number', options: ['undefined', shapes.FeatureStreamOptions] } });

/** @internal */ export const estimateBandwidth = /* @__PURE__ */ checked('estimateBandwidth', entry.estimateBandwidth, { parameters: { audio: shapes.Audio } });

/** @internal */ export const extractFeatures = /* @__PURE__ */ checked('extractFeatures', entry.extractFeatures, { parameters: { corpus: shapes.Corpus, out: 'string', options: ['undefined', shapes.ExtractFeaturesOptions] }, async: true });

/** @internal */ export const featureSettings = /* @__PURE__ */ checked('featureSettings', entry.featureSettings, { parameters: { preset: ['string', shapes.FeatureSettings], overrides: ['undefined', { optional: { kind: 'string', sampleRate: ['null', 'number'], sampleScale: 'number', dither: 'number', seed: 'number', windowSeconds: ['null', 'number'], windowSamples: ['null', 'number'], hopSeconds: ['null', 'number'], hopSamples: ['null', 'number'], edges: 'string', dropLastFrame: 'boolean', removeDc: 'boolean', preemphasis: 'number', preemphasiseFrames: 'boolean', window: 'string', periodicWindow: 'boolean', fftSize: ['null', 'number'], power: 'number', bands: 'number', lowFrequency: 'number', highFrequency: 'number', melScale: 'string', unitArea: 'boolean', log: 'string', floor: 'number', dynamicRange: ['null', 'number'], relativeLevel: 'boolean', logOffset: 'number', logGain: 'number', cepstra: 'number', lifter: 'number', energy: 'boolean', deltas: 'number', deltaWidth: 'number', normalise: 'string', normaliseVariance: 'boolean', normaliseFirst: 'boolean', slidingFrames: 'number', detectSpeech: 'boolean', speechRange: 'number', speechMargin: 'number', speechVariation: 'number', speechPadding: 'number', speechOnly: 'boolean', linear: 'boolean' } }] } });

/** @internal */ export const featureShape = /* @__PURE__ */ checked('featureShape', entry.featureShape, { parameters: { settings: shapes.FeatureSettings, samples: 'number', sampleRate: 'number' } });

/** @internal */ export const frameTiming = /* @__PURE__ */ checked('frameTiming', entry.frameTiming, { parameters: { settings: shapes.FeatureSettings, sampleRate: ['number', 'undefined'] } });

/** @internal */ export const griffinLim = /* @__PURE__ */ checked('griffinLim', entry.griffinLim, { parameters: { linear: shapes.Frames, settings: shapes.FeatureSettings, options: ['undefined', shapes.GriffinLimOptions] } });

/** @internal */ export const inverseStft = /* @__PURE__ */ checked('inverseStft', entry.inverseStft, { parameters: { spectrum: shapes.Frames, settings: shapes.FeatureSettings, options: ['undefined', shapes.InverseStftOptions] } });

/** @internal */ export const readFeatureSettings = /* @__PURE__ */ checked('readFeatureSettings', entry.readFeatureSettings, { parameters: { path: 'string', options: ['undefined', shapes.ReadFeatureSettingsOptions] }, async: true });

/** @internal */ export const stft = /* @__PURE__ */ checked('stft', entry.stft, { parameters: { audio: shapes.Audio, settings: shapes.FeatureSettings } });

/** @internal */ export const storeFeatureSettings = /* @__PURE__ */ checked('storeFeatureSettings', entry.storeFeatureSettings, { parameters: { 'argument 1': { required: { provenance: 'object' } } } });

/** @internal */ export const storeTiming = /* @__PURE__ */ checked('storeTiming', entry.storeTiming, { parameters: { store: shapes.Store, index: ['number', 'undefined'] } });
