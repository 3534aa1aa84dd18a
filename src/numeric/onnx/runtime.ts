// The one module that picks an ONNX runtime.
import type { Tensor } from '../../core/arrays/tensor.js';
import { messageOf, SonorantError } from '../../core/errors.js';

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
}

/** A network from one float32 tensor to another. */
export interface Network {
  run(input: Tensor<Float32Array>): Promise<Tensor<Float32Array>>;
  close(): Promise<void>;
}

const PACKAGES = ['onnxruntime-node', 'onnxruntime-web'];

/** One thread for each run, so that a result does not depend on the number of cores. */
const SESSION_OPTIONS = { intraOpNumThreads: 1, interOpNumThreads: 1, logSeverityLevel: 3 };

// The name is a variable, so that bundlers leave these optional packages alone.
async function installedRuntime(): Promise<OnnxRuntime> {
  const failures: unknown[] = [];
  for (const name of PACKAGES) {
    try {
      return (await import(/* webpackIgnore: true */ /* @vite-ignore */ name)) as OnnxRuntime;
    } catch (error) {
      failures.push(error);
    }
  }
  throw new SonorantError('unsupported', {
    problem: `Neural models need ONNX Runtime, which could not be loaded (${messageOf(failures[0]).split(/ imported from |\n/)[0]}).`,
    remedy:
      'Run: npm install onnxruntime-node. In a browser, import onnxruntime-web and give it as the runtime.',
    cause: failures[0],
  });
}

/** Loads a model's bytes. Of several outputs, the last is taken. `name` is for errors. */
export async function openNetwork(bytes: Uint8Array, name: string, given?: OnnxRuntime): Promise<Network> {
  const runtime = given ?? (await installedRuntime());
  const fail = (what: string) => (cause: unknown) => {
    throw new SonorantError('bad-option', {
      where: name,
      problem: `ONNX Runtime could not ${what} this model: ${messageOf(cause).trim()}`,
      remedy: 'Check that the file is whole, and that its settings are right.',
      cause,
    });
  };
  // Runtimes refuse shared memory.
  const own = bytes.buffer instanceof ArrayBuffer ? bytes : bytes.slice();
  const session = (await runtime.InferenceSession.create(own, SESSION_OPTIONS).catch(
    fail('load'),
  )) as RuntimeSession;
  // The WebAssembly runtime takes one run at a time.
  let latest: Promise<unknown> = Promise.resolve();

  async function run({ shape, data }: Tensor<Float32Array>): Promise<Tensor<Float32Array>> {
    const input = new runtime.Tensor('float32', data, shape) as never;
    const outputs = await session.run({ [session.inputNames[0]]: input }).catch(fail('run'));
    const output = outputs[session.outputNames[session.outputNames.length - 1]];
    return { shape: output.dims, data: output.data as Float32Array };
  }

  return {
    run(input) {
      const result = latest.then(() => run(input));
      latest = result.catch(() => {});
      return result;
    },
    close: () => latest.then(() => session.release()),
  };
}
