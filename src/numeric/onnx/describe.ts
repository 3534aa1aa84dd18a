// What an ONNX file says of itself, which the JavaScript runtimes do not pass on. Field numbers are onnx.proto's.
import { SonorantError } from '../../core/errors.js';
import { fieldsOf, integersOf, textOf } from './protobuf.js';

export interface OnnxValue {
  readonly name: string;
  /** An axis of any length is undefined. */
  readonly shape: readonly (number | undefined)[];
}

export interface OnnxDescription {
  readonly metadata: ReadonlyMap<string, string>;
  readonly inputs: readonly OnnxValue[];
  readonly outputs: readonly OnnxValue[];
}

const MODEL = { graph: 7, metadata: 14 };
const GRAPH = { initialiser: 5, input: 11, output: 12 };
const INITIALISER_NAME = 8;
/** From a value to its axes: type, tensor type, shape, dimension. */
const PATH_TO_AXES = [2, 1, 2, 1];

function valueOf(message: Uint8Array): OnnxValue {
  const axes = PATH_TO_AXES.reduce(
    (parents, field) => parents.flatMap((parent) => fieldsOf(parent, field)),
    [message],
  );
  const sizeOf = (axis: Uint8Array): number | undefined => integersOf(axis, 1).find((size) => size > 0);
  return { name: textOf(message, 1), shape: axes.map(sizeOf) };
}

function parse(bytes: Uint8Array): OnnxDescription {
  const [graph] = fieldsOf(bytes, MODEL.graph);
  // Old exporters list the weights among the inputs.
  const weights = new Set(
    fieldsOf(graph, GRAPH.initialiser).map((tensor) => textOf(tensor, INITIALISER_NAME)),
  );
  return {
    metadata: new Map(fieldsOf(bytes, MODEL.metadata).map((entry) => [textOf(entry, 1), textOf(entry, 2)])),
    inputs: fieldsOf(graph, GRAPH.input)
      .map(valueOf)
      .filter(({ name }) => !weights.has(name)),
    outputs: fieldsOf(graph, GRAPH.output).map(valueOf),
  };
}

/** `name` is for errors. */
export function describeOnnx(bytes: Uint8Array, name: string): OnnxDescription {
  let cause: unknown;
  try {
    const description = parse(bytes);
    if (description.inputs.length > 0 && description.outputs.length > 0) return description;
  } catch (error) {
    cause = error;
  }
  throw new SonorantError('bad-file', {
    where: name,
    problem: 'This is not a whole ONNX model.',
    remedy: 'Download it again. A clone made without Git LFS holds only a pointer to the model.',
    cause,
  });
}
