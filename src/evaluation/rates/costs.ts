import { SonorantError } from '../../core/errors.js';
import { ratesAt, type ErrorCurve } from './error-curve.js';

/** The application that a detection cost stands for. The defaults are those of VoxCeleb results: 0.01, 1, 1. */
export interface CostOptions {
  /** The share of trials expected to be the true speaker. */
  readonly targetPrior?: number;
  readonly missCost?: number;
  readonly falseAcceptCost?: number;
}

export interface DetectionCost extends Required<CostOptions> {
  /** At the best threshold in hindsight. 0 is perfect, and 1 is no better than always giving one answer. */
  readonly minimum: number;
  /** At the Bayes threshold, taking the scores as natural-log likelihood ratios. */
  readonly actual: number;
}

/** Returns `prior` if it is strictly between 0 and 1. */
export function checkPrior(prior: number): number {
  if (prior > 0 && prior < 1) return prior;
  throw new SonorantError('bad-option', {
    problem: `The target prior is ${prior}.`,
    remedy: 'Give a fraction between 0 and 1, such as 0.01.',
  });
}

/** log(1 + e^x), without overflow. */
export function softplus(x: number): number {
  return Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)));
}

/** The normalised detection cost function (DCF) of the NIST speaker recognition evaluations. */
export function detectionCost(curve: ErrorCurve, options: CostOptions = {}): DetectionCost {
  const { targetPrior = 0.01, missCost = 1, falseAcceptCost = 1 } = options;
  const missWeight = missCost * checkPrior(targetPrior);
  const falseWeight = falseAcceptCost * (1 - targetPrior);
  if (![missWeight, falseWeight].every((weight) => weight > 0 && weight < Infinity)) {
    throw new SonorantError('bad-option', {
      problem: `A miss costs ${missCost} and a false accept ${falseAcceptCost}.`,
      remedy: 'Give costs above 0.',
    });
  }
  const cost = (missRate: number, falseAcceptRate: number): number =>
    (missWeight * missRate + falseWeight * falseAcceptRate) / Math.min(missWeight, falseWeight);
  const { targets, impostors, misses, falseAccepts } = curve;
  let minimum = Infinity;
  for (let i = 0; i < misses.length; i++) {
    minimum = Math.min(minimum, cost(misses[i] / targets.length, falseAccepts[i] / impostors.length));
  }
  const bayes = ratesAt(curve, Math.log(falseWeight / missWeight));
  return {
    targetPrior,
    missCost,
    falseAcceptCost,
    minimum,
    actual: cost(bayes.missRate, bayes.falseAcceptRate),
  };
}

/** The cost of the scores as natural-log likelihood ratios, in bits (Brümmer and du Preez, 2006). */
export function cllr({ targets, impostors }: ErrorCurve): number {
  let targetCost = 0;
  let impostorCost = 0;
  for (let i = 0; i < targets.length; i++) targetCost += softplus(-targets[i]) / targets.length;
  for (let i = 0; i < impostors.length; i++) impostorCost += softplus(impostors[i]) / impostors.length;
  return (targetCost + impostorCost) / (2 * Math.LN2);
}

/** Cllr after the best order-keeping recalibration, which pooling adjacent violators finds. */
export function minimumCllr({ targets, impostors, misses, falseAccepts }: ErrorCurve): number {
  // Pools of trials, by rising score: the share of all targets, and of all impostors, in each.
  const pools: [number, number][] = [];
  for (let i = 1; i < misses.length; i++) {
    let target = (misses[i] - misses[i - 1]) / targets.length;
    let impostor = (falseAccepts[i - 1] - falseAccepts[i]) / impostors.length;
    for (let last = pools.at(-1); last && last[0] * impostor >= target * last[1]; last = pools.at(-1)) {
      target += last[0];
      impostor += last[1];
      pools.pop();
    }
    pools.push([target, impostor]);
  }
  let bits = 0;
  for (const [target, impostor] of pools) {
    if (target === 0 || impostor === 0) continue;
    bits += target * Math.log2(1 + impostor / target) + impostor * Math.log2(1 + target / impostor);
  }
  return bits / 2;
}
