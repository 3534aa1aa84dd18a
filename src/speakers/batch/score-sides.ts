// Deals the trials between two sides into blocks, and gathers the results: on an executor, or with no waiting.
import { indexRange } from '../../core/random.js';
import { rowsByCategory } from '../../core/text/table.js';
import { executorOf, reportProgress, runInOrder, type WorkOptions } from '../../core/work/work.js';
import { resolveDevice } from '../../numeric/onnx/device.js';
import type { Gpu } from '../../numeric/onnx/runtime.js';
import type { TrialPairs } from '../../evaluation/trials/trials.js';
import {
  claimantsOf,
  MOST_REFERENCE_RECORDINGS,
  prepareJudge,
  referencePositions,
  type Claimants,
  type Judge,
  type PackedJudge,
  type Reference,
  type Standard,
} from '../decisions/judge.js';
import { sum } from '../../numeric/vectors.js';
import type { Decision, Demand, UnsureReason } from '../decisions/verdict.js';
import type { Chain } from '../scoring/chain.js';
import { joinPacked } from '../scoring/packed-speakers.js';
import {
  enrollBlock,
  enrollTask,
  OUTCOMES,
  referenceBlock,
  referenceTask,
  scoreBlock,
  scoreTask,
  type EnrollInput,
  type ScoreInput,
  type ScoreOutput,
} from './block-tasks.js';
import type { Side } from './sides.js';

/** People who have names. */
export interface NamedSide extends Side {
  readonly names: readonly string[];
}

export interface Deciding {
  readonly judge: Judge;
  /** Whether its references were drawn from the job's speakers alone. */
  readonly isOfSpeakers?: boolean;
  readonly demand: Demand;
  readonly speechSecondsOf: (test: number) => number;
  readonly hasSeveralVoices: (test: number) => boolean;
}

export interface ScoringJob {
  readonly chain: Chain;
  readonly speakers: NamedSide;
  readonly tests: Side;
  readonly pairs: Pick<TrialPairs, 'speakerIndex' | 'utteranceIndex'>;
  readonly deciding?: Deciding;
}

/** For each trial, where decisions were asked for. */
export interface TrialDecisions {
  readonly decisions: readonly Decision[];
  /** Why each `unsure` is so. */
  readonly reasons: readonly (UnsureReason | undefined)[];
  readonly thresholds: Float64Array;
}

export interface ScoredPairs {
  readonly scores: Float64Array;
  readonly systems: readonly Float64Array[];
  readonly decided?: TrialDecisions;
}

/** With more means than this in all, a block's statistics and their warped copies would be most of a thread's memory. */
const MANY_MEANS = 1 << 13;

/** Recordings in a block. Likelihood ratios evaluate every speaker on every frame, and embeddings cost little. */
function blockSize({ branches }: Chain): number {
  const methods = branches.flatMap(({ systems }) => systems.map(({ scorer }) => scorer.method));
  const means = sum(branches.map(({ mixture }) => mixture?.ubm.means.data.length ?? 0));
  return methods.includes('llr') ? 16 : methods[0] === 'backend' ? 1024 : means > MANY_MEANS ? 48 : 96;
}

/** Enough that reading the models is a small part of their time, and few enough for several tasks. */
const REFERENCES_A_BLOCK = 12;

function* referenceInputs(chain: Chain, sides: readonly NamedSide[]): Generator<EnrollInput> {
  const chosen = referencePositions(sum(sides.map(({ names }) => names.length)));
  const size = chain.branches[0].mixture ? REFERENCES_A_BLOCK : 1;
  let first = 0;
  for (const side of sides) {
    const own = chosen.map((at) => at - first).filter((member) => member >= 0 && member < side.names.length);
    first += side.names.length;
    for (let start = 0; start < own.length; start += size) {
      const members = own.slice(start, start + size);
      yield {
        chain,
        block: side.blockOf(members, MOST_REFERENCE_RECORDINGS),
        names: members.map((member) => side.names[member]),
      };
    }
  }
}

/** A judge whose references are a sample of all these people. */
export function judgeOfSides(chain: Chain, standard: Standard, sides: readonly NamedSide[]): Judge {
  return prepareJudge(chain, standard, Array.from(referenceInputs(chain, sides), referenceBlock).flat());
}

function* enrollmentInputs(chain: Chain, speakers: NamedSide, judge?: Judge): Generator<EnrollInput> {
  const { sizes, names } = speakers;
  for (let start = 0, end = 0; start < sizes.length; start = end) {
    for (let size = 0; end < sizes.length && size < blockSize(chain);) size += sizes[end++];
    const members = indexRange(end - start).map((at) => start + at);
    yield { chain, block: speakers.blockOf(members), judge, names: names.slice(start, end) };
  }
}

function joinClaimants(parts: readonly Claimants[]): Claimants {
  const [own, narrow] = (['own', 'narrow'] as const).map((band) =>
    parts.flatMap(({ usable }) => usable[band]),
  );
  return { packed: joinPacked(parts.map(({ packed }) => packed)), usable: { own, narrow } };
}

/** They are many small arrays, which are slow to send. */
const withoutReferences = ({ rule, scale, margins, packed, crossVariances }: Judge): PackedJudge => ({
  rule,
  scale,
  margins,
  packed,
  crossVariances,
});

/** The tasks of a job, and where their results go. */
function planBlocks(
  { chain, tests, pairs, deciding }: ScoringJob,
  claimants: Claimants,
): { inputs: Iterable<ScoreInput>; count: number; add(output: ScoreOutput): void; result(): ScoredPairs } {
  const { speakerIndex, utteranceIndex } = pairs;
  const size = blockSize(chain);
  const names = new Array<string>(Math.ceil(tests.sizes.length / size)).fill('');
  const codes = new Int32Array(utteranceIndex).map((test) => test / size);
  const blocks = [...rowsByCategory({ names, codes }).entries()].filter(([, trials]) => trials.length > 0);

  function* inputs(): Generator<ScoreInput> {
    for (const [block, trials] of blocks) {
      const members = indexRange(Math.min(size, tests.sizes.length - block * size)).map(
        (at) => block * size + at,
      );
      yield {
        chain,
        claimants,
        block: tests.blockOf(members),
        speakers: trials.map((trial) => speakerIndex[trial]),
        tests: trials.map((trial) => utteranceIndex[trial] % size),
        deciding: deciding && {
          judge: withoutReferences(deciding.judge),
          demand: deciding.demand,
          speechSeconds: Float32Array.from(members, deciding.speechSecondsOf),
          hasSeveralVoices: Uint8Array.from(members, (test) => Number(deciding.hasSeveralVoices(test))),
        },
      };
    }
  }

  const { length } = speakerIndex;
  const systems = claimants.packed.own.enrolled.map(() => new Float64Array(length));
  const scores = chain.calibrations.length > 0 ? new Float64Array(length) : systems[0];
  const [thresholds, outcomes] = [
    new Float64Array(deciding ? length : 0),
    new Uint8Array(deciding ? length : 0),
  ];
  let done = 0;
  function add(output: ScoreOutput): void {
    const [, trials] = blocks[done++];
    const place = (all: Float64Array | Uint8Array, part?: ArrayLike<number>): void => {
      for (let at = 0; part && at < trials.length; at++) all[trials[at]] = part[at];
    };
    systems.forEach((system, i) => place(system, output.systems[i]));
    place(scores, output.scores);
    place(thresholds, output.thresholds);
    place(outcomes, output.outcomes);
  }

  function result(): ScoredPairs {
    if (!deciding) return { scores, systems };
    const words = Array.from(outcomes, (outcome) => OUTCOMES[outcome]);
    const isSure = (word: string): word is 'accept' | 'reject' => word === 'accept' || word === 'reject';
    const decisions = words.map((word): Decision => (isSure(word) ? word : 'unsure'));
    return {
      scores,
      systems,
      decided: { decisions, reasons: words.map((word) => (isSure(word) ? undefined : word)), thresholds },
    };
  }
  return { inputs: inputs(), count: blocks.length, add, result };
}

function* onGpu<Input>(gpu: Gpu | undefined, inputs: Iterable<Input>): Generator<Input & { gpu?: Gpu }> {
  for (const input of inputs) yield { ...input, gpu };
}

/** `chain` and `judge` should be shared with the executor. */
export async function enrollSide(
  chain: Chain,
  speakers: NamedSide,
  work: WorkOptions,
  judge?: Judge,
): Promise<Claimants> {
  const parts: Claimants[] = [];
  const inputs = onGpu(await resolveDevice(work), enrollmentInputs(chain, speakers, judge));
  for await (const part of runInOrder(enrollTask, inputs, work)) parts.push(part);
  return joinClaimants(parts);
}

/** `judgeOfSides` on an executor, with which `chain` should be shared. */
export async function judgeInTasks(
  chain: Chain,
  standard: Standard,
  sides: readonly NamedSide[],
  work: WorkOptions,
): Promise<Judge> {
  const references: Reference[] = [];
  const inputs = onGpu(await resolveDevice(work), referenceInputs(chain, sides));
  for await (const part of runInOrder(referenceTask, inputs, work)) references.push(...part);
  return prepareJudge(chain, standard, references);
}

/** A few speakers are all references, with every recording, and so are enrolled already. */
function claimantsAmongReferences({
  chain,
  speakers: { names, sizes },
  deciding,
}: ScoringJob): Claimants | undefined {
  const judge = deciding?.isOfSpeakers ? deciding.judge : undefined;
  const isWhole =
    judge?.references.length === names.length && names.every((_, s) => sizes[s] <= MOST_REFERENCE_RECORDINGS);
  return isWhole && judge.packed ? claimantsOf(chain, judge, judge.packed, names) : undefined;
}

export async function scoreSides(job: ScoringJob, work: WorkOptions): Promise<ScoredPairs> {
  const executor = executorOf(work);
  const chain = executor.share(job.chain);
  const deciding = job.deciding && { ...job.deciding, judge: executor.share(job.deciding.judge) };
  const claimants = executor.share(
    claimantsAmongReferences({ ...job, deciding }) ??
      (await enrollSide(chain, job.speakers, work, deciding?.judge)),
  );
  const plan = planBlocks({ ...job, chain, deciding }, claimants);
  let done = 0;
  reportProgress(work, 'Scoring', done, plan.count);
  for await (const output of runInOrder(scoreTask, onGpu(await resolveDevice(work), plan.inputs), work)) {
    plan.add(output);
    reportProgress(work, 'Scoring', ++done, plan.count);
  }
  return plan.result();
}

export function enrollSideNow(chain: Chain, speakers: NamedSide, judge?: Judge): Claimants {
  return joinClaimants(Array.from(enrollmentInputs(chain, speakers, judge), enrollBlock));
}

export function scoreSidesNow(job: ScoringJob): ScoredPairs {
  const plan = planBlocks(job, enrollSideNow(job.chain, job.speakers, job.deciding?.judge));
  for (const input of plan.inputs) plan.add(scoreBlock(input));
  return plan.result();
}
