import { checkInteger } from '../../core/options.js';
import { cllr, detectionCost, minimumCllr, type CostOptions, type DetectionCost } from './costs.js';
import { detPoints } from './det.js';
import { eerInterval, type EerInterval } from './eer-interval.js';
import { equalErrorPoint, errorCurve, ratesAt, type OperatingPoint } from './error-curve.js';
import { identificationOf } from './identification.js';
import type { ScoredTrials } from '../trials/trials.js';

/** The default prior and costs are those of VoxCeleb results: 0.01, 1, 1. */
export interface EvaluateOptions extends CostOptions {
  /** A threshold chosen beforehand, whose error rates are wanted. */
  readonly threshold?: number;
  /** Of the resampling behind the interval. Default 0. */
  readonly seed?: number;
}

/** How well some scores tell speakers apart, as plain JSON. Every rate is a fraction. */
export interface Evaluation {
  readonly targetTrials: number;
  readonly impostorTrials: number;
  readonly eer: number;
  /** The score at which the two error rates meet. */
  readonly eerThreshold: number;
  /** Absent with fewer than two speakers. */
  readonly eerInterval?: EerInterval;
  readonly dcf: DetectionCost;
  /** In bits. Only `minimum` means anything unless the scores are natural-log likelihood ratios. */
  readonly cllr: { readonly minimum: number; readonly actual: number };
  /** Present when every speaker was tried on every utterance. Utterances by strangers are not counted. */
  readonly identification?: { readonly accuracy: number; readonly utterances: number };
  /** Present when a threshold was given. */
  readonly atThreshold?: OperatingPoint;
  readonly det: readonly OperatingPoint[];
}

/** The EER with its 95% interval over speakers, detection costs, Cllr, identification accuracy and DET points. */
export function evaluateTrials(trials: ScoredTrials, options: EvaluateOptions = {}): Evaluation {
  const curve = errorCurve(trials);
  const dcf = detectionCost(curve, options);
  const { rate, threshold } = equalErrorPoint(curve);
  const complete = trials.scores.length === trials.speakers.length * trials.utterances.length;
  const identified = complete ? identificationOf(trials) : undefined;
  return {
    targetTrials: curve.targets.length,
    impostorTrials: curve.impostors.length,
    eer: rate,
    eerThreshold: threshold,
    eerInterval: eerInterval(trials, curve, checkInteger('seed', options.seed ?? 0)),
    dcf,
    cllr: { minimum: minimumCllr(curve), actual: cllr(curve) },
    identification: identified && { accuracy: identified.accuracy, utterances: identified.utterances },
    atThreshold: options.threshold === undefined ? undefined : ratesAt(curve, options.threshold),
    det: detPoints(curve),
  };
}
