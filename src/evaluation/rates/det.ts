import { ratesAt, type ErrorCurve, type OperatingPoint } from './error-curve.js';
import { probit } from './probit.js';

/** The least distance between kept points, in standard deviations along the axes of a DET plot. */
const SPACING = 0.02;

/**
 * Points of the detection error trade-off, by rising threshold: the corners of the curve, thinned to those
 * that a plot can tell apart, so some hundreds at most. Each is exact. The last accepts only the top score.
 */
export function detPoints(curve: ErrorCurve): OperatingPoint[] {
  const { targets, impostors, thresholds, misses, falseAccepts } = curve;
  const deviate = (count: number, all: number): number => probit((count + 0.5) / (all + 1));
  const points: OperatingPoint[] = [];
  let last = -Infinity;
  // The final corner accepts nothing, and has no finite threshold.
  for (let i = 0; i < thresholds.length - 1; i++) {
    // Both terms increase with i, so their sum measures distance along the curve.
    const along = deviate(misses[i], targets.length) - deviate(falseAccepts[i], impostors.length);
    const next = deviate(misses[i + 1], targets.length) - deviate(falseAccepts[i + 1], impostors.length);
    if (next - last < SPACING && i < thresholds.length - 2) continue;
    points.push(ratesAt(curve, thresholds[i]));
    last = along;
  }
  const top = Math.max(targets[targets.length - 1], impostors[impostors.length - 1]);
  if (top > thresholds[thresholds.length - 2]) points.push(ratesAt(curve, top));
  return points;
}
