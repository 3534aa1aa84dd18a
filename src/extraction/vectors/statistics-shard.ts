import { checkFinite, rowRange, type Frames } from '../../core/arrays/matrix.js';
import { SonorantError } from '../../core/errors.js';
import { defineTask, type Task } from '../../core/work/executor.js';
import { speechBlocks, type Stretch } from '../../em/frame-source.js';
import { markedBlocks } from '../../models/statistics/frame-mask.js';
import { gpuBaumWelchSums } from '../../models/statistics/gpu-statistics.js';
import type { StatisticsFacts } from '../../models/statistics/statistics-store.js';
import { sumsOfRow, zeroStatistics } from '../../models/statistics/statistics.js';
import { baumWelchSums, moveOrigin, type PreparedUbm } from '../../models/statistics/ubm.js';
import type { Gpu } from '../../numeric/onnx/runtime.js';
import { sum } from '../../numeric/vectors.js';
import { writeShard, type ShardJob, type ShardResult } from '../../store/shards/write-shard.js';
import { storeAt, type StoreReference } from '../../store/store-reference.js';

interface Input {
  readonly ubm: PreparedUbm;
  readonly facts: StatisticsFacts;
  readonly frames: Frames | StoreReference;
  readonly mask?: Uint8Array;
  readonly gpu?: Gpu;
  readonly stretches: readonly Stretch[];
}

function blocksOf({ frames, mask }: Input, stretch: Stretch): Iterable<Frames> {
  if ('path' in frames) return speechBlocks(storeAt(frames), [stretch], true);
  if (mask) return markedBlocks(frames, mask, stretch.slice(1), 'data');
  const block = rowRange(frames, stretch[1], stretch[2]);
  checkFinite(block, 'data', stretch[1]);
  return [block];
}

export const statisticsShard: Task<ShardJob<Input>, ShardResult> = defineTask(
  import.meta.url,
  'statisticsShard',
  (job) => {
    const { ubm, facts, stretches, gpu } = job.input;
    const toRaw = facts.centred ? undefined : ubm.means.data.map((mean) => -mean);
    const sums = sumsOfRow(zeroStatistics(1, ubm.means, facts.second), 0);
    return writeShard(job, async (position, item) => {
      const blocks = blocksOf(job.input, stretches[position]);
      const logLikelihood = gpu
        ? await gpuBaumWelchSums(ubm, blocks, sums, { gpu })
        : baumWelchSums(ubm, blocks, sums);
      const count = Math.round(sum(sums.zeroth));
      if (!Number.isFinite(count + logLikelihood + sum(sums.second ?? []))) {
        throw new SonorantError('bad-data', {
          problem: 'The frames are too far from the background model to have a likelihood.',
          remedy: 'Use the features that the model was trained on.',
        });
      }
      item.setCell('speech_frames', String(count));
      item.tally('frames', count);
      if (count === 0) return item.tally('noSpeech', 1);
      if (toRaw) moveOrigin(sums, toRaw);
      for (const { name } of job.arrays) {
        const data = sums[name as keyof typeof sums] as Float64Array;
        item.append(name, { rows: 1, cols: data.length, data });
      }
    });
  },
);
