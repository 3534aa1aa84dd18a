import { keyedRandom, type Random } from '../../core/random.js';
import { clamp } from '../../numeric/clamp.js';
import { countBelow, crossing, equalErrorPoint, type ErrorCurve } from './error-curve.js';
import { peopleOf, type People } from './people.js';
import type { ScoredTrials } from '../trials/trials.js';

/** A 95% confidence interval of the equal error rate, as fractions. */
export interface EerInterval {
  readonly low: number;
  readonly high: number;
  /** How many people with target trials were resampled. */
  readonly speakers: number;
}

const RESAMPLES = 1000;
const TAIL = 0.025;
const DEVIATIONS = 1.96;
const ROUNDING = 1e-12;

/** Trials reduced to what a resample needs. `step` is the stretch of the error curve that holds the score. */
interface Sample {
  readonly step: Uint32Array;
  readonly speaker: Uint32Array;
  readonly other: Uint32Array;
  readonly weight: Float64Array;
}

/**
 * All of the `hardest` worst-scored trials of one kind. The r-th worst beyond them is kept with chance
 * hardest / r and weighted up to match, so the cost of a resample grows with the logarithm of the trial count.
 */
function sampleTrials(
  trials: ScoredTrials,
  curve: ErrorCurve,
  people: People,
  { targets, hardest, random }: { targets: boolean; hardest: number; random: Random },
): Sample {
  const [steps, speakers, others, weights]: number[][] = [[], [], [], []];
  for (let i = 0; i < trials.scores.length; i++) {
    if ((trials.isTarget[i] !== 0) !== targets) continue;
    let step = countBelow(curve.thresholds, trials.scores[i]);
    if (curve.thresholds[step] > trials.scores[i]) step--;
    const rank = targets ? curve.misses[step + 1] : curve.falseAccepts[step];
    const weight = Math.max(1, rank / hardest);
    if (weight > 1 && random.uniform() * weight > 1) continue;
    steps.push(step);
    speakers.push(people.ofSpeaker[trials.speakerIndex[i]]);
    // A target trial involves one person. The extra person `count` is always drawn once.
    others.push(targets ? people.count : people.ofUtterance[trials.utteranceIndex[i]]);
    weights.push(weight);
  }
  return {
    step: Uint32Array.from(steps),
    speaker: Uint32Array.from(speakers),
    other: Uint32Array.from(others),
    weight: Float64Array.from(weights),
  };
}

/** Fills `perStep` with the resample's weight of trials on each step, and returns their total. */
function weigh({ step, speaker, other, weight }: Sample, drawn: Float64Array, perStep: Float64Array): number {
  perStep.fill(0);
  let total = 0;
  for (let i = 0; i < step.length; i++) {
    const copies = weight[i] * drawn[speaker[i]] * drawn[other[i]];
    perStep[step[i]] += copies;
    total += copies;
  }
  return total;
}

/**
 * The uncertainty that would remain if trials were independent. Resampling misses it when there are very few
 * people to draw, or no error to find.
 */
function narrowestInterval(rate: number, { targets, impostors }: ErrorCurve): { low: number; high: number } {
  // Wilson's interval. The EER varies as the mean of the two error rates does, hence this many trials.
  const spread = (DEVIATIONS ** 2 * (1 / targets.length + 1 / impostors.length)) / 4;
  const reach = Math.sqrt(spread * rate * (1 - rate) + spread ** 2 / 4);
  const [low, high] = [-reach, reach].map((offset) => (rate + spread / 2 + offset) / (1 + spread));
  // The highest miss rate that still has a 5% chance of producing no misses in this many trials.
  const unseen = 1 - (2 * TAIL) ** (1 / targets.length);
  return { low: rate === 0 ? 0 : low, high: clamp(high, unseen, 1) };
}

/**
 * Resamples people with replacement, since one person's trials are not independent: a target trial counts as
 * often as its speaker is drawn, and an impostor trial as the product of its two people's counts. Undefined
 * with fewer than two people who have target trials.
 */
export function eerInterval(trials: ScoredTrials, curve: ErrorCurve, seed: number): EerInterval | undefined {
  const people = peopleOf(trials);
  const withTargets = new Set<number>();
  for (let i = 0; i < trials.isTarget.length; i++) {
    if (trials.isTarget[i]) withTargets.add(people.ofSpeaker[trials.speakerIndex[i]]);
  }
  if (withTargets.size < 2) return undefined;

  const { rate } = equalErrorPoint(curve);
  const random = keyedRandom(seed, 'eer interval');
  // Many times the misses at the EER, so that thinning adds little to the spread which those cause.
  const hardest = clamp(20 * rate * curve.targets.length, 1500, 50_000);
  const targets = sampleTrials(trials, curve, people, { targets: true, hardest, random });
  const impostors = sampleTrials(trials, curve, people, { targets: false, hardest, random });

  const drawn = new Float64Array(people.count + 1);
  const [targetsAt, impostorsAt] = [0, 1].map(() => new Float64Array(curve.thresholds.length - 1));
  const rates: number[] = [];
  for (let resample = 0; resample < RESAMPLES; resample++) {
    drawn.fill(0)[people.count] = 1;
    for (let draw = 0; draw < people.count; draw++) drawn[random.integer(people.count)]++;
    const allTargets = weigh(targets, drawn, targetsAt);
    const allImpostors = weigh(impostors, drawn, impostorsAt);
    if (allTargets === 0 || allImpostors === 0) continue;
    for (let step = 0, miss = 0, falseAccept = 1; step < targetsAt.length; step++) {
      const moreMiss = targetsAt[step] / allTargets;
      const lessFalse = impostorsAt[step] / allImpostors;
      if (miss + moreMiss >= falseAccept - lessFalse) {
        rates.push(crossing(miss, falseAccept, moreMiss, lessFalse));
        break;
      }
      miss += moreMiss;
      falseAccept -= lessFalse;
    }
  }
  // The running sums leave rounding error, which would show where a rate is 0.
  const sorted = Float64Array.from(rates, (value) => (value < ROUNDING ? 0 : value)).sort();
  const skipped = Math.floor(TAIL * sorted.length);
  const least = narrowestInterval(rate, curve);
  return {
    low: Math.min(sorted[skipped], least.low),
    high: Math.max(sorted[sorted.length - 1 - skipped], least.high),
    speakers: withTargets.size,
  };
}
