// From evidence to a fused score, for all of a recogniser's systems at once.
import type { Matrix } from '../../core/arrays/matrix.js';
import type { Allocate } from '../../core/work/shared-zeros.js';
import type { Calibration } from '../../evaluation/calibration/calibration.js';
import type { Gmm } from '../../models/gmm/gmm.js';
import { preparedOnce } from '../../models/prepared-once.js';
import type { Evidence } from '../encoders/evidence.js';
import { warpMatrices } from '../encoders/warp-statistics.js';
import type { Branch, Recogniser } from '../recogniser-model.js';
import { fuseScores } from './fusion.js';
import {
  enrollInSystem,
  prepareSystem,
  probeInSystem,
  scoreInSystem,
  type Enrolled,
  type PreparedSystem,
  type Probed,
} from './systems.js';

interface PreparedBranch {
  readonly systems: readonly PreparedSystem[];
  /** For a branch of statistics. */
  readonly mixture?: { readonly ubm: Gmm; readonly warps: readonly Matrix[] };
}

/** A recogniser's scoring, prepared. It is plain data, to share between threads. */
export interface Chain {
  readonly branches: readonly PreparedBranch[];
  readonly calibrations: readonly Calibration[];
}

const prepareBranch = preparedOnce<Branch, PreparedBranch>((branch, allocate) => ({
  systems: branch.systems.map((system) => prepareSystem(system, allocate)),
  mixture: branch.encoder ? undefined : { ubm: branch.ubm, warps: warpMatrices(branch.features) },
}));

export function chainOf(
  { streams, calibrations }: Pick<Recogniser, 'streams' | 'calibrations'>,
  allocate?: Allocate,
): Chain {
  return { branches: streams.map((branch) => prepareBranch(branch, allocate)), calibrations };
}

/** For each system. `evidence` has an entry for each branch. */
export function enrollAll(
  { branches }: Chain,
  evidence: readonly Evidence[],
  starts: Uint32Array,
): Enrolled[] {
  return branches.flatMap(({ systems }, i) =>
    systems.map((system) => enrollInSystem(system, evidence[i], starts)),
  );
}

/** For each system. */
export function probeAll({ branches }: Chain, evidence: readonly Evidence[]): Probed[] {
  return branches.flatMap(({ systems }, i) => systems.map((system) => probeInSystem(system, evidence[i])));
}

/** For each system, speakers × recordings. */
export function scoreAll(
  { branches }: Chain,
  enrolled: readonly Enrolled[],
  probed: readonly Probed[],
): Matrix[] {
  return branches
    .flatMap(({ systems }) => systems)
    .map((system, i) => scoreInSystem(system, enrolled[i], probed[i]));
}

/** speakers × recordings. */
export function fusedScores(chain: Chain, enrolled: readonly Enrolled[], probed: readonly Probed[]): Matrix {
  const systems = scoreAll(chain, enrolled, probed);
  return {
    ...systems[0],
    data: fuseScores(
      chain.calibrations,
      systems.map(({ data }) => data),
    ),
  };
}
