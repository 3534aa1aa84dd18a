import type { Frames } from '../../core/arrays/matrix.js';
import type { EmOptions, EmResult, EmSteps } from '../../em/contract.js';
import { frameData, shardedFrames } from '../../em/frame-data.js';
import type { FrameSource } from '../../em/frame-source.js';
import { trainEm } from '../../em/train.js';
import { resolveDevice } from '../../numeric/onnx/device.js';
import type { Gpu } from '../../numeric/onnx/runtime.js';

export type WithGpu<Prepared> = Prepared & { readonly gpu: Gpu };

/** An E-step that takes the place of the CPU's. */
export type GpuExpectation<Model, Prepared> = Omit<
  EmSteps<Model, WithGpu<Prepared>, Frames>,
  'prepare' | 'update'
>;

/** A GPU would finish a shorter shard before its sums were merged. */
const SHARD_FRAMES = 131_072;

/** `trainEm` on frames, with the E-step on `options.device`. Checkpoints of different devices stay apart. */
export async function trainOnDevice<Model, Prepared>(
  steps: EmSteps<Model, Prepared, Frames>,
  onGpu: GpuExpectation<Model, Prepared>,
  start: Model,
  source: FrameSource,
  options: EmOptions,
  mostShardFrames?: number,
): Promise<EmResult<Model>> {
  const gpu = await resolveDevice(options);
  if (!gpu) return trainEm(steps, start, frameData(source, mostShardFrames), options);
  const moved: EmSteps<Model, WithGpu<Prepared>, Frames> = {
    ...steps,
    ...onGpu,
    settings: [steps.settings, gpu],
    prepare: async (model, work) => ({ ...(await steps.prepare(model, work)), gpu }),
  };
  return trainEm(moved, start, shardedFrames(source, [SHARD_FRAMES, SHARD_FRAMES]), options);
}
