import { formatCount } from '../../core/text/text.js';
import type { Framing } from './framing.js';
import { refuseSettings } from '../settings/setting-rules.js';
import type { FeatureSettings } from '../settings/settings.js';

/** Weighted sums of neighbouring inputs, as `take_filters` in kernels/spectrum.c takes them. */
export type Filters = readonly [count: number, ranges: Int32Array, weights: Float32Array];

/** The weights of the inputs from `start` on. */
export interface Filter {
  readonly start: number;
  readonly weights: readonly number[];
}

export function packFilters(filters: readonly Filter[]): Filters {
  return [
    filters.length,
    Int32Array.from(filters.flatMap(({ start, weights }) => [start, weights.length])),
    Float32Array.from(filters.flatMap(({ weights }) => weights)),
  ];
}

export function identityFilters(count: number): Filter[] {
  return Array.from({ length: count }, (_, start) => ({ start, weights: [1] }));
}

/** The filter over the Fourier bins from `low` up to `high` hertz. */
export function bandFilter(
  { sampleRate, fftSize }: Framing,
  low: number,
  high: number,
  weightAt: (hertz: number) => number,
): Filter {
  const binOf = (hertz: number): number =>
    Math.min(Math.ceil((hertz * fftSize) / sampleRate), (fftSize >> 1) + 1);
  const start = binOf(low);
  const weights = Array.from({ length: binOf(high) - start }, (_, i) =>
    weightAt(((start + i) * sampleRate) / fftSize),
  );
  return { start, weights };
}

interface MelScale {
  toMel(hertz: number): number;
  toHertz(mel: number): number;
}

const HTK_SCALE: MelScale = {
  toMel: (hertz) => 1127 * Math.log1p(hertz / 700),
  toHertz: (mel) => 700 * Math.expm1(mel / 1127),
};

/** Linear up to 1 kHz, which is 15 mels, then 27 mels for each factor of 6.4. */
const SLANEY_SCALE: MelScale = {
  toMel: (hertz) => (hertz < 1000 ? (15 * hertz) / 1000 : 15 + (27 * Math.log(hertz / 1000)) / Math.log(6.4)),
  toHertz: (mel) => (mel < 15 ? (1000 * mel) / 15 : 1000 * 6.4 ** ((mel - 15) / 27)),
};

/** The `bands + 2` corners of the triangles, in hertz. Band i peaks at corner i + 1. */
export function melCorners(settings: FeatureSettings, sampleRate: number): number[] {
  const { bands, lowFrequency: low, highFrequency } = settings;
  const high = highFrequency > 0 ? highFrequency : sampleRate / 2 + highFrequency;
  if (low >= high || high > sampleRate / 2) {
    refuseSettings(
      `The mel bands run from ${formatCount(low)} to ${formatCount(high)} Hz, in audio that reaches ${formatCount(sampleRate / 2)} Hz.`,
      'Change lowFrequency, highFrequency or sampleRate.',
    );
  }
  const scale = settings.melScale === 'slaney' ? SLANEY_SCALE : HTK_SCALE;
  const step = (scale.toMel(high) - scale.toMel(low)) / (bands + 1);
  return Array.from({ length: bands + 2 }, (_, i) => scale.toHertz(scale.toMel(low) + i * step));
}

export function melFilters(settings: FeatureSettings, framing: Framing): Filter[] {
  const corners = melCorners(settings, framing.sampleRate);
  const warp = (hertz: number): number => (settings.melScale === 'kaldi' ? HTK_SCALE.toMel(hertz) : hertz);
  return corners.slice(2).map((high, band) => {
    const low = corners[band];
    const [left, centre, right] = [low, corners[band + 1], high].map(warp);
    const height = settings.unitArea ? 2 / (high - low) : 1;
    return bandFilter(framing, low, high, (hertz) => {
      const at = warp(hertz);
      return height * Math.max(Math.min((at - left) / (centre - left), (right - at) / (right - centre)), 0);
    });
  });
}

/** The orthonormal DCT-II, liftered. */
export function cosineFilters({ bands, cepstra, lifter }: FeatureSettings): Filter[] {
  return Array.from({ length: cepstra }, (_, k) => {
    const lift = lifter > 0 ? 1 + (lifter / 2) * Math.sin((Math.PI * k) / lifter) : 1;
    const scale = lift * Math.sqrt((k === 0 ? 1 : 2) / bands);
    const weights = Array.from(
      { length: bands },
      (_, n) => scale * Math.cos((Math.PI * k * (n + 0.5)) / bands),
    );
    return { start: 0, weights };
  });
}
