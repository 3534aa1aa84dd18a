// `npm run thresholds` fits these on training speakers, under conditions made from training sounds.
// `warpWeight` and `slack` are set, not fitted.
import type { ThresholdRule } from './threshold-rule.js';

/** Stranger trials that the fits rest on. No rate is trusted further than so many can show. */
export const FITTED_TRIALS = 40_000;

/** For classical models. */
export const STATISTICS_RULE: ThresholdRule = {
  offset: 0.03,
  warpWeight: 0,
  bias: -2.27,
  conditionWeights: [0.7, 66.55, 2.09],
  priorWeight: 2.5,
  testWeight: 0.01,
  spread: 0.87,
  evenCount: 1.75,
  relief: 0.85,
  slack: Infinity,
};

/** For embeddings. */
export const EMBEDDING_RULE: ThresholdRule = {
  offset: -0.33,
  warpWeight: 0.6,
  bias: -0.14,
  conditionWeights: [0.43],
  priorWeight: 18.25,
  testWeight: 0.14,
  spread: 0.98,
  evenCount: 0.27,
  relief: 0.27,
  slack: 1.5,
};

/** The cosines of strangers under CAM++, on clean speech. */
export const CAMPPLUS_STRANGERS = { mean: 0.1, deviation: 0.11 };
