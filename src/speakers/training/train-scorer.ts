import { defineTask, type Task } from '../../core/work/executor.js';
import { toFrames, type Frames } from '../../core/arrays/matrix.js';
import { sharedMemoryOf } from '../../core/work/shared-zeros.js';
import { executorOf, runInOrder, workOf } from '../../core/work/work.js';
import type { EmOptions } from '../../em/contract.js';
import { joinFrames } from '../../features/frame-blocks.js';
import { fitTransform } from '../../models/backend/fit-transform.js';
import type { Gmm } from '../../models/gmm/gmm.js';
import {
  preparedIvectors,
  storedIvectors,
  type IvectorExtractor,
  type PreparedIvectors,
} from '../../models/ivector/ivector.js';
import { trainIvector } from '../../models/ivector/train-ivector.js';
import { linearMapModel, type Isv, type Jfa } from '../../models/jfa/jfa.js';
import { trainIsv } from '../../models/jfa/train-isv.js';
import { trainJfa } from '../../models/jfa/train-jfa.js';
import { referenceTo, storeAt, type StoreReference } from '../../store/store-reference.js';
import type { Store } from '../../store/store.js';
import type { ScorerModel } from '../scoring/scorer-models.js';
import type { SystemRecipe } from './recipe.js';
import type { Sizes } from './sizes.js';

export const SYSTEM_NAMES: Readonly<Record<SystemRecipe['kind'], string>> = {
  gmm: 'GMM-UBM',
  'gmm-llr': 'GMM-UBM by likelihood ratio',
  isv: 'ISV',
  jfa: 'JFA',
  ivector: 'i-vector',
  supervector: 'ISV supervector',
};

/** Some items of a store of statistics, and a speaker for each. */
export interface LabelledStatistics {
  readonly store: Store;
  readonly items: readonly number[];
  readonly speakers: readonly string[];
}

interface Options extends EmOptions {
  readonly ubm: Gmm;
  readonly seed: number;
  readonly exact?: boolean;
  /** A scorer of the same kind, whose subspaces are refitted in place of training new ones. */
  readonly from?: ScorerModel;
}

const RELEVANCE = 4;
/** With minimum divergence, more iterations did not lower the error on unseen speakers. */
const SUBSPACE_ITERATIONS = 5;
/** An M-step builds a model from its data alone, so one is enough to forget the speakers who are left out. */
export const REFIT_ITERATIONS = 1;
const WCCN_SHRINKAGE = 0.03;
/** WCCN is fitted on at most this many vectors, which are held in memory. */
const MOST_WCCN_VECTORS = 100_000;
const BLOCK_ITEMS = 126;

export const ivectorBlock: Task<{ model: PreparedIvectors; store: StoreReference; items: number[] }, Frames> =
  defineTask(import.meta.url, 'ivectorBlock', ({ model, store, items }) =>
    toFrames(storedIvectors(model, storeAt(store), items)),
  );

/** The subspaces keep their ranks. The background model may have been refitted too, so the start names none. */
function refitting<Model>({ from }: Options): { start?: Model; iterations?: number } {
  return from ? { start: { ...from.model, ubm: undefined } as Model, iterations: REFIT_ITERATIONS } : {};
}

async function trainIvectorScorer(
  data: LabelledStatistics,
  rank: number,
  options: Options,
): Promise<ScorerModel> {
  const { model } = await trainIvector(data, {
    ...options,
    ...(options.from ? refitting<IvectorExtractor>(options) : { rank, iterations: SUBSPACE_ITERATIONS }),
  });
  const [items, speakers] = [
    data.items.slice(0, MOST_WCCN_VECTORS),
    data.speakers.slice(0, MOST_WCCN_VECTORS),
  ];
  const executor = executorOf(options);
  const common = {
    model: executor.share(preparedIvectors(model, sharedMemoryOf(executor))),
    store: referenceTo(data.store),
  };
  const inputs = Array.from({ length: Math.ceil(items.length / BLOCK_ITEMS) }, (_, block) => ({
    ...common,
    items: items.slice(block * BLOCK_ITEMS, (block + 1) * BLOCK_ITEMS),
  }));
  const blocks: Frames[] = [];
  for await (const block of runInOrder(ivectorBlock, inputs, options)) blocks.push(block);
  const transform = await fitTransform(joinFrames(blocks), {
    ...workOf(options),
    steps: ['centre', 'length', 'wccn'],
    speakers,
    shrinkage: WCCN_SHRINKAGE,
  });
  return { method: 'ivector', model, transform };
}

/** `statistics` is called only by systems that need them. */
export async function trainScorer(
  kind: SystemRecipe['kind'],
  statistics: () => Promise<LabelledStatistics>,
  { rank, channelRank }: Sizes,
  options: Options,
): Promise<ScorerModel> {
  if (kind === 'gmm' || kind === 'gmm-llr')
    return { method: kind === 'gmm' ? 'linear' : 'llr', model: linearMapModel(options.ubm, RELEVANCE) };
  const data = await statistics();
  if (kind === 'ivector') return trainIvectorScorer(data, rank, options);
  const sessions = { ...options, speakers: data.speakers, relevance: RELEVANCE };
  if (kind === 'jfa')
    return {
      method: 'linear',
      model: (
        await trainJfa(data, {
          ...sessions,
          ...(options.from ? refitting<Jfa>(options) : { speakerRank: rank, channelRank }),
        })
      ).model,
    };
  const { model } = await trainIsv(data, {
    ...sessions,
    ...(options.from
      ? refitting<Omit<Isv, 'kind'>>(options)
      : { rank: channelRank, iterations: SUBSPACE_ITERATIONS }),
  });
  return { method: kind === 'isv' ? 'linear' : 'supervector', model };
}
