// CAM++ (Wang et al., 2023) masks each layer by its context: the mean over all frames, plus that over the frame's
// segment. As exported, the context is copied to every frame before the mask's two layers see it. Here they see each
// segment once, and the mask is copied instead. Averaging and copying become products with matrices that layers share.
import { alongAxis, constantIntegers, filled, FLOAT32, kernelShape } from './constants.js';
import { integersAt, type Graph } from './graph.js';
import { node, type GraphNode } from './write-model.js';

interface Mask {
  /** batch × channels × frames. */
  readonly input: string;
  readonly segmentFrames: number;
  /** From the context to the mask. */
  readonly layers: readonly GraphNode[];
}

/** The names of the shared matrices end so. */
export const MATRIX = '/matrix';

const isOnly = (values: readonly number[] | undefined, ...allowed: number[]): boolean =>
  values !== undefined && values.length > 0 && values.every((value) => allowed.includes(value));

function maskFinder(graph: Graph): (last: GraphNode) => Mask | undefined {
  const makers = new Map(graph.nodes.flatMap((one) => one.outputs.map((name) => [name, one] as const)));
  /** The nodes that make a value, going back through first inputs, if they are of these kinds. */
  function chain(name: string | undefined, ...ops: string[]): GraphNode[] | undefined {
    const found = ops.map(() => {
      const maker = makers.get(name ?? '');
      name = maker?.inputs[0];
      return maker;
    });
    return found.every((maker, i) => maker?.op === ops[i]) ? (found as GraphNode[]) : undefined;
  }
  const given = ({ inputs }: GraphNode, at: number): number[] | undefined =>
    constantIntegers(graph, inputs[at]);
  const axesOf = (one: GraphNode): number[] => given(one, 1) ?? integersAt(one, 'axes');
  const unlessSet = (one: GraphNode, name: string, usual: number): boolean =>
    integersAt(one, name).every((value) => value === usual);
  const isPointwise = (one: GraphNode): boolean =>
    kernelShape(graph, one)?.[2] === 1 && unlessSet(one, 'strides', 1) && unlessSet(one, 'pads', 0);

  /** The length of segments, if the value is this: pool, repeat each segment, flatten, and cut to the input's length. */
  function copiedSegments(name: string, input: string): number | undefined {
    const copying = chain(name, 'Slice', 'Reshape', 'Expand', 'Unsqueeze', 'AveragePool');
    if (!copying) return undefined;
    const [slice, reshape, expand, unsqueeze, pool] = copying;
    const [segmentFrames] = integersAt(pool, 'kernel_shape');
    // Older exporters pad by nothing first.
    const [pad] = chain(pool.inputs[0], 'Pad') ?? [];
    const [, , , repeatedShape] = chain(expand.inputs[1], 'Where', 'Equal', 'Reshape', 'Concat') ?? [];
    const [flatShape] = chain(reshape.inputs[1], 'Concat') ?? [];
    const [, axis, shape] = chain(slice.inputs[2], 'Unsqueeze', 'Gather', 'Shape') ?? [];
    const fits =
      (pad && isOnly(given(pad, 1), 0) ? pad : pool).inputs[0] === input &&
      isOnly(integersAt(pool, 'strides'), segmentFrames) &&
      isOnly(integersAt(pool, 'ceil_mode'), 1) &&
      unlessSet(pool, 'pads', 0) &&
      unlessSet(pool, 'dilations', 1) &&
      isOnly(axesOf(unsqueeze), -1, 3) &&
      isOnly(repeatedShape && given(repeatedShape, 3), segmentFrames) &&
      isOnly(flatShape && given(flatShape, 2), -1) &&
      shape?.inputs[0] === input &&
      isOnly(given(axis, 1), -1, 2) &&
      isOnly(given(slice, 1), 0) &&
      isOnly(given(slice, 3), -1, 2) &&
      (slice.inputs.length < 5 || isOnly(given(slice, 4), 1));
    return fits ? segmentFrames : undefined;
  }

  return (last) => {
    const layers = chain(last.outputs[0], 'Sigmoid', 'Conv', 'Relu', 'Conv', 'Add');
    const [mean] = chain(layers?.[4].inputs[0], 'ReduceMean') ?? [];
    if (!layers || !mean) return undefined;
    const [input] = mean.inputs;
    const segmentFrames = copiedSegments(layers[4].inputs[1], input);
    const fits =
      segmentFrames &&
      isOnly(axesOf(mean), -1, 2) &&
      unlessSet(mean, 'keepdims', 1) &&
      [layers[1], layers[3]].every(isPointwise);
    return fits ? { input, segmentFrames, layers: layers.slice(0, 4).reverse() } : undefined;
  };
}

/** `${name}/context` is frames × segments, and `${name}/copies` is segments × frames. The last segment may be short. */
function matrices(graph: Graph, name: string, { input, segmentFrames }: Mask): GraphNode[] {
  const at = (part: string): string => `${name}/${part}`;
  const [zero, one, two, size] = [0, 1, 2, segmentFrames].map((value) => filled(graph, 'int64', [], value));
  return [
    node('Shape', [input], at('shape')),
    node('Gather', [at('shape'), two], at('length')),
    node('Range', [zero, at('length'), one], at('frames')),
    node('Range', [zero, at('length'), size], at('starts')),
    node('Div', [at('frames'), size], at('segmentOf')),
    node('Div', [at('starts'), size], at('segments')),
    alongAxis(graph, 'Unsqueeze', at('segments'), at('column'), 1),
    node('Equal', [at('column'), at('segmentOf')], at('isIn')),
    node('Cast', [at('isIn')], at(`copies${MATRIX}`), { to: FLOAT32 }),
    alongAxis(graph, 'ReduceSum', at(`copies${MATRIX}`), at('counts'), 1),
    node('Div', [at(`copies${MATRIX}`), at('counts')], at('segmentMeans')),
    node('Cast', [at('length')], at('count'), { to: FLOAT32 }),
    node('Reciprocal', [at('count')], at('mean')),
    node('Add', [at('segmentMeans'), at('mean')], at('both')),
    node('Transpose', [at('both')], at(`context${MATRIX}`)),
  ];
}

/** A name for the length of each value: values that have the same name have the same length. */
function lengthNames(graph: Graph): Map<string, string> {
  const names = new Map<string, string>();
  for (const one of graph.nodes) {
    const [width, [dilation = 1]] = [kernelShape(graph, one)?.[2] ?? NaN, integersAt(one, 'dilations')];
    const [before = 0, after = 0] = integersAt(one, 'pads');
    const keepsLength =
      ['Relu', 'BatchNormalization'].includes(one.op) ||
      (one.op === 'Concat' && isOnly(integersAt(one, 'axis'), 1)) ||
      (before + after === dilation * (width - 1) && integersAt(one, 'strides').every((step) => step === 1));
    if (keepsLength) names.set(one.outputs[0], names.get(one.inputs[0]) ?? one.inputs[0]);
  }
  return names;
}

/** Undefined if the graph has no such mask. */
export function withSegmentContext(graph: Graph): Graph | undefined {
  const maskAt = maskFinder(graph);
  const lengths = lengthNames(graph);
  const made = new Set<string>();
  const nodes = graph.nodes.flatMap((one) => {
    const mask = one.op === 'Sigmoid' ? maskAt(one) : undefined;
    if (!mask) return [one];
    const shared = `${lengths.get(mask.input) ?? mask.input}/segments of ${mask.segmentFrames}`;
    const first = made.has(shared) ? [] : matrices(graph, shared, mask);
    made.add(shared);
    const step = (i: number): string => `${one.outputs[0]}/by segment ${i}`;
    return [
      ...first,
      node('MatMul', [mask.input, `${shared}/context${MATRIX}`], step(0)),
      ...mask.layers.map((layer, i) => ({
        ...layer,
        inputs: layer.inputs.with(0, step(i)),
        outputs: [step(i + 1)],
      })),
      node('MatMul', [step(mask.layers.length), `${shared}/copies${MATRIX}`], one.outputs[0]),
    ];
  });
  return made.size > 0 ? { ...graph, nodes } : undefined;
}
