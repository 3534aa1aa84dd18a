export type { DtwDistance, DtwOptions } from '../numeric/dtw-input.js';
export {
  dtw,
  dtwCost,
  frameDistances,
  type DtwAlignment,
  type DtwCost,
  type DtwPaths,
} from '../numeric/dtw.js';
