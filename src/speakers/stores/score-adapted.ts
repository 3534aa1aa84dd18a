// Scores a store against one speaker's own GMM, such as `adaptGmm` makes.
import { toFloat64 } from '../../core/arrays/matrix.js';
import { SonorantError } from '../../core/errors.js';
import { indexRange } from '../../core/random.js';
import type { WorkOptions } from '../../core/work/work.js';
import { listOfStore } from '../../corpus/read-item-list.js';
import type { Gmm } from '../../models/gmm/gmm.js';
import { plus } from '../../numeric/combine.js';
import type { Store } from '../../store/store.js';
import { chainOf } from '../scoring/chain.js';
import { scoreBlock } from '../batch/block-tasks.js';
import { testsOf, usableTrials } from '../batch/protocol.js';
import type { DecidedTrials } from '../batch/score-encoded.js';
import { singleSide } from '../batch/sides.js';
import { openSupplied, suppliedBranch } from './supplied-stores.js';

const BLOCK_ITEMS = 96;

/** Linear scores: the offset of the speaker's means from those of `ubm`, times each item's gradient. */
export function scoreAdapted(
  name: string,
  adapted: Gmm,
  ubm: Gmm,
  test: Store,
  work: WorkOptions,
): DecidedTrials {
  if (adapted.means.rows !== ubm.means.rows || adapted.means.cols !== ubm.means.cols) {
    const problem = "The speaker's model and the background model differ in size.";
    throw new SonorantError('mismatch', {
      problem,
      remedy: 'Give the background model that it was adapted from.',
    });
  }
  const branch = suppliedBranch(ubm);
  const chain = chainOf({ streams: [branch], calibrations: [] });
  const stored = openSupplied(branch, test);
  const utterances = [...indexRange(test.length)].filter(stored.has);
  const trials = usableTrials(
    testsOf({ speakers: [name], people: [name] }, listOfStore(test)).trials,
    { speakers: [0], utterances },
    work,
  );
  const { data } = plus(toFloat64(adapted.means), ubm.means, -1);
  const claimants = {
    packed: { own: { enrolled: [{ vectors: { rows: 1, cols: data.length, data } }] } },
    usable: { own: [], narrow: [] },
  };
  const side = singleSide(stored, utterances);
  const scores = new Float64Array(utterances.length);
  for (let start = 0; start < scores.length; start += BLOCK_ITEMS) {
    const tests = indexRange(Math.min(BLOCK_ITEMS, scores.length - start));
    const block = side.blockOf(tests.map((at) => start + at));
    scores.set(
      scoreBlock({ chain, block, claimants, tests, speakers: new Uint32Array(tests.length) }).scores,
      start,
    );
  }
  return { ...trials, scores };
}
