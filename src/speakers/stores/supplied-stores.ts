// A user's store of vectors, statistics or features, as evidence for a model from `train`.
import { SonorantError } from '../../core/errors.js';
import { checkInteger } from '../../core/options.js';
import { indexRange } from '../../core/random.js';
import { findColumn, textColumn, withColumn } from '../../core/text/table.js';
import { counted } from '../../core/text/text.js';
import { cellAt } from '../../corpus/corpus.js';
import { listOfStore } from '../../corpus/read-item-list.js';
import { dimensionsOf, speechFrameCount } from '../../em/frame-source.js';
import { checkSameFeatures } from '../../extraction/vectors/model-data.js';
import { NO_TRANSFORM } from '../../models/backend/transform.js';
import { hasVector } from '../../models/backend/vector-source.js';
import { checkDimensions } from '../../models/check-frames.js';
import { prepareCentres } from '../../models/kmeans/kmeans.js';
import type { BuiltInModel } from '../../models/model-structure.js';
import { isStatisticsStore, statisticsFactsOf } from '../../models/statistics/statistics-store.js';
import { checkSameUbm } from '../../models/statistics/statistics.js';
import { identityOf, prepareUbm } from '../../models/statistics/ubm.js';
import { referenceTo } from '../../store/store-reference.js';
import type { Store } from '../../store/store.js';
import type { Recogniser, SuppliedBranch } from '../recogniser-model.js';
import { chainOf } from '../scoring/chain.js';
import { isCosine, scorerModelOf, type ScorerChoices, type ScorerModel } from '../scoring/scorer-models.js';
import type { System } from '../scoring/systems.js';
import { probeBlock } from '../batch/block-tasks.js';
import { enrollmentOf, type Enrollment } from '../batch/protocol.js';
import { enrollSideNow } from '../batch/score-sides.js';
import { singleSide, storedSide, type StoredRows } from '../batch/sides.js';
import type { StoreContents } from '../batch/stored-evidence.js';

export interface StoreModelOptions extends ScorerChoices {
  /** Other speakers, in a store of the same kind, against whom scores are S-normalised. */
  readonly cohort?: Store;
  /** Only this many of the highest cohort scores count, as in adaptive S-norm. By default all do. */
  readonly cohortTop?: number;
}

export interface SuppliedStore extends StoredRows {
  /** Whether the item has evidence. One with no speech has none. */
  readonly has: (item: number) => boolean;
}

/** More cohort recordings would not steady a mean and a deviation. */
const MOST_COHORT_PROBES = 2000;

/** An item that names no speaker stands for one. */
export function everySpeaker(store: Store): Enrollment {
  const { table } = store;
  const names = Array.from({ length: store.length }, (_, i) => cellAt(table, 'speaker', i) || store.idAt(i));
  const enrollment = enrollmentOf({
    ...listOfStore(store),
    table: withColumn(table, textColumn('speaker', names)),
  });
  return findColumn(table, 'speaker') ? enrollment : { ...enrollment, people: undefined };
}

function contentsOf(scorer: ScorerModel, store: Store): [StoreContents, SuppliedStore['has']] {
  if (scorer.method === 'backend') return [{ holds: 'vectors' }, (item) => hasVector(store, item)];
  const mixture = scorer.method === 'map' ? scorer.model : scorer.model.ubm;
  if (isStatisticsStore(store) && mixture.kind !== 'kmeans') {
    checkSameUbm(statisticsFactsOf(store).ubm, identityOf(mixture), store.path);
    return [{ holds: 'statistics', means: mixture.means }, (item) => store.rowCount(item, 'zeroth') > 0];
  }
  if (isStatisticsStore(store) || store.provenance.kind === 'embeddings') {
    throw new SonorantError('mismatch', {
      where: store.path,
      problem: `It holds ${isStatisticsStore(store) ? 'statistics' : 'vectors'}, which this model does not score.`,
      remedy: `Give a store of features${mixture.kind === 'kmeans' ? '' : ' or statistics'}, or a model that was trained on these.`,
    });
  }
  checkDimensions(
    dimensionsOf(store),
    (mixture.kind === 'kmeans' ? mixture.centres : mixture.means).cols,
    store.path,
  );
  checkSameFeatures(mixture, store);
  const ubm = mixture.kind === 'kmeans' ? prepareCentres(mixture.centres) : prepareUbm(mixture);
  return [{ holds: 'frames', ubm }, (item) => speechFrameCount(store, item) > 0];
}

/** Refuses a store that the branch cannot score. */
export function openSupplied({ systems }: Pick<SuppliedBranch, 'systems'>, store: Store): SuppliedStore {
  const [contents, has] = contentsOf(systems[0].scorer, store);
  return { sources: [{ ...contents, store: referenceTo(store) }], items: [indexRange(store.length)], has };
}

function withCohort(system: System, cohort: Store, top?: number): System {
  const branch: SuppliedBranch = { encoder: 'supplied', systems: [system] };
  const chain = chainOf({ streams: [branch], calibrations: [] });
  const stored = openSupplied(branch, cohort);
  const groups = everySpeaker(cohort)
    .rows.map((rows) => rows.filter(stored.has))
    .filter(({ length }) => length > 0);
  if (groups.length < 2) {
    const problem = `A cohort needs several speakers, and this has ${counted(groups.length, 'speaker')}.`;
    throw new SonorantError('bad-data', {
      where: cohort.path,
      problem,
      remedy: 'Give fifty or more, such as the training speakers.',
    });
  }
  const [{ vectors }] = enrollSideNow(chain, { ...storedSide(stored, groups), names: [] }).packed.own
    .enrolled;
  const rows = groups.flatMap((own) => [...own.subarray(0, Math.ceil(MOST_COHORT_PROBES / groups.length))]);
  const block = singleSide(stored, rows).blockOf(indexRange(rows.length));
  const probes = isCosine(system.scorer) ? undefined : probeBlock({ chain, block })[0];
  return {
    ...system,
    cohort: { speakers: vectors, probes, top: top === undefined ? top : checkInteger('cohortTop', top, 2) },
  };
}

/** A model from `train` as a branch that scores stores, or the branch of a recogniser that was calibrated on one. */
export function suppliedBranch(
  model: BuiltInModel | Recogniser = NO_TRANSFORM,
  options: StoreModelOptions = {},
): SuppliedBranch {
  const { cohort, cohortTop, relevance, normaliseLength } = options;
  const refuse = (problem: string, remedy: string): never => {
    throw new SonorantError('bad-option', { problem, remedy });
  };
  if (!cohort && cohortTop !== undefined)
    refuse('`cohortTop` is given, and there is no cohort.', 'Give `cohort` too.');
  if (model?.kind === 'recogniser') {
    const [branch] = model.streams;
    if (branch.encoder !== 'supplied')
      return refuse('This model works on audio, and a store was given.', 'Give it the recordings.');
    if (cohort || relevance !== undefined || normaliseLength)
      refuse('A calibrated model has its own cohort and settings.', 'Leave them out, or calibrate again.');
    return branch;
  }
  const system: System = { name: model?.kind, scorer: scorerModelOf(model ?? {}, options), exact: true };
  return { encoder: 'supplied', systems: [cohort ? withCohort(system, cohort, cohortTop) : system] };
}
