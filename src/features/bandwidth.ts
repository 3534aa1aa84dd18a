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
  const decibels = Array.from(powers, (power) => 10 * Math.log10(power));
  const strongest = Math.max(...decibels);
  if (strongest === -Infinity) return 0;
  const highestFrom = (band: number): number => Math.max(...decibels.slice(band));

  // The steepest fall, and then the first band in it that is past half way.
  let edge = BANDWIDTH_BANDS;
  let steepest = CLIFF_DECIBELS;
  for (let stop = 1; stop < BANDWIDTH_BANDS; stop++) {
    const start = Math.max(stop - SLOPE_BANDS, 0);
    const [above, below] = [highestFrom(start), highestFrom(stop)];
    if (below > strongest - STOP_DECIBELS || !(above - below > steepest)) continue;
    steepest = above - below;
    for (edge = start + 1; highestFrom(edge) > (above + below) / 2;) edge++;
  }
  return (edge * sampleRate) / 2 / BANDWIDTH_BANDS;
}
