// A graph's constant tensors. Field numbers are onnx.proto's.
import { bytesOf, viewBytes } from '../../core/arrays/tensor.js';
import type { Graph } from './graph.js';
import { fieldsExcept, fieldsOf, integersOf, message, repeated } from './protobuf.js';
import { node, type GraphNode } from './write-model.js';

const TENSOR = { shape: 1, type: 2, integers: 7, raw: 9 };
export const FLOAT32 = 1;
const INT64 = 7;

function constantOf({ constants }: Graph, name: string, type: number): Uint8Array | undefined {
  const [tensor] = constants.get(name) ?? [];
  return tensor && integersOf(tensor, TENSOR.type)[0] === type ? tensor : undefined;
}

/** Undefined unless the value is an int64 constant. */
export function constantIntegers(graph: Graph, name: string): number[] | undefined {
  const tensor = constantOf(graph, name, INT64);
  if (!tensor) return undefined;
  const [raw] = fieldsOf(tensor, TENSOR.raw);
  return raw
    ? Array.from(viewBytes(raw, 'int64') as BigInt64Array, Number)
    : integersOf(tensor, TENSOR.integers);
}

/** Outputs × inputs × width, if the node is a float32 convolution over one axis with fixed weights. */
export function kernelShape(graph: Graph, { op, inputs }: GraphNode): number[] | undefined {
  const weights = op === 'Conv' ? constantOf(graph, inputs[1], FLOAT32) : undefined;
  const shape = weights && integersOf(weights, TENSOR.shape);
  return shape?.length === 3 ? shape : undefined;
}

/** Adds a tensor that holds one value throughout, and returns its name. */
export function filled(
  { constants }: Graph,
  type: 'float32' | 'int64',
  shape: readonly number[],
  value: number,
): string {
  const name = `${type} ${shape.join('×')} of ${value}`;
  if (constants.has(name)) return name;
  const count = shape.reduce((a, b) => a * b, 1);
  const values =
    type === 'int64' ? new BigInt64Array(count).fill(BigInt(value)) : new Float32Array(count).fill(value);
  const code = type === 'int64' ? INT64 : FLOAT32;
  constants.set(name, [
    message(...repeated(TENSOR.shape, shape), [TENSOR.type, code], [TENSOR.raw, bytesOf(values)]),
  ]);
  return name;
}

/** Adds a constant's values again, in another shape. */
export function addReshaped({ constants }: Graph, from: string, to: string, shape: readonly number[]): void {
  const rest = fieldsExcept((constants.get(from) ?? [])[0], TENSOR.shape);
  constants.set(to, [message(...repeated(TENSOR.shape, shape)), ...rest]);
}

/** `Squeeze`, `Unsqueeze` or `ReduceSum`, whose axis became an input at opset 13. */
export function alongAxis(graph: Graph, op: string, input: string, output: string, axis: number): GraphNode {
  return graph.opset < 13
    ? node(op, [input], output, { axes: [axis] })
    : node(op, [input, filled(graph, 'int64', [1], axis)], output);
}
