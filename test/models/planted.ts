import { expect } from 'vitest';
import { matrixFromRows, rowOf } from '../../src/core/arrays/matrix.js';
import { keyedRandom } from '../../src/core/random.js';
import { multiply } from '../../src/numeric/multiply.js';
import { dot } from '../../src/numeric/vectors.js';
import { randomMatrix } from '../support/numbers.js';

export const outer = (loadings) => multiply(loadings, loadings, { transposeB: true });

export function expectRising(history) {
  expect(history.length).toBeGreaterThan(1);
  history
    .slice(1)
    .forEach(({ objective }, i) => expect(objective).toBeGreaterThanOrEqual(history[i].objective - 1e-9));
}

/** Options that collect warnings. */
export function listening() {
  const warnings: string[] = [];
  return { warnings, onEvent: (event) => void (event.type === 'warning' && warnings.push(event.message)) };
}

const draw = (loadings, random) => {
  const factors = Array.from({ length: loadings.cols }, () => random.normal());
  return Array.from({ length: loadings.rows }, (_, d) => dot(rowOf(loadings, d), factors));
};

/** Vectors from a subspace PLDA model whose mean is 3 in every dimension. */
export function plantedVectors({ speakers = 40, each = (s) => 2 + (s % 4), dimensions = 6, seed = 0 } = {}) {
  const [f, g] = [randomMatrix(dimensions, 2, 1), randomMatrix(dimensions, 1, 2)];
  const variances = Float64Array.from({ length: dimensions }, (_, d) => 0.2 + (0.6 * d) / dimensions);
  const random = keyedRandom(seed, 'planted vectors');
  const [rows, labels] = [[], []];
  for (let s = 0; s < speakers; s++) {
    const centre = draw(f, random);
    for (let u = 0; u < each(s); u++) {
      rows.push(
        draw(g, random).map((value, d) => 3 + centre[d] + value + Math.sqrt(variances[d]) * random.normal()),
      );
      labels.push(`s${String(s).padStart(4, '0')}`);
    }
  }
  return { vectors: matrixFromRows(rows), labels, f, g, variances };
}

export function unitUbm(components, dimensions) {
  const means = randomMatrix(components, dimensions, 3);
  const variances = { ...means, data: means.data.map((_, at) => 0.5 + (at % 3) / 2) };
  return {
    kind: 'gmm' as const,
    weights: new Float64Array(components).fill(1 / components),
    means,
    variances,
  };
}

/**
 * Centred statistics of utterances whose means are offset by `v` for the speaker and `u` for the session.
 * `residual` is the deviation of a further offset of the speaker's, in each mean alone.
 */
export function plantedStatistics({
  speakers = 30,
  each = 4,
  components = 4,
  dimensions = 3,
  residual = 0,
} = {}) {
  const ubm = unitUbm(components, dimensions);
  const [v, u] = [4, 5].map((seed) => randomMatrix(components * dimensions, 2, seed));
  const random = keyedRandom(0, 'planted statistics');
  const [zeroth, first, labels] = [[], [], []];
  for (let s = 0; s < speakers; s++) {
    const speaker = draw(v, random).map((value) => value + (residual && residual * random.normal()));
    for (let session = 0; session < each; session++) {
      const counts = Array.from({ length: components }, () => random.uniform(2, 20));
      const sums = draw(u, random).map((channel, at) => {
        const count = counts[Math.floor(at / dimensions)];
        return count * (speaker[at] + channel) + Math.sqrt(count * ubm.variances.data[at]) * random.normal();
      });
      zeroth.push(counts);
      first.push(sums);
      labels.push(s);
    }
  }
  return {
    ubm,
    v,
    u,
    labels,
    statistics: { zeroth: matrixFromRows(zeroth), first: matrixFromRows(first), centred: true },
  };
}

export const WIDE_RANK = 64;

/** At `WIDE_RANK` their products are float32, and their accumulators exist once, in three parts, for two shards. */
export const wideStatistics = () =>
  plantedStatistics({ speakers: WIDE_RANK + 2, each: 4, components: 512, dimensions: 2 });
