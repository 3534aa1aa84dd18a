import { SonorantError } from '../../core/errors.js';
import { checkChoice, checkInteger } from '../../core/options.js';
import type { Tensor } from '../../core/arrays/tensor.js';
import { storeAt } from '../../store/store-reference.js';
import type { Batch } from '../batches/batch-items.js';
import { planBatches, type BatchPlanOptions } from '../batches/batch-plan.js';
import { collatorOf } from '../batches/collate.js';
import type { Batched } from '../dataset/dataset.js';
import { TIME, type ArraySpecs, type Item } from '../items/items.js';
import { withRecipe } from '../dataset/recipe.js';
import { differentWordDraw, type DifferentWordSampling } from './different-word-pairs.js';
import { tokenFrames } from '../tokens/token-frames.js';
import {
  DIFFERENT_WARPS,
  differentWordPaths,
  wordInput,
  type STACKING_ORDERS,
  type WordInputOptions,
} from './warp.js';
import { wordPairAlignment, type WordPairs } from './word-pairs.js';

export interface WordPairBatchOptions extends DifferentWordSampling, WordInputOptions {
  /** Word pairs in a batch, of both kinds: a multiple of 1 + `different`. */
  readonly size: number;
  /** Default `shuffled`. */
  readonly order?: 'shuffled' | 'sequential' | 'blocks';
  /** A short last batch is kept (the default), dropped, or filled and masked. */
  readonly last?: BatchPlanOptions['last'];
  /** How different words get equal lengths: `cut` to the shorter (the default), `stretch` to the longer, or `align` by DTW. */
  readonly differentWarp?: (typeof DIFFERENT_WARPS)[number];
  /** A frame's context is its neighbours in the token (`before-warping`, the default) or along the path. */
  readonly stack?: (typeof STACKING_ORDERS)[number];
}

const FRAME_LABELS = [
  'sameWord',
  'sameSpeaker',
  'word1',
  'word2',
  'speaker1',
  'speaker2',
  'path1',
  'path2',
] as const;

function groupsInBatch({ size, different = 1 }: WordPairBatchOptions): number {
  const group = 1 + checkInteger('different', different);
  if (checkInteger('size', size, 1) % group === 0) return size / group;
  throw new SonorantError('bad-option', {
    problem: `size is ${size}, but word pairs come in groups of ${group}: one same and ${different} different.`,
    remedy: `Give a multiple of ${group}.`,
  });
}

export function wordPairBatchesForShards(
  pairs: WordPairs,
  options: WordPairBatchOptions,
  shards: number,
): Batched<Batch> {
  const { tokens, array, words, speakers } = pairs;
  const { different = 1, last, seed } = options;
  const order = checkChoice('order', options.order ?? 'shuffled', ['shuffled', 'sequential', 'blocks']);
  const warp = checkChoice('differentWarp', options.differentWarp ?? 'cut', DIFFERENT_WARPS);
  const store = storeAt(pairs.store);
  const facts = {
    length: pairs.length,
    idAt: String,
    lengthAt: (pair: number) => store.rowCount(pair, 'path'),
    table: () => store.table,
  };
  const plan = planBatches(facts, { order, size: groupsInBatch(options), last, seed }, shards);
  const draw = different > 0 ? differentWordDraw(pairs, options) : undefined;
  const input = wordInput(pairs, options);
  const specs: ArraySpecs = {
    x1: { dtype: 'float32', shape: [TIME, input.cols] },
    x2: { dtype: 'float32', shape: [TIME, input.cols] },
    ...Object.fromEntries(FRAME_LABELS.map((name) => [name, { dtype: 'int32', shape: [TIME], label: true }])),
    positions: { dtype: 'int32', shape: [2], label: true },
  };
  const collate = collatorOf(specs, { layout: 'packed' });

  /** `pair` is the number of a same-word pair. */
  async function itemOf([a, b]: readonly number[], pair?: number): Promise<Item> {
    const both = [];
    for (const token of [a, b])
      both.push({ name: `item ${tokens.idAt(token)}`, frames: await tokenFrames(tokens, array, token) });
    const { path1, path2 } =
      pair === undefined ? differentWordPaths(both, warp, pairs) : wordPairAlignment(pairs, pair);
    const steps = path1.length;
    const throughout = (value: number | boolean): Int32Array => new Int32Array(steps).fill(Number(value));
    const labels: Record<(typeof FRAME_LABELS)[number], Int32Array> = {
      sameWord: throughout(words.codes[a] === words.codes[b]),
      sameSpeaker: throughout(speakers.codes[a] === speakers.codes[b]),
      word1: throughout(words.codes[a]),
      word2: throughout(words.codes[b]),
      speaker1: throughout(speakers.codes[a]),
      speaker2: throughout(speakers.codes[b]),
      path1,
      path2,
    };
    const arrays: Record<string, Tensor> = {
      x1: { shape: [steps, input.cols], data: input.along(both[0].frames, path1).data },
      x2: { shape: [steps, input.cols], data: input.along(both[1].frames, path2).data },
      positions: { shape: [2], data: Int32Array.of(a, b) },
    };
    for (const name of FRAME_LABELS) arrays[name] = { shape: [steps], data: labels[name] };
    return { id: `${tokens.idAt(a)}\t${tokens.idAt(b)}`, arrays };
  }

  const batches: Batched<Batch> = {
    length: plan.length,
    dropped: plan.dropped * (1 + different),
    forShards: (count) => wordPairBatchesForShards(pairs, options, count),
    async get(index, epoch = 0) {
      const { rows, size } = plan.get(index, epoch);
      const items: Item[] = [];
      for (const pair of rows) {
        items.push(await itemOf([pairs.first[pair], pairs.second[pair]], pair));
        for (let nth = 0; draw && nth < different; nth++) items.push(await itemOf(draw(pair, nth, epoch)));
      }
      return { ...collate(items, size * (1 + different)), epoch, index, count: plan.length };
    },
  };
  return withRecipe(batches, import.meta.url, wordPairBatchesForShards, [pairs, options, shards], {
    eachEpoch: plan.eachEpoch || different > 0,
    identity: () => [tokens, pairs.store.fingerprint, options, shards],
  });
}

/**
 * Batches of word pairs, each same-word pair followed by its different-word pairs, which are redrawn each epoch.
 * Their frames lie end to end in `x1` and `x2` (frames × inputs), and `lengths` divides them into pairs. Each
 * frame has `sameWord`, `sameSpeaker`, `word1`, `word2`, `speaker1`, `speaker2`, `path1` and `path2`, as int32.
 */
export function batchWordPairs(pairs: WordPairs, options: WordPairBatchOptions): Batched<Batch> {
  return wordPairBatchesForShards(pairs, options, 1);
}
