// `npm run thresholds` fits these on training speakers, under conditions made from training sounds.
import type { ThresholdRule } from './threshold-rule.js';

/** Stranger trials that the fits rest on. No rate is trusted further than so many can show. */
export const FITTED_TRIALS = 40_000;

/** For classical models. */
export const STATISTICS_RULE: ThresholdRule = {
  offset: 0,
  warpWeight: 0,
  bias: -3,
  conditionWeights: [1, 60, 1.3],
  priorWeight: 4,
  testWeight: 0,
  spread: 1,
  evenCount: 0.5,
  relief: 0,
  slack: Infinity,
};

/** For embeddings. */
export const EMBEDDING_RULE: ThresholdRule = {
  offset: 0.4,
  warpWeight: 0.5,
  bias: 0,
  conditionWeights: [0.3],
  priorWeight: 8,
  testWeight: 0,
  spread: 1,
  evenCount: 1.5,
  relief: 0.5,
  slack: 2,
};

/** The cosines of strangers under CAM++, on clean speech. */
export const CAMPPLUS_STRANGERS = { mean: 0.1, deviation: 0.11 };
