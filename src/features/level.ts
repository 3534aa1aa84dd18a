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
  const sorted = powers.slice().sort();
  const firstAbove = (power: number): number => sorted.findIndex((other) => other > power);
  const quantile = (from: number, fraction: number): number =>
    sorted[from + Math.floor(fraction * (sorted.length - 1 - from))];
  const sounding = firstAbove(0);
  if (sounding < 0) return { noise: 0, level: 0 };
  const noise = quantile(sounding, NOISE_QUANTILE);
  const active = Math.max(firstAbove(noise * powerRatio(marginDecibels)), sounding);
  return { noise, level: quantile(active, LEVEL_QUANTILE) };
}
