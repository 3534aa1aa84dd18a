import type { KernelArgument } from '../../numeric/kernel-set.js';
import { callKernel } from '../../numeric/kernels.js';

/** The tables of a complex transform of one size, as `take_fourier` in kernels/fourier.h takes them. */
export type FourierPlan = readonly KernelArgument[];

function hasOnlySmallFactors(size: number): boolean {
  for (const factor of [2, 3, 5]) while (size % factor === 0) size /= factor;
  return size === 1;
}

/** exp(-2πi turn(k)) for k below `count`, as complex pairs. */
export function unitRoots(count: number, turn: (k: number) => number): Float32Array {
  const roots = new Float32Array(2 * count);
  for (let k = 0; k < count; k++) {
    roots[2 * k] = Math.cos(2 * Math.PI * turn(k));
    roots[2 * k + 1] = -Math.sin(2 * Math.PI * turn(k));
  }
  return roots;
}

/**
 * Sizes made of 2, 3 and 5 are transformed directly. Any other uses Bluestein's identity,
 * nk = (n² + k² - (k - n)²) / 2, which makes the transform a convolution that may be padded to such a size.
 */
export function planFourier(size: number): FourierPlan {
  if (hasOnlySmallFactors(size)) return [size, size, unitRoots(size, (k) => k / size), new Float32Array()];
  let points = 2 * size - 1;
  while (!hasOnlySmallFactors(points)) points++;
  const padded = planFourier(points);

  // The chirp, then the spectrum of its conjugate, wrapped around and scaled for the inverse transform.
  const tables = new Float32Array(2 * (size + points));
  tables.set(unitRoots(size, (k) => ((k * k) % (2 * size)) / (2 * size)));
  const response = tables.subarray(2 * size);
  for (let k = 0; k < size; k++) {
    for (const at of [k, (points - k) % points]) {
      response[2 * at] = tables[2 * k] / points;
      response[2 * at + 1] = -tables[2 * k + 1] / points;
    }
  }
  transformRows(padded, 1, response);
  return [size, points, padded[2], tables];
}

/** Replaces each row of complex pairs by its discrete Fourier transform. */
export function transformRows(plan: FourierPlan, rows: number, data: Float32Array): void {
  callKernel('fourier_rows', ...plan, rows, data);
}
