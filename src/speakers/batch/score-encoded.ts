// Scores, and perhaps decides, the trials of corpora that are already encoded.
import { indexRange } from '../../core/random.js';
import { counted } from '../../core/text/text.js';
import { sharedMemoryOf } from '../../core/work/shared-zeros.js';
import { executorOf, warn, type WorkOptions } from '../../core/work/work.js';
import { standardOf } from '../decisions/judge.js';
import { demandOf, type ThresholdOptions } from '../decisions/verdict.js';
import type { Speaker } from '../gallery/speaker.js';
import { networkOf, type Recogniser } from '../recogniser-model.js';
import { chainOf } from '../scoring/chain.js';
import { warnOfNarrow } from './bandwidths.js';
import { warnOfDemand } from './demand-warnings.js';
import { storedRows, type BranchStores } from './extract-branches.js';
import { usableTrials, type Enrollment, type MaybeLabelledTrials, type Tests } from './protocol.js';
import { judgeInTasks, scoreSides, type NamedSide, type TrialDecisions } from './score-sides.js';
import { enrolledSide, singleSide, storedSide } from './sides.js';

/** Scores, with a decision for each if that was asked for. `isTarget` is there if the corpus or list says who speaks. */
export type DecidedTrials = MaybeLabelledTrials & { readonly scores: Float64Array } & Partial<TrialDecisions>;

export interface ScoredSystems {
  readonly trials: DecidedTrials;
  /** Each system's own scores, before fusion. */
  readonly systems: readonly { readonly name: string; readonly scores: Float64Array }[];
}

/** The speakers of some trials: enrolled already, or with the evidence to enroll them from. */
export type SpeakerSide = readonly Speaker[] | (Enrollment & { readonly features: BranchStores });

export interface DecideOptions extends ThresholdOptions {
  /** People who only stand for strangers. */
  readonly others?: readonly Speaker[];
}

export const namedSide = (speakers: readonly Speaker[]): NamedSide => ({
  ...enrolledSide(speakers),
  names: speakers.map(({ name }) => name),
});

/** `gallery` is everyone enrolled, where `side` has only those whom the trials name. */
export async function scoreEncoded(
  recogniser: Recogniser,
  side: SpeakerSide,
  tests: Tests & { readonly features: BranchStores },
  work: WorkOptions,
  decide?: DecideOptions & { readonly gallery?: readonly Speaker[] },
): Promise<ScoredSystems> {
  const enrollment = 'features' in side ? side : undefined;
  const { has, failed, factOf } = tests.features;
  const rows = enrollment?.rows.map((own) => own.filter(enrollment.features.has)) ?? [];
  // Silence has an answer, if no useful score.
  const silent = decide ? [...failed.keys()].filter((row) => failed.get(row)?.isSilent) : [];
  const isSilent = new Set(silent);
  const usable = {
    speakers: [...tests.trials.speakers.keys()].filter((s) => !enrollment || rows[s].length > 0),
    utterances: [...indexRange(tests.trials.utterances.length)].filter(
      (row) => has(row) || isSilent.has(row),
    ),
  };
  const trials = usableTrials(tests.trials, usable, work);
  for (const [name, part] of Object.entries(networkOf(recogniser) ? {} : { enrollment, tests }))
    if (part) warnOfNarrow(part.features, recogniser.bandwidth, `${part.corpus.source} (${name})`, work);
  if (silent.length > 0) {
    const message = `${counted(silent.length, 'recording holds', 'recordings hold')} no speech, such as ${failed.get(silent[0])?.where}. Their trials are unsure.`;
    warn(work, message, 'little-speech');
  }

  const executor = executorOf(work);
  const chain = executor.share(chainOf(recogniser, sharedMemoryOf(executor)));
  const speakers = enrollment
    ? {
        ...storedSide(
          storedRows(recogniser, enrollment.features),
          usable.speakers.map((s) => rows[s]),
        ),
        names: trials.speakers,
      }
    : namedSide(side as readonly Speaker[]);
  const factAt = (fact: 'speechSeconds' | 'hasSeveralVoices', test: number): number =>
    has(usable.utterances[test]) ? factOf(fact, usable.utterances[test]) : 0;
  const deciding = decide && {
    judge: await judgeInTasks(
      chain,
      standardOf(recogniser),
      [decide.gallery ? namedSide(decide.gallery) : speakers, namedSide(decide.others ?? [])],
      work,
    ),
    isOfSpeakers: !decide.gallery && !decide.others?.length,
    demand: demandOf(recogniser, decide),
    speechSecondsOf: (test: number) => factAt('speechSeconds', test),
    hasSeveralVoices: (test: number) => factAt('hasSeveralVoices', test) > 0,
  };
  if (deciding) warnOfDemand(work, deciding.demand);
  const tested = singleSide(storedRows(recogniser, tests.features), usable.utterances);
  const { scores, systems, decided } = await scoreSides(
    { chain, speakers, tests: tested, pairs: trials, deciding },
    work,
  );
  const names = recogniser.streams.flatMap((branch) => branch.systems.map(({ name }) => name));
  return {
    trials: { ...trials, scores, ...decided },
    systems: names.map((name, i) => ({ name, scores: systems[i] })),
  };
}
