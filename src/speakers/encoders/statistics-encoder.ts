// The classical encoder: cepstra of the speech frames, summed under each branch's background model.
import type { Frames } from '../../core/arrays/matrix.js';
import { computeFeatures } from '../../features/compute-features.js';
import { joinFrames } from '../../features/frame-blocks.js';
import { shapeChunks } from '../../features/passes.js';
import { planFeatures } from '../../features/plan.js';
import { finishBlock } from '../../features/shaper.js';
import { frameTiming } from '../../features/spectra/framing.js';
import { preparedOnce } from '../../models/prepared-once.js';
import { gpuStatistics } from '../../models/statistics/gpu-statistics.js';
import {
  computeStatistics,
  zeroStatistics,
  type BaumWelchStatistics,
} from '../../models/statistics/statistics.js';
import { prepareUbm, type PreparedUbm } from '../../models/statistics/ubm.js';
import type { Placement } from '../../numeric/onnx/runtime.js';
import { addScaled } from '../../numeric/vectors.js';
import type { StatisticsBranch } from '../recogniser-model.js';
import { blamed, checkSpeech, type Encoded, type EncodeOptions, type Encoder } from './encoder.js';
import type { StatisticsEvidence } from './evidence.js';
import type { Sound } from './sound.js';

interface Summed {
  readonly evidence: StatisticsEvidence;
  readonly seconds: number;
  readonly bandwidth?: number;
}

type Speech = ReturnType<typeof computeFeatures>;

export const preparedUbmOf = preparedOnce<StatisticsBranch, PreparedUbm>(({ ubm }) => prepareUbm(ubm));

const rateOf = ({ features }: StatisticsBranch): number => features.sampleRate as number;

function speechOf(branch: StatisticsBranch, samples: Float32Array, { speech }: EncodeOptions): Speech {
  return computeFeatures({ sampleRate: rateOf(branch), channels: [samples] }, branch.features, { speech });
}

const sumOnCpu = (branch: StatisticsBranch, frames: Frames): BaumWelchStatistics =>
  computeStatistics(preparedUbmOf(branch), [frames]);

async function sumOn(
  { gpu, runtime }: Placement,
  branch: StatisticsBranch,
  frames: Frames,
): Promise<BaumWelchStatistics> {
  return gpu
    ? gpuStatistics(preparedUbmOf(branch), 1, () => [frames], { gpu, runtime })
    : sumOnCpu(branch, frames);
}

function summedWhole(
  branch: StatisticsBranch,
  { features, bandwidth }: Speech,
  statistics: BaumWelchStatistics,
): Summed {
  const seconds = features.rows * frameTiming(branch.features).frameShift;
  return { evidence: { kind: 'statistics', statistics, frames: [features] }, seconds, bandwidth };
}

/** Two passes over the audio: one finds its level and speech, and one sums. Only likelihood ratios keep frames. */
async function sumChunks(
  branch: StatisticsBranch,
  sound: Sound,
  { speech }: EncodeOptions,
  placement: Placement,
): Promise<Summed> {
  async function* read(): AsyncGenerator<Float32Array> {
    yield* sound.chunks();
  }
  const shaped = await shapeChunks(planFeatures(branch.features, rateOf(branch)), read, { speech });
  const statistics = zeroStatistics(1, branch.ubm.means);
  const kept: Frames[] | undefined = branch.systems.some(({ scorer }) => scorer.method === 'llr')
    ? []
    : undefined;
  let frames = 0;
  for await (const block of shaped.blocks()) {
    const { features } = finishBlock(block, branch.features);
    const sums = await sumOn(placement, branch, features);
    for (const order of ['zeroth', 'first'] as const) addScaled(statistics[order].data, sums[order].data);
    frames += features.rows;
    kept?.push(features);
  }
  return {
    evidence: { kind: 'statistics', statistics, frames: kept && [joinFrames(kept)] },
    seconds: frames * frameTiming(branch.features).frameShift,
    bandwidth: shaped.survey?.bandwidth,
  };
}

function encodedFrom(branches: readonly Summed[], where: string): Encoded {
  const speechSeconds = Math.min(...branches.map(({ seconds }) => seconds));
  checkSpeech(speechSeconds, where);
  return {
    speechSeconds,
    bandwidth: branches[0].bandwidth ?? Infinity,
    statistics: branches.map(({ evidence }) => evidence),
  };
}

/** The encoder's work on a sound in memory, which needs no waiting. */
export function encodeStatistics(
  branches: readonly StatisticsBranch[],
  { samples, where }: { readonly samples: Float32Array; readonly where: string },
  options: EncodeOptions = {},
): Encoded {
  try {
    return encodedFrom(
      branches.map((branch) => {
        const speech = speechOf(branch, samples, options);
        return summedWhole(branch, speech, sumOnCpu(branch, speech.features));
      }),
      where,
    );
  } catch (error) {
    throw blamed(where, error);
  }
}

export function statisticsEncoder(branches: readonly StatisticsBranch[], placement: Placement = {}): Encoder {
  async function sum(branch: StatisticsBranch, sound: Sound, options: EncodeOptions): Promise<Summed> {
    if (!sound.samples) return sumChunks(branch, sound, options, placement);
    try {
      const speech = speechOf(branch, sound.samples, options);
      return summedWhole(branch, speech, await sumOn(placement, branch, speech.features));
    } catch (error) {
      throw blamed(sound.where, error);
    }
  }
  return {
    async encode(sound, options = {}) {
      const summed: Summed[] = [];
      for (const branch of branches) {
        summed.push(await sum(branch, sound, options));
        checkSpeech(summed[summed.length - 1].seconds, sound.where);
      }
      return encodedFrom(summed, sound.where);
    },
    close: () => Promise.resolve(),
  };
}
