// The one module that picks an ONNX runtime.
import { dtypeOf, type Tensor } from '../../core/arrays/tensor.js';
import { messageOf, SonorantError } from '../../core/errors.js';
import { turns } from '../../core/work/turns.js';

interface RuntimeTensor {
  readonly dims: readonly number[];
  readonly data: unknown;
}

interface RuntimeSession {
  readonly inputNames: readonly string[];
  readonly outputNames: readonly string[];
  run(inputs: Record<string, never>): Promise<Record<string, RuntimeTensor>>;
  release(): Promise<void>;
}

/** What `import * as runtime from 'onnxruntime-web'` gives, or the same of `onnxruntime-node`. */
export interface OnnxRuntime {
  readonly InferenceSession: { create(model: Uint8Array, options: object): Promise<unknown> };
  readonly Tensor: new (type: 'float32', data: Float32Array, dims: readonly number[]) => unknown;
  readonly env?: { logLevel?: string };
}

/** ONNX Runtime's name for a kind of GPU. Where one may be given, none means the CPU. */
export type Gpu = 'cuda' | 'webgpu';

/** What runs a model, and where. */
export interface Placement {
  readonly runtime?: OnnxRuntime;
  readonly gpu?: Gpu;
}

export type OnGpu = Placement & { readonly gpu: Gpu };

export interface SessionOptions extends Placement {
  /** Refuses a model with an operator that the GPU lacks. By default the CPU computes those. */
  readonly isWhollyOnGpu?: boolean;
}

/** Inputs and outputs are in the model's own order. */
export interface Session {
  run(inputs: readonly Tensor<Float32Array | Int32Array>[]): Promise<Tensor<Float32Array>[]>;
  close(): Promise<void>;
}

export const RUNTIME_PACKAGES = ['onnxruntime-node', 'onnxruntime-web'];

/** One thread for each run: a core gives more to a worker of its own, and no result depends on the number of cores. */
const SESSION_OPTIONS = { intraOpNumThreads: 1, interOpNumThreads: 1, logSeverityLevel: 4 };

// The name is a variable, so that bundlers leave these optional packages alone.
export async function installedRuntime(): Promise<OnnxRuntime> {
  const failures: unknown[] = [];
  for (const name of RUNTIME_PACKAGES) {
    try {
      return (await import(/* webpackIgnore: true */ /* @vite-ignore */ name)) as OnnxRuntime;
    } catch (error) {
      failures.push(error);
    }
  }
  throw new SonorantError('unsupported', {
    problem: `Neural models need ONNX Runtime, which could not be loaded (${messageOf(failures[0]).split(/ imported from |\n/)[0]}).`,
    remedy:
      'Run: npm install onnxruntime-node (with -g if Sonorant is installed globally). Set ONNXRUNTIME_NODE_INSTALL=skip to leave out its CUDA libraries. In a browser, import onnxruntime-web and give it as the runtime.',
    cause: failures[0],
  });
}

/** The WebAssembly runtime takes one call at a time, and so does WebGPU, across all sessions. */
const inTurn = turns(1);

/** Loads a model's bytes. `name` is for errors. */
export async function openSession(
  bytes: Uint8Array,
  name: string,
  options: SessionOptions,
): Promise<Session> {
  const { gpu, isWhollyOnGpu, runtime = await installedRuntime() } = options;
  const fail = (what: string) => (cause: unknown) => {
    throw new SonorantError('bad-option', {
      where: name,
      problem: `ONNX Runtime could not ${what} this model${gpu ? ` on ${gpu}` : ''}: ${messageOf(cause).trim()}`,
      remedy: gpu
        ? 'Pass `device: "cpu"`.'
        : 'Check that the file is whole, and that its settings are right.',
      cause,
    });
  };
  // Runtimes refuse shared memory.
  const own = bytes.buffer instanceof ArrayBuffer ? bytes : bytes.slice();
  const settings = {
    ...SESSION_OPTIONS,
    ...(gpu && { executionProviders: [gpu] }),
    ...(isWhollyOnGpu && { extra: { session: { disable_cpu_ep_fallback: '1' } } }),
  };
  const session = (await inTurn(() => runtime.InferenceSession.create(own, settings)).catch(
    fail('load'),
  )) as RuntimeSession;

  return {
    async run(inputs) {
      const feeds = inputs.map(({ shape, data }, i) => [
        session.inputNames[i],
        new runtime.Tensor(dtypeOf(data) as 'float32', data as Float32Array, shape),
      ]);
      const outputs = await inTurn(() => session.run(Object.fromEntries(feeds) as never)).catch(fail('run'));
      return session.outputNames.map((output) => ({
        shape: outputs[output].dims,
        data: outputs[output].data as Float32Array,
      }));
    },
    close: () => inTurn(() => session.release()),
  };
}
