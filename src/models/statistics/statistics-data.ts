// Statistics, in memory or in a store, as data for the EM driver.
import { SonorantError } from '../../core/errors.js';
import { fingerprint } from '../../core/fingerprint.js';
import { rowOf, type FloatArray, type Matrix } from '../../core/arrays/matrix.js';
import { indexRange } from '../../core/random.js';
import { counted } from '../../core/text/text.js';
import { warn, type WorkOptions } from '../../core/work/work.js';
import type { EmData, ShardReader } from '../../em/contract.js';
import { itemsOf, type StoreSubset } from '../../em/frame-source.js';
import type { Precision } from '../../numeric/precision.js';
import { addVector } from '../../numeric/scaled-rows.js';
import { sum } from '../../numeric/vectors.js';
import { referenceTo, storeAt, type StoreReference } from '../../store/store-reference.js';
import type { Store } from '../../store/store.js';
import { dealGroups, groupCount, type Groups } from '../groups.js';
import type { LabelledItems } from '../speaker-labels.js';
import { readCentred, statisticsFactsOf } from './statistics-store.js';
import {
  centredRows,
  checkSameUbm,
  checkStatistics,
  zeroStatistics,
  type BaumWelchStatistics,
  type CentredRows,
} from './statistics.js';
import type { UbmIdentity } from './ubm.js';

/** Statistics in memory, a store of them, or some of its items. */
export type StatisticsSource = BaumWelchStatistics | Store | StoreSubset;

/** A source that has been checked against its background model. */
export interface OpenStatistics extends LabelledItems {
  readonly sums: BaumWelchStatistics | StoreReference;
  readonly means: Matrix;
  readonly hasSecond: boolean;
  readonly hasSpeech: (item: number) => boolean;
  readonly framesOf: (item: number) => number;
}

/** Centred statistics, which the step may overwrite. Speaker s has rows `starts[s]` up to `starts[s + 1]`. */
export interface StatisticsBlock<Data = Float64Array> extends CentredRows<Data> {
  readonly starts: Uint32Array;
}

/** How a model wants its statistics. */
export interface BlockPlan {
  readonly blockRows: number;
  readonly shardRows: number;
  readonly second?: boolean;
  /** Whether each group comes as one row, its sum. */
  readonly summed?: boolean;
  /** With float32, a block may come in that. */
  readonly precision?: Precision;
}

type Source = Pick<OpenStatistics, 'sums' | 'means'> & BlockPlan;

function checked(source: StatisticsSource, ubm: UbmIdentity): Omit<OpenStatistics, 'means'> {
  if (typeof source === 'object' && source !== null && ('store' in source || 'rowCounts' in source)) {
    const { store, items } = itemsOf(source);
    const facts = statisticsFactsOf(store);
    checkSameUbm(facts.ubm, ubm, store.path);
    const hasSpeech = (item: number): boolean => store.rowCount(item, 'zeroth') > 0;
    const framesOf = (item: number): number => sum(store.read(item, { array: 'zeroth' }).data);
    return { store, items, sums: referenceTo(store), hasSecond: facts.second, hasSpeech, framesOf };
  }
  checkStatistics(source, ubm);
  const { zeroth, first, second, centred } = source;
  return {
    items: indexRange(zeroth.rows),
    sums: { zeroth, first, second, centred },
    hasSecond: second !== undefined,
    hasSpeech: (row) => rowOf(zeroth, row).some((count) => count > 0),
    framesOf: (row) => sum(rowOf(zeroth, row)),
  };
}

export function openStatistics(
  source: StatisticsSource,
  ubm: UbmIdentity,
  work: WorkOptions,
): OpenStatistics {
  const opened = { ...checked(source, ubm), means: ubm.means };
  const silent = opened.items.length - Uint32Array.from(opened.items).filter(opened.hasSpeech).length;
  if (silent === opened.items.length) {
    throw new SonorantError('bad-data', {
      where: opened.store?.path,
      problem: 'No item has any speech.',
      remedy: 'Check the recordings and the speech detector.',
    });
  }
  if (silent > 0) warn(work, `Left out ${counted(silent, 'item')} with no speech.`);
  return opened;
}

function readRows(
  { sums, means, second = false, precision }: Source,
  rows: Uint32Array,
): CentredRows<FloatArray> {
  if ('zeroth' in sums) return centredRows(sums, rows, means, second);
  return readCentred(storeAt(sums), rows, means, precision, second);
}

function readSummed(source: Source, { rows, starts }: Groups): StatisticsBlock {
  const totals = zeroStatistics(starts.length - 1, source.means);
  for (let g = 0; g < totals.zeroth.rows; g++) {
    for (let at = starts[g]; at < starts[g + 1]; at++) {
      const { zeroth, first } = readRows(source, rows.subarray(at, at + 1)) as CentredRows;
      addVector(rowOf(totals.zeroth, g), zeroth.data);
      addVector(rowOf(totals.first, g), first.data);
    }
  }
  return { ...totals, starts: indexRange(starts.length) };
}

export const statisticsReader: ShardReader<Source, Groups, StatisticsBlock<FloatArray>> = {
  module: import.meta.url,
  name: 'statisticsReader',
  *blocks(source, shard) {
    for (const block of dealGroups(shard, source.blockRows, source.summed))
      yield source.summed
        ? readSummed(source, block)
        : { ...readRows(source, block.rows), starts: block.starts };
  },
};

/** No group is divided between blocks. */
export function statisticsData<Data extends FloatArray = Float64Array>(
  { sums, means }: OpenStatistics,
  groups: Groups,
  plan: BlockPlan,
): EmData<StatisticsBlock<Data>> {
  const source: Source = { sums, means, ...plan };
  return {
    reader: statisticsReader as ShardReader<Source, Groups, StatisticsBlock<Data>>,
    source,
    shards: groupCount(groups) > 0 ? dealGroups(groups, plan.shardRows, plan.summed) : [],
    fingerprint: () => fingerprint(['zeroth' in sums ? sums : sums.fingerprint, groups, plan]),
  };
}
