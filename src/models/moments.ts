import { zeroMatrix, type Matrix } from '../core/arrays/matrix.js';
import type { ClusterSums } from './kmeans/kmeans.js';

/** Each component's count, mean and variance. */
export interface Moments {
  readonly counts: Float64Array;
  readonly means: Matrix;
  readonly variances: Matrix;
}

export function sumLengths(components: number, dimensions: number): Record<keyof ClusterSums, number> {
  return { zeroth: components, first: components * dimensions, second: components * dimensions };
}

export function zeroSums(components: number, dimensions: number): ClusterSums {
  const { zeroth, first, second } = sumLengths(components, dimensions);
  return {
    zeroth: new Float64Array(zeroth),
    first: new Float64Array(first),
    second: new Float64Array(second),
  };
}

/**
 * Moments from the kernels' sums, which are about `origins` rounded to float32.
 * A component with no frames keeps its origin, with variance 0.
 */
export function momentsOf({ zeroth, first, second }: ClusterSums, origins: Matrix): Moments {
  const { rows, cols } = origins;
  const means = { rows, cols, data: origins.data.slice() };
  const variances = zeroMatrix(rows, cols);
  for (let c = 0; c < rows; c++) {
    if (zeroth[c] === 0) continue;
    for (let at = c * cols; at < (c + 1) * cols; at++) {
      const shift = first[at] / zeroth[c];
      means.data[at] = Math.fround(origins.data[at]) + shift;
      variances.data[at] = Math.max(second[at] / zeroth[c] - shift * shift, 0);
    }
  }
  return { counts: zeroth.slice(), means, variances };
}

/** The mean and variance of all components together, by the law of total variance. */
export function pooledMoments({ counts, means, variances }: Moments): {
  mean: Float64Array;
  variance: Float64Array;
} {
  const { rows, cols } = means;
  const total = counts.reduce((a, b) => a + b, 0);
  const mean = new Float64Array(cols);
  const variance = new Float64Array(cols);
  for (let c = 0; c < rows; c++) {
    for (let d = 0; d < cols; d++) mean[d] += (counts[c] / total) * means.data[c * cols + d];
  }
  for (let c = 0; c < rows; c++) {
    for (let d = 0; d < cols; d++) {
      variance[d] +=
        (counts[c] / total) * (variances.data[c * cols + d] + (means.data[c * cols + d] - mean[d]) ** 2);
    }
  }
  return { mean, variance };
}

/**
 * Gives half of component `from` to component `to`, in place, by cutting it across its widest dimension.
 * `units` are the variances that widths are compared in.
 */
export function splitComponent(
  { counts, means, variances }: Moments,
  from: number,
  to: number,
  units?: Float64Array,
): void {
  const { cols } = means;
  const width = (d: number): number => variances.data[from * cols + d] / (units?.[d] ?? 1);
  let widest = 0;
  for (let d = 1; d < cols; d++) if (width(d) > width(widest)) widest = d;
  // Half of a Gaussian has its mean sqrt(2/π) deviations out, and 1 − 2/π of the variance.
  const offset = Math.sqrt((2 / Math.PI) * variances.data[from * cols + widest]);
  variances.data[from * cols + widest] *= 1 - 2 / Math.PI;
  for (const { data } of [means, variances]) data.copyWithin(to * cols, from * cols, (from + 1) * cols);
  means.data[from * cols + widest] -= offset;
  means.data[to * cols + widest] += offset;
  counts[to] = counts[from] /= 2;
}
