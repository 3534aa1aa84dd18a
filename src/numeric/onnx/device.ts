// From the device that was asked for to one that is here.
import { messageOf, SonorantError } from '../../core/errors.js';
import { checkChoice } from '../../core/options.js';
import type { Device, WorkOptions } from '../../core/work/work.js';
import { installedRuntime, openSession, type Gpu, type OnnxRuntime } from './runtime.js';
import { node, writeModel } from './write-model.js';

export const DEVICES: readonly Device[] = ['cpu', 'gpu', 'cuda', 'webgpu'];

const GPUS = {
  cuda: { title: 'CUDA', needs: "an NVIDIA card, CUDA, cuDNN and onnxruntime-node's CUDA download" },
  webgpu: { title: 'WebGPU', needs: 'a Vulkan, Metal or Direct3D 12 driver' },
};

/** The file, function and condition with which the runtime's C++ begins a message. */
const SOURCE_PLACE = /^.* was false\. /s;

/** Loading a model is the only way to ask a runtime for its devices. */
async function tryGpu(gpu: Gpu, runtime: OnnxRuntime): Promise<void> {
  const [input, output] = ['x', 'y'].map((name) => ({ name, shape: [1] }));
  const model = writeModel([input], [node('Abs', ['x'], 'y')], [output]);
  await (await openSession(model, 'the device', { runtime, gpu, isWhollyOnGpu: true })).close();
}

async function firstPresent(gpus: readonly Gpu[], runtime: OnnxRuntime): Promise<Gpu> {
  const failures: unknown[] = [];
  // Otherwise the runtime prints an error for the CUDA that is missing, though WebGPU then serves.
  if (gpus.length > 1 && runtime.env?.logLevel === 'warning') runtime.env.logLevel = 'fatal';
  for (const gpu of gpus) {
    try {
      await tryGpu(gpu, runtime);
      return gpu;
    } catch (error) {
      failures.push((error as Error).cause);
    }
  }
  const reasons = gpus.map(
    (gpu, i) => `${GPUS[gpu].title}: ${messageOf(failures[i]).replace(SOURCE_PLACE, '').trim()}`,
  );
  const needs = gpus.map((gpu) => `${GPUS[gpu].title} needs ${GPUS[gpu].needs}.`);
  throw new SonorantError('unsupported', {
    problem: `No GPU was found.\n${reasons.join('\n')}\n`,
    remedy: `${needs.join(' ')} Or pass \`device: "cpu"\`.`,
    reason: 'no-device',
    cause: failures[0],
  });
}

const found = new WeakMap<OnnxRuntime, Partial<Record<Device, Promise<Gpu>>>>();

/** The GPU that `device` names, or none for the CPU. It belongs in the key of whatever is computed there and kept. */
export async function resolveDevice({
  device = 'cpu',
  runtime: given,
  executor,
}: Pick<WorkOptions, 'device' | 'executor'> & { readonly runtime?: OnnxRuntime }): Promise<Gpu | undefined> {
  checkChoice('device', device, DEVICES);
  if (device === 'cpu') return undefined;
  // A queue's workers may have a GPU that this machine lacks.
  if (device !== 'gpu' && executor?.nearby) return device;
  const runtime = given ?? (await installedRuntime());
  const known = found.get(runtime) ?? {};
  found.set(runtime, known);
  return (known[device] ??= firstPresent(device === 'gpu' ? ['cuda', 'webgpu'] : [device], runtime));
}
