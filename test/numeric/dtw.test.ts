import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { matrixFromRows, rowOf, zeroFrames } from '../../src/core/arrays/matrix.js';
import { DTW_DISTANCES } from '../../src/numeric/dtw-input.js';
import { dtw, dtwCost, frameDistances } from '../../src/numeric/dtw.js';
import { describeWith, python } from '../support/needs.js';
import { expectClose, randomFrames } from '../support/numbers.js';
import { scratchFolder } from '../support/scratch.js';
import { describeEachVariant } from '../support/variants.js';
import { plainDistance, plainDtw } from './dtw-twin.js';

function framesFor(distance: string, rows: number, cols: number, seed: number) {
  const frames = randomFrames(rows, cols, seed);
  return distance === 'kl'
    ? { ...frames, data: frames.data.map((value) => Math.max(value, 0) / cols) }
    : frames;
}

/** One dimension of small whole numbers: distances are exact, and ties abound. */
function tiedFrames(rows: number, seed: number) {
  const frames = randomFrames(rows, 1, seed);
  return { ...frames, data: frames.data.map(Math.round) };
}

describeEachVariant('DTW', () => {
  test.each(DTW_DISTANCES)('%s matches the plain recursion at awkward sizes', (distance) => {
    const sizes = [
      [1, 1, 3],
      [1, 19, 2],
      [19, 1, 5],
      [15, 17, 16],
      [33, 7, 17],
      [64, 65, 40],
      [65, 31, 13],
      [131, 70, 3],
    ];
    for (const [rows, cols, dims] of sizes) {
      const [x, y] = [framesFor(distance, rows, dims, 1), framesFor(distance, cols, dims, 2)];
      const distances = Array.from({ length: rows * cols }, (_, cell) =>
        plainDistance(rowOf(x, Math.floor(cell / cols)), rowOf(y, cell % cols), distance),
      );
      expectClose(frameDistances(x, y, { distance }).data, distances, 2e-5);
      for (const band of [undefined, 3]) {
        const expected = plainDtw(x, y, distance, band);
        const { cost, normalisedCost, path1, path2 } = dtw(x, y, { distance, band });
        expect([[...path1], [...path2]]).toEqual([expected.path1, expected.path2]);
        expectClose([cost / expected.cost, normalisedCost / expected.normalisedCost], [1, 1], 1e-6);
        expect(dtwCost(x, y, { distance, band })).toEqual({ cost, normalisedCost });
      }
    }
  });

  test('breaks ties as the plain recursion does, in any band', () => {
    const length = fc.integer({ min: 1, max: 150 });
    fc.assert(
      fc.property(
        length,
        length,
        fc.option(fc.nat(20), { nil: undefined }),
        fc.nat(),
        (rows, cols, band, seed) => {
          const [x, y] = [tiedFrames(rows, seed), tiedFrames(cols, seed + 1)];
          const expected = plainDtw(x, y, 'euclidean', band);
          const found = dtw(x, y, { distance: 'euclidean', band });
          expect({ ...found, path1: [...found.path1], path2: [...found.path2] }).toEqual(expected);
          expect(dtwCost(x, y, { distance: 'euclidean', band }).normalisedCost).toBe(expected.normalisedCost);
        },
      ),
    );
  });

  test.each(DTW_DISTANCES)('%s puts a sequence at exactly 0 from itself', (distance) => {
    const x = framesFor(distance, 70, 21, 3);
    expect(dtwCost(x, x, { distance }).cost).toBe(0);
  });

  test('a zero frame is at a right angle to all but zero frames', () => {
    const x = matrixFromRows([
      [0, 0],
      [3, 4],
      [-3, -4],
    ]);
    expectClose(frameDistances(x, x).data, [0, 1, 1, 1, 0, 2, 1, 2, 0], 1e-6);
    expectClose(
      frameDistances(x, x, { distance: 'angular' }).data,
      [0, 0.5, 0.5, 0.5, 0, 1, 0.5, 1, 0],
      1e-3,
    );
  });

  test.each(DTW_DISTANCES)('%s names a value that is not finite, wherever it is', (distance) => {
    for (const value of [NaN, Infinity]) {
      for (const frame of [0, 7, 8, 63, 64, 69]) {
        const [bad, good] = [framesFor(distance, 70, 3, 1), framesFor(distance, 75, 3, 2)];
        bad.data[frame * 3 + 1] = value;
        for (const compare of [dtw, dtwCost, frameDistances]) {
          for (const options of [{ distance }, { distance, band: 2 }]) {
            expect(() => compare(bad, good, options)).toThrow(`first sequence: Frame ${frame}, dimension 1`);
            expect(() => compare(good, bad, options)).toThrow(`second sequence: Frame ${frame}, dimension 1`);
          }
        }
      }
    }
  });
});

describe('DTW input', () => {
  test('is refused with the cause', () => {
    const x = randomFrames(4, 3);
    expect(() => dtw(x, zeroFrames(0, 3))).toThrow('second sequence: It is empty');
    expect(() => dtw(x, randomFrames(4, 2))).toThrow('have 3 and 2 dimensions');
    expect(() => dtw(x, x, { distance: 'kl' })).toThrow('is negative');
    expect(() => dtw(x, x, { band: -1 })).toThrow('band is -1');
    expect(() => dtw(x, { ...x, data: x.data.map(() => 1e30) })).toThrow('overflow');
    expect(() => dtw(x, { ...x, rows: 5 })).toThrow('holds 12 values');
  });

  test('may be long inside a band, and is refused past the limit without one', () => {
    const x = { rows: 100_000, cols: 1, data: Float32Array.from({ length: 100_000 }, (_, i) => i) };
    const later = { ...x, data: x.data.map((value) => value + 2) };
    const { cost, path1 } = dtw(x, later, { distance: 'euclidean', band: 5 });
    expect([cost, path1.length]).toEqual([6, 100_002]);
    expect(() => dtw(x, later)).toThrow('the limit is 1,073,741,824');
    expect(() => dtwCost(zeroFrames(2 ** 20 + 1, 1), x)).toThrow('at most 1,048,576');
  });
});

describeWith(['peers'], 'DTW against librosa', () => {
  test('costs and paths agree, with ties and bands', () => {
    const cases = Array.from({ length: 120 }, (_, seed) => {
      const [rows, cols] = [20 + ((seed * 37) % 90), 20 + ((seed * 53) % 70)];
      const distance = DTW_DISTANCES[seed % 4];
      const tied = seed % 8 === 0;
      const [x, y] = [rows, cols].map((count, side) =>
        tied ? tiedFrames(count, 2 * seed + side) : framesFor(distance, count, 13, 2 * seed + side),
      );
      return { x, y, distance, band: seed % 3 === 0 ? seed % 7 : undefined };
    });
    const path = join(scratchFolder(), 'cases.json');
    writeFileSync(
      path,
      JSON.stringify(cases, (_, value) => (value instanceof Float32Array ? [...value] : value)),
    );
    const script = `
import json, sys, librosa, numpy as np
from scipy.spatial.distance import cdist
from scipy.special import xlogy
out = []
for case in json.load(open(sys.argv[1])):
    x, y = (np.reshape(case[k]['data'], (case[k]['rows'], -1)) for k in 'xy')
    band = dict(global_constraints=True, band_rad=(case['band'] + 1) / min(len(x), len(y))) if 'band' in case else {}
    if case['distance'] == 'angular':
        given = dict(C=np.arccos(1 - cdist(x, y, 'cosine')) / np.pi)
    elif case['distance'] == 'kl':
        p, q = x[:, None] + 1e-6, y[None] + 1e-6
        given = dict(C=(xlogy(p, p / q) + xlogy(q, q / p)).sum(2) / 2)
    else:
        given = dict(X=x.T, Y=y.T, metric=case['distance'])
    total, path = librosa.sequence.dtw(**given, **band)
    out.append([total[-1, -1], path[::-1].T.tolist()])
print(json.dumps(out))`;
    const expected = JSON.parse(python(script, path));
    cases.forEach(({ x, y, ...options }, index) => {
      const { cost, path1, path2 } = dtw(x, y, options);
      expect(cost / expected[index][0]).toBeCloseTo(1, 6);
      expect([[...path1], [...path2]]).toEqual(expected[index][1]);
    });
  }, 120_000);
});
