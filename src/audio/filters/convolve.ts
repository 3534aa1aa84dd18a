import { reusable } from '../../core/arrays/reusable.js';
import { callKernel } from '../../numeric/kernels.js';
import { scaleInPlace } from '../../numeric/samples.js';

/** The kernels take no smaller size. */
export const SMALLEST_TRANSFORM = 256;
const [takeSpectrum, takePair] = [reusable(Float32Array), reusable(Float32Array)];

/** Roots of unity. The table for a smaller transform is a prefix of the table for a larger one. */
let roots = Float32Array.of(1, 0);

/** The table that the kernels in kernels/convolve.c take. */
export function rootsFor(size: number): Float32Array {
  if (roots.length >= size) return roots;
  const turns = new Float64Array(size / 2);
  for (let done = 1; done < turns.length; done *= 2)
    for (let i = 0; i < done; i++) turns[done + i] = turns[i] + 1 / (4 * done);
  roots = new Float32Array(size);
  turns.forEach((turn, i) => {
    roots[2 * i] = Math.cos(2 * Math.PI * turn);
    roots[2 * i + 1] = Math.sin(2 * Math.PI * turn);
  });
  return roots;
}

/** The transform size that convolves the whole signal in the fewest operations. */
function transformSize(length: number, taps: number): number {
  const cost = (size: number): number =>
    size * Math.log2(size) * (1 + 2 * Math.ceil(length / (size - taps + 1) / 2));
  const least = Math.max(SMALLEST_TRANSFORM, 2 ** Math.ceil(Math.log2(taps)));
  return [2, 4, 8].reduce(
    (best, factor) => (cost(least * factor) < cost(best) ? least * factor : best),
    least,
  );
}

/**
 * output[n] = Σ response[k] samples[n + delay - k], as long as `samples`. By overlap-save, with two blocks
 * as the real and imaginary parts of each transform.
 */
export function convolve(samples: Float32Array, response: Float32Array, delay = 0): Float32Array {
  const overlap = response.length - 1;
  const size = transformSize(samples.length, response.length);
  const hop = size - overlap;
  const spectrum = takeSpectrum(2 * size).fill(0);
  spectrum.set(response);
  scaleInPlace(spectrum.subarray(0, response.length), 1 / size);
  callKernel('scrambled_spectrum', size, rootsFor(size), spectrum);

  const output = new Float32Array(samples.length);
  const pair = takePair(2 * size);
  for (let start = 0; start < samples.length; start += 2 * hop) {
    const parts = start + hop < samples.length ? [0, 1] : [0];
    pair.fill(0);
    for (const part of parts) {
      const first = start + part * hop + delay - overlap;
      pair.set(samples.subarray(Math.max(first, 0), first + size), part * size + Math.max(-first, 0));
    }
    callKernel('cyclic_convolve', size, roots, spectrum, pair);
    for (const part of parts) {
      const [from, to] = [part * size + overlap, start + part * hop];
      output.set(pair.subarray(from, from + Math.min(hop, samples.length - to)), to);
    }
  }
  return output;
}
