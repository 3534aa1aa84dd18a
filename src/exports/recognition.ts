export type {
  Contribution,
  EmData,
  EmIteration,
  EmOptions,
  EmResult,
  EmSteps,
  Statistics,
  UpdateContext,
} from '../em/contract.js';
export { frameData } from '../em/frame-data.js';
export type { FrameSource, StoreItems } from '../em/frame-source.js';
export { trainEm } from '../em/train.js';
export { adaptGmm, type AdaptOptions } from '../models/gmm/adapt-gmm.js';
export { gmmLogLikelihoods, type Gmm } from '../models/gmm/gmm.js';
export { trainGmm, type GmmOptions } from '../models/gmm/train-gmm.js';
export { nearestCentres, type KMeans, type NearestCentres } from '../models/kmeans/kmeans.js';
export { trainKMeans, type KMeansOptions } from '../models/kmeans/train-kmeans.js';
export { loadModel, saveModel, type AnyModel, type FileInput } from '../models/model-file.js';
