// A branch's training recordings under one background model. All that is fitted or scored under it reads the same
// statistics, which are computed once.
import { fingerprint } from '../../core/fingerprint.js';
import { files } from '../../core/platform.js';
import { indexRange } from '../../core/random.js';
import { sharedMemoryOf } from '../../core/work/shared-zeros.js';
import { executorOf, type WorkOptions } from '../../core/work/work.js';
import { buildStatistics } from '../../extraction/vectors/build-statistics.js';
import type { Gmm } from '../../models/gmm/gmm.js';
import type { Gpu } from '../../numeric/onnx/runtime.js';
import { openStoreWith } from '../../store/open-store.js';
import { referenceTo } from '../../store/store-reference.js';
import type { Store } from '../../store/store.js';
import { storedRows } from '../batch/extract-branches.js';
import type { NamedSide } from '../batch/score-sides.js';
import { singleSide, storedSide, type Side, type StoredRows } from '../batch/sides.js';
import type { StatisticsBranch } from '../recogniser-model.js';
import { chainOf, type Chain } from '../scoring/chain.js';
import { COPIES, copiesOf, type BranchRecipe } from './recipe.js';
import type { Sizes } from './sizes.js';
import type { LabelledStatistics } from './train-scorer.js';
import { itemsWithCopies, type TrainingSet } from './training-set.js';
import { plainViewNames } from './view-names.js';

export interface BranchJob {
  readonly set: TrainingSet;
  /** Which of the set's stores. */
  readonly index: number;
  readonly recipe: BranchRecipe;
  readonly sizes: Sizes;
  readonly withCohort: boolean;
  readonly exact?: boolean;
  readonly seed: number;
  readonly cache: string;
  readonly gpu?: Gpu;
}

/** A branch at work on training recordings, which are rows of the corpus. */
export interface BranchSides {
  readonly chain: Chain;
  /** Each recording counts together with its first `copies` copies. */
  speakersOf(speakers: readonly Uint32Array[], copies: number): NamedSide;
  /** Each recording is followed by its first `copies` copies. */
  testsOf(rows: Uint32Array, copies: number): Side;
}

export interface BranchData {
  /** The recordings of these speakers, and the first `copies` copies of each. */
  statisticsOf(
    ubm: Gmm,
    speakers: readonly Uint32Array[],
    copies: number,
    work: WorkOptions,
  ): Promise<LabelledStatistics>;
  sidesOf(branch: StatisticsBranch, work: WorkOptions): Promise<BranchSides>;
  /** With `isFinished` it also removes the statistics, which a resumed run would otherwise use. */
  close(isFinished: boolean): void;
}

/** A mapping saves a read for each row, but every thread counts it as memory of its own. */
const MOST_MAPPED_BYTES = 48 << 20;

export const allRows = (speakers: readonly Uint32Array[]): Uint32Array =>
  Uint32Array.from(speakers.flatMap((rows) => Array.from(rows))).sort();

/** What the model calls a part of a branch. */
export function nameOf(part: string, { set, recipe }: BranchJob): string {
  return set.stores.length > 1 ? `${part} (${recipe.name})` : part;
}

/** What events call it. */
export const stageOf = (part: string, job: BranchJob): string => plainViewNames(nameOf(part, job));

/** Identifies all that a job's result depends on. */
export function jobKey({ set, index, recipe, sizes, withCohort, exact, seed, gpu }: BranchJob): string {
  const features = [set.stores[index].fingerprint, set.items[index]];
  return fingerprint(['stream', features, recipe, set.speakers, sizes, withCohort, exact, seed, gpu]);
}

/** Every call must give the same background model: the final one, or that of this `fold`. */
export function branchData(job: BranchJob, fold?: number): BranchData {
  const { set, index, recipe } = job;
  const features = set.stores[index];
  const folder = files().path.join(job.cache, `statistics-${fingerprint([jobKey(job), fold])}`);
  const items = itemsWithCopies(set, index, allRows(set.speakers), copiesOf([recipe]));
  /** For each item of the features, its place in the statistics. */
  const places = new Int32Array(features.length).fill(-1);
  items.forEach((item, place) => (places[item] = place));
  let building: Promise<Store> | undefined;
  let opened: Store | undefined;

  async function build(ubm: Gmm, work: WorkOptions): Promise<Store> {
    const prune = job.exact ? 0 : undefined;
    const options = { ...work, ubm, prune, dtype: 'float32', stage: stageOf('Statistics', job) } as const;
    (await buildStatistics({ store: features, items }, folder, options)).store.close();
    const bytes = Float32Array.BYTES_PER_ELEMENT * items.length * ubm.means.data.length;
    return (opened = openStoreWith(folder, { unmapped: bytes > MOST_MAPPED_BYTES }));
  }

  /** A plain GMM needs few recordings again, and its likelihood ratio needs their frames. */
  async function rowsFor(branch: StatisticsBranch, work: WorkOptions): Promise<StoredRows> {
    if (recipe.systems.some(({ kind }) => kind.startsWith('gmm')))
      return storedRows(
        { streams: [branch] },
        { stores: [features], items: [new Int32Array(indexRange(features.length))] },
      );
    const store = referenceTo(await (building ??= build(branch.ubm, work)));
    return { sources: [{ store, holds: 'statistics', means: branch.ubm.means }], items: [places] };
  }

  return {
    async statisticsOf(ubm, speakers, copies, work) {
      const store = await (building ??= build(ubm, work));
      // A copy at another speed counts as another speaker.
      const labelled = speakers
        .flatMap((rows, speaker) =>
          Array.from(rows).flatMap((row) =>
            Array.from(itemsWithCopies(set, index, [row], copies), (item, copy) => ({
              item,
              label: `${speaker} ${COPIES[copy - 1]?.speed ? copy : 0}`,
            })),
          ),
        )
        .filter(({ item }) => features.rowCount(item) > 0)
        .sort((a, b) => a.item - b.item);
      return {
        store,
        items: labelled.map(({ item }) => places[item]),
        speakers: labelled.map(({ label }) => label),
      };
    },
    async sidesOf(branch, work) {
      const rows = await rowsFor(branch, work);
      const executor = executorOf(work);
      return {
        chain: executor.share(chainOf({ streams: [branch], calibrations: [] }, sharedMemoryOf(executor))),
        speakersOf: (speakers, copies) => ({
          ...storedSide(
            rows,
            speakers.map((own) => itemsWithCopies(set, index, own, copies)),
          ),
          names: [],
        }),
        testsOf: (tests, copies) => singleSide(rows, itemsWithCopies(set, index, tests, copies)),
      };
    },
    close(isFinished) {
      opened?.close();
      if (isFinished) files().remove(folder);
    },
  };
}
