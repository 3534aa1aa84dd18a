export {
  applyCalibration,
  fitCalibration,
  type Calibration,
  type CalibrationOptions,
} from '../evaluation/calibration.js';
export type { CostOptions, DetectionCost } from '../evaluation/costs.js';
export type { EerInterval } from '../evaluation/eer-interval.js';
export { equalErrorRate, type OperatingPoint } from '../evaluation/error-curve.js';
export { evaluateTrials, type EvaluateOptions, type Evaluation } from '../evaluation/evaluate.js';
export { labelScores, type LabelledTrials, type LabelScoresOptions } from '../evaluation/label-scores.js';
export {
  readScores,
  readTrialList,
  type ReadTrialsOptions,
  type ScoreList,
  type TrialList,
} from '../evaluation/read-trials.js';
export {
  cohortStats,
  normaliseScores,
  type CohortOptions,
  type CohortStats,
  type NormalisationStats,
} from '../evaluation/score-normalisation.js';
export {
  falseAcceptThreshold,
  summariseImpostors,
  type ImpostorSummary,
  type ThresholdChoice,
} from '../evaluation/threshold.js';
export {
  trialsFromMatrix,
  type LabelledScores,
  type ScoreAxes,
  type ScoredTrials,
  type TrialPairs,
  type Trials,
} from '../evaluation/trials.js';
export { writeScores } from '../evaluation/write-scores.js';
