import { SonorantError } from '../../core/errors.js';
import { defineTask, type Executor, type Task } from '../../core/work/executor.js';
import { fingerprint } from '../../core/fingerprint.js';
import { rowRange, zeroMatrix, type Matrix } from '../../core/arrays/matrix.js';
import { checkChoice } from '../../core/options.js';
import { sharedMemoryOf } from '../../core/work/shared-zeros.js';
import { counted } from '../../core/text/text.js';
import { executorOf, warn, workOf, type WorkOptions } from '../../core/work/work.js';
import { dimensionsOf, isMatrixSource, itemsOf } from '../../em/frame-source.js';
import {
  applyTransform,
  composeTransforms,
  NO_TRANSFORM,
  type VectorTransform,
} from '../../models/backend/transform.js';
import {
  hasVector,
  openVectors,
  pickVectors,
  type OpenVectors,
  type VectorSource,
} from '../../models/backend/vector-source.js';
import { checkDimensions } from '../../models/check-frames.js';
import type { ExactOption } from '../../models/factors/subspace.js';
import { isStatisticsStore, statisticsFactsOf } from '../../models/statistics/statistics-store.js';
import { checkSameUbm } from '../../models/statistics/statistics.js';
import { prepareUbm, type PreparedUbm, type Ubm } from '../../models/statistics/ubm.js';
import { resolveDevice } from '../../numeric/onnx/device.js';
import type { Gpu } from '../../numeric/onnx/runtime.js';
import { buildStore, type BuiltStore } from '../../store/build-store.js';
import { storeItemKey } from '../../store/open-store.js';
import { referenceTo, storeAt, type StoreReference } from '../../store/store-reference.js';
import { writeShard, type ShardJob, type ShardResult } from '../../store/shards/write-shard.js';
import { operationsPerFrame } from './build-statistics.js';
import {
  extractorWidth,
  extractVectors,
  operationsPerVector,
  prepareEmbedder,
  type Embedder,
  type Extractor,
} from './embedders.js';
import { checkSameFeatures } from './model-data.js';
import { statisticsItems } from './statistics-items.js';

export interface BuildEmbeddingsOptions extends WorkOptions, ExactOption {
  readonly model: Embedder;
  /** Applied to each vector afterwards. */
  readonly transform?: VectorTransform;
  /** For a GMM, whose vector is the offset of its MAP-adapted means. 16 by default. */
  readonly relevance?: number;
  /** For a store of features, as in `buildStatistics`. */
  readonly prune?: number;
  /** float32 by default. */
  readonly dtype?: 'float32' | 'float64';
  /** What events call this work. */
  readonly stage?: string;
}

export interface BuiltEmbeddings extends BuiltStore {
  /** How many items have no speech, and so no vector: their array has no rows. */
  readonly noSpeech: number;
}

/** Vectors to transform; or statistics to extract from, which come from frames if there is a `ubm`. */
type Method = { readonly transform: VectorTransform } & (
  | { readonly vectors: OpenVectors['vectors'] }
  | { readonly store: StoreReference; readonly extractor: Extractor; readonly ubm?: PreparedUbm }
);

interface Input {
  readonly method: Method;
  readonly items: readonly number[];
  readonly gpu?: Gpu;
}

interface Plan {
  readonly method: Method;
  readonly width: number;
  /** An item's share of a shard. */
  readonly costOf: (item: number) => number;
}

const SHARD_OPERATIONS = 2e10;
/** A shard's statistics may be in memory together. */
const SHARD_VALUES = 4 << 20;
/** With fewer items in a shard, reading a large model would dominate the time. */
const LEAST_SHARD_ITEMS = 36;

/** A vector for each item, or none. */
async function vectorsOf({ method, items, gpu }: Input): Promise<(Matrix | undefined)[]> {
  if ('vectors' in method) {
    const { vectors } = method;
    const present = items.filter((item) => !('path' in vectors) || hasVector(storeAt(vectors), item));
    const moved = applyTransform(method.transform, pickVectors(vectors, present));
    let next = 0;
    return items.map((item) => (item === present[next] ? rowRange(moved, next, ++next) : undefined));
  }
  const { vectors, hasSpeech } = await extractVectors(
    method.extractor,
    storeAt(method.store),
    items,
    method.ubm,
    gpu,
  );
  const moved = applyTransform(method.transform, vectors);
  return hasSpeech.map((has, row) => (has ? rowRange(moved, row, row + 1) : undefined));
}

export const embeddingShard: Task<ShardJob<Input>, ShardResult> = defineTask(
  import.meta.url,
  'embeddingShard',
  async (job) => {
    const vectors = await vectorsOf(job.input);
    return writeShard(job, (position, item) => {
      const vector = vectors[position];
      if (vector) item.append('features', vector);
      else item.tally('noSpeech', 1);
    });
  },
);

function planExtraction(
  source: VectorSource,
  extractor: Extractor,
  background: Ubm,
  options: BuildEmbeddingsOptions,
): Plan {
  if (isMatrixSource(source)) {
    throw new SonorantError('bad-option', {
      problem: 'A plain matrix does not say which frames belong together.',
      remedy: 'Compute its statistics first, with `buildStatistics`, and give that store.',
    });
  }
  const { store } = itemsOf(source);
  const { means } = extractor.ubm;
  const prune = options.prune ?? (options.exact ? 0 : undefined);
  const ubm = isStatisticsStore(store) ? undefined : prepareUbm(background, prune);
  if (ubm) checkDimensions(dimensionsOf(store), means.cols, store.path);
  else checkSameUbm(statisticsFactsOf(store).ubm, extractor.ubm, store.path);
  checkSameFeatures(background, store);
  // Larger blocks repay reading an i-vector model, and it keeps no supervectors beside them.
  const values = means.data.length / (extractor.kind === 'prepared-ivector' ? 2 : 1);
  const share = Math.max(operationsPerVector(extractor) / SHARD_OPERATIONS, values / SHARD_VALUES);
  return {
    method: { store: referenceTo(store), extractor, ubm, transform: options.transform ?? NO_TRANSFORM },
    width: extractorWidth(extractor),
    costOf: (item) =>
      Math.min(share, 1 / LEAST_SHARD_ITEMS) +
      (ubm ? (store.rowCount(item) * operationsPerFrame(ubm)) / SHARD_OPERATIONS : 0),
  };
}

function planOf(source: VectorSource, options: BuildEmbeddingsOptions, executor: Executor): Plan {
  const prepared = prepareEmbedder(options.model, options, sharedMemoryOf(executor));
  if (prepared.kind === 'extractor') return planExtraction(source, prepared.extractor, prepared.ubm, options);
  const { vectors, dimensions } = openVectors(source, {});
  const transform = composeTransforms(prepared, options.transform ?? NO_TRANSFORM);
  return {
    method: { vectors, transform },
    width: dimensions,
    costOf: () => Math.max(dimensions, 512) / SHARD_VALUES,
  };
}

/**
 * Writes a store with a vector for each item, in parallel. From statistics or features, that is an i-vector, or
 * for ISV, JFA and a GMM the offset of the item's means. From vectors, it is what a transform or PPCA makes of
 * them. Items keep their columns, and only what is new or changed is computed.
 *
 * @example
 * ```ts
 * import { buildEmbeddings, loadModel, type IvectorExtractor } from 'sonorant/models';
 * import { openStore } from 'sonorant/store';
 *
 * const model = loadModel<IvectorExtractor>('extractor.safetensors', 'ivector');
 * const { store } = await buildEmbeddings(openStore('statistics'), 'ivectors', { model });
 * ```
 */
export async function buildEmbeddings(
  source: VectorSource,
  out: string,
  options: BuildEmbeddingsOptions,
): Promise<BuiltEmbeddings> {
  const { model, transform, relevance, prune, stage = 'Embeddings' } = options;
  const dtype = checkChoice('dtype', options.dtype ?? 'float32', ['float32', 'float64']);
  const executor = executorOf(options);
  const gpu = await resolveDevice(options);
  const plan = planOf(source, options, executor);
  const method = executor.share(plan.method);
  const { cols } = applyTransform(method.transform, zeroMatrix(0, plan.width));
  const store = isMatrixSource(source) ? undefined : itemsOf(source).store;
  const { table, items, starts } = statisticsItems(source, store ? 'item' : 'row');
  const rows = store ? items : starts;
  const matrixKey = store ? '' : fingerprint(source);
  const embeddings = {
    kind: model.kind,
    model: fingerprint([model, transform]),
    relevance,
    prune,
    // Without it, vectors that differ only by rounding are reused, as are those of other kernels.
    ...(options.exact && { exact: true }),
    ...(gpu && { gpu }),
  };
  const built = await buildStore(
    out,
    {
      stage,
      table,
      arrays: [{ name: 'features', dtype, rowShape: [cols] }],
      provenance: { kind: 'embeddings', embeddings, source: store?.provenance },
      recipe: embeddings,
      keyOf: (i) => (store ? storeItemKey(store, rows[i]) : `${matrixKey} ${rows[i]}`),
      costOf: (i) => plan.costOf(rows[i]),
      task: embeddingShard,
      inputFor: (indices) => ({ method, gpu, items: indices.map((i) => rows[i]) }),
    },
    workOf(options),
  );
  const { noSpeech = 0 } = built.tallies;
  if (noSpeech > 0) warn(options, `${stage}: gave no vector to ${counted(noSpeech, 'item')} with no speech.`);
  return { ...built, noSpeech };
}
