import type { Tensor } from '../../core/arrays/tensor.js';
import { openSession, type Placement } from './runtime.js';

/** A network from one float32 tensor to another. */
export interface Network {
  run(input: Tensor<Float32Array>): Promise<Tensor<Float32Array>>;
  close(): Promise<void>;
}

/** Loads a model's bytes. Of several outputs, the last is taken. `name` is for errors. */
export async function openNetwork(bytes: Uint8Array, name: string, placement: Placement): Promise<Network> {
  const session = await openSession(bytes, name, placement);
  return {
    run: (input) => session.run([input]).then((outputs) => outputs[outputs.length - 1]),
    close: () => session.close(),
  };
}
