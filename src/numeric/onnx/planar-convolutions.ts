// ONNX Runtime's fastest convolutions pack weights once and keep channels in blocks, but only over two axes. So one over
// time alone becomes one over 1 × time, and the layers that follow it keep that shape for as long as they can.
import { addReshaped, alongAxis, filled, kernelShape } from './constants.js';
import { integersAt, withIntegers, type Graph } from './graph.js';
import { MATRIX } from './segment-context.js';
import { node, type GraphNode } from './write-model.js';

const NEW_AXIS = 2;
const planar = (name: string): string => `${name}/planar`;

/** How many of its inputs are signals, if the node does the same to them with an axis more. */
function signalCount(one: GraphNode): number {
  if (one.outputs.length > 1) return 0;
  if (['Relu', 'LeakyRelu', 'Sigmoid', 'Tanh', 'BatchNormalization'].includes(one.op)) return 1;
  if (one.op === 'MatMul' && one.inputs[1].endsWith(MATRIX)) return 1;
  const joinsChannels = one.op === 'Concat' && integersAt(one, 'axis')[0] === 1;
  return joinsChannels || ['Add', 'Mul'].includes(one.op) ? one.inputs.length : 0;
}

function overTwoAxes(convolution: GraphNode): GraphNode {
  return ['kernel_shape', 'strides', 'dilations', 'pads'].reduce((changed, name) => {
    const values = integersAt(convolution, name).flatMap((value) => [name === 'pads' ? 0 : 1, value]);
    return values.length > 0 ? withIntegers(changed, name, values) : changed;
  }, convolution);
}

export function withPlanarConvolutions(graph: Graph): Graph {
  const nodes: GraphNode[] = [];
  /** The values that have a planar twin, with their channels where those are known. */
  const twins = new Map<string, number | undefined>();

  function addTwin(one: GraphNode, signals: number, channels?: number): void {
    const [output] = one.outputs;
    const inputs = one.inputs.map((name, i) => (i < signals ? planar(name) : name));
    if (one.op === 'Mul' && channels !== undefined) {
      // A product leaves the blocked layout, and so would all that it is joined to. Convolving by 1 brings it back.
      const [product, ones] = [`${output}/product`, filled(graph, 'float32', [channels, 1, 1, 1], 1)];
      nodes.push({ ...one, inputs, outputs: [product] });
      nodes.push(node('Conv', [product, ones], planar(output), { group: channels }));
    } else nodes.push({ ...one, inputs, outputs: [planar(output)] });
    // For whatever needs the first shape. Most of these are never used, and are dropped.
    nodes.push(alongAxis(graph, 'Squeeze', planar(output), output, NEW_AXIS));
    twins.set(output, channels);
  }

  for (const one of graph.nodes) {
    const kernel = kernelShape(graph, one);
    const signals = one.inputs.slice(0, signalCount(one));
    if (kernel) {
      const [signal, weights] = one.inputs;
      if (!twins.has(signal)) {
        nodes.push(alongAxis(graph, 'Unsqueeze', signal, planar(signal), NEW_AXIS));
        twins.set(signal, undefined);
      }
      addReshaped(graph, weights, planar(weights), kernel.toSpliced(NEW_AXIS, 0, 1));
      addTwin(overTwoAxes(one), 2, kernel[0]);
    } else if (signals.length > 0 && signals.every((name) => twins.has(name))) {
      const [first, ...others] = signals.map((name) => twins.get(name));
      addTwin(
        one,
        signals.length,
        one.op !== 'Concat' && others.every((count) => count === first) ? first : undefined,
      );
    } else nodes.push(one);
  }
  return { ...graph, nodes };
}
