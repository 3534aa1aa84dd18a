import { SonorantError } from '../../core/errors.js';
import { checkInteger } from '../../core/options.js';
import { formatCount } from '../../core/text/text.js';
import { itemClasses } from '../../data/items/item-classes.js';
import type { Items } from '../../data/items/items.js';
import { pairsAmong } from '../../data/pairs/same-word-pairs.js';
import { groupTokens } from './abx-cells.js';
import { precisionCounter } from './average-precision.js';
import { sum } from '../../numeric/vectors.js';
import {
  checkPairCount,
  forEachCostRow,
  pairsIn,
  type CostBlock,
  type TokenCostOptions,
} from './token-costs.js';

export interface SameDifferentOptions extends TokenCostOptions {
  /** The column that pairs are the same or different in, such as the word. Default `label`. */
  readonly on?: string;
  /** Leaves out every pair that shares a value of this column, such as the speaker. */
  readonly across?: string;
  /** The most tokens of each category, drawn by `seed`. By default all. */
  readonly maxTokens?: number;
  readonly seed?: number;
}

export interface SameDifferentResult {
  /** 1 is perfect. Chance is about the share of pairs that are the same. */
  readonly averagePrecision: number;
  readonly samePairs: number;
  readonly differentPairs: number;
}

/** Their costs are held in memory, at 16 bytes each. */
const MOST_SAME_PAIRS = 2 ** 27;

/**
 * Ranks every pair of tokens by length-normalised DTW cost, and gives the average precision with which that
 * finds the pairs of one category, as scikit-learn's `average_precision_score` defines it.
 */
export async function sameDifferentPrecision(
  tokens: Items,
  options: SameDifferentOptions = {},
): Promise<SameDifferentResult> {
  const { on = 'label', across, maxTokens } = options;
  if (maxTokens !== undefined) checkInteger('maxTokens', maxTokens, 2);
  const alike = new Int32Array(tokens.length);
  const { order, groups } = groupTokens(
    { on: itemClasses(tokens, on).codes, speaker: alike, context: alike },
    options,
  );
  const speakers = across === undefined ? undefined : itemClasses(tokens, across).codes;
  checkPairCount(pairsAmong(order.length));
  const sameCount = groups.reduce((total, { start, end }) => total + pairsAmong(end - start), 0);
  if (sameCount > MOST_SAME_PAIRS) {
    throw new SonorantError('limit', {
      problem: `There are ${formatCount(sameCount)} pairs with the same ${on}, and the limit is ${formatCount(MOST_SAME_PAIRS)}.`,
      remedy: 'Take a sample, with `maxTokens`.',
    });
  }

  /** Gives `add` the cost of each pair that counts, with its number. Returns how many there were. */
  async function visit(
    kind: 'the same' | 'another',
    blocks: CostBlock[],
    add: (cost: number, pair: number) => void,
  ): Promise<number> {
    let pairs = 0;
    function take({ to }: CostBlock, position: number, costs: Float64Array): void {
      for (let other = Math.max(to.start, position + 1); other < to.end; other++) {
        if (!speakers || speakers[order[position]] !== speakers[order[other]])
          add(costs[other - to.start], pairs++);
      }
    }
    await forEachCostRow(
      tokens,
      { stage: `Comparing tokens with ${kind} ${on}`, order, blocks, pairs: sum(blocks.map(pairsIn)) },
      take,
      options,
    );
    if (pairs > 0) return pairs;
    throw new SonorantError('bad-data', {
      problem: `No token has a partner with ${kind} ${on}${across === undefined ? '' : ` and another ${across}`}.`,
      remedy: 'Add tokens, or name other columns.',
    });
  }

  const sameCosts = new Float64Array(sameCount);
  const within = groups.map((group) => ({ from: group, to: group, laterOnly: true }));
  const samePairs = await visit('the same', within, (cost, pair) => (sameCosts[pair] = cost));
  const counter = precisionCounter(sameCosts.subarray(0, samePairs));
  const between = groups
    .slice(0, -1)
    .map((group) => ({ from: group, to: { start: group.end, end: order.length } }));
  const differentPairs = await visit('another', between, (cost) => counter.addDifferent(cost));
  return { averagePrecision: counter.averagePrecision(), samePairs, differentPairs };
}
