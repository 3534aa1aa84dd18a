import { it } from 'vitest';
import { linearMapModel } from '../../src/models/jfa/jfa.js';
import { linearScores, testVectors } from '../../src/models/jfa/linear-scoring.js';
import { enrollInBranch, observe, prepareBranch, scoreInBranch } from '../../src/speakers/scoring/systems.js';
import { unitUbm } from '../models/planted.js';
import { expectClose, randomFrames } from '../support/numbers.js';

it('puts linear scores with no cohort halfway to the exact likelihood ratio of one Gaussian', () => {
  const ubm = unitUbm(1, 3);
  ubm.variances.data.set([0.5, 1, 3]);
  const model = linearMapModel(ubm, 4);
  const systems = ['linear', 'llr'].map((method) => ({ scorer: { method, model } }));
  const stream = prepareBranch({ ubm, systems });
  const observed = observe(
    stream,
    [5, 9, 30].map((frames) => randomFrames(frames, 3, frames)),
  );
  const enrolled = enrollInBranch(stream, observed.statistics, Uint32Array.of(0, 1, 3));
  const plain = linearScores(enrolled[0].vectors, testVectors(model, observed.statistics));
  const [linear, exact] = scoreInBranch(stream, enrolled, observed);
  expectClose(
    linear.data,
    exact.data.map((ratio, i) => (ratio + plain.data[i]) / 2),
    1e-4,
  );
});
