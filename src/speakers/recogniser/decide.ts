// Verification and identification of a recording that is already encoded.
import { SonorantError } from '../../core/errors.js';
import { warningsOf, type Caution, type Warnings } from '../cautions.js';
import { crowdOf, leaveOut, searchCrowd, type Crowd } from '../decisions/crowd.js';
import { testsOf, verdictFinder } from '../decisions/judge-trials.js';
import { claimantBefore, judgeAmong, type People } from '../decisions/references.js';
import { demandOf, type ThresholdOptions, type Verdict } from '../decisions/verdict.js';
import type { ChannelOption } from '../encoders/sound.js';
import { checkSpeaker, type Speaker } from '../gallery/speaker.js';
import type { Recogniser } from '../recogniser-model.js';
import { chainOf } from '../scoring/chain.js';
import { gatherEvidence } from '../scoring/gather-evidence.js';
import { checkFits, hasSeveralVoices, isSameRecording, type Heard } from './heard.js';

const ADVISED_SECONDS = 1;

export interface DecisionOptions extends ThresholdOptions, ChannelOption {
  /**
   * More people, enrolled from the same kind of audio: the other users, or background recordings. They show what a
   * stranger would score, which makes the threshold far sharper. One who has the claimed name is passed over.
   */
  readonly others?: readonly Speaker[];
}

interface Outcome extends Verdict, Warnings {
  readonly speechSeconds: number;
}

export interface Verification extends Outcome {
  /** Whether the decision is `accept`. */
  readonly accepted: boolean;
  /**
   * The natural log of how much likelier the recording is if it is this speaker's than if it is a stranger's. From a
   * neural encoder that has not been calibrated, it is the cosine.
   */
  readonly score: number;
}

export interface Identification extends Outcome {
  /** The best match if the decision is `accept`, and otherwise null. */
  readonly speaker: string | null;
  /** Speakers with their scores, best first: all of a list, or the `top` of a gallery. */
  readonly ranking: readonly { readonly speaker: string; readonly score: number }[];
}

/** Refuses bad arguments before any audio is encoded. */
export function checkCandidates(
  recogniser: Recogniser,
  speakers: readonly Speaker[],
  options: DecisionOptions,
): void {
  if (!(speakers?.length > 0))
    throw new SonorantError('bad-option', {
      problem: 'Nobody is enrolled.',
      remedy: 'Give a list of enrolled speakers.',
    });
  for (const speaker of [...speakers, ...(options.others ?? [])]) checkSpeaker(recogniser, speaker);
  demandOf(recogniser, options);
}

function cautionsOf(heard: Heard, best: Speaker): Caution[] {
  const cautions = [...heard.cautions];
  if (heard.speechSeconds > 0 && heard.speechSeconds < ADVISED_SECONDS) {
    const message = `There is only ${heard.speechSeconds.toFixed(1)} s of speech. Three or more work far better.`;
    cautions.push({ code: 'little-speech', message });
  }
  if (best.recordings.some((recording) => isSameRecording(recording, heard))) {
    const message = `${heard.where} is one of the recordings that "${best.name}" was enrolled from, so it proves nothing new, and may be a replay.`;
    cautions.push({ code: 'enrollment-recording', message });
  }
  return cautions;
}

/** The decision on the best of `candidates`. `people` stand for strangers. */
function decide(
  recogniser: Recogniser,
  { candidates, people }: { readonly candidates: Crowd; readonly people: People },
  heard: Heard,
  { top = Infinity, ...options }: DecisionOptions & { readonly top?: number },
): Identification {
  checkFits(heard, candidates.at(0).recordings[0]);
  const chain = chainOf(recogniser);
  const tests = testsOf(chain, gatherEvidence([[heard]]));
  const matches = searchCrowd(chain, candidates, { tests, count: 1, top });
  const best = candidates.at(matches[0].position);

  const judge = judgeAmong(recogniser, people);
  const claimants = claimantBefore(recogniser, judge, best);
  const demand = demandOf(recogniser, options, candidates.length);
  const { speechSeconds } = heard;
  const trial = {
    score: matches[0].total,
    speechSeconds: speechSeconds || Infinity,
    hasSeveralVoices: hasSeveralVoices(heard),
  };
  const verdict = verdictFinder(chain, { judge, demand, claimants }, tests)(0, 0, trial);
  return {
    speaker: verdict.decision === 'accept' ? best.name : null,
    ranking: matches.map(({ position, total }) => ({ speaker: candidates.nameAt(position), score: total })),
    ...verdict,
    speechSeconds,
    ...warningsOf([...cautionsOf(heard, best), ...demand.cautions]),
  };
}

/** The crowd and then `others`, who take the place of any in it with their names. */
function withOthers(crowd: Crowd, { others = [] }: DecisionOptions): People {
  const own = leaveOut(
    crowd,
    others.map(({ name }) => name),
  );
  return {
    length: own.length + others.length,
    at: (position) => (position < own.length ? own.at(position) : others[position - own.length]),
  };
}

/** The ranking has the `top` best, and by default everyone. */
export function identifyAmong(
  recogniser: Recogniser,
  crowd: Crowd,
  heard: Heard,
  options: DecisionOptions & { readonly top?: number },
): Identification {
  return decide(recogniser, { candidates: crowd, people: withOthers(crowd, options) }, heard, options);
}

/** The same with one candidate, who is judged among the crowd. */
export function identifyClaimed(
  recogniser: Recogniser,
  { speaker, crowd }: { readonly speaker: Speaker; readonly crowd: Crowd },
  heard: Heard,
  options: DecisionOptions,
): Identification {
  const candidates = crowdOf(recogniser, [speaker]);
  return decide(recogniser, { candidates, people: withOthers(crowd, options) }, heard, options);
}

export function verificationOf({ speaker, ranking, ...outcome }: Identification): Verification {
  return { accepted: speaker !== null, score: ranking[0].score, ...outcome };
}

export function identifyHeard(
  recogniser: Recogniser,
  speakers: readonly Speaker[],
  heard: Heard,
  options: DecisionOptions,
): Identification {
  return identifyAmong(recogniser, crowdOf(recogniser, speakers), heard, { ...options, top: Infinity });
}

export function verifyHeard(
  recogniser: Recogniser,
  speaker: Speaker,
  heard: Heard,
  options: DecisionOptions,
): Verification {
  return verificationOf(identifyHeard(recogniser, [speaker], heard, options));
}
