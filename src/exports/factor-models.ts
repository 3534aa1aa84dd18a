export type { FactorOptions } from '../models/factors/train-subspace.js';
export { fullGmmLogLikelihoods, type FullGmm } from '../models/full-gmm/full-gmm.js';
export { trainFullGmm, type FullGmmOptions } from '../models/full-gmm/train-full-gmm.js';
export { extractIvectors, type IvectorExtractor } from '../models/ivector/ivector.js';
export { trainIvector, type IvectorOptions } from '../models/ivector/train-ivector.js';
export { linearMapModel, type Isv, type Jfa } from '../models/jfa/jfa.js';
export {
  enrollOffsets,
  linearScores,
  testVectors,
  type EnrollOffsetsOptions,
  type SpeakerOffsets,
} from '../models/jfa/linear-scoring.js';
export { trainIsv, type IsvOptions } from '../models/jfa/train-isv.js';
export { trainJfa, type JfaOptions, type JfaResult } from '../models/jfa/train-jfa.js';
export type { SpeakerLabels } from '../models/speaker-labels.js';
export type { StatisticsSource } from '../models/statistics/statistics-data.js';
export { readStatistics } from '../models/statistics/statistics-store.js';
export {
  computeStatistics,
  type BaumWelchOptions,
  type BaumWelchStatistics,
} from '../models/statistics/statistics.js';
export type { Ubm } from '../models/statistics/ubm.js';
export {
  buildStatistics,
  type BuildStatisticsOptions,
  type BuiltStatistics,
} from '../pipeline/build-statistics.js';
export type { StatisticsRange, StatisticsUnit } from '../pipeline/statistics-items.js';
export {
  buildEmbeddings,
  type BuildEmbeddingsOptions,
  type BuiltEmbeddings,
} from '../pipeline/build-embeddings.js';
export type { Embedder } from '../pipeline/embedders.js';
