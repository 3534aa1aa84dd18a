import { keyedRandom } from '../../src/core/random.js';

export const mono = (samples: Float32Array, sampleRate = 16000) => ({ sampleRate, channels: [samples] });

export function tone(hertz: number, sampleRate: number, length: number) {
  return Float32Array.from({ length }, (_, i) => Math.sin((2 * Math.PI * hertz * i) / sampleRate));
}

/** Values that 16 bits hold exactly. */
export function noise(length: number, seed = 0) {
  const random = keyedRandom(seed, 'test noise');
  return Float32Array.from({ length }, () => (random.integer(32768) - 16384) / 32768);
}

export const energy = (samples: Float32Array) => samples.reduce((sum, value) => sum + value * value, 0);
export const decibels = (ratio: number) => 10 * Math.log10(ratio);
export const minus = (a: Float32Array, b: Float32Array) => a.map((value, i) => value - b[i]);

/** The squared magnitude of the Fourier transform at one frequency, given in cycles per sample. */
export function powerAt(samples: Float32Array, frequency: number) {
  const part = (wave: (x: number) => number) =>
    samples.reduce((sum, value, i) => sum + value * wave(2 * Math.PI * frequency * i), 0);
  return part(Math.cos) ** 2 + part(Math.sin) ** 2;
}
