// Scores as deviates: on this scale strangers in ordinary conditions are standard normal, whatever the model.
import { falseAcceptThreshold, type ImpostorSummary } from '../../evaluation/calibration/threshold.js';
import { probit } from '../../evaluation/rates/probit.js';

/** The scores that these shares of strangers reach. Between and beyond them the scale is linear. */
const KNOT_RATES = [0.84, 0.5, 0.16, 0.05, 0.01];
const KNOT_DEVIATES = KNOT_RATES.map((rate) => -probit(rate));
/** With few trials two knots may coincide, so each step rises by at least this share of the mean slope. */
const LEAST_SLOPE = 0.25;

/** The score at each knot, ascending. */
export type StrangerScale = readonly number[];

export function strangerScale(impostors: ImpostorSummary): StrangerScale {
  const knots = KNOT_RATES.map((rate) => falseAcceptThreshold(impostors, rate).threshold);
  const last = knots.length - 1;
  const slope = (knots[last] - knots[0]) / (KNOT_DEVIATES[last] - KNOT_DEVIATES[0]) || 1;
  for (let k = 1; k <= last; k++)
    knots[k] = Math.max(
      knots[k],
      knots[k - 1] + LEAST_SLOPE * slope * (KNOT_DEVIATES[k] - KNOT_DEVIATES[k - 1]),
    );
  return knots;
}

function interpolate(from: readonly number[], to: readonly number[], value: number): number {
  let k = 1;
  while (k < from.length - 1 && value > from[k]) k++;
  return to[k - 1] + ((value - from[k - 1]) * (to[k] - to[k - 1])) / (from[k] - from[k - 1]);
}

export const toDeviate = (scale: StrangerScale, score: number): number =>
  interpolate(scale, KNOT_DEVIATES, score);
export const toScore = (scale: StrangerScale, deviate: number): number =>
  interpolate(KNOT_DEVIATES, scale, deviate);

/** The summary of `trials` strangers whose scores are normal. */
export function normalImpostors(mean: number, deviation: number, trials: number): ImpostorSummary {
  const accepted = [1 / trials, 0.001, ...KNOT_RATES.toReversed()].map((rate) => Math.round(rate * trials));
  // Six decimals are the same in every JavaScript engine.
  const thresholds = accepted.map((count) => Number((mean - deviation * probit(count / trials)).toFixed(6)));
  return {
    trials,
    accepted: [0, ...accepted],
    thresholds: [thresholds[0], ...thresholds],
    tailScale: deviation / 4,
  };
}
