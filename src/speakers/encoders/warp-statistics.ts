// Another voice on the same channel, made from statistics alone. A channel adds one offset to every component's
// cepstra, so that offset stays, and what is left is stretched along the frequency axis.
import { rowOf, zeroMatrix, type Matrix } from '../../core/arrays/matrix.js';
import type { FeatureSettings } from '../../features/settings/settings.js';
import type { BaumWelchStatistics } from '../../models/statistics/statistics.js';
import { clamp } from '../../numeric/clamp.js';
import { multiply } from '../../numeric/multiply.js';
import { sum } from '../../numeric/vectors.js';

const STRETCHES = [0.85, 1.15];

const toMel = (hertz: number): number => Math.log(1 + hertz / 700);
const toHertz = (mel: number): number => 700 * (Math.exp(mel) - 1);

/** cepstra × cepstra: back to mel bands, each read at its frequency over `stretch`, and on to cepstra. The energy stays. */
function warpMatrix(
  { bands, cepstra, lowFrequency, highFrequency, sampleRate }: FeatureSettings,
  stretch: number,
): Matrix {
  const low = toMel(lowFrequency);
  const width = (toMel(highFrequency + (highFrequency > 0 ? 0 : Number(sampleRate) / 2)) - low) / (bands + 1);
  const [analysis, synthesis] = [zeroMatrix(cepstra, bands), zeroMatrix(cepstra, bands)];
  for (let band = 0; band < bands; band++) {
    const source = clamp(
      (toMel(toHertz(low + (band + 1) * width) / stretch) - low) / width - 1,
      0,
      bands - 1,
    );
    for (let k = 1; k < cepstra; k++) {
      const basis = (position: number): number =>
        Math.sqrt(2 / bands) * Math.cos((Math.PI * k * (position + 0.5)) / bands);
      analysis.data[k * bands + band] = basis(band);
      synthesis.data[k * bands + band] = basis(source);
    }
  }
  const warp = multiply(analysis, synthesis, { transposeB: true });
  warp.data[0] = 1;
  return warp;
}

/** A matrix for each warped copy, for features that are cepstra with their deltas. */
export function warpMatrices(features: FeatureSettings): Matrix[] {
  return STRETCHES.map((stretch) => warpMatrix(features, stretch));
}

/** The statistics must be centred. */
export function warpStatistics({ zeroth, first }: BaumWelchStatistics, warp: Matrix): BaumWelchStatistics {
  const { cols: cepstra } = warp;
  const dimensions = first.cols / zeroth.cols;
  // A row for each component's cepstra, and one for their deltas.
  const parts = { rows: first.data.length / cepstra, cols: cepstra, data: first.data };
  const { data } = multiply(parts, warp, { transposeB: true });
  for (let u = 0; u < zeroth.rows; u++) {
    const counts = rowOf(zeroth, u);
    // What the warp took from the mean offset.
    const lost = new Float64Array(cepstra);
    for (let at = u * first.cols; at < (u + 1) * first.cols; at += dimensions)
      for (let k = 0; k < cepstra; k++) lost[k] += first.data[at + k] - data[at + k];
    const frames = sum(counts) || 1;
    for (let c = 0, at = u * first.cols; c < counts.length; c++, at += dimensions)
      for (let k = 0; k < cepstra; k++) data[at + k] += (counts[c] / frames) * lost[k];
  }
  return { zeroth, first: { ...first, data }, centred: true };
}
