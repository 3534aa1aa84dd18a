import type { Tensor } from '../../core/arrays/tensor.js';
import { describeOnnx } from './describe.js';
import { rewriteForCpu } from './rewrite.js';
import { openSession, type Placement } from './runtime.js';

type Values = Tensor<Float32Array>;

/** A network from one float32 tensor to another. */
export interface Network {
  /**
   * An output for each input. Shapes leave out the batch axis. Inputs of one shape run together, up to
   * `batchValues` numbers at once. None is padded, since these networks take no mask.
   */
  run(inputs: readonly Values[], batchValues: number): Promise<Values[]>;
  close(): Promise<void>;
}

/** The inputs' positions, in batches. */
function batchesOf(inputs: readonly Values[], batchValues: number): number[][] {
  const batches: number[][] = [];
  const latest = new Map<string, number[]>();
  inputs.forEach(({ shape, data }, at) => {
    const batch = latest.get(shape.join());
    if (batch && (batch.length + 1) * data.length <= batchValues) batch.push(at);
    else latest.set(shape.join(), batches[batches.push([at]) - 1]);
  });
  return batches;
}

function stacked(items: readonly Values[]): Values {
  const [{ shape, data: first }] = items;
  if (items.length === 1) return { shape: [1, ...shape], data: first };
  const data = new Float32Array(items.length * first.length);
  items.forEach((item, i) => data.set(item.data, i * first.length));
  return { shape: [items.length, ...shape], data };
}

/** Loads a model's bytes. Of several outputs, the last is taken. `name` is for errors. */
export async function openNetwork(bytes: Uint8Array, name: string, placement: Placement): Promise<Network> {
  const described = describeOnnx(bytes, name);
  const takesBatches = [described.inputs[0], described.outputs[described.outputs.length - 1]].every(
    ({ shape }) => shape.length > 1 && shape[0] === undefined,
  );
  const session = await openSession(placement.gpu ? bytes : rewriteForCpu(bytes), name, placement);
  return {
    async run(inputs, batchValues) {
      const results = new Array<Values>(inputs.length);
      for (const batch of batchesOf(inputs, takesBatches ? batchValues : 0)) {
        const outputs = await session.run([stacked(batch.map((at) => inputs[at]))]);
        const { shape, data } = outputs[outputs.length - 1];
        const size = data.length / batch.length;
        batch.forEach(
          (at, i) => (results[at] = { shape: shape.slice(1), data: data.slice(i * size, (i + 1) * size) }),
        );
      }
      return results;
    },
    close: () => session.close(),
  };
}
