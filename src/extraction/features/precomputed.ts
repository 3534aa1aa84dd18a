import { defineTask } from '../../core/work/executor.js';
import { checkFinite } from '../../core/arrays/matrix.js';
import type { WorkOptions } from '../../core/work/work.js';
import { utteranceAt, type Corpus, type Utterance } from '../../corpus/corpus.js';
import { locatedAtUtterance } from '../../corpus/utterance-audio.js';
import { readUtteranceFeatures } from '../../corpus/utterance-features.js';
import { utteranceKeys } from '../../corpus/utterance-key.js';
import { buildStore, type BuiltStore } from '../../store/build-store.js';
import { writeShard, type ShardJob } from '../../store/shards/write-shard.js';

export const precomputedTask = defineTask(import.meta.url, 'precomputedTask', (job: ShardJob<Utterance[]>) =>
  writeShard(job, (position, writer) => {
    const utterance = job.input[position];
    const { shape, data } = readUtteranceFeatures(utterance);
    try {
      checkFinite({ rows: shape[0], cols: data.length / shape[0], data }, utterance.path);
    } catch (error) {
      throw locatedAtUtterance(utterance, error);
    }
    writer.append('features', { shape, data });
    writer.tally('frames', shape[0]);
  }),
);

/** Gathers a manifest's `.npy` features into a store, with time on the first axis. */
export async function storePrecomputed(
  corpus: Corpus,
  out: string,
  options: WorkOptions & { readonly dtype: 'float32' | 'float16'; readonly skipBad?: boolean },
): Promise<BuiltStore> {
  const keys = await utteranceKeys(corpus, options);
  const plan = {
    stage: 'Storing features',
    table: corpus.table,
    arrays: [{ name: 'features', dtype: options.dtype }],
    provenance: { kind: 'precomputed' },
    keyOf: (row: number) => keys[row],
    task: precomputedTask,
    inputFor: (rows: number[]) => rows.map((row) => utteranceAt(corpus, row)),
    skipBad: options.skipBad,
  };
  return buildStore(out, plan, options);
}
