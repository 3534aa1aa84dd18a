// Enrollment, scoring and deciding, a block of speakers or tests to each task.
import { defineTask, type Task } from '../../core/work/executor.js';
import type { Gpu } from '../../numeric/onnx/runtime.js';
import { scoreTrials, testsOf, verdictFinder, type TrialScores } from '../decisions/judge-trials.js';
import {
  claimantsOf,
  referencesTogether,
  type Claimants,
  type Judge,
  type PackedJudge,
  type Reference,
} from '../decisions/judge.js';
import { DECISIONS, UNSURE_REASONS, type Demand } from '../decisions/verdict.js';
import { probeAll, type Chain } from '../scoring/chain.js';
import { packSpeakers, pickPacked } from '../scoring/packed-speakers.js';
import type { Probes } from '../scoring/scorer.js';
import { readEvidence, summedOn, type EvidenceBlock } from './stored-evidence.js';

export interface EnrollInput {
  readonly chain: Chain;
  readonly block: EvidenceBlock;
  /** For decisions. */
  readonly judge?: Judge;
  readonly names: readonly string[];
}

export interface ScoreInput {
  readonly chain: Chain;
  readonly block: EvidenceBlock;
  readonly claimants: Claimants;
  /** Of each trial: the speaker, and the position in the block. */
  readonly speakers: Uint32Array;
  readonly tests: Uint32Array;
  readonly deciding?: {
    readonly judge: PackedJudge;
    readonly demand: Demand;
    /** For each recording of the block. */
    readonly speechSeconds: Float32Array;
    readonly hasSeveralVoices: Uint8Array;
  };
}

export interface ScoreOutput extends TrialScores {
  readonly thresholds?: Float64Array;
  /** Each trial's position in OUTCOMES. */
  readonly outcomes?: Uint8Array;
}

/** A sure decision, or the reason for an unsure one. */
export const OUTCOMES = [DECISIONS[0], DECISIONS[1], ...UNSURE_REASONS] as const;

export function enrollBlock({ chain, block, judge, names }: EnrollInput): Claimants {
  const packed = packSpeakers(chain, readEvidence(block), judge !== undefined);
  return judge ? claimantsOf(chain, judge, packed, names) : { packed, usable: { own: [], narrow: [] } };
}

/** The speakers that some trials need, since a sparse list needs few for each block, and each trial's row among them. */
function neededSpeakers({ packed, usable }: Claimants, speakers: Uint32Array): [Claimants, Uint32Array] {
  const rowOf = new Int32Array(packed.own.enrolled[0].vectors.rows).fill(-1);
  const needed: number[] = [];
  const rows = new Uint32Array(speakers.length);
  for (let i = 0; i < rows.length; i++) {
    if (rowOf[speakers[i]] < 0) rowOf[speakers[i]] = needed.push(speakers[i]) - 1;
    rows[i] = rowOf[speakers[i]];
  }
  const pick = (lists: Claimants['usable']['own']): (readonly number[])[] =>
    needed.map((speaker) => lists[speaker] ?? []);
  return [
    { packed: pickPacked(packed, needed), usable: { own: pick(usable.own), narrow: pick(usable.narrow) } },
    rows,
  ];
}

export function scoreBlock(input: ScoreInput): ScoreOutput {
  const { chain, tests: positions, deciding } = input;
  const [claimants, speakers] = neededSpeakers(input.claimants, input.speakers);
  const tests = testsOf(chain, readEvidence(input.block));
  const scored = scoreTrials(chain, claimants.packed, tests, { speakers, tests: positions });
  if (!deciding) return scored;
  const verdictOf = verdictFinder(chain, { ...deciding, claimants }, tests);
  const [thresholds, outcomes] = [new Float64Array(speakers.length), new Uint8Array(speakers.length)];
  positions.forEach((test, i) => {
    const facts = {
      speechSeconds: deciding.speechSeconds[test],
      hasSeveralVoices: deciding.hasSeveralVoices[test] > 0,
    };
    const { decision, reason, threshold } = verdictOf(speakers[i], test, {
      score: scored.scores[i],
      ...facts,
    });
    thresholds[i] = threshold;
    outcomes[i] = OUTCOMES.findIndex((outcome) => outcome === (reason ?? decision));
  });
  return { ...scored, thresholds, outcomes };
}

/** For each system. Frames may become part of a model, which must not hold views of a store. */
export function probeBlock({ chain, block }: Pick<EnrollInput, 'chain' | 'block'>): Probes[] {
  return probeAll(chain, readEvidence(block).own.evidence).map(({ probes }) =>
    'data' in probes ? probes : probes.map((frames) => ({ ...frames, data: frames.data.slice() })),
  );
}

export function referenceBlock({ chain, block, names }: Omit<EnrollInput, 'judge'>): Reference[] {
  return referencesTogether(chain, readEvidence(block), names);
}

type BlockTask<Input, Output> = Task<Input & { readonly gpu?: Gpu }, Output>;

function blockTask<Input extends { readonly block: EvidenceBlock }, Output>(
  name: string,
  run: (input: Input) => Output,
): BlockTask<Input, Output> {
  return defineTask(import.meta.url, name, async (input) =>
    run({ ...input, block: await summedOn(input.gpu, input.block) }),
  );
}

export const enrollTask: BlockTask<EnrollInput, Claimants> = blockTask('enrollTask', enrollBlock);
export const referenceTask: BlockTask<Omit<EnrollInput, 'judge'>, Reference[]> = blockTask(
  'referenceTask',
  referenceBlock,
);
export const scoreTask: BlockTask<ScoreInput, ScoreOutput> = blockTask('scoreTask', scoreBlock);
export const probeTask: BlockTask<Pick<EnrollInput, 'chain' | 'block'>, Probes[]> = blockTask(
  'probeTask',
  probeBlock,
);
