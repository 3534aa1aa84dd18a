import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { applyCalibration, fitCalibration } from '../../src/evaluation/calibration/calibration.js';
import { describeWith, python } from '../support/needs.js';
import { expectClose } from '../support/numbers.js';
import { scratchFolder } from '../support/scratch.js';
import { labelled, plantedTrials } from './planted.js';

const size = { speakers: 4, each: 2000 };

it.each([0.5, 0.05])('recovers the likelihood ratio of two Gaussians at prior %s', (targetPrior) => {
  // For unit Gaussians d apart it is d × score - d² / 2.
  const { scores, isTarget } = plantedTrials({ ...size, separation: 2 });
  const moved = scores.map((score) => 1e6 + 1000 * score);
  const calibration = fitCalibration([moved], isTarget, { targetPrior });
  expectClose(applyCalibration(calibration, [Float64Array.of(1e6, 1e6 + 2000)]), [-2, 2], 0.1);
});

it('weighs independent systems by their merit, shares a repeated one and ignores a constant one', () => {
  const strong = plantedTrials({ ...size, separation: 2 });
  const weak = plantedTrials({ ...size, separation: 1, seed: 1 }).scores;
  const { weights, bias } = fitCalibration([strong.scores, weak, weak, weak.map(() => 0.1)], strong.isTarget);
  expectClose([...weights, bias], [2, 0.5, 0.5, 0, -2.5], 0.1);
});

it('stays finite and modest on separable scores', () => {
  const { scores, isTarget } = labelled([1, 2, 3], [-1, -2, -3]);
  const ratios = applyCalibration(fitCalibration([scores], isTarget), [scores]);
  expect(ratios[0]).toBeGreaterThan(2);
  expect(ratios[0]).toBeLessThan(6);
  expect(ratios[3]).toBeCloseTo(-ratios[0], 6);
});

it('refuses systems that do not match', () => {
  const { scores, isTarget } = labelled([1], [0]);
  expect(() => fitCalibration([], isTarget)).toThrow('0 systems');
  expect(() => applyCalibration({ weights: [1, 1], bias: 0 }, [scores])).toThrow('Give 2 arrays');
});

describeWith(['peers'], 'against scikit-learn', () => {
  it('fuses as unpenalised logistic regression does', () => {
    const [first, second] = [0, 1].map((seed) => plantedTrials({ separation: 2 - seed, each: 30, seed }));
    const path = join(scratchFolder(), 'scores.json');
    writeFileSync(
      path,
      JSON.stringify([first.scores, second.scores, first.isTarget].map((data) => [...data])),
    );
    const script = `
import json, sys, numpy as np
from sklearn.linear_model import LogisticRegression
a, b, y = map(np.array, json.load(open(sys.argv[1])))
w = len(y) * np.where(y == 1, 0.2 / y.sum(), 0.8 / (1 - y).sum())
fit = LogisticRegression(C=1e12, tol=1e-10).fit(np.c_[a, b], y, sample_weight=w)
print(json.dumps([*fit.coef_[0], fit.intercept_[0] - np.log(0.25)]))`;
    const { weights, bias } = fitCalibration([first.scores, second.scores], first.isTarget, {
      targetPrior: 0.2,
    });
    expectClose([...weights, bias], JSON.parse(python(script, path)), 0.002);
  });
});
