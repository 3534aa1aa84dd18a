import { SonorantError } from '../../core/errors.js';
import { fingerprint } from '../../core/fingerprint.js';
import { toFrames } from '../../core/arrays/matrix.js';
import { checkChoice } from '../../core/options.js';
import { counted } from '../../core/text/text.js';
import { executorOf, warn, workOf, type WorkOptions } from '../../core/work/work.js';
import { dimensionsOf, isMatrixSource, itemsOf, type FrameSource } from '../../em/frame-source.js';
import { checkDimensions } from '../../models/check-frames.js';
import { checkedMask, type FrameMask } from '../../models/statistics/frame-mask.js';
import type { StatisticsFacts } from '../../models/statistics/statistics-store.js';
import { type BaumWelchOptions } from '../../models/statistics/statistics.js';
import { prepareUbm, type PreparedUbm, type Ubm } from '../../models/statistics/ubm.js';
import { resolveDevice } from '../../numeric/onnx/device.js';
import { buildStore, type BuiltStore } from '../../store/build-store.js';
import { storeItemKey } from '../../store/open-store.js';
import { referenceTo } from '../../store/store-reference.js';
import { checkSameFeatures } from './model-data.js';
import { statisticsItems, type StatisticsUnit } from './statistics-items.js';
import { statisticsShard } from './statistics-shard.js';

export interface BuildStatisticsOptions extends BaumWelchOptions, WorkOptions {
  readonly ubm: Ubm;
  /** `'item'` by default. */
  readonly per?: StatisticsUnit;
  /** For a matrix, which rows count. A store has its own mask, in the array `speech`. */
  readonly mask?: FrameMask;
  /** The stored type. float32 takes half the disk, and keeps seven digits. float64 by default. */
  readonly dtype?: 'float32' | 'float64';
  /** Leaves out items whose frames are not finite, instead of failing. */
  readonly skipBad?: boolean;
  /** What events call this work. */
  readonly stage?: string;
}

export interface BuiltStatistics extends BuiltStore {
  /** Speech frames in all. */
  readonly frames: number;
  /** How many items have none. They have no rows, and 0 in the column `speech_frames`. */
  readonly noSpeech: number;
}

/** A shard takes about half a second, or fills this much of the disk. */
const SHARD_OPERATIONS = 2e10;
const SHARD_BYTES = 32 << 20;

/** About how many floating-point operations the posteriors of one frame take. */
export function operationsPerFrame({ means, mixture }: PreparedUbm): number {
  return means.data.length * ('origin' in mixture ? 4 * means.cols : 8) + 2000;
}

/** How many values a mask must have. */
export function rowsToMask(source: FrameSource): number {
  if (isMatrixSource(source)) return source.rows;
  throw new SonorantError('bad-option', {
    where: itemsOf(source).store.path,
    problem: '`mask` is for a plain matrix, and this is a store.',
    remedy: 'Give its masks to `extractFeatures`, as `speechMasks`.',
  });
}

/**
 * Writes a store of Baum-Welch statistics, in parallel, for the speech frames of a store or the rows of a matrix.
 * Items keep their columns, and have the arrays `zeroth`, `first` and perhaps `second`, one row each.
 * Only what is new or changed is computed.
 *
 * @example
 * ```ts
 * import { buildStatistics, loadModel, type Gmm } from 'sonorant/models';
 * import { openStore } from 'sonorant/store';
 *
 * const ubm = loadModel<Gmm>('ubm.safetensors', 'gmm');
 * const { store } = await buildStatistics(openStore('features'), 'statistics', { ubm });
 * ```
 */
export async function buildStatistics(
  source: FrameSource,
  out: string,
  options: BuildStatisticsOptions,
): Promise<BuiltStatistics> {
  const { second = false, centred = true, prune = 0, per = 'item', stage = 'Statistics', skipBad } = options;
  const dtype = checkChoice('dtype', options.dtype ?? 'float64', ['float32', 'float64']);
  const executor = executorOf(options);
  const gpu = await resolveDevice(options);
  const ubm = executor.share(prepareUbm(options.ubm, options.prune));
  const { rows: components, cols: dimensions } = ubm.means;
  const store = isMatrixSource(source) ? undefined : itemsOf(source).store;
  checkDimensions(dimensionsOf(source), dimensions, store?.path);
  checkSameFeatures(options.ubm, source);
  const unit = typeof per === 'string' ? checkChoice('per', per, ['item', 'row']) : per;
  const { table, items, starts, ends } = statisticsItems(source, unit);
  if (table.length === 0) {
    throw new SonorantError('bad-data', {
      where: store?.path,
      problem: 'There is nothing to sum.',
      remedy: 'Give some frames.',
    });
  }
  const frames = isMatrixSource(source)
    ? executor.share(toFrames(source))
    : referenceTo(itemsOf(source).store);
  const mask = options.mask && executor.share(checkedMask(options.mask, rowsToMask(source), '`mask`'));
  const matrixKey = store ? '' : fingerprint(mask ? [frames, mask] : frames);
  const facts: StatisticsFacts = { ubm: ubm.fingerprint, components, dimensions, centred, second, prune };
  const supervectors = second ? ['first', 'second'] : ['first'];
  const itemBytes = (dtype === 'float32' ? 4 : 8) * supervectors.length * components * dimensions;

  const built = await buildStore(
    out,
    {
      stage,
      table,
      arrays: [
        { name: 'zeroth', dtype, rowShape: [components] },
        ...supervectors.map((name) => ({ name, dtype, rowShape: [components * dimensions] })),
      ],
      provenance: { kind: 'statistics', statistics: facts, source: store?.provenance, ...(gpu && { gpu }) },
      recipe: gpu ? [facts, gpu] : facts,
      size: {
        bytesOf: () => itemBytes,
        smaller: dtype === 'float32' ? 'Lower `components`' : 'Pass `dtype: "float32"`, lower `components`',
      },
      keyOf: (i) => `${store ? storeItemKey(store, items[i]) : matrixKey} ${starts[i]}-${ends[i]}`,
      costOf: (i) =>
        ((ends[i] - starts[i]) * operationsPerFrame(ubm)) / SHARD_OPERATIONS + itemBytes / SHARD_BYTES,
      task: statisticsShard,
      inputFor: (indices) => ({
        ubm,
        facts,
        frames,
        mask,
        gpu,
        stretches: indices.map((i) => [items[i], starts[i], ends[i]] as const),
      }),
      skipBad,
    },
    workOf(options),
  );
  const { frames: total = 0, noSpeech = 0 } = built.tallies;
  if (noSpeech > 0)
    warn(options, `${stage}: found no speech in ${counted(noSpeech, 'item')}, marked by speech_frames 0.`);
  return { ...built, frames: total, noSpeech };
}
