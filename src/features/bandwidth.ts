/** Equal bands up to half the sample rate. */
export const BANDWIDTH_BANDS = 32;

/** Speech falls away with frequency, but less steeply than this many decibels over `SLOPE_BANDS`. */
const CLIFF_DECIBELS = 20;
const SLOPE_BANDS = 4;
/** A stop band is also this far under the strongest band. Shallower ones lie between formants. */
const STOP_DECIBELS = 45;

/**
 * The frequency in hertz at which a long-term spectrum, given as `BANDWIDTH_BANDS` powers, drops steeply
 * and does not recover. Only ratios count, so neither the gain nor the depth of the noise floor matters.
 */
export function bandwidthOf(powers: Float64Array, sampleRate: number): number {
  /** In decibels: the strongest band from each one up. */
  const highest = new Array<number>(BANDWIDTH_BANDS + 1).fill(-Infinity);
  for (let band = BANDWIDTH_BANDS - 1; band >= 0; band--)
    highest[band] = Math.max(10 * Math.log10(powers[band]), highest[band + 1]);
  const strongest = highest[0];
  if (strongest === -Infinity) return 0;

  // The steepest fall, and then the first band in it that is past half way.
  let edge = BANDWIDTH_BANDS;
  let steepest = CLIFF_DECIBELS;
  for (let stop = 1; stop < BANDWIDTH_BANDS; stop++) {
    const start = Math.max(stop - SLOPE_BANDS, 0);
    const above = highest[start];
    const below = highest[stop];
    if (below > strongest - STOP_DECIBELS || !(above - below > steepest)) continue;
    steepest = above - below;
    for (edge = start + 1; highest[edge] > (above + below) / 2;) edge++;
  }
  return (edge * sampleRate) / 2 / BANDWIDTH_BANDS;
}
