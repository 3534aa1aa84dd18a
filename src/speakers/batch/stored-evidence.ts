// Evidence from the items of stores, whatever those hold.
import { toFrames, zeroMatrix, type Frames, type Matrix } from '../../core/arrays/matrix.js';
import { speechBlocks } from '../../em/frame-source.js';
import { readVectors } from '../../models/backend/vector-source.js';
import { assignFrames, type PreparedCentres } from '../../models/kmeans/kmeans.js';
import { gpuStatistics } from '../../models/statistics/gpu-statistics.js';
import { readStatisticsInto } from '../../models/statistics/statistics-store.js';
import {
  fillStatistics,
  reusableStatistics,
  shiftRows,
  sumsOfRow,
  zeroStatistics,
  type BaumWelchStatistics,
  type StatisticsMemory,
} from '../../models/statistics/statistics.js';
import type { PreparedUbm } from '../../models/statistics/ubm.js';
import type { Gpu } from '../../numeric/onnx/runtime.js';
import { viewRows } from '../../store/open-store.js';
import { storeAt, type StoreReference } from '../../store/store-reference.js';
import type { Store } from '../../store/store.js';
import type { Embeddings } from '../encoders/encoder.js';
import type { Evidence } from '../encoders/evidence.js';
import type { Banded } from '../scoring/bands.js';
import {
  gatherEvidence,
  type EnrollmentEvidence,
  type RecordingEvidence,
} from '../scoring/gather-evidence.js';

/** What a store holds, and what turns that into evidence. */
export type StoreContents =
  /** A recogniser's own features, which are speech alone. */
  | { readonly holds: 'speech'; readonly ubm: PreparedUbm }
  /** A network's embeddings in each band, from `encodeCorpus`. */
  | { readonly holds: 'embeddings' }
  | { readonly holds: 'vectors' }
  | { readonly holds: 'statistics'; readonly means: Matrix }
  | { readonly holds: 'frames'; readonly ubm: PreparedUbm | PreparedCentres };

export type EvidenceStore = StoreContents & {
  readonly store: StoreReference;
  /** Those of a block's items, where a GPU has computed them. */
  readonly statistics?: BaumWelchStatistics;
};

/** Some speakers, or some tests that each stand alone. It is plain data. An item of -1 has no speech. */
export type EvidenceBlock =
  | {
      readonly stores: readonly EvidenceStore[];
      readonly items: readonly Int32Array[];
      readonly starts: Uint32Array;
    }
  | { readonly speakers: readonly (readonly RecordingEvidence[])[] };

function embeddingsAt(store: Store, item: number): Embeddings {
  const read = (array: string): Frames | undefined =>
    store.rowCount(item, array) > 0 ? store.readFrames(item, { array }) : undefined;
  if (item >= 0) return { full: read('full'), narrow: read('narrow') };
  const [cols] = store.arrays.map(({ rowShape }) => rowShape[0]).filter(Boolean);
  return { full: toFrames(zeroMatrix(1, cols)) };
}

function frameStatistics(store: Store, items: Int32Array, ubm: PreparedUbm | PreparedCentres): Evidence {
  const blocksOf = (row: number): Iterable<Frames> =>
    speechBlocks(store, [[items[row], 0, store.rowCount(items[row])]], true);
  if ('means' in ubm)
    return {
      kind: 'statistics',
      statistics: fillStatistics(zeroStatistics(items.length, ubm.means), ubm, blocksOf),
    };
  // For k-means each frame belongs wholly to its nearest centre.
  const statistics = zeroStatistics(items.length, { rows: ubm.clusters, cols: ubm.dimensions });
  const second = new Float64Array(statistics.first.cols);
  items.forEach((_, row) => {
    for (const frames of blocksOf(row)) assignFrames(ubm, frames, { ...sumsOfRow(statistics, row), second });
  });
  return { kind: 'statistics', statistics };
}

function evidenceIn(
  source: Exclude<EvidenceStore, { holds: 'embeddings' }>,
  items: Int32Array,
  memory: StatisticsMemory,
): Evidence {
  const store = storeAt(source.store);
  switch (source.holds) {
    case 'speech': {
      const { ubm } = source;
      const frames = Array.from(items, (item) =>
        toFrames(item < 0 ? zeroMatrix(0, ubm.means.cols) : viewRows(store, item)),
      );
      return {
        kind: 'statistics',
        frames,
        statistics:
          source.statistics ?? fillStatistics(memory(items.length, ubm.means), ubm, (row) => [frames[row]]),
      };
    }
    case 'vectors':
      return { kind: 'embeddings', vectors: readVectors(store, items) };
    case 'statistics': {
      const statistics = readStatisticsInto(memory, store, items);
      if (!statistics.centred) shiftRows(statistics, source.means, 1);
      return { kind: 'statistics', statistics: { ...statistics, centred: true } };
    }
    case 'frames':
      return frameStatistics(store, items, source.ubm);
  }
}

/** The block with the statistics of its speech, if there is a GPU to compute them. */
export async function summedOn(gpu: Gpu | undefined, block: EvidenceBlock): Promise<EvidenceBlock> {
  if (!gpu || 'speakers' in block) return block;
  const stores = [...block.stores];
  for (const [i, source] of stores.entries()) {
    if (source.holds !== 'speech') continue;
    const items = block.items[i];
    const blocksOf = (row: number): Frames[] =>
      items[row] < 0 ? [] : [toFrames(viewRows(storeAt(source.store), items[row]))];
    stores[i] = { ...source, statistics: await gpuStatistics(source.ubm, items.length, blocksOf, { gpu }) };
  }
  return { ...block, stores };
}

/** For each branch. */
const memories: StatisticsMemory[] = [];

/** The next call on this thread may overwrite its statistics. */
export function readEvidence(block: EvidenceBlock): Banded<EnrollmentEvidence> {
  if ('speakers' in block) return gatherEvidence(block.speakers);
  const { stores, items, starts } = block;
  const others = stores.filter((source) => source.holds !== 'embeddings');
  if (others.length > 0)
    return {
      own: {
        evidence: others.map((source, i) =>
          evidenceIn(source, items[i], (memories[i] ??= reusableStatistics())),
        ),
        starts,
      },
    };
  const store = storeAt(stores[0].store);
  const recordings = Array.from(items[0], (item) => ({ embeddings: embeddingsAt(store, item) }));
  return gatherEvidence(Array.from(starts.subarray(1), (end, s) => recordings.slice(starts[s], end)));
}
