import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { matrixFromRows } from '../../src/core/arrays/matrix.js';
import {
  cohortStats,
  normaliseScores,
  normaliseTrialScores,
} from '../../src/evaluation/calibration/score-normalisation.js';
import { falseAcceptThreshold, summariseImpostors } from '../../src/evaluation/calibration/threshold.js';
import { allPairs } from '../../src/evaluation/trials/trials.js';
import { labelled, plantedTrials } from './planted.js';

describe('score normalisation', () => {
  const scores = matrixFromRows([
    [4, 6],
    [10, 30],
  ]);
  const speakers = cohortStats(
    matrixFromRows([
      [1, 3],
      [0, 20],
    ]),
  );
  const utterances = cohortStats(
    matrixFromRows([
      [-2, 2],
      [2, 10],
    ]),
  );

  it('does Z-, T- and S-norm', () => {
    expect([...normaliseScores(scores, { speakers }).data]).toEqual([2, 4, 0, 2]);
    expect([...normaliseScores(scores, { utterances }).data]).toEqual([2, 0, 5, 6]);
    expect([...normaliseScores(scores, { speakers, utterances }).data]).toEqual([2, 2, 2.5, 4]);
    const list = { ...allPairs({ speakers: ['a', 'b'], utterances: ['x', 'y'] }), scores: scores.data };
    expect([...normaliseTrialScores(list, { speakers, utterances })]).toEqual([2, 2, 2.5, 4]);
  });

  it("adapts to the closest of the cohort, after dropping the speaker's own entries", () => {
    const exclude = { rows: ['a'], cohort: ['b', 'a', 'c', 'd', 'e'] };
    const stats = cohortStats(matrixFromRows([[10, 99, -5, 6, 2]]), { top: 2, exclude });
    expect([stats.means[0], stats.deviations[0]]).toEqual([8, 2]);
  });

  it('only shifts a row that has no spread or no cohort', () => {
    const exclude = { rows: [0, 1], cohort: [1, 1, 1] };
    const stats = cohortStats(
      matrixFromRows([
        [0.1, 0.1, 0.1],
        [1, 2, 3],
      ]),
      { exclude },
    );
    expect([...stats.deviations, stats.means[1], stats.flatRows]).toEqual([1, 1, 0, 2]);
  });

  it('refuses statistics of the wrong length', () => {
    expect(() => normaliseScores(matrixFromRows([[1]]), { speakers })).toThrow('2 cohort means for speakers');
  });
});

describe('the threshold for a false-accept rate', () => {
  it('never accepts more than asked, nor needlessly fewer, even with ties', () => {
    const impostorScores = fc.array(fc.integer({ min: -9, max: 9 }), { minLength: 1, maxLength: 45 });
    fc.assert(
      fc.property(impostorScores, fc.double({ min: 0.001, max: 0.999, noNaN: true }), (impostors, rate) => {
        const { threshold } = falseAcceptThreshold(summariseImpostors(labelled([0], impostors)), rate);
        const accepted = (least: number) => impostors.filter((score) => score >= least).length;
        expect(accepted(threshold)).toBeLessThanOrEqual(rate * impostors.length + 1e-9);
        const nextDown = Math.max(...impostors.filter((score) => score < threshold));
        expect(accepted(nextDown)).toBeGreaterThan(rate * impostors.length);
      }),
    );
  });

  it('reads normal quantiles from a small saved summary, and warns when it must guess', () => {
    const saved = JSON.stringify(summariseImpostors(plantedTrials({ speakers: 100, each: 20 })));
    expect(saved.length).toBeLessThan(16_000);
    const at = (rate: number) => falseAcceptThreshold(JSON.parse(saved), rate);
    expect(at(0.01)).toEqual({ threshold: expect.closeTo(2.326, 1) });
    expect(at(1e-4).warning).toContain(
      'rough: it rests on 198,000 impostor trials, and that rate needs about 300,000',
    );
    expect(at(1e-7).warning).toContain('extrapolated');
    expect(at(1e-7).threshold).toBeGreaterThan(at(1e-6).threshold);
    // The true quantile is 5.2. An exponential tail is heavier than a normal one, so it errs upward.
    expect(at(1e-7).threshold).toBeGreaterThan(5.2);
    expect(at(1e-7).threshold).toBeLessThan(6.5);
    expect(() => at(1)).toThrow('0.01 for 1%');
  });
});
