import fc from 'fast-check';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { matrixFromRows } from '../../src/core/arrays/matrix.js';
import { cllr, detectionCost, minimumCllr } from '../../src/evaluation/rates/costs.js';
import { detPoints } from '../../src/evaluation/rates/det.js';
import { equalErrorRate, errorCurve } from '../../src/evaluation/rates/error-curve.js';
import { evaluateTrials } from '../../src/evaluation/rates/evaluate.js';
import { identificationOf } from '../../src/evaluation/rates/identification.js';
import { peopleOf } from '../../src/evaluation/rates/people.js';
import { pickScores, trialsFromMatrix } from '../../src/evaluation/trials/trials.js';
import { writeScores } from '../../src/evaluation/trials/write-scores.js';
import { describeWith, python, runPeer, shared } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { labelled, plantedTrials } from './planted.js';

const tiedScores = fc.array(fc.integer({ min: -4, max: 4 }), { minLength: 1, maxLength: 30 });
const share = (scores: number[], test: (score: number) => boolean) =>
  scores.filter(test).length / scores.length;

describe('equal error rate', () => {
  it.each([
    ['separate', [2, 3], [0, 1], 0],
    ['reversed', [0, 1], [2, 3], 1],
    ['all tied', [1, 1], [1, 1, 1], 0.5],
    ['one of four on each side', [0.5, 2, 3, 4], [-2, -1, 0, 1], 0.25],
    ['a diagonal from (0, 1/4) to (1/2, 0)', [1, 2], [0, 0, 0, 1], 1 / 6],
  ])('%s', (_, targets, impostors, rate) => {
    expect(equalErrorRate(labelled(targets, impostors))).toBeCloseTo(rate, 12);
  });

  it('is the same with the scores negated and the kinds swapped', () => {
    fc.assert(
      fc.property(tiedScores, tiedScores, (targets, impostors) => {
        const mirrored = labelled(
          impostors.map((s) => -s),
          targets.map((s) => -s),
        );
        expect(equalErrorRate(mirrored)).toBeCloseTo(equalErrorRate(labelled(targets, impostors)), 12);
      }),
    );
  });

  it('refuses NaN, and trials of one kind', () => {
    expect(() => equalErrorRate(labelled([1, NaN], [0]))).toThrow('trial 1 is NaN');
    expect(() => equalErrorRate(labelled([], [0]))).toThrow('0 same-speaker trials');
  });
});

describe('costs', () => {
  it('match a search of every threshold', () => {
    fc.assert(
      fc.property(tiedScores, tiedScores, (targets, impostors) => {
        const at = (t: number) =>
          (0.6 * share(targets, (s) => s < t) + 0.7 * share(impostors, (s) => s >= t)) / 0.6;
        const cost = detectionCost(errorCurve(labelled(targets, impostors)), {
          targetPrior: 0.3,
          missCost: 2,
        });
        expect(cost.minimum).toBeCloseTo(Math.min(...[...targets, ...impostors, 9].map(at)), 12);
        expect(cost.actual).toBeCloseTo(at(Math.log(0.7 / 0.6)), 12);
      }),
    );
  });

  it('give one bit for saying nothing, and stay finite for huge scores', () => {
    const silent = errorCurve(labelled([0, 0], [0]));
    expect([cllr(silent), minimumCllr(silent)]).toEqual([1, 1]);
    expect(cllr(errorCurve(labelled([-2000], [-2000])))).toBeCloseTo(1000 / Math.LN2, 6);
    expect(minimumCllr(errorCurve(labelled([5], [4])))).toBe(0);
  });

  it('refuse an impossible prior or cost', () => {
    const curve = errorCurve(labelled([1], [0]));
    expect(() => detectionCost(curve, { targetPrior: 1 })).toThrow('between 0 and 1');
    expect(() => detectionCost(curve, { missCost: 0 })).toThrow('above 0');
  });
});

it('gives few DET points, each exact', () => {
  const trials = plantedTrials({ speakers: 10, each: 300, separation: 1 });
  const curve = errorCurve(trials);
  const points = detPoints(curve);
  expect(curve.thresholds.length).toBeGreaterThan(3000);
  expect(points.length).toBeLessThan(1200);
  expect(points[0]).toMatchObject({ missRate: 0, falseAcceptRate: 1 });
  const { threshold, missRate, falseAcceptRate } = points[200];
  expect(missRate).toBe(share([...curve.targets], (s) => s < threshold));
  expect(falseAcceptRate).toBe(share([...curve.impostors], (s) => s >= threshold));
});

describe('trials from a matrix', () => {
  const scores = matrixFromRows([
    [3, 1, 5, 9],
    [1, 1, 6, 0],
  ]);
  const axes = {
    speakers: ['a', 'b'],
    utterances: ['1', '2', '3', '4'],
    utteranceSpeakers: ['a', 'b', 'a', 'stranger'],
  };

  it('identify speakers, sharing ties and leaving strangers out', () => {
    const trials = trialsFromMatrix(scores, axes);
    expect([...trials.isTarget]).toEqual([1, 0, 1, 0, 0, 1, 0, 0]);
    expect(identificationOf(trials)).toMatchObject({
      accuracy: 0.5,
      utterances: 3,
      chosen: Int32Array.of(0, 0, 1, -1),
    });
  });

  it('can be a chosen few', () => {
    const pairs = { ...axes, speakerIndex: Uint32Array.of(1, 0), utteranceIndex: Uint32Array.of(2, 3) };
    expect([...pickScores(scores, pairs)]).toEqual([6, 9]);
    expect(() => pickScores(scores, { ...pairs, speakers: ['a'] })).toThrow('2 × 4');
  });
});

describe('the interval', () => {
  it('ends at 0, not at rounding error beside it', () => {
    for (let speakers = 6; speakers < 14; speakers++) {
      const { low } = evaluateTrials(plantedTrials({ speakers, each: 3, separation: 4 })).eerInterval!;
      expect(low === 0 || low > 1e-9).toBe(true);
    }
  });

  it('covers the true rate about 95% of the time when speakers differ', () => {
    const truth = 0.158655; // The normal tail beyond 1.
    let covered = 0;
    let width = 0;
    for (let seed = 0; seed < 100; seed++) {
      const trials = plantedTrials({ speakers: 25, each: 6, separation: 2, speakerShare: 0.6, seed });
      const { low, high } = evaluateTrials(trials).eerInterval!;
      if (low <= truth && truth <= high) covered++;
      width += (high - low) / 100;
    }
    expect(covered).toBeGreaterThanOrEqual(88);
    expect(width).toBeLessThan(0.18);
  });

  it('is wider when errors cluster in speakers', () => {
    const [apart, clustered] = [0, 0.9].map((speakerShare) => {
      const trials = plantedTrials({ speakers: 30, each: 40, separation: 2, speakerShare });
      const { low, high } = evaluateTrials(trials).eerInterval!;
      return high - low;
    });
    expect(clustered).toBeGreaterThan(2.5 * apart);
  });

  it('does not claim perfection from few trials', () => {
    const { eer, eerInterval } = evaluateTrials(plantedTrials({ speakers: 5, each: 4, separation: 50 }));
    expect(eer).toBe(0);
    expect(eerInterval).toEqual({ low: 0, high: expect.closeTo(1 - 0.05 ** (1 / 20), 12), speakers: 5 });
  });

  it('is no narrower than for independent trials, though two speakers resample to one value', () => {
    const { eer, eerInterval } = evaluateTrials(plantedTrials({ speakers: 2, each: 200, separation: 1 }));
    const reach = 1.96 * Math.sqrt((eer * (1 - eer)) / 800);
    expect(eerInterval!.high - eerInterval!.low).toBeCloseTo(2 * reach, 3);
  });

  it('finds the people behind recordings listed on both sides', () => {
    const people = peopleOf({
      speakers: ['a1', 'a2', 'b1'],
      utterances: ['a2', 'a3', 'b2'],
      speakerIndex: Uint32Array.of(0, 1, 2, 0),
      utteranceIndex: Uint32Array.of(0, 1, 2, 2),
      isTarget: Uint8Array.of(1, 1, 1, 0),
    });
    expect(people).toEqual({
      count: 2,
      ofSpeaker: Uint32Array.of(0, 0, 1),
      ofUtterance: Uint32Array.of(0, 0, 1),
    });
  });

  it('does not confuse speaker 1 with utterance 1', () => {
    const axes = { speakers: ['1', '2'], utterances: ['1', '2'], utteranceSpeakers: ['2', '1'] };
    const trials = trialsFromMatrix(
      matrixFromRows([
        [0, 1],
        [1, 0],
      ]),
      axes,
    );
    expect(peopleOf({ ...trials, utteranceSpeakers: undefined }).count).toBe(2);
  });
});

function roundedTrials() {
  const trials = plantedTrials({ separation: 2 });
  return { ...trials, scores: trials.scores.map((score) => Math.round(3 * score) / 3) };
}

describeWith(['peers'], 'against scikit-learn', () => {
  it('agrees on EER and both kinds of Cllr, with many ties', () => {
    const trials = roundedTrials();
    const path = join(scratchFolder(), 'trials.json');
    writeFileSync(path, JSON.stringify([[...trials.scores], [...trials.isTarget]]));
    const script = `
import json, sys, numpy as np
from scipy.optimize import brentq
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import roc_curve, log_loss
s, y = map(np.array, json.load(open(sys.argv[1])))
w = np.where(y == 1, 1 / y.sum(), 1 / (1 - y).sum())
fa, hit, _ = roc_curve(y, s)
bits = lambda p: log_loss(y, p, sample_weight=w) / np.log(2)
print([brentq(lambda x: 1 - x - np.interp(x, fa, hit), 0, 1), float(bits(1 / (1 + np.exp(-s)))),
       float(bits(IsotonicRegression().fit_transform(s, y, sample_weight=w)))])`;
    const { eer, cllr } = evaluateTrials(trials);
    const expected: number[] = JSON.parse(python(script, path));
    expect([eer, cllr.actual, cllr.minimum]).toEqual(expected.map((value) => expect.closeTo(value, 9)));
  });
});

describeWith(['peers', 'shared'], 'against the reference scorer', () => {
  it('gives its EER from the score file', () => {
    const trials = roundedTrials();
    const cwd = scratchFolder();
    writeScores(join(cwd, 'scores.txt'), trials);
    const rows = trials.utterances.map((id, i) => `${id},${trials.utteranceSpeakers![i]}\n`);
    writeFileSync(join(cwd, 'test.csv'), `id,speaker\n${rows.join('')}`);
    const printed = runPeer('python', [shared('tools/eer.py'), 'scores.txt', 'test.csv'], { cwd });
    expect(printed.trim()).toBe((100 * equalErrorRate(trials)).toFixed(2));
  });
});
