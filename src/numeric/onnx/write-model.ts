// Small ONNX models of our own. Field numbers are onnx.proto's.
import { message, repeated } from './protobuf.js';

export type Attributes = Readonly<Record<string, number | readonly number[]>>;

export interface GraphNode {
  readonly op: string;
  /** Empty or absent for a standard operator. */
  readonly domain?: string;
  readonly inputs: readonly string[];
  readonly outputs: readonly string[];
  /** By name, encoded. */
  readonly attributes: ReadonlyMap<string, Uint8Array>;
}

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
): GraphNode {
  const encoded = Object.entries(attributes).map(([name, value]) => [name, attribute(name, value)] as const);
  return { op, inputs, outputs: [output], attributes: new Map(encoded) };
}

export const encodeNode = ({ op, inputs, outputs, attributes }: GraphNode): Uint8Array =>
  message(...repeated(1, inputs), ...repeated(2, outputs), [4, op], ...repeated(5, [...attributes.values()]));

function valueInfo({ name, type = 'float32', shape }: ValuePlan): Uint8Array {
  const axes = shape.map((size) => message([typeof size === 'number' ? 1 : 2, size]));
  const tensor = message([1, ELEMENT_TYPES[type]], [2, message(...repeated(1, axes))]);
  return message([1, name], [2, message([1, tensor])]);
}

export function writeModel(
  inputs: readonly ValuePlan[],
  nodes: readonly GraphNode[],
  outputs: readonly ValuePlan[],
): Uint8Array {
  const graph = message(
    ...repeated(1, nodes.map(encodeNode)),
    [2, 'sonorant'],
    ...repeated(11, inputs.map(valueInfo)),
    ...repeated(12, outputs.map(valueInfo)),
  );
  return message([1, IR_VERSION], [7, graph], [8, message([2, OPSET])]);
}
