import type { Tensor } from '../../core/arrays/tensor.js';
import { describeOnnx } from './describe.js';
import { rewriteForCpu } from './rewrite.js';
import { openSession, type Placement } from './runtime.js';

/** A network from one float32 tensor to another. */
export interface Network {
  /** Whether its input's first axis may have any length. */
  readonly takesBatches: boolean;
  run(input: Tensor<Float32Array>): Promise<Tensor<Float32Array>>;
  close(): Promise<void>;
}

/** Loads a model's bytes. Of several outputs, the last is taken. `name` is for errors. */
export async function openNetwork(bytes: Uint8Array, name: string, placement: Placement): Promise<Network> {
  const session = await openSession(placement.gpu ? bytes : rewriteForCpu(bytes), name, placement);
  return {
    takesBatches: describeOnnx(bytes, name).inputs[0].shape[0] === undefined,
    run: (input) => session.run([input]).then((outputs) => outputs[outputs.length - 1]),
    close: () => session.close(),
  };
}
