import { callKernel } from '../numeric/kernels.js';

const NOISE_QUANTILE = 0.1;
const LEVEL_QUANTILE = 0.9;

/** Powers, in the unit of the frames' own. Both are 0 for digital silence. */
export interface Levels {
  readonly noise: number;
  /** The power of the louder part of what stands out from the noise. */
  readonly level: number;
}

export const powerRatio = (decibels: number): number => 10 ** (decibels / 10);

/**
 * Quantiles of the frames' powers, so that neither a click nor the length of the pauses moves them. Frames of
 * digital silence are left out: they are padding, and say nothing of the noise.
 */
export function levelsOf(powers: Float32Array, marginDecibels: number): Levels {
  const quantileAbove = (floor: number, fraction: number): number =>
    callKernel('quantile_above', powers.length, floor, fraction, powers);
  const noise = quantileAbove(0, NOISE_QUANTILE);
  const level = quantileAbove(noise * powerRatio(marginDecibels), LEVEL_QUANTILE);
  return { noise, level: level || quantileAbove(0, LEVEL_QUANTILE) };
}
