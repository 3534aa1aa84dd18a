export type { PlotOptions } from '../report/chart.js';
export {
  plotAlignment,
  plotAttention,
  type AlignmentPlotOptions,
  type AttentionPlotOptions,
} from '../report/plot-alignment.js';
export { plotDet, type DetCurve } from '../report/plot-det.js';
export {
  plotFeatures,
  plotSpectrogram,
  type FeaturePlotOptions,
  type SpectrogramPlotOptions,
} from '../report/plot-features.js';
export { writePlot } from '../report/write-plot.js';
export type { CorpusPart, RunReport } from '../report/run-report.js';
export { renderReport } from '../report/write-report.js';
