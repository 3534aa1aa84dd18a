import { it } from 'vitest';
import { linearMapModel } from '../../src/models/jfa/jfa.js';
import { linearScores, testVectors } from '../../src/models/jfa/linear-scoring.js';
import { computeStatistics } from '../../src/models/statistics/statistics.js';
import {
  enrollInSystem,
  prepareSystem,
  probeInSystem,
  scoreInSystem,
} from '../../src/speakers/scoring/systems.js';
import { unitUbm } from '../models/planted.js';
import { expectClose, randomFrames } from '../support/numbers.js';

const ubm = unitUbm(1, 3);
ubm.variances.data.set([0.5, 1, 3]);
const model = linearMapModel(ubm, 4);
const frames = [5, 9, 30].map((count) => randomFrames(count, 3, count));
const evidence = { kind: 'statistics', statistics: computeStatistics(ubm, frames), frames };

function scored(method, tested = evidence) {
  const system = prepareSystem({ scorer: { method, model } });
  const enrolled = enrollInSystem(system, evidence, Uint32Array.of(0, 1, 3));
  return { enrolled, data: scoreInSystem(system, enrolled, probeInSystem(system, tested)).data };
}

it('puts linear scores with no cohort halfway to the exact likelihood ratio of one Gaussian', () => {
  const [linear, exact] = [scored('linear'), scored('llr')];
  const plain = linearScores(linear.enrolled.vectors, testVectors(model, evidence.statistics));
  expectClose(
    linear.data,
    exact.data.map((ratio, i) => (ratio + plain.data[i]) / 2),
    1e-4,
  );
});

it('gives that likelihood ratio from statistics alone', () => {
  expectClose(scored('llr', { ...evidence, frames: undefined }).data, scored('llr').data, 1e-4);
});
