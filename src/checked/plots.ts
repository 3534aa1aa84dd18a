// Written by `npm run arguments` from the types of the exported functions. Do not edit.

import { checked } from '../core/arguments/checked.js';

import * as entry from '../entries/plots.js';

import * as shapes from './shapes.js';

export * from '../entries/plots.js';

/** @internal */ export const plotAlignment = /* @__PURE__ */ checked('plotAlignment', entry.plotAlignment, { parameters: { distances: shapes.Matrix_2, 'argument 2': { required: { path1: { each: 'number' }, path2: { each: 'number' } } }, options: ['undefined', shapes.AlignmentPlotOptions] } });

/** @internal */ export const plotAttention = /* @__PURE__ */ checked('plotAttention', entry.plotAttention, { parameters: { weights: shapes.Matrix_2, options: ['undefined', shapes.AttentionPlotOptions] } });

/** @internal */ export const plotDet = /* @__PURE__ */ checked('plotDet', entry.plotDet, { parameters: { curves: { each: shapes.DetCurve }, options: ['undefined', shapes.PlotOptions] } });

/** @internal */ export const plotFeatures = /* @__PURE__ */ checked('plotFeatures', entry.plotFeatures, { parameters: { features: shapes.Matrix_2, options: ['undefined', shapes.FeaturePlotOptions] } });

/** @internal */ export const plotSpectrogram = /* @__PURE__ */ checked('plotSpectrogram', entry.plotSpectrogram, { parameters: { audio: shapes.Audio, options: ['undefined', shapes.SpectrogramPlotOptions] } });

/** @internal */ export const plotTurns = /* @__PURE__ */ checked('plotTurns', entry.plotTurns, { parameters: { turns: { each: shapes.Turn }, options: ['undefined', shapes.TurnsPlotOptions] } });

/** @internal */ export const plotWordPair = /* @__PURE__ */ checked('plotWordPair', entry.plotWordPair, { parameters: { pairs: shapes.WordPairs, pair: 'number' }, async: true });

/** @internal */ export const writePlot = /* @__PURE__ */ checked('writePlot', entry.writePlot, { parameters: { path: 'string', svg: 'string' }, async: true });
