// The GMM E-step at 2,048 × 60 on a GPU beside PyTorch on the same one. Both start with the frames in the host's memory.
import { join } from 'node:path';
import { keyedRandom } from '../../dist/core/random.js';
import { saveModel, SonorantError, type Frames, type Gmm } from '../../dist/node/index.js';
import { resolveDevice } from '../../dist/numeric/onnx/device.js';
import { compare, type BenchCase, type Contender } from '../harness.js';
import { writeFrames } from '../speech-frames.js';

const COMPONENTS = Number(process.env.SONORANT_BENCH_COMPONENTS ?? 2048);
const DIMENSIONS = 60;
const FRAMES = 256 * COMPONENTS;
const PASSES = 8;

/** Overlapping Gaussians, and frames from them. A GPU's time does not depend on the values, so no test data is needed. */
function madeUp(): { model: Gmm; frames: Frames } {
  const random = keyedRandom(0, 'device benchmark');
  const shape = { rows: COMPONENTS, cols: DIMENSIONS };
  const means = Float64Array.from({ length: COMPONENTS * DIMENSIONS }, () => 0.5 * random.normal());
  const data = new Float32Array(FRAMES * DIMENSIONS).map(
    (_, at) => means[at % means.length] + random.normal(),
  );
  return {
    model: {
      kind: 'gmm',
      weights: new Float64Array(COMPONENTS).fill(1 / COMPONENTS),
      means: { ...shape, data: means },
      variances: { ...shape, data: means.map(() => 1) },
    },
    frames: { rows: FRAMES, cols: DIMENSIONS, data },
  };
}

const device: BenchCase = async (scratch) => {
  const gpu = await resolveDevice({ device: 'gpu' }).catch((error: unknown) => {
    if (!(error instanceof SonorantError)) throw error;
    console.log(`\nNothing was measured on a GPU. ${error.problem}`);
  });
  if (!gpu) return;
  const { model, frames } = madeUp();
  const paths = [writeFrames(join(scratch, 'frames.npy'), frames), join(scratch, 'start.safetensors')];
  saveModel(paths[1], model);
  const ours = (name: string, where: string): Contender => ({
    name,
    script: 'ours/device.ts',
    args: [...paths, PASSES, where],
    env: { NVIDIA_TF32_OVERRIDE: '0' },
  });
  await compare({
    title: `GMM E-step, ${COMPONENTS.toLocaleString('en')} × 60, transfers included`,
    amount: PASSES * frames.rows,
    unit: 'frames',
    // The digest is each component's count.
    tolerance: 1e-4,
    rounds: 3,
    contenders: [
      ours(`Sonorant, ${gpu}`, gpu),
      {
        name: 'PyTorch, on its GPU',
        script: 'peers/device.py',
        args: [...paths, PASSES],
        required: 0.5,
      },
      ours('Sonorant, every core', 'cpu'),
    ],
  });
};

export default device;
