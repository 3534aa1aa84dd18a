import { SonorantError } from '../../core/errors.js';
import { counted, formatCount } from '../../core/text/text.js';
import { formatPercent } from '../../core/text/percent.js';
import { countTrials, sortedScores, type LabelledScores } from '../trials/trials.js';

/** The upper tail of some impostor scores, as plain JSON of a few kilobytes however many there were. */
export interface ImpostorSummary {
  readonly trials: number;
  /** Ascending from 0: exactly `accepted[i]` of the scores reach `thresholds[i]`. */
  readonly accepted: readonly number[];
  readonly thresholds: readonly number[];
  /** Past the highest score, false accepts are taken to fall by a factor of e for each such step. */
  readonly tailScale: number;
}

export interface ThresholdChoice {
  /** Accept a trial whose score is at least this. */
  readonly threshold: number;
  /** Set when there were too few impostor trials to measure so low a rate. */
  readonly warning?: string;
}

/** Each kept count is at most this much above the one before. */
const LADDER_STEP = 1.02;
/** Doddington's rule of 30: with 30 errors seen, a rate is known within 30% at 90% confidence. */
const ENOUGH_ERRORS = 30;

function justAbove(score: number): number {
  return score + Math.max(Math.abs(score), 1) * 1e-9;
}

/** Summarises the impostor trials, so that `falseAcceptThreshold` can answer for any rate without them. */
export function summariseImpostors(trials: LabelledScores): ImpostorSummary {
  countTrials(trials);
  const descending = sortedScores(trials, 'impostor').reverse();
  const count = descending.length;
  const accepted = [0];
  const thresholds = [justAbove(descending[0])];
  for (let above = 1; above <= count; above++) {
    const lowestIn = descending[above - 1];
    const highestOut = above < count ? descending[above] : lowestIn;
    if (above < count && highestOut === lowestIn) continue;
    // The newest entry stays only if dropping it would leave too wide a step.
    if (accepted.length > 1 && above <= LADDER_STEP * accepted[accepted.length - 2]) {
      accepted.pop();
      thresholds.pop();
    }
    const midway = lowestIn / 2 + highestOut / 2;
    accepted.push(above);
    thresholds.push(midway > highestOut ? midway : lowestIn);
  }
  // The mean excess over a high score estimates the scale of an exponential tail.
  const tail = Math.min(ENOUGH_ERRORS, count - 1);
  let tailScale = 0;
  for (let i = 0; i < tail; i++) tailScale += (descending[i] - descending[tail]) / tail;
  return { trials: count, accepted, thresholds, tailScale };
}

export function checkFalseAcceptRate(rate: number): number {
  if (rate > 0 && rate < 1) return rate;
  throw new SonorantError('bad-option', {
    problem: `The false-accept rate is ${rate}.`,
    remedy: 'Give a fraction between 0 and 1, such as 0.01 for 1%.',
  });
}

/**
 * The threshold at which at most `rate` (a fraction) of the summarised impostors are accepted. A rate below
 * one in all the trials is extrapolated along an exponential tail.
 */
export function falseAcceptThreshold(summary: ImpostorSummary, rate: number): ThresholdChoice {
  checkFalseAcceptRate(rate);
  // Allow for rounding: 0.29 × 100 is 28.999999999999996 in floating point, and must count as 29.
  const allowed = rate * summary.trials * (1 + 1e-12);
  const step = summary.accepted.findLastIndex((count) => count <= allowed);
  const threshold = summary.thresholds[step] + summary.tailScale * Math.max(0, -Math.log(allowed));
  if (allowed >= ENOUGH_ERRORS) return { threshold };
  const warning =
    `The threshold for ${formatPercent(rate)} false accepts is ${allowed < 1 ? 'extrapolated' : 'rough'}: ` +
    `it rests on ${counted(summary.trials, 'impostor trial')}, and that rate needs about ` +
    `${formatCount(ENOUGH_ERRORS / rate)}. Add speakers, or ask for a higher rate.`;
  return { threshold, warning };
}
