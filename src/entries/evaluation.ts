// The `sonorant/evaluation` entry: trials, calibration, error rates and ABX.
export type { AbxSubsampling } from '../evaluation/abx/abx-cells.js';
export type { AbxAveraging, AbxContrast } from '../evaluation/abx/abx-score.js';
export { abxError, type AbxOptions, type AbxResult } from '../evaluation/abx/abx.js';
export { sameDifferentPrecision } from '../evaluation/abx/same-different.js';
export type { SameDifferentOptions, SameDifferentResult } from '../evaluation/abx/same-different.js';
export { applyCalibration, fitCalibration } from '../evaluation/calibration/calibration.js';
export type { Calibration, CalibrationOptions } from '../evaluation/calibration/calibration.js';
export type { CostOptions, DetectionCost } from '../evaluation/rates/costs.js';
export type { EerInterval } from '../evaluation/rates/eer-interval.js';
export { equalErrorRate, type OperatingPoint } from '../evaluation/rates/error-curve.js';
export { evaluateTrials, type EvaluateOptions, type Evaluation } from '../evaluation/rates/evaluate.js';
export {
  labelScores,
  type LabelledTrials,
  type LabelScoresOptions,
} from '../evaluation/trials/label-scores.js';
export { readScores, readTrialList } from '../evaluation/trials/read-trials.js';
export type { ReadTrialsOptions, ScoreList, TrialList } from '../evaluation/trials/read-trials.js';
export { cohortStats, normaliseScores } from '../evaluation/calibration/score-normalisation.js';
export type {
  CohortOptions,
  CohortStats,
  NormalisationStats,
} from '../evaluation/calibration/score-normalisation.js';
export { falseAcceptThreshold, summariseImpostors } from '../evaluation/calibration/threshold.js';
export type { ImpostorSummary, ThresholdChoice } from '../evaluation/calibration/threshold.js';
export { trialsFromMatrix } from '../evaluation/trials/trials.js';
export type {
  LabelledScores,
  ScoreAxes,
  ScoredTrials,
  TrialPairs,
  Trials,
} from '../evaluation/trials/trials.js';
export { writeScores } from '../evaluation/trials/write-scores.js';
export type { ErrorSeconds } from '../evaluation/diarisation/compare-turns.js';
export { evaluateTurns } from '../evaluation/diarisation/evaluate-turns.js';
export type {
  DiarisationError,
  EvaluateTurnsOptions,
  RecordingError,
  TurnsEvaluation,
} from '../evaluation/diarisation/evaluate-turns.js';
