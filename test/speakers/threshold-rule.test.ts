import { expect, test } from 'vitest';
import { EMBEDDING_RULE } from '../../src/speakers/decisions/fitted-rules.js';
import { strangersOf, tailDeviate } from '../../src/speakers/decisions/threshold-rule.js';

test('references that score far too low take a neural threshold only 1.5 deviates below the lone one', () => {
  const thresholdAmong = (count) => {
    const terms = { warp: 2, conditions: [3], count, mean: -5, variance: 1, crossVariance: 1 };
    const { level, deviation } = strangersOf(EMBEDDING_RULE, terms);
    return level + deviation * tailDeviate(0.01);
  };
  for (const count of [2, 12, 48]) expect(thresholdAmong(0) - thresholdAmong(count)).toBeCloseTo(1.5, 9);
});
