// An ONNX file's nodes and constants, to read and replace. Field numbers are onnx.proto's.
import { PbfReader } from 'pbf';
import { concatBytes } from '../../core/arrays/bytes.js';
import { delimited, fieldsExcept, fieldsOf, integersOf, message, textOf } from './protobuf.js';
import { attribute, encodeNode, type GraphNode } from './write-model.js';

export interface Graph {
  /** The version of the standard operators. */
  readonly opset: number;
  /** Each comes after those that feed it. */
  readonly nodes: readonly GraphNode[];
  /** Encoded tensors by name: the initialisers, and the values of `Constant` nodes. A rewrite adds its own, in parts. */
  readonly constants: Map<string, readonly Uint8Array[]>;
}

const MODEL = { graph: 7, opsets: 8 };
const GRAPH = { nodes: 1, initialisers: 5, inputs: 11, outputs: 12 };
const ATTRIBUTE = { integer: 3, tensor: 5, integers: 8 };
const TENSOR_NAME = 8;
/** These hold graphs of their own, which use values that they do not list. */
const NESTING = ['If', 'Loop', 'Scan', 'SequenceMap'];

function decodeNode(bytes: Uint8Array): GraphNode {
  return new PbfReader(bytes).readFields(
    (tag, one, reader) => {
      if (tag === 1) one.inputs.push(reader.readString());
      else if (tag === 2) one.outputs.push(reader.readString());
      else if (tag === 4) one.op = reader.readString();
      else if (tag === 7) one.domain = reader.readString();
      else if (tag === 5) {
        const encoded = reader.readBytes();
        one.attributes.set(textOf(encoded, 1), encoded);
      }
    },
    {
      op: '',
      domain: '',
      inputs: [] as string[],
      outputs: [] as string[],
      attributes: new Map<string, Uint8Array>(),
    },
  );
}

/** Undefined unless it is a flat list of standard operators. */
export function readGraph(model: Uint8Array): Graph | undefined {
  const [graph] = fieldsOf(model, MODEL.graph);
  const all = fieldsOf(graph, GRAPH.nodes).map(decodeNode);
  const standard = fieldsOf(model, MODEL.opsets).find((opset) => textOf(opset, 1) === '');
  if (!standard || all.some(({ op, domain }) => domain || NESTING.includes(op))) return undefined;
  const constants = new Map(
    fieldsOf(graph, GRAPH.initialisers).map((tensor) => [textOf(tensor, TENSOR_NAME), [tensor]]),
  );
  const nodes = all.filter(({ op, outputs, attributes }) => {
    const value = op === 'Constant' && attributes.get('value');
    if (value) constants.set(outputs[0], fieldsOf(value, ATTRIBUTE.tensor));
    return !value;
  });
  return { opset: integersOf(standard, 2)[0], nodes, constants };
}

/** The model with these nodes and constants, less those that no output needs. */
export function withGraph(model: Uint8Array, { nodes, constants }: Graph): Uint8Array {
  const [graph] = fieldsOf(model, MODEL.graph);
  // Old exporters list the weights among the inputs, so those must stay.
  const needed = new Set(
    [GRAPH.inputs, GRAPH.outputs].flatMap((field) => fieldsOf(graph, field)).map((value) => textOf(value, 1)),
  );
  const live = nodes.toReversed().filter(({ inputs, outputs }) => {
    const isNeeded = outputs.some((name) => needed.has(name));
    for (const name of isNeeded ? inputs : []) needed.add(name);
    return isNeeded;
  });
  const parts = [
    ...live.reverse().flatMap((one) => delimited(GRAPH.nodes, [encodeNode(one)])),
    // Of two names in one tensor, the later counts.
    ...[...constants].flatMap(([name, tensor]) =>
      needed.has(name) ? delimited(GRAPH.initialisers, [...tensor, message([TENSOR_NAME, name])]) : [],
    ),
    ...fieldsExcept(graph, GRAPH.nodes, GRAPH.initialisers),
  ];
  return concatBytes([...fieldsExcept(model, MODEL.graph), ...delimited(MODEL.graph, parts)]);
}

/** An attribute's one integer or several. Empty if it is not set. */
export function integersAt({ attributes }: GraphNode, name: string): number[] {
  const encoded = attributes.get(name);
  return encoded ? integersOf(encoded, ATTRIBUTE.integer, ATTRIBUTE.integers) : [];
}

export const withIntegers = (original: GraphNode, name: string, values: readonly number[]): GraphNode => ({
  ...original,
  attributes: new Map(original.attributes).set(name, attribute(name, values)),
});
