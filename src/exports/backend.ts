export { fitTransform, type TransformName, type TransformOptions } from '../models/backend/fit-transform.js';
export {
  cosineScores,
  scoreVectors,
  type Backend,
  type ScoreVectorsOptions,
} from '../models/backend/score-vectors.js';
export {
  applyTransform,
  composeTransforms,
  type TransformStep,
  type VectorTransform,
} from '../models/backend/transform.js';
export { readVectors, type VectorSource } from '../models/backend/vector-source.js';
export type { Plda, SubspacePlda } from '../models/plda/plda.js';
export { trainPlda, type PldaOptions } from '../models/plda/train-plda.js';
export { trainSubspacePlda, type SubspacePldaOptions } from '../models/plda/train-subspace-plda.js';
export { ppcaTransform, type Ppca } from '../models/ppca/ppca.js';
export { trainPpca, type PpcaOptions } from '../models/ppca/train-ppca.js';
export { scoreStores, type ScoreStoresOptions, type StoreScores } from '../pipeline/score-stores.js';
