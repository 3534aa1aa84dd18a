// Second-order sections, designed as in Bristow-Johnson's Audio EQ Cookbook. Frequencies are in cycles per sample.

/** y[n] = b0 x[n] + b1 x[n-1] + b2 x[n-2] - a1 y[n-1] - a2 y[n-2] */
export type Biquad = readonly [b0: number, b1: number, b2: number, a1: number, a2: number];

/** Far below hearing. It keeps a decaying state out of the slow denormal range. */
export const DENORMAL_GUARD = 1e-30;

function design(frequency: number, q: number, zeros: (cosine: number, alpha: number) => number[]): Biquad {
  const cosine = Math.cos(2 * Math.PI * frequency);
  const alpha = Math.sin(2 * Math.PI * frequency) / (2 * q);
  const [b0, b1, b2] = zeros(cosine, alpha).map((b) => b / (1 + alpha));
  return [b0, b1, b2, (-2 * cosine) / (1 + alpha), (1 - alpha) / (1 + alpha)];
}

export function lowPass(frequency: number, q = Math.SQRT1_2): Biquad {
  return design(frequency, q, (cosine) => [(1 - cosine) / 2, 1 - cosine, (1 - cosine) / 2]);
}

export function highPass(frequency: number, q = Math.SQRT1_2): Biquad {
  return design(frequency, q, (cosine) => [(1 + cosine) / 2, -1 - cosine, (1 + cosine) / 2]);
}

/** With a gain of 1 at its centre. */
export function bandPass(frequency: number, q: number): Biquad {
  return design(frequency, q, (_, alpha) => [alpha, 0, -alpha]);
}

/** A hump or dip of `decibels` at `frequency`, flat far from it. */
export function peak(frequency: number, q: number, decibels: number): Biquad {
  const gain = 10 ** (decibels / 20);
  return design(frequency, q * Math.sqrt(gain), (cosine, alpha) => [
    1 + alpha * gain,
    -2 * cosine,
    1 - alpha * gain,
  ]);
}

/** First-order shelves, two octaves apart, that together slope by `decibels` an octave above `lowest`. */
export function slope(lowest: number, decibels: number): Biquad[] {
  const spread = 2 ** (decibels / (20 * Math.log10(2)));
  const sections: Biquad[] = [];
  for (let middle = 2 * lowest; middle < 0.5; middle *= 4) {
    const [zero, pole] = [middle / spread, middle * spread].map((corner) => Math.exp(-2 * Math.PI * corner));
    sections.push([1, -zero, 0, -pole, 0]);
  }
  return sections;
}

function applySection(samples: Float32Array, [b0, b1, b2, a1, a2]: Biquad): void {
  let x1 = 0;
  let x2 = 0;
  let y1 = 0;
  let y2 = 0;
  for (let i = 0; i < samples.length; i++) {
    const x = samples[i];
    const y = b0 * x + b1 * x1 + b2 * x2 + DENORMAL_GUARD - a2 * y2 - a1 * y1;
    x2 = x1;
    x1 = x;
    y2 = y1;
    y1 = y;
    samples[i] = y;
  }
}

export function filterInPlace(samples: Float32Array, sections: readonly Biquad[]): Float32Array {
  for (const section of sections) applySection(samples, section);
  return samples;
}

/** The first `length` samples of the sections' response to an impulse. */
export function impulseResponse(sections: readonly Biquad[], length: number): Float32Array {
  const impulse = new Float32Array(length);
  impulse[0] = 1;
  return filterInPlace(impulse, sections);
}
