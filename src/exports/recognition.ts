export type {
  EmContribution,
  EmData,
  EmIteration,
  EmOptions,
  EmResult,
  EmSteps,
  ShardReader,
  EmStatistics,
  EmUpdateContext,
  WidePart,
  WideSteps,
} from '../em/contract.js';
export { frameData } from '../em/frame-data.js';
export type { FrameSource, StoreSubset } from '../em/frame-source.js';
export { trainEm } from '../em/train.js';
export { adaptGmm, type AdaptOptions } from '../models/gmm/adapt-gmm.js';
export { gmmLogLikelihoods, type Gmm } from '../models/gmm/gmm.js';
export { trainGmm, type GmmOptions } from '../models/gmm/train-gmm.js';
export { nearestCentres, type KMeans, type NearestCentres } from '../models/kmeans/kmeans.js';
export { trainKMeans, type KMeansOptions } from '../models/kmeans/train-kmeans.js';
export { loadModel, saveModel, type AnyModel, type FileInput } from '../models/model-file.js';
export { gmmLikelihoodRatios } from '../models/gmm/likelihood-ratio.js';
export {
  identify,
  verify,
  type DecisionOptions,
  type Identification,
  type Verification,
} from '../pipeline/recogniser/decide.js';
export { enroll, type Recording, type Speaker } from '../pipeline/recogniser/enroll.js';
export { loadRecogniser, type Recogniser } from '../pipeline/recogniser/recogniser.js';
export { encodeSpeakers, loadSpeakers, saveSpeakers } from '../pipeline/recogniser/speaker-file.js';
export {
  runExperiment,
  type Experiment,
  type ExperimentOptions,
  type Metrics,
} from '../pipeline/run/run-experiment.js';
export { scoreCorpus, type ScoreCorpusOptions, type ScoredCorpus } from '../pipeline/scoring/score-corpus.js';
export {
  trainRecogniser,
  type TrainedRecogniser,
  type TrainRecogniserOptions,
} from '../pipeline/training/train-recogniser.js';
export type { RunFiles } from '../pipeline/run/outputs.js';
export type { Skipped as SkippedRecording } from '../pipeline/scoring/extract-streams.js';
export type { StageTime } from '../pipeline/stage-timer.js';
export type { Sizes as RecogniserSizes } from '../pipeline/training/sizes.js';
export type { Curve as TrainingCurve } from '../pipeline/training/train-stream.js';
