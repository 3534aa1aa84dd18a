// Scorers as they are stored, and as they are prepared for use. Both forms are plain data.
import type { Matrix } from '../../core/arrays/matrix.js';
import { refuseUnknown } from '../../core/errors.js';
import type { Allocate } from '../../core/work/shared-zeros.js';
import { NO_TRANSFORM, type VectorTransform } from '../../models/backend/transform.js';
import { precisionOf, type FullGmm } from '../../models/full-gmm/full-gmm.js';
import type { Gmm } from '../../models/gmm/gmm.js';
import {
  preparedIvectors,
  type IvectorExtractor,
  type PreparedIvectors,
} from '../../models/ivector/ivector.js';
import { linearMapModel, prepareJfa, type Isv, type Jfa, type PreparedJfa } from '../../models/jfa/jfa.js';
import type { KMeans } from '../../models/kmeans/kmeans.js';
import type { BuiltInModel } from '../../models/model-structure.js';
import { ppcaTransform } from '../../models/ppca/ppca.js';
import { speakerRows, testRows, type Backend } from '../../models/score-vectors.js';
import { evidenceAs } from '../encoders/evidence.js';
import { dotProducts, type Scorer } from './scorer.js';
import {
  ivectorScorer,
  likelihoodRatioScorer,
  linearScorer,
  mapScorer,
  supervectorScorer,
} from './statistics-scorers.js';

interface BackendScorerModel {
  readonly method: 'backend';
  readonly model: Backend;
  readonly normaliseLength?: boolean;
}

export type ScorerModel =
  | { readonly method: 'linear'; readonly model: Isv | Jfa }
  | { readonly method: 'llr' | 'supervector'; readonly model: Isv }
  | { readonly method: 'ivector'; readonly model: IvectorExtractor; readonly transform: VectorTransform }
  | { readonly method: 'map'; readonly model: FullGmm | KMeans; readonly relevance: number }
  | BackendScorerModel;

export type PreparedScorer =
  | { readonly method: 'linear' | 'llr' | 'supervector'; readonly model: PreparedJfa; readonly ubm: Gmm }
  | { readonly method: 'ivector'; readonly model: PreparedIvectors; readonly transform: VectorTransform }
  | { readonly method: 'map'; readonly relevance: number; readonly precisions?: readonly Matrix[] }
  | BackendScorerModel;

export interface ScorerChoices {
  /** For a GMM or k-means: the frames at which a speaker's mean moves half way. 16 by default. */
  readonly relevance?: number;
  /** For PLDA: first scales each side to the length that the model expects, as Kaldi does. Off by default. */
  readonly normaliseLength?: boolean;
}

/** The usual way to score with a model. */
export function scorerModelOf(
  model: BuiltInModel,
  { relevance = 16, normaliseLength }: ScorerChoices = {},
): ScorerModel {
  switch (model.kind) {
    case 'transform':
    case 'plda':
    case 'subspace-plda':
      return { method: 'backend', model, normaliseLength };
    case 'ppca':
      return { method: 'backend', model: ppcaTransform(model) };
    case 'gmm':
      return { method: 'linear', model: linearMapModel(model, relevance) };
    case 'isv':
    case 'jfa':
      return { method: 'linear', model };
    case 'ivector':
      return { method: 'ivector', model, transform: NO_TRANSFORM };
    case 'full-gmm':
    case 'kmeans':
      return { method: 'map', model, relevance };
    default:
      return refuseUnknown('kind of model', model, 'kind');
  }
}

export function prepareScorer(scorer: ScorerModel, allocate?: Allocate): PreparedScorer {
  switch (scorer.method) {
    case 'linear':
    case 'llr':
    case 'supervector':
      return { method: scorer.method, model: prepareJfa(scorer.model, allocate), ubm: scorer.model.ubm };
    case 'ivector':
      return { ...scorer, model: preparedIvectors(scorer.model, allocate) };
    case 'map': {
      const { model, relevance } = scorer;
      if (model.kind === 'kmeans') return { method: 'map', relevance };
      return {
        method: 'map',
        relevance,
        precisions: Array.from(model.weights, (_, c) => precisionOf(model, c).precision),
      };
    }
    case 'backend':
      return scorer;
    default:
      return refuseUnknown('scoring method', scorer, 'method');
  }
}

/** PLDA's likelihood ratio, or the cosine after a transform. */
function backendScorer({ model, normaliseLength }: BackendScorerModel): Scorer {
  return {
    enroll: (evidence, starts) =>
      speakerRows(model, evidenceAs('embeddings', evidence).vectors, starts, normaliseLength),
    probe: (evidence) => testRows(model, evidenceAs('embeddings', evidence).vectors, normaliseLength),
    compare: dotProducts,
  };
}

export function scorerOf(scorer: PreparedScorer): Scorer {
  switch (scorer.method) {
    case 'linear':
      return linearScorer(scorer.model);
    case 'llr':
      return likelihoodRatioScorer(scorer.model, scorer.ubm);
    case 'supervector':
      return supervectorScorer(scorer.model);
    case 'ivector':
      return ivectorScorer(scorer.model, scorer.transform);
    case 'map':
      return mapScorer(scorer.relevance, scorer.precisions);
    case 'backend':
      return backendScorer(scorer);
  }
}

/** Whether a speaker's row can stand as a probe too. */
export function isCosine(scorer: ScorerModel): boolean {
  if (scorer.method === 'backend') return scorer.model.kind === 'transform';
  return scorer.method === 'supervector' || scorer.method === 'ivector';
}
