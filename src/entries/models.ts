// The `sonorant/models` entry: the EM driver, the classical models and their back ends.

// The EM driver
export type { EmContribution, EmData, EmIteration, EmOptions, EmResult } from '../em/contract.js';
export type { EmStatistics, EmSteps, EmUpdateContext, ShardReader, WidePart } from '../em/contract.js';
export type { EmPosteriors, WideSteps } from '../em/contract.js';
export { frameData } from '../em/frame-data.js';
export type { FrameSource, StoreSubset } from '../em/frame-source.js';
export { trainEm } from '../em/train.js';

// Models
export type { ExactOption } from '../models/factors/subspace.js';
export type { FactorOptions } from '../models/factors/train-subspace.js';
export { fullGmmLogLikelihoods, type FullGmm } from '../models/full-gmm/full-gmm.js';
export { trainFullGmm, type FullGmmOptions } from '../models/full-gmm/train-full-gmm.js';
export { adaptGmm, type AdaptOptions } from '../models/gmm/adapt-gmm.js';
export { gmmLogLikelihoods, type Gmm } from '../models/gmm/gmm.js';
export { gmmLikelihoodRatios } from '../models/gmm/likelihood-ratio.js';
export { trainGmm, type GmmOptions } from '../models/gmm/train-gmm.js';
export { extractIvectors, type IvectorExtractor } from '../models/ivector/ivector.js';
export { trainIvector, type IvectorOptions } from '../models/ivector/train-ivector.js';
export { linearMapModel, type Isv, type Jfa } from '../models/jfa/jfa.js';
export { enrollOffsets, linearScores, testVectors } from '../models/jfa/linear-scoring.js';
export type { EnrollOffsetsOptions, SpeakerOffsets } from '../models/jfa/linear-scoring.js';
export { trainIsv, type IsvOptions } from '../models/jfa/train-isv.js';
export { trainJfa, type JfaOptions, type JfaResult } from '../models/jfa/train-jfa.js';
export { nearestCentres, type KMeans, type NearestCentres } from '../models/kmeans/kmeans.js';
export { trainKMeans, type KMeansOptions } from '../models/kmeans/train-kmeans.js';
export type { BuiltInModel } from '../models/model-structure.js';
export { loadModel, saveModel, type AnyModel, type FileInput } from '../models/model-file.js';
export type { SpeakerLabels } from '../models/speaker-labels.js';
export type { StatisticsSource } from '../models/statistics/statistics-data.js';
export { readStatistics } from '../models/statistics/statistics-store.js';
export { computeStatistics } from '../models/statistics/statistics.js';
export type { BaumWelchOptions, BaumWelchStatistics } from '../models/statistics/statistics.js';
export type { ComputeStatisticsOptions } from '../models/statistics/statistics.js';
export type { FrameMask } from '../models/statistics/frame-mask.js';
export type { Ubm } from '../models/statistics/ubm.js';
export { buildEmbeddings } from '../extraction/vectors/build-embeddings.js';
export type { BuildEmbeddingsOptions, BuiltEmbeddings } from '../extraction/vectors/build-embeddings.js';
export { buildStatistics } from '../extraction/vectors/build-statistics.js';
export type { BuildStatisticsOptions, BuiltStatistics } from '../extraction/vectors/build-statistics.js';
export { buildUnits, type BuildUnitsOptions, type BuiltUnits } from '../extraction/vectors/build-units.js';
export { subsetStore } from '../extraction/subset-store.js';
export type { Embedder } from '../extraction/vectors/embedders.js';
export type { StatisticsRange, StatisticsUnit } from '../extraction/vectors/statistics-items.js';

// Back ends
export { fitTransform, type TransformName, type TransformOptions } from '../models/backend/fit-transform.js';
export { cosineScores, scoreVectors } from '../models/score-vectors.js';
export type { Backend, ScoreVectorsOptions } from '../models/score-vectors.js';
export { applyTransform, composeTransforms } from '../models/backend/transform.js';
export type { TransformStep, VectorTransform } from '../models/backend/transform.js';
export { readVectors, type VectorSource } from '../models/backend/vector-source.js';
export type { Plda, SubspacePlda } from '../models/plda/plda.js';
export { trainPlda, type PldaOptions } from '../models/plda/train-plda.js';
export { trainSubspacePlda, type SubspacePldaOptions } from '../models/plda/train-subspace-plda.js';
export { ppcaTransform, type Ppca } from '../models/ppca/ppca.js';
export { trainPpca, type PpcaOptions } from '../models/ppca/train-ppca.js';
