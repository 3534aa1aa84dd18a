// From a score and its threshold to one of three answers.
import { checkNumber } from '../../core/options.js';
import { checkFalseAcceptRate, falseAcceptThreshold } from '../../evaluation/calibration/threshold.js';
import type { Caution } from '../cautions.js';
import type { Recogniser } from '../recogniser-model.js';
import { FITTED_TRIALS } from './fitted-rules.js';
import type { Standard } from './judge.js';
import { toScore } from './stranger-scale.js';
import { strangersOf, tailDeviate, type Terms } from './threshold-rule.js';

export const DEFAULT_FALSE_ACCEPT_RATE = 0.01;

export const DECISIONS = ['reject', 'accept', 'unsure'] as const;
export type Decision = (typeof DECISIONS)[number];

export const UNSURE_REASONS = [
  'too-little-speech',
  'several-voices',
  'unsupported-rate',
  'no-basis',
  'near-threshold',
] as const;
export type UnsureReason = (typeof UNSURE_REASONS)[number];

export interface ThresholdOptions {
  /** How often a stranger may be accepted, as a fraction. 0.01 by default. */
  readonly falseAcceptRate?: number;
  /** The least score to accept, in place of the threshold for a rate. No rate is then promised. */
  readonly threshold?: number;
}

export interface Verdict {
  readonly decision: Decision;
  /** Why it is `unsure`. */
  readonly reason?: UnsureReason;
  /** The least score that is accepted. It differs from trial to trial. */
  readonly threshold: number;
}

/** What was asked for, as plain data. */
export interface Demand {
  readonly threshold?: number;
  /** The deviates for the rate, and for the laxer one above which a refusal is not sure. */
  readonly deviate: number;
  readonly nearDeviate: number;
  /** Whether any evidence reaches so low a rate. */
  readonly isSupported: boolean;
  readonly cautions: readonly Caution[];
}

/** Below this, the scores of speakers and strangers overlap too much for either answer. */
const LEAST_DECISIVE_SECONDS = 0.5;
/** A score that would pass at this many times the rate is near the threshold. */
const NEAR_RATES = 3;
const HIGHEST_NEAR_RATE = 0.2;
/** Deviates. A lone threshold raised this far allows for a channel, and is no longer an estimate. */
const UNFAMILIAR = 2;

/** A stranger has a chance against each of `candidates`, so the rate is divided among them. */
export function demandOf(
  { impostors, isUncalibrated }: Recogniser,
  options: ThresholdOptions,
  candidates = 1,
): Demand {
  const asked = checkFalseAcceptRate(options.falseAcceptRate ?? DEFAULT_FALSE_ACCEPT_RATE);
  const rate = asked / candidates;
  const near = Math.max(rate, Math.min(NEAR_RATES * rate, HIGHEST_NEAR_RATE));
  const deviates = { deviate: tailDeviate(rate), nearDeviate: tailDeviate(near) };
  if (options.threshold !== undefined)
    return {
      ...deviates,
      threshold: checkNumber('threshold', options.threshold),
      isSupported: true,
      cautions: [],
    };
  const trials = Math.min(impostors.trials, FITTED_TRIALS);
  const { warning } = falseAcceptThreshold({ ...impostors, trials }, asked);
  const cautions: Caution[] = warning ? [{ code: 'rough-rate', message: warning }] : [];
  if (isUncalibrated) {
    const message =
      'The thresholds were measured on another encoder, so the rate may not hold. Fit them to this one with `calibrateRecogniser`.';
    cautions.push({ code: 'uncalibrated-encoder', message });
  }
  return { ...deviates, isSupported: asked * trials >= 1, cautions };
}

export interface Trial {
  readonly score: number;
  readonly speechSeconds: number;
  readonly hasSeveralVoices?: boolean;
}

export function verdictOf(
  { rule, scale, margins }: Standard,
  demand: Demand,
  terms: Terms,
  trial: Trial,
): Verdict {
  const { score } = trial;
  const { level, deviation } = strangersOf(rule, terms, margins);
  const threshold = demand.threshold ?? toScore(scale, level + deviation * demand.deviate);
  const unsure = (reason: UnsureReason): Verdict => ({ decision: 'unsure', reason, threshold });
  if (trial.hasSeveralVoices) return unsure('several-voices');
  if (trial.speechSeconds < LEAST_DECISIVE_SECONDS) return unsure('too-little-speech');
  if (score >= threshold)
    return demand.isSupported ? { decision: 'accept', threshold } : unsure('unsupported-rate');
  if (demand.threshold !== undefined) return { decision: 'reject', threshold };
  const isGuess = terms.count === 0 && level > UNFAMILIAR && rule.warpWeight === 0;
  if (isGuess && score >= toScore(scale, demand.deviate)) return unsure('no-basis');
  return score >= toScore(scale, level + deviation * demand.nearDeviate)
    ? unsure('near-threshold')
    : { decision: 'reject', threshold };
}
