import { countTrials, sortedScores, type LabelledScores } from '../trials/trials.js';

/**
 * The corners of the ROC staircase, from accepting everything to accepting nothing. At corner i a trial is
 * accepted if its score is at least `thresholds[i]`. Between corners the error counts change along a
 * straight line, which is a diagonal where scores of both kinds tie.
 */
export interface ErrorCurve {
  /** Ascending scores of each kind. */
  readonly targets: Float64Array;
  readonly impostors: Float64Array;
  readonly thresholds: Float64Array;
  readonly misses: Float64Array;
  readonly falseAccepts: Float64Array;
}

/** How many of the ascending scores are below `threshold`. */
export function countBelow(ascending: Float64Array, threshold: number): number {
  let low = 0;
  let high = ascending.length;
  while (low < high) {
    const middle = low + ((high - low) >>> 1);
    if (ascending[middle] < threshold) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function errorCurve(trials: LabelledScores): ErrorCurve {
  countTrials(trials);
  const targets = sortedScores(trials, 'target');
  const impostors = sortedScores(trials, 'impostor');
  const most = 2 * Math.min(targets.length, impostors.length) + 2;
  const [thresholds, misses, falseAccepts] = [0, 1, 2].map(() => new Float64Array(most));
  let corners = 0;
  for (let t = 0, n = 0; ;) {
    const target = t < targets.length ? targets[t] : Infinity;
    const impostor = n < impostors.length ? impostors[n] : Infinity;
    thresholds[corners] = Math.min(target, impostor);
    misses[corners] = t;
    falseAccepts[corners++] = impostors.length - n;
    if (target < impostor) while (t < targets.length && targets[t] < impostor) t++;
    else if (impostor < target) while (n < impostors.length && impostors[n] < target) n++;
    else if (target === Infinity) break;
    else {
      while (t < targets.length && targets[t] === target) t++;
      while (n < impostors.length && impostors[n] === target) n++;
    }
  }
  return {
    targets,
    impostors,
    thresholds: thresholds.subarray(0, corners),
    misses: misses.subarray(0, corners),
    falseAccepts: falseAccepts.subarray(0, corners),
  };
}

/** Error rates, as fractions, when a trial is accepted if its score is at least `threshold`. */
export interface OperatingPoint {
  readonly threshold: number;
  readonly missRate: number;
  readonly falseAcceptRate: number;
}

export function ratesAt({ targets, impostors }: ErrorCurve, threshold: number): OperatingPoint {
  return {
    threshold,
    missRate: countBelow(targets, threshold) / targets.length,
    falseAcceptRate: (impostors.length - countBelow(impostors, threshold)) / impostors.length,
  };
}

/** The rate at which a straight step of the curve, from these rates and by these changes, makes them equal. */
export function crossing(miss: number, falseAccept: number, moreMiss: number, lessFalse: number): number {
  return miss + (moreMiss * (falseAccept - miss)) / (moreMiss + lessFalse);
}

/** Where the curve crosses the line of equal rates, and the score at which it does. */
export function equalErrorPoint(curve: ErrorCurve): { rate: number; threshold: number } {
  const { targets, impostors, misses, falseAccepts } = curve;
  let i = 1;
  while (misses[i] * impostors.length < falseAccepts[i] * targets.length) i++;
  const miss = misses[i - 1] / targets.length;
  const falseAccept = falseAccepts[i - 1] / impostors.length;
  const moreMiss = misses[i] / targets.length - miss;
  const lessFalse = falseAccept - falseAccepts[i] / impostors.length;
  const rate = crossing(miss, falseAccept, moreMiss, lessFalse);
  const threshold =
    moreMiss > 0
      ? targets[Math.min(Math.floor(rate * targets.length), targets.length - 1)]
      : (impostors[impostors.length - Math.round(rate * impostors.length)] ?? curve.thresholds[i]);
  return { rate, threshold };
}

/**
 * The rate, as a fraction, at which misses and false accepts are equally likely. Tied scores move together,
 * and the crossing is interpolated along the ROC itself, not its convex hull.
 */
export function equalErrorRate(trials: LabelledScores): number {
  return equalErrorPoint(errorCurve(trials)).rate;
}
