// How each kind of model turns items into vectors, as plain data that a task can run.
import type { Frames, Matrix } from '../../core/arrays/matrix.js';
import type { Allocate } from '../../core/work/shared-zeros.js';
import { speechBlocks } from '../../em/frame-source.js';
import { applyTransform, type VectorTransform } from '../../models/backend/transform.js';
import { checkKind } from '../../models/check-kind.js';
import type { Gmm } from '../../models/gmm/gmm.js';
import {
  extractIvectors,
  prepareIvectors,
  type IvectorExtractor,
  type PreparedIvectors,
} from '../../models/ivector/ivector.js';
import { linearMapModel, prepareJfa, type Isv, type Jfa, type PreparedJfa } from '../../models/jfa/jfa.js';
import { enrollOffsets } from '../../models/jfa/linear-scoring.js';
import { ppcaTransform, type Ppca } from '../../models/ppca/ppca.js';
import { gpuStatistics } from '../../models/statistics/gpu-statistics.js';
import {
  blockStatistics,
  fillStatistics,
  type BaumWelchStatistics,
} from '../../models/statistics/statistics.js';
import type { PreparedUbm, Ubm } from '../../models/statistics/ubm.js';
import { packedLength } from '../../numeric/cholesky.js';
import type { Gpu } from '../../numeric/onnx/runtime.js';
import type { Store } from '../../store/store.js';

/** The models that give a vector for each item. */
export type Embedder = IvectorExtractor | Isv | Jfa | Gmm | VectorTransform | Ppca;

export const EMBEDDER_KINDS = ['ivector', 'isv', 'jfa', 'gmm', 'transform', 'ppca'] as const;

export type Extractor = PreparedIvectors | PreparedJfa;

/** A transform alone, or a model of statistics with its UBM. */
export function prepareEmbedder(
  model: Embedder,
  relevance: number | undefined,
  allocate: Allocate,
): VectorTransform | { readonly kind: 'extractor'; readonly extractor: Extractor; readonly ubm: Ubm } {
  checkKind(model, ...EMBEDDER_KINDS);
  if (model.kind === 'transform') return model;
  if (model.kind === 'ppca') return ppcaTransform(model);
  const full = model.kind === 'gmm' ? linearMapModel(model, relevance) : model;
  const extractor = full.kind === 'ivector' ? prepareIvectors(full, allocate) : prepareJfa(full, allocate);
  return { kind: 'extractor', extractor, ubm: full.ubm };
}

export function extractorWidth(extractor: Extractor): number {
  return extractor.kind === 'prepared-ivector' ? extractor.subspace.weighted.cols : extractor.diagonal.length;
}

/** About how many floating-point operations one vector takes. */
export function operationsPerVector(extractor: Extractor): number {
  const [passes, subspaces] =
    extractor.kind === 'prepared-ivector'
      ? [2, [extractor.subspace]]
      : [12, [extractor.speaker, extractor.channel]];
  return subspaces.reduce(
    (total, { weighted, grams }) =>
      total + passes * (weighted.data.length + (grams.rows + weighted.cols) * packedLength(weighted.cols)),
    200 * extractor.ubm.means.data.length,
  );
}

/** The next block on this thread overwrites them. */
export function statisticsOfFrames(
  ubm: PreparedUbm,
  store: Store,
  items: readonly number[],
  gpu?: Gpu,
): BaumWelchStatistics | Promise<BaumWelchStatistics> {
  const blocksOf = (row: number): Iterable<Frames> =>
    speechBlocks(store, [[items[row], 0, store.rowCount(items[row])]], true);
  return gpu
    ? gpuStatistics(ubm, items.length, blocksOf, { gpu })
    : fillStatistics(blockStatistics(items.length, ubm.means), ubm, blocksOf);
}

export function extractVectors(
  extractor: Extractor,
  statistics: BaumWelchStatistics,
  transform: VectorTransform,
): Matrix {
  const vectors =
    extractor.kind === 'prepared-ivector'
      ? extractIvectors(extractor, statistics)
      : enrollOffsets(extractor, statistics).offsets;
  return applyTransform(transform, vectors);
}
