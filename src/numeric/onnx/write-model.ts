// Small ONNX models of our own. Field numbers are onnx.proto's.
import { message, repeated } from './protobuf.js';

export type Attributes = Readonly<Record<string, number | readonly number[]>>;

export interface ValuePlan {
  readonly name: string;
  readonly type?: keyof typeof ELEMENT_TYPES;
  /** A name stands for any length. */
  readonly shape: readonly (string | number)[];
}

const ELEMENT_TYPES = { float32: 1, int32: 6 };
const [INTEGER, INTEGERS] = [2, 7];
const IR_VERSION = 7;
/** The last in which axes are attributes, so that a graph needs no constants. */
const OPSET = 12;

export const attribute = (name: string, value: Attributes[string]): Uint8Array =>
  typeof value === 'number'
    ? message([1, name], [3, value], [20, INTEGER])
    : message([1, name], ...repeated(8, value), [20, INTEGERS]);

export function node(
  op: string,
  inputs: readonly string[],
  output: string,
  attributes: Attributes = {},
): Uint8Array {
  const encoded = Object.entries(attributes).map(([name, value]) => attribute(name, value));
  return message(...repeated(1, inputs), [2, output], [4, op], ...repeated(5, encoded));
}

function valueInfo({ name, type = 'float32', shape }: ValuePlan): Uint8Array {
  const axes = shape.map((size) => message([typeof size === 'number' ? 1 : 2, size]));
  const tensor = message([1, ELEMENT_TYPES[type]], [2, message(...repeated(1, axes))]);
  return message([1, name], [2, message([1, tensor])]);
}

export function writeModel(
  inputs: readonly ValuePlan[],
  nodes: readonly Uint8Array[],
  outputs: readonly ValuePlan[],
): Uint8Array {
  const graph = message(
    ...repeated(1, nodes),
    [2, 'sonorant'],
    ...repeated(11, inputs.map(valueInfo)),
    ...repeated(12, outputs.map(valueInfo)),
  );
  return message([1, IR_VERSION], [7, graph], [8, message([2, OPSET])]);
}
