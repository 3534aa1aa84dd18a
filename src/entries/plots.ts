// The `sonorant/plots` entry: pictures.
export { plotWordPair } from '../plots/plot-word-pair.js';
export type { PlotOptions } from '../plots/chart.js';
export { plotAlignment, plotAttention } from '../plots/plot-alignment.js';
export type { AlignmentPlotOptions, AttentionPlotOptions } from '../plots/plot-alignment.js';
export { plotDet, type DetCurve } from '../plots/plot-det.js';
export { plotFeatures, plotSpectrogram } from '../plots/plot-features.js';
export type { FeaturePlotOptions, SpectrogramPlotOptions } from '../plots/plot-features.js';
export { writePlot } from '../plots/write-plot.js';
export { plotTurns, type TurnsPlotOptions } from '../plots/plot-turns.js';
