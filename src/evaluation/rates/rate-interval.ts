import { keyedRandom } from '../../core/random.js';
import { sum } from '../../numeric/vectors.js';

/** A rate with its 95% interval, as fractions. */
export interface RateInterval {
  readonly rate: number;
  readonly low: number;
  readonly high: number;
  readonly trials: number;
}

const RESAMPLES = 1000;
const TAIL = 0.025;
const DEVIATIONS = 1.96;

/**
 * From each person's errors and trials. A person's trials are not independent, so people are resampled. That says
 * nothing where few errors were seen, so the interval is at least Wilson's.
 */
export function rateInterval(
  errors: readonly number[],
  trials: readonly number[],
  seed: number,
): RateInterval {
  const total = sum(trials);
  const rate = sum(errors) / total;
  const random = keyedRandom(seed, 'rate interval');
  const rates = Float64Array.from({ length: RESAMPLES }, () => {
    const drawn = trials.map(() => random.integer(trials.length));
    return sum(drawn.map((person) => errors[person])) / (sum(drawn.map((person) => trials[person])) || 1);
  }).sort();
  const share = DEVIATIONS ** 2 / total;
  const centre = (rate + share / 2) / (1 + share);
  const reach = Math.sqrt(share * (rate * (1 - rate) + share / 4)) / (1 + share);
  return {
    rate,
    low: Math.max(0, Math.min(rates[Math.floor(TAIL * RESAMPLES)], centre - reach)),
    high: Math.max(rates[Math.floor((1 - TAIL) * RESAMPLES)], centre + reach),
    trials: total,
  };
}
