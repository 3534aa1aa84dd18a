import { readGraph, withGraph } from './graph.js';
import { withPlanarConvolutions } from './planar-convolutions.js';
import { withSegmentContext } from './segment-context.js';

/** The first with `Range`, and with negative axes. */
const LEAST_OPSET = 11;

/** CAM++ in a form that gives the same to within rounding, and sooner. Any other model comes back as it is. */
export function rewriteForCpu(model: Uint8Array): Uint8Array {
  try {
    const graph = readGraph(model);
    const changed = graph && graph.opset >= LEAST_OPSET && withSegmentContext(graph);
    return changed ? withGraph(model, withPlanarConvolutions(changed)) : model;
  } catch {
    // It is damaged, and the runtime will say how.
    return model;
  }
}
