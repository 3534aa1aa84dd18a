// A mixture's E-step as an ONNX graph. Each term of a frame is a product of two of 1, x₁ … xₙ, taken about an origin:
//   posteriors = softmax(terms · coefficients), and sums = posteriorsᵀ · terms.
// The mixture is an input, so one session serves every model and iteration.
import { node, writeModel, type GraphNode, type ValuePlan } from '../../numeric/onnx/write-model.js';

const EACH_FRAME = ['rows', 'length', 1];

const INPUTS: readonly ValuePlan[] = [
  // Frames come in rows of equal length, so that the second product is many short sums: more parallel, and more exact.
  { name: 'frames', shape: ['rows', 'length', 'dimensions'] },
  // 1 for a frame, and 0 for padding.
  { name: 'present', shape: EACH_FRAME },
  // A float64 origin, as its float32 part and what that leaves over.
  { name: 'origin', shape: ['dimensions'] },
  { name: 'residue', shape: ['dimensions'] },
  { name: 'coefficients', shape: ['terms', 'components'] },
  { name: 'terms.left', type: 'int32', shape: ['terms'] },
  { name: 'terms.right', type: 'int32', shape: ['terms'] },
  { name: 'summed.left', type: 'int32', shape: ['summed'] },
  { name: 'summed.right', type: 'int32', shape: ['summed'] },
];

const OUTPUTS: readonly ValuePlan[] = [
  { name: 'sums', shape: ['components', 'summed'] },
  { name: 'logLikelihoods', shape: EACH_FRAME },
];

const OVER_COMPONENTS = { axes: [2] };

const products = (name: string): GraphNode[] => [
  node('Gather', ['factors', `${name}.left`], `${name}.first`, { axis: 2 }),
  node('Gather', ['factors', `${name}.right`], `${name}.second`, { axis: 2 }),
  node('Mul', [`${name}.first`, `${name}.second`], name),
];

/**
 * Pruning takes one more input: the fraction of a frame's largest posterior under which others are dropped. It gives
 * one more output: the log of the share that each frame kept.
 */
export function posteriorGraph(isPruned: boolean): Uint8Array {
  const [weights, terms] = isPruned ? ['kept', 'rescaled'] : ['posteriors', 'summed'];
  const pruning = [
    node('Mul', ['largest', 'prune'], 'least'),
    node('Less', ['posteriors', 'least'], 'isDropped'),
    node('Sub', ['prune', 'prune'], 'zero'),
    node('Where', ['isDropped', 'zero', 'posteriors'], 'kept'),
    node('ReduceSum', ['kept'], 'total', OVER_COMPONENTS),
    // There are fewer terms than posteriors to divide.
    node('Div', ['summed', 'total'], 'rescaled'),
    node('Log', ['total'], 'logKept'),
  ];
  const nodes = [
    node('Sub', ['frames', 'origin'], 'nearlyCentred'),
    node('Sub', ['nearlyCentred', 'residue'], 'centred'),
    node('Mul', ['centred', 'present'], 'masked'),
    node('Concat', ['present', 'masked'], 'factors', { axis: 2 }),
    ...products('terms'),
    ...products('summed'),
    node('MatMul', ['terms', 'coefficients'], 'joint'),
    node('Softmax', ['joint'], 'posteriors', { axis: 2 }),
    node('ReduceMax', ['posteriors'], 'largest', OVER_COMPONENTS),
    ...(isPruned ? pruning : []),
    node('Transpose', [terms], 'byTerm', { perm: [0, 2, 1] }),
    node('MatMul', ['byTerm', weights], 'rowSums'),
    node('ReduceSum', ['rowSums'], 'termSums', { axes: [0], keepdims: 0 }),
    node('Transpose', ['termSums'], 'sums', { perm: [1, 0] }),
    // log p(x) = log p(x, c) − log p(c | x), for the likeliest c.
    node('ReduceMax', ['joint'], 'likeliest', OVER_COMPONENTS),
    node('Log', ['largest'], 'logLargest'),
    node('Sub', ['likeliest', 'logLargest'], 'logLikelihoods'),
  ];
  return isPruned
    ? writeModel([...INPUTS, { name: 'prune', shape: [1] }], nodes, [
        ...OUTPUTS,
        { name: 'logKept', shape: EACH_FRAME },
      ])
    : writeModel(INPUTS, nodes, OUTPUTS);
}
