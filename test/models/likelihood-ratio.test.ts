import { it } from 'vitest';
import { matrixFromRows, zeroMatrix } from '../../src/core/arrays/matrix.js';
import { gmmLikelihoodRatios } from '../../src/models/gmm/likelihood-ratio.js';
import { expectClose } from '../support/numbers.js';

const gaussian = (mean) => ({
  kind: 'gmm',
  weights: Float64Array.of(1),
  means: matrixFromRows([[mean]]),
  variances: matrixFromRows([[4]]),
});

it('gives the closed form for single Gaussians, (m x − m² / 2) / variance, and 0 for no frames', () => {
  const utterances = [matrixFromRows([[1], [5]]), matrixFromRows([[-2]]), zeroMatrix(0, 1)];
  const { data } = gmmLikelihoodRatios([gaussian(2), gaussian(-1)], gaussian(0), utterances);
  expectClose(data, [1, -1.5, 0, -3.5 / 4, 1.5 / 4, 0], 1e-6);
});
