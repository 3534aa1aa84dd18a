// Enrolment and scoring of the items of feature stores, a block to each task.
import { defineTask, type Task } from '../../core/work/executor.js';
import { toFrames } from '../../core/arrays/matrix.js';
import { sharedMemoryOf } from '../../core/work/shared-zeros.js';
import { rowsByCategory } from '../../core/text/table.js';
import { executorOf, reportProgress, runInOrder, type WorkOptions } from '../../core/work/work.js';
import type { TrialPairs } from '../../evaluation/trials/trials.js';
import { dealGroups, joinGroups, type Groups } from '../../models/groups.js';
import { blockStatistics, fillStatistics } from '../../models/statistics/statistics.js';
import { viewRows } from '../../store/open-store.js';
import { referenceTo, storeAt, type StoreReference } from '../../store/store-reference.js';
import type { Store } from '../../store/store.js';
import type { Branch } from '../recogniser-model.js';
import { probesOf, type Observed, type Probes } from '../scoring/scorers.js';
import {
  enrollInBranch,
  joinEnrolled,
  pickEnrolled,
  prepareBranch,
  scoreInBranch,
  type Enrolled,
  type PreparedBranch,
} from '../scoring/systems.js';

const BLOCK_ITEMS = 96;
/** Likelihood ratios evaluate every speaker on every frame, so their tasks take fewer. */
const LLR_BLOCK_ITEMS = 16;

interface BlockInput {
  readonly stream: PreparedBranch;
  readonly store: StoreReference;
  readonly items: Uint32Array;
}

interface ScoreInput extends BlockInput {
  readonly enrolled: readonly Enrolled[];
  /** Of each trial: the row of `enrolled`, and the position in `items`. */
  readonly speakers: Uint32Array;
  readonly utterances: Uint32Array;
}

/** A recogniser's stores hold speech frames only. The next block on this thread overwrites the statistics. */
function observeItems({ stream: { preparedUbm }, store, items }: BlockInput): Observed {
  const frames = Array.from(items, (item) => toFrames(viewRows(storeAt(store), item)));
  const block = blockStatistics(items.length, preparedUbm.means);
  return { frames, statistics: fillStatistics(block, preparedUbm, (row) => [frames[row]]) };
}

export const enrollBlock: Task<BlockInput & Pick<Groups, 'starts'>, Enrolled[]> = defineTask(
  import.meta.url,
  'enrollBlock',
  (input) => enrollInBranch(input.stream, observeItems(input).statistics, input.starts),
);

export const probeBlock: Task<BlockInput, Probes[]> = defineTask(import.meta.url, 'probeBlock', (input) => {
  const { frames, statistics } = observeItems(input);
  // Frames may become part of a model, which must not hold views of a store.
  const observed = { frames: frames.map((own) => ({ ...own, data: own.data.slice() })), statistics };
  return input.stream.systems.map(({ scorer }) => probesOf(scorer, observed));
});

export const scoreBlock: Task<ScoreInput, Float64Array[]> = defineTask(
  import.meta.url,
  'scoreBlock',
  (input) => {
    const { stream, speakers, utterances } = input;
    // A sparse trial list needs only some of the speakers for each block.
    const needed = [...new Set(speakers)];
    const rowOf = new Map(needed.map((speaker, row) => [speaker, row]));
    const enrolled = input.enrolled.map((system) => pickEnrolled(system, needed));
    return scoreInBranch(stream, enrolled, observeItems(input)).map(({ cols, data }) =>
      Float64Array.from(
        speakers,
        (speaker, trial) => data[(rowOf.get(speaker) as number) * cols + utterances[trial]],
      ),
    );
  },
);

/** A stream at work on a store of its features. */
export interface StoreScorer {
  /** For each system, the speakers whose items these are. */
  enroll(speakers: readonly ArrayLike<number>[]): Promise<Enrolled[]>;
  /** For each system. */
  probes(items: Uint32Array): Promise<Probes[]>;
  /** For each system, each trial's score. `items` are those of `trials.utterances`. */
  score(
    enrolled: readonly Enrolled[],
    items: Uint32Array,
    trials: Pick<TrialPairs, 'speakerIndex' | 'utteranceIndex'>,
    stage?: string,
  ): Promise<Float64Array[]>;
}

export function storeScorer(source: Branch, features: Store, work: WorkOptions): StoreScorer {
  const executor = executorOf(work);
  const common = {
    stream: executor.share(prepareBranch(source, sharedMemoryOf(executor))),
    store: referenceTo(features),
  };
  const blockItems = source.systems.some(({ scorer }) => scorer.method === 'llr')
    ? LLR_BLOCK_ITEMS
    : BLOCK_ITEMS;

  return {
    async enroll(speakers) {
      const blocks = dealGroups(joinGroups(speakers), blockItems);
      const inputs = blocks.map(({ rows, starts }) => ({ ...common, items: rows, starts }));
      const lists: Enrolled[][] = [];
      for await (const list of runInOrder(enrollBlock, inputs, work)) lists.push(list);
      return joinEnrolled(lists);
    },

    probes: (items) => executor.run(probeBlock, { ...common, items }, work.signal),

    async score(speakers, items, { speakerIndex, utteranceIndex }, stage = 'Scoring') {
      const enrolled = executor.share(speakers);
      const names = new Array<string>(Math.ceil(items.length / blockItems)).fill('');
      const blocks = rowsByCategory({ names, codes: Int32Array.from(utteranceIndex, (u) => u / blockItems) });
      const wanted = [...blocks.entries()].filter(([, trials]) => trials.length > 0);
      function* inputs(): Generator<ScoreInput> {
        for (const [block, trials] of wanted) {
          yield {
            ...common,
            enrolled,
            items: items.subarray(block * blockItems, (block + 1) * blockItems),
            speakers: trials.map((trial) => speakerIndex[trial]),
            utterances: trials.map((trial) => utteranceIndex[trial] % blockItems),
          };
        }
      }
      const systems = source.systems.map(() => new Float64Array(speakerIndex.length));
      let done = 0;
      reportProgress(work, stage, done, wanted.length);
      for await (const scores of runInOrder(scoreBlock, inputs(), work)) {
        const [, trials] = wanted[done++];
        systems.forEach((system, i) => trials.forEach((trial, at) => (system[trial] = scores[i][at])));
        reportProgress(work, stage, done, wanted.length);
      }
      return systems;
    },
  };
}
