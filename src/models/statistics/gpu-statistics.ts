// Baum-Welch statistics on a GPU. Each utterance is sent alone, so its sums do not depend on its neighbours.
import type { Frames } from '../../core/arrays/matrix.js';
import type { OnGpu } from '../../numeric/onnx/runtime.js';
import { sumTerms, type GpuMixture } from '../device/gpu-mixture.js';
import { fullGmmOnGpu } from '../full-gmm/full-gmm.js';
import { addAboutMeans, gmmOnGpu } from '../gmm/gmm-on-gpu.js';
import type { FrameSums } from '../gmm/gmm.js';
import { preparedOnce } from '../prepared-once.js';
import { sumsOfRow, zeroStatistics, type BaumWelchStatistics } from './statistics.js';
import type { PreparedUbm } from './ubm.js';

const mixtureOf = preparedOnce<PreparedUbm, GpuMixture>(({ mixture }) =>
  'origin' in mixture ? fullGmmOnGpu(mixture) : gmmOnGpu(mixture),
);

/** As `baumWelchSums`. */
export async function gpuBaumWelchSums(
  ubm: PreparedUbm,
  blocks: Iterable<Frames>,
  sums: FrameSums,
  placement: OnGpu,
): Promise<number> {
  const mixture = mixtureOf(ubm);
  const found = await sumTerms(mixture, blocks, sums.second ? 'squares' : 'linear', placement);
  for (const values of [sums.zeroth, sums.first, sums.second]) values?.fill(0);
  addAboutMeans(sums, found.sums, mixture.origin, ubm.means);
  return found.logLikelihood;
}

/** The centred sums of each of some utterances. */
export async function gpuStatistics(
  ubm: PreparedUbm,
  utterances: number,
  blocksOf: (row: number) => Iterable<Frames>,
  placement: OnGpu,
): Promise<BaumWelchStatistics> {
  const statistics = zeroStatistics(utterances, ubm.means);
  for (let u = 0; u < utterances; u++)
    await gpuBaumWelchSums(ubm, blocksOf(u), sumsOfRow(statistics, u), placement);
  return statistics;
}
