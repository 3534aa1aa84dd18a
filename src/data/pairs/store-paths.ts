// The one stage that aligns pairs across threads and keeps their paths, for first alignment and re-alignment.
import { defineTask } from '../../core/work/executor.js';
import { fingerprint } from '../../core/fingerprint.js';
import { rowRange } from '../../core/arrays/matrix.js';
import type { Table } from '../../core/text/table.js';
import type { WorkOptions } from '../../core/work/work.js';
import { frameWidth, type Items } from '../items/items.js';
import type { PairList } from './same-word-pairs.js';
import { tokenFrames, tokenLength } from '../tokens/token-frames.js';
import { alignBetweenMargins, type NamedFrames } from './warp.js';
import { WORD_PAIR_ARRAYS, type WordPairProvenance } from './word-pairs.js';
import { openHandle, shareDataset, type DatasetHandle } from '../dataset/share-dataset.js';
import { sequenceOf, type DtwOptions } from '../../numeric/dtw-input.js';
import { sequenceDistances, type DtwPaths } from '../../numeric/dtw.js';
import { buildStore } from '../../store/build-store.js';
import type { Store } from '../../store/store.js';
import { writeShard, type ShardJob } from '../../store/shards/write-shard.js';

/** All that a path depends on, besides its two tokens. */
interface PathRecipe {
  /** Identifies the frames that are compared. */
  readonly frames: string;
  readonly array: string;
  readonly dtw: Required<DtwOptions>;
  /** Frames to leave out at each end. */
  readonly margin: number;
  /** Added to the paths, where the frames compared already lack their margins. */
  readonly offset: number;
}

export interface PathPlan extends PairList {
  readonly stage: string;
  /** What is compared. `first` and `second` are positions in it. */
  readonly compared: Items;
  readonly recipe: PathRecipe;
  /** By pair: paths to keep, whose cost alone is computed. */
  readonly paths?: readonly (DtwPaths | undefined)[];
  readonly table: Table;
  readonly provenance: WordPairProvenance;
}

interface PathJob extends PathRecipe {
  readonly handle: DatasetHandle<Items>;
  readonly pairs: readonly { readonly tokens: readonly number[]; readonly paths?: DtwPaths }[];
}

/** In multiplications, with an allowance for reading and writing each pair. */
const SHARD_WORK = 4e9;
const PAIR_WORK = 1e6;
const STEP_BYTES = 2 * Int32Array.BYTES_PER_ELEMENT;

function costAlong(
  both: readonly NamedFrames[],
  paths: DtwPaths,
  { distance }: Required<DtwOptions>,
): DtwPaths & { cost: number } {
  let cost = 0;
  paths.path1.forEach((_, step) => {
    const [a, b] = [paths.path1[step], paths.path2[step]].map((frame, side) =>
      sequenceOf(rowRange(both[side].frames, frame, frame + 1), `${both[side].name}, from frame ${frame}`),
    );
    cost += sequenceDistances(a, b, distance).data[0];
  });
  return { ...paths, cost };
}

export const alignShard = defineTask(import.meta.url, 'alignShard', async (job: ShardJob<PathJob>) => {
  const { handle, pairs, array, dtw, margin, offset } = job.input;
  const compared = await openHandle(handle);
  return writeShard(job, async (position, item) => {
    const { tokens, paths } = pairs[position];
    const both: NamedFrames[] = [];
    for (const token of tokens)
      both.push({ name: `item ${compared.idAt(token)}`, frames: await tokenFrames(compared, array, token) });
    const { path1, path2, cost } = paths
      ? costAlong(both, paths, dtw)
      : alignBetweenMargins(both, margin, dtw);
    const steps = new Int32Array(2 * path1.length);
    for (let step = 0; step < path1.length; step++) {
      steps[2 * step] = path1[step] + offset;
      steps[2 * step + 1] = path2[step] + offset;
    }
    item.append('path', { rows: path1.length, cols: 2, data: steps });
    item.append('cost', { rows: 1, cols: 1, data: Float64Array.of(cost) });
  });
});

export async function storePaths(path: string, plan: PathPlan, options: WorkOptions): Promise<Store> {
  const { stage, table, provenance, compared, recipe, first, second, paths = [] } = plan;
  const { handle, work } = shareDataset(compared, options);
  const dims = frameWidth(compared.arrays, recipe.array);
  const lengthOf = (token: number): number => tokenLength(compared, recipe.array, token);
  const { store } = await buildStore(
    path,
    {
      stage,
      table,
      provenance,
      recipe,
      arrays: WORD_PAIR_ARRAYS,
      size: {
        // A path has at least a step for each frame of the longer token.
        bytesOf: (pair) => STEP_BYTES * Math.max(lengthOf(first[pair]), lengthOf(second[pair])),
        smaller: 'Lower `count`',
      },
      task: alignShard,
      keyOf: (pair) => `${first[pair]} ${second[pair]}${paths[pair] ? ` ${fingerprint(paths[pair])}` : ''}`,
      costOf: (pair) =>
        (PAIR_WORK + lengthOf(first[pair]) * lengthOf(second[pair]) * (dims + 16)) / SHARD_WORK,
      inputFor: (pairs) => ({
        ...recipe,
        handle,
        pairs: pairs.map((pair) => ({ tokens: [first[pair], second[pair]], paths: paths[pair] })),
      }),
    },
    work,
  );
  return store;
}
