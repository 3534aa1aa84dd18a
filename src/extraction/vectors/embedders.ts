// How each kind of model turns items into vectors, as plain data that a task can run.
import { rowOf, type Frames, type Matrix } from '../../core/arrays/matrix.js';
import type { Allocate } from '../../core/work/shared-zeros.js';
import { speechBlocks } from '../../em/frame-source.js';
import type { VectorTransform } from '../../models/backend/transform.js';
import { checkKind } from '../../models/check-kind.js';
import type { ExactOption } from '../../models/factors/subspace.js';
import type { Gmm } from '../../models/gmm/gmm.js';
import {
  extractIvectors,
  ivectorsOf,
  prepareIvectors,
  storedIvectors,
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
  roundedBlock,
  type BaumWelchStatistics,
} from '../../models/statistics/statistics.js';
import { readStatisticsInto } from '../../models/statistics/statistics-store.js';
import type { PreparedUbm, Ubm } from '../../models/statistics/ubm.js';
import { packedLength } from '../../numeric/cholesky.js';
import type { Gpu } from '../../numeric/onnx/runtime.js';
import { copyFloats, precisionOfData } from '../../numeric/precision.js';
import type { Store } from '../../store/store.js';

/** The models that give a vector for each item. */
export type Embedder = IvectorExtractor | Isv | Jfa | Gmm | VectorTransform | Ppca;

export const EMBEDDER_KINDS = ['ivector', 'isv', 'jfa', 'gmm', 'transform', 'ppca'] as const;

export type Extractor = PreparedIvectors | PreparedJfa;

/** A transform alone, or a model of statistics with its UBM. */
export function prepareEmbedder(
  model: Embedder,
  options: ExactOption & { readonly relevance?: number },
  allocate: Allocate,
): VectorTransform | { readonly kind: 'extractor'; readonly extractor: Extractor; readonly ubm: Ubm } {
  checkKind(model, ...EMBEDDER_KINDS);
  if (model.kind === 'transform') return model;
  if (model.kind === 'ppca') return ppcaTransform(model);
  const full = model.kind === 'gmm' ? linearMapModel(model, options.relevance) : model;
  const extractor =
    full.kind === 'ivector' ? prepareIvectors(full, allocate, options) : prepareJfa(full, allocate, options);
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

/** A row for each item, and whether it has speech. The store holds statistics, or with a `ubm` frames. */
export async function extractVectors(
  extractor: Extractor,
  store: Store,
  items: readonly number[],
  ubm?: PreparedUbm,
  gpu?: Gpu,
): Promise<{ vectors: Matrix; hasSpeech: boolean[] }> {
  const blocksOf = (item: number): Iterable<Frames> =>
    speechBlocks(store, [[item, 0, store.rowCount(item)]], true);
  const hasSpeech = ubm ? [] : items.map((item) => store.rowCount(item, 'zeroth') > 0);
  function noted(sums: BaumWelchStatistics): BaumWelchStatistics {
    for (let row = 0; row < sums.zeroth.rows; row++) hasSpeech.push(rowOf(sums.zeroth, row).some(Boolean));
    return sums;
  }
  const sumsOf = (some: readonly number[]): BaumWelchStatistics =>
    ubm
      ? noted(fillStatistics(blockStatistics(some.length, ubm.means), ubm, (row) => blocksOf(some[row])))
      : readStatisticsInto(blockStatistics, store, some);

  const found =
    ubm && gpu && noted(await gpuStatistics(ubm, items.length, (row) => blocksOf(items[row]), { gpu }));
  if (extractor.kind === 'prepared-jfa')
    return { vectors: enrollOffsets(extractor, found ?? sumsOf(items)).offsets, hasSpeech };
  if (found) return { vectors: extractIvectors(extractor, found), hasSpeech };
  if (!ubm) return { vectors: storedIvectors(extractor, store, items), hasSpeech };
  const vectors = ivectorsOf(extractor, items.length, (rows) => {
    const some = Array.from(rows, (row) => items[row]);
    if (precisionOfData(extractor.subspace.weighted) === 'float64') return sumsOf(some);
    // Each is rounded while it is in the cache.
    const block = roundedBlock(rows.length, ubm.means);
    some.forEach((item, row) => {
      const sums = sumsOf([item]);
      for (const order of ['zeroth', 'first'] as const)
        copyFloats(rowOf(block[order], row), sums[order].data);
    });
    return block;
  });
  return { vectors, hasSpeech };
}
