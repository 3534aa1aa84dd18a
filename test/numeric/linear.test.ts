import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { identityMatrix, matrixFromRows, rowOf, toFrames, zeroMatrix } from '../../src/core/arrays/matrix.js';
import {
  cholesky,
  gaussianPosteriors,
  inverseOf,
  packSymmetric,
  unpackSymmetric,
} from '../../src/numeric/cholesky.js';
import { symmetricEigen } from '../../src/numeric/eigen.js';
import { callKernel } from '../../src/numeric/kernels.js';
import { multiply } from '../../src/numeric/multiply.js';
import { sum, transpose } from '../../src/numeric/vectors.js';
import { expectClose, randomMatrix } from '../support/numbers.js';
import { describeEachVariant } from '../support/variants.js';

function naiveProduct(a, b) {
  const c = zeroMatrix(a.rows, b.cols);
  for (let i = 0; i < a.rows; i++)
    for (let p = 0; p < a.cols; p++)
      for (let j = 0; j < b.cols; j++)
        c.data[i * b.cols + j] += a.data[i * a.cols + p] * b.data[p * b.cols + j];
  return c;
}

function positiveDefinite(size, seed) {
  const root = randomMatrix(size, size + 8, seed);
  return naiveProduct(root, transpose(root));
}

describeEachVariant('linear kernels', () => {
  it('multiplies like three loops, at any size and with any transposes', () => {
    const size = fc.constantFrom(0, 1, 5, 6, 7, 33, 64, 65);
    const flag = fc.boolean();
    const check = (m, n, k, transposeA, transposeB, add, single) => {
      const [a, b, c] = [randomMatrix(m, k, 1), randomMatrix(k, n, 2), randomMatrix(m, n, 3)];
      const expected = naiveProduct(a, b).data.map((value, i) => -0.5 * value + (add ? c.data[i] : 0));
      const cast = single ? toFrames : (matrix) => matrix;
      const options = { transposeA, transposeB, scale: -0.5, addTo: add ? cast(c) : undefined };
      const actual = multiply(
        cast(transposeA ? transpose(a) : a),
        cast(transposeB ? transpose(b) : b),
        options,
      );
      expectClose(actual.data, expected, single ? 2e-4 : 1e-12);
    };
    const examples = [
      [13, 530, 300, false, true, true, true],
      [13, 530, 300, true, false, false, false],
    ];
    fc.assert(fc.property(size, size, size, flag, flag, flag, flag, check), { examples });
  });

  it('gives a row the same bits wherever it sits in the product', () => {
    const [a, b] = [toFrames(randomMatrix(14, 300, 1)), toFrames(randomMatrix(300, 70, 2))];
    const alone = multiply({ rows: 1, cols: 300, data: rowOf(a, 3) }, b);
    expect(rowOf(multiply(a, b), 3)).toEqual(alone.data);
  });

  it.each([16, 192, 300, 528])('gives a column of depth %i the same bits alone', (depth) => {
    const [a, b] = [toFrames(randomMatrix(103, depth, 1)), toFrames(randomMatrix(5, depth, 2))];
    const alone = multiply(a, { rows: depth, cols: 1, data: rowOf(b, 3) });
    expect(alone.data).toEqual(multiply(a, b, { transposeB: true }).data.filter((_, at) => at % 5 === 3));
  });

  it.each([1, 2, 6, 7, 31, 32, 33, 70])('factors and inverts a matrix of size %i', (size) => {
    const a = positiveDefinite(size, size);
    const factor = cholesky(a);
    expectClose(naiveProduct(factor.lower, transpose(factor.lower)).data, a.data, 1e-11);
    expectClose(naiveProduct(inverseOf(factor), a).data, identityMatrix(size).data, 1e-11);
    expect(factor.logDeterminant).toBeCloseTo(sum(symmetricEigen(a).values.map(Math.log)), 9);
  });

  it.each([1, 6, 31, 32, 70])('finds Gaussian posteriors of size %i', (size) => {
    const precisions = [positiveDefinite(size, 1), positiveDefinite(size, 2)];
    const given = randomMatrix(2, size);
    for (const moments of ['none', 'covariance', 'second-moment']) {
      const packed = matrixFromRows(precisions.map((precision) => packSymmetric(precision)));
      const means = structuredClone(given);
      const logDeterminants = gaussianPosteriors(packed, means, moments);
      precisions.forEach((precision, u) => {
        const mean = { rows: size, cols: 1, data: rowOf(means, u) };
        expectClose(naiveProduct(precision, mean).data, rowOf(given, u), 1e-11);
        expect(logDeterminants[u]).toBeCloseTo(cholesky(precision).logDeterminant, 9);
        if (moments === 'none') return;
        const covariance = unpackSymmetric(rowOf(packed, u), size);
        if (moments === 'second-moment') {
          naiveProduct(mean, transpose(mean)).data.forEach((value, i) => (covariance.data[i] -= value));
        }
        expectClose(naiveProduct(covariance, precision).data, identityMatrix(size).data, 1e-10);
      });
    }
  });

  it('reports singular and NaN matrices', () => {
    for (const corner of [4, 3, NaN]) {
      const a = matrixFromRows([
        [1, 2],
        [2, corner],
      ]);
      expect(cholesky(a)).toBeUndefined();
      expect(
        gaussianPosteriors(matrixFromRows([packSymmetric(a)]), zeroMatrix(1, 2), 'none'),
      ).toBeUndefined();
    }
  });

  it('refuses short, mistyped and missing arguments, and works afterwards', () => {
    const square = () => new Float64Array([4, 0, 0, 9]);
    const bad = [
      [2, square(), square(), new Float64Array(3)],
      [2, new Float32Array(8), square(), square()],
      [2, square(), square()],
      [-1, square(), square(), square()],
      [1.5, square(), square(), square()],
      [2 ** 30, square(), square(), square()],
      [NaN, square(), square(), square()],
      [square(), 2],
    ];
    for (const args of bad) expect(() => callKernel('cholesky', ...args)).toThrow(RangeError);
    expect([...cholesky({ rows: 2, cols: 2, data: square() }).lower.data]).toEqual([2, 0, 0, 3]);
  });

  it('leaves denormals working in JavaScript', () => {
    multiply(randomMatrix(2, 2), randomMatrix(2, 2));
    expect(new Float64Array([Number.MIN_VALUE]).map((tiny) => tiny * 4)[0].toString()).toBe('2e-323');
  });
});

describe('symmetricEigen', () => {
  it('matches the closed form for the second-difference matrix', () => {
    const size = 12;
    const a = zeroMatrix(size, size);
    a.data.forEach((_, at) => (a.data[at] = [2, -1][Math.abs(Math.floor(at / size) - (at % size))] ?? 0));
    const expected = Array.from(
      { length: size },
      (_, k) => 2 + 2 * Math.cos(((k + 1) * Math.PI) / (size + 1)),
    );
    expectClose(symmetricEigen(a).values, expected, 1e-13);
  });

  it('gives orthonormal vectors that rebuild matrices of any rank and scale', () => {
    const scale = fc.constantFrom(1e-200, 1, -1e200);
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 30 }), fc.nat(30), scale, (size, rank, factor) => {
        const root = randomMatrix(size, rank, rank);
        const a = naiveProduct(root, transpose(root));
        const { values, vectors } = symmetricEigen({ ...a, data: a.data.map((value) => value * factor) });
        const scaled = {
          ...vectors,
          data: vectors.data.map((x, at) => (x * values[Math.floor(at / size)]) / factor),
        };
        expectClose(naiveProduct(transpose(vectors), scaled).data, a.data, 1e-11);
        expectClose(naiveProduct(vectors, transpose(vectors)).data, identityMatrix(size).data, 1e-13);
      }),
    );
  });
});
