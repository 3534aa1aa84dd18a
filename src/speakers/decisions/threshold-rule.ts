// The score that a stranger would reach in the condition of one trial. All values are deviates: see docs/decisions.md.
import { clamp } from '../../numeric/clamp.js';
import { probit } from '../../evaluation/rates/probit.js';
import type { ThresholdMargins } from '../recogniser-model.js';

export interface ThresholdRule {
  /** A lone speaker's strangers score offset + warpWeight × (the test against their warped copies) + allowance. */
  readonly offset: number;
  readonly warpWeight: number;
  /** The allowance is a soft hinge of bias + Σ weights × the enrollment's CONDITIONS. */
  readonly bias: number;
  readonly conditionWeights: readonly number[];
  /** Among other people, strangers' variance is a weighted mean: of 1, that between enrollments, and that of the test. */
  readonly priorWeight: number;
  readonly testWeight: number;
  /** Multiplies its root. */
  readonly spread: number;
  /** With this many other people, their estimate and the lone one count equally. */
  readonly evenCount: number;
  /** The lone estimate must hold on the worst channel. Beside another it is lowered by this, down to 0. */
  readonly relief: number;
  /** The threshold is never further than this below the lone one, in case the others are on another channel. */
  readonly slack: number;
}

/** What one trial's threshold rests on. */
export interface Terms {
  /** The test's mean score against the speaker's warped copies, and the speaker's CONDITIONS. Absent without copies. */
  readonly warp?: number;
  readonly conditions?: ArrayLike<number>;
  /** How many other people the test was scored against, and the mean and variance of those scores. */
  readonly count: number;
  readonly mean: number;
  readonly variance: number;
  /** The variance of the scores between the enrollments of different people. */
  readonly crossVariance: number;
}

const NORMAL_AT_ONE_PERCENT = -probit(0.01);
/** Past 1% the tail is longer than a normal one by this share. */
const TAIL_STRETCH = 0.3;
const HINGE_SHARPNESS = 4;
/** Nearly all clean enrollments stay below this allowance, and most from a telephone line or a bad room pass it. */
const UNUSUAL_ALLOWANCE = 6.25;
/** On such a channel, two people score 3 or more against each other. On two different ones they score about 0. */
const SHARED_CHANNEL_SCORE = 2.25;

/** The deviate that this share of strangers reaches. */
export function tailDeviate(rate: number): number {
  const normal = -probit(rate);
  return normal + TAIL_STRETCH * Math.max(0, normal - NORMAL_AT_ONE_PERCENT);
}

/** How much higher strangers score for sharing this enrollment's channel. */
export function allowanceOf(
  { bias, conditionWeights }: ThresholdRule,
  conditions?: ArrayLike<number>,
): number {
  if (!conditions) return 0;
  const excess = conditionWeights.reduce((total, weight, k) => total + weight * conditions[k], bias);
  return Math.max(excess, 0) + Math.log1p(Math.exp(-HINGE_SHARPNESS * Math.abs(excess))) / HINGE_SHARPNESS;
}

/** Whether two enrollments may be on one channel, given their allowances and their score against each other. */
export function mayShareChannel(allowance: number, otherAllowance: number, score: number): boolean {
  const excess = Math.max(allowance, otherAllowance) - UNUSUAL_ALLOWANCE;
  return score >= Math.min(2 * excess, SHARED_CHANNEL_SCORE);
}

/** The mean score of a lone speaker's strangers. */
export function loneLevel(
  rule: ThresholdRule,
  { warp = 0, conditions }: Pick<Terms, 'warp' | 'conditions'>,
): number {
  return conditions ? rule.offset + rule.warpWeight * warp + allowanceOf(rule, conditions) : 0;
}

/** Strangers' scores in one trial: their threshold at any rate is level + deviation × `tailDeviate`. */
export interface Strangers {
  readonly level: number;
  readonly deviation: number;
}

export function strangersOf(rule: ThresholdRule, terms: Terms, margins?: ThresholdMargins): Strangers {
  const { count, mean, variance, crossVariance } = terms;
  const lone = loneLevel(rule, terms) + (margins?.lone ?? 0);
  if (count === 0) return { level: lone, deviation: 1 };
  const { priorWeight, testWeight } = rule;
  const pooled =
    (priorWeight + count * (crossVariance + testWeight * variance)) /
    (priorWeight + count + testWeight * (count - 1));
  const share = count / (count + rule.evenCount);
  const deviation = share * rule.spread * Math.sqrt(pooled * (1 + 1 / count)) + (1 - share);
  const relieved = lone - clamp(lone, 0, rule.relief);
  const level = share * (mean + (margins?.gallery ?? 0)) + (1 - share) * relieved;
  const least = lone - rule.slack + (1 - deviation) * NORMAL_AT_ONE_PERCENT;
  return { level: Math.max(level, least), deviation };
}
