// The generalised cross-correlation with the phase transform (Knapp and Carter, 1976).
import { callKernel } from '../../numeric/kernels.js';
import { meanSquare } from '../../numeric/samples.js';
import { rootsFor, SMALLEST_TRANSFORM } from '../filters/convolve.js';
import type { Excerpt } from './channel-sketch.js';

/** Bins below this share of the mean magnitude are not raised to it, since they hold only rounding. */
const WHITENING_FLOOR = 0.01;

/** Real parts, then imaginary parts, in the kernel's order of bins. */
function spectrumOf(samples: Float32Array, window: Float32Array, size: number): Float32Array {
  const spectrum = new Float32Array(2 * size);
  for (let i = 0; i < samples.length; i++) spectrum[i] = samples[i] * window[i];
  callKernel('scrambled_spectrum', size, rootsFor(size), spectrum);
  return spectrum;
}

/**
 * The correlation of two channels at the delay where it is largest, with its sign, over its root mean square at
 * all delays. One source gives a sharp peak, even through a room. Unrelated sounds give 3 to 6.
 */
export function correlationPeak(excerpts: readonly Excerpt[], first: number, second: number): number {
  const length = excerpts[0]?.channels[0].length ?? 0;
  const size = Math.max(SMALLEST_TRANSFORM, 2 ** Math.ceil(Math.log2(length)));
  const window = Float32Array.from({ length }, (_, i) => Math.sin((Math.PI * (i + 0.5)) / length) ** 2);
  const phases = new Float32Array(2 * size);
  const [cross, sizes] = [new Float64Array(2 * size), new Float64Array(size)];
  for (const { channels } of excerpts) {
    const [a, b] = [first, second].map((channel) => spectrumOf(channels[channel], window, size));
    let floor = Number.MIN_VALUE;
    for (let re = 0, im = size; re < size; re++, im++) {
      cross[re] = a[re] * b[re] + a[im] * b[im];
      cross[im] = a[im] * b[re] - a[re] * b[im];
      sizes[re] = Math.sqrt(cross[re] ** 2 + cross[im] ** 2);
      floor += (WHITENING_FLOOR * sizes[re]) / size;
    }
    for (let i = 0; i < 2 * size; i++) phases[i] += cross[i] / (sizes[i % size] + floor);
  }
  // Filtering an impulse by a spectrum gives its inverse transform.
  const impulse = new Float32Array(2 * size).fill(1, 0, 1);
  callKernel('cyclic_convolve', size, rootsFor(size), phases, impulse);
  const correlation = impulse.subarray(0, size);
  const peak = correlation.reduce((most, value) => (Math.abs(value) > Math.abs(most) ? value : most));
  return peak && peak / Math.sqrt(meanSquare(correlation));
}
