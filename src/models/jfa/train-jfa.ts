// Three runs of the EM driver, each finished before the next: V, then U with y fixed, then D with y and x fixed.
import { checkNumber } from '../../core/options.js';
import { counted, formatCount } from '../../core/text/text.js';
import { executorOf, warn } from '../../core/work/work.js';
import type { EmResult, EmSteps } from '../../em/contract.js';
import { emOptionsOf, trainEm } from '../../em/train.js';
import { sum } from '../../numeric/vectors.js';
import { startingLoadings, supportedRank } from '../factors/starting-loadings.js';
import { subspaceExpectation, type SubspaceExpectation } from '../factors/subspace-expectation.js';
import { inferFactors } from '../factors/infer-factors.js';
import { planBlocks } from '../factors/subspace-plan.js';
import { addOffsets } from '../factors/subspace.js';
import { FACTOR_ITERATIONS, trainSubspace } from '../factors/train-subspace.js';
import { groupCount } from '../groups.js';
import {
  statisticsData,
  type StatisticsBlock,
  type StatisticsSource,
} from '../statistics/statistics-data.js';
import {
  diagonalPrecision,
  diagonalTerm,
  inferDiagonal,
  loadSubspace,
  passingOffsets,
  relevanceDiagonal,
  removeChannels,
  type DiagonalTerm,
  type Jfa,
  type LoadedSubspace,
} from './jfa.js';
import { speakerSums } from './linear-scoring.js';
import { DEFAULT_RELEVANCE, diagonalGain, openSessions, type SessionOptions } from './speaker-sessions.js';

export interface JfaOptions extends SessionOptions {
  /** The rank of V. 50 by default, or that of `start`. */
  readonly speakerRank?: number;
  /** The rank of U. 50 by default, or that of `start`. */
  readonly channelRank?: number;
  /** Also fits the priors of y, x and z in each iteration, which converges much sooner. On by default. */
  readonly minimumDivergence?: boolean;
  /**
   * The least value of D, as a fraction of sqrt(Σ / relevance). 1 by default. V and U have already explained the
   * training speakers, so with no floor D shrinks to nothing, and new speakers can differ only as those did.
   */
  readonly diagonalFloor?: number;
}

/** `history` runs through the three stages, and `converged` says that all did. */
export interface JfaResult extends EmResult<Jfa> {
  /** How many values of D are at their floor, because the data alone would put them lower. */
  readonly flooredDiagonal: number;
  readonly stages: Readonly<Record<'speaker' | 'channel' | 'diagonal', Omit<EmResult<Jfa>, 'model'>>>;
}

/** Takes N·V y from the block, with y estimated from each speaker's summed statistics. */
function removeSpeakers(speaker: LoadedSubspace, block: StatisticsBlock): void {
  const y = inferFactors(speaker, speakerSums(block, block.starts)).means;
  addOffsets(block, passingOffsets(y, speaker.loadings), -1, block.starts);
}

/** For V, on summed statistics, and given V for U. */
export const jfaExpectation: SubspaceExpectation<LoadedSubspace | undefined> = subspaceExpectation(
  { module: import.meta.url, name: 'jfaExpectation' },
  (subspace, block, speaker) => {
    if (speaker) removeSpeakers(speaker, block);
    return inferFactors(subspace, block, true);
  },
);

type PreparedDiagonal = DiagonalTerm & Readonly<Record<'speaker' | 'channel', LoadedSubspace>>;

type DiagonalSteps = EmSteps<Float64Array, PreparedDiagonal, StatisticsBlock>;

export const diagonalSteps: Omit<DiagonalSteps, 'prepare' | 'update'> = {
  module: import.meta.url,
  name: 'diagonalSteps',
  zeros: ({ diagonal }) => ({
    cross: new Float64Array(diagonal.length),
    moments: new Float64Array(diagonal.length),
    prior: new Float64Array(diagonal.length),
  }),
  accumulate(prepared, block, { cross, moments, prior }) {
    const { speaker, channel } = prepared;
    removeSpeakers(speaker, block);
    removeChannels(channel, block);
    const left = speakerSums(block, block.starts);
    const z = inferDiagonal(prepared, left).means;
    const dimensions = z.cols / left.zeroth.cols;
    for (let cell = 0; cell < z.data.length; cell++) {
      const at = cell % z.cols;
      const count = left.zeroth.data[Math.floor(cell / dimensions)];
      cross[at] += left.first.data[cell] * z.data[cell];
      const moment = z.data[cell] ** 2 + 1 / diagonalPrecision(prepared, at, count);
      moments[at] += count * moment;
      prior[at] += moment;
    }
    return { objective: diagonalGain(prepared, left, z), count: sum(left.zeroth.data) };
  },
};

/** With minimum divergence, the variance of z over the speakers is fitted too, and folded into D. */
function updateDiagonal(
  floor: Float64Array,
  speakers: number,
  minimumDivergence: boolean,
): DiagonalSteps['update'] {
  return (diagonal, { cross, moments, prior }, context) => {
    context.report('unused values of D left as they were', moments.filter((moment) => moment === 0).length);
    return diagonal.map((value, at) => {
      const spread = minimumDivergence ? Math.sqrt(prior[at] / speakers) : 1;
      const best = moments[at] > 0 ? (spread * cross[at]) / moments[at] : value;
      return Math.abs(best) < floor[at] ? (best < 0 ? -1 : 1) * floor[at] : best;
    });
  };
}

/**
 * Trains a JFA model on Baum-Welch statistics labelled by speaker (Kenny et al., 2008). Each stage's objective
 * is how much its term raises the log-likelihood of a frame, given the earlier stages.
 *
 * @example
 * ```ts
 * import { loadModel, trainJfa, type Gmm } from 'sonorant/models';
 * import { openStore } from 'sonorant/store';
 *
 * const ubm = loadModel<Gmm>('ubm.safetensors', 'gmm');
 * const { model } = await trainJfa(openStore('statistics'), { ubm, speakerRank: 30, channelRank: 20 });
 * ```
 */
export async function trainJfa(source: StatisticsSource, options: JfaOptions): Promise<JfaResult> {
  const { ubm, start, seed, speakerRank: rank, minimumDivergence = true, stage = 'JFA' } = options;
  const sessions = openSessions('JFA', source, ['channelRank', options.channelRank], options);
  const { statistics, groups } = sessions;
  const share = checkNumber('diagonalFloor', options.diagonalFloor ?? 1, 0);
  // The floor is at most the starting value, and the objective is quadratic in each value, so flooring cannot lower it.
  const floor = relevanceDiagonal(ubm, options.relevance ?? DEFAULT_RELEVANCE).map((value, at) =>
    Math.min(share * value, Math.abs(sessions.diagonal[at])),
  );
  const most = Math.min(groupCount(groups), ubm.means.data.length);
  const loadings = startingLoadings(
    ubm,
    { name: 'speakerLoadings', given: start?.speakerLoadings, rank, seed },
    options,
    () =>
      supportedRank(
        'speakerRank',
        rank ?? 50,
        most,
        `this UBM and ${counted(groupCount(groups), 'speaker')}`,
        options,
      ),
  );
  const unnamed = { ...options, stage: undefined };
  const common = { expectation: jfaExpectation, statistics, groups, minimumDivergence };
  const executor = executorOf(options);

  const { model: v, ...speakerStage } = await trainSubspace(
    { ...common, stage: `${stage} V`, start: { loadings, noise: ubm }, summed: true, fixed: () => undefined },
    unnamed,
  );
  const speaker = executor.share(loadSubspace(v.loadings, ubm, options));
  const { model: u, ...channelStage } = await trainSubspace(
    {
      ...common,
      stage: `${stage} U`,
      start: { loadings: sessions.channelLoadings, noise: ubm },
      settings: v.loadings,
      fixed: () => speaker,
    },
    unnamed,
  );
  const channel = executor.share(loadSubspace(u.loadings, ubm, options));
  const { model: diagonal, ...diagonalStage } = await trainEm(
    {
      ...diagonalSteps,
      settings: [v, u.loadings, floor],
      arithmetic: { minimumDivergence },
      update: updateDiagonal(floor, groupCount(groups), minimumDivergence),
      prepare: (current) => ({ ...diagonalTerm(current, ubm), speaker, channel }),
    },
    sessions.diagonal,
    statisticsData(statistics, groups, planBlocks(ubm.means, u.loadings.cols, groups.rows.length)),
    { ...emOptionsOf(unnamed, `${stage} D`), iterations: options.iterations ?? FACTOR_ITERATIONS },
  );

  const flooredDiagonal = diagonal.filter(
    (value, at) => floor[at] > 0 && Math.abs(value) === floor[at],
  ).length;
  if (flooredDiagonal > 0) {
    const floored = `${formatCount(flooredDiagonal)} of ${counted(diagonal.length, 'value')}`;
    const cause = `V and U leave less than that to explain in ${counted(groupCount(groups), 'training speaker')}`;
    warn(
      options,
      `${stage} D: held ${floored} at the floor, since ${cause}. The floor leaves room for new speakers.`,
    );
  }

  const stages = { speaker: speakerStage, channel: channelStage, diagonal: diagonalStage };
  const runs = Object.values(stages);
  return {
    model: { kind: 'jfa', ubm, speakerLoadings: v.loadings, channelLoadings: u.loadings, diagonal },
    history: runs.flatMap(({ history }) => history).map((entry, i) => ({ ...entry, iteration: i + 1 })),
    converged: runs.every(({ converged }) => converged),
    flooredDiagonal,
    stages,
  };
}
