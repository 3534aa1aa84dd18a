// Verification and identification of a recording that is already encoded.
import { SonorantError } from '../../core/errors.js';
import { indexRange } from '../../core/random.js';
import { warningsOf, type Caution, type Warnings } from '../cautions.js';
import { scoreTrials, testsOf, verdictFinder } from '../decisions/judge-trials.js';
import { claimantsOf } from '../decisions/judge.js';
import { judgeAmong, packClaimant, packForScores } from '../decisions/references.js';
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
  /** Every speaker with its score, best first. */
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
    cautions.push({ code: 'enrolment-recording', message });
  }
  return cautions;
}

export function identifyHeard(
  recogniser: Recogniser,
  speakers: readonly Speaker[],
  heard: Heard,
  options: DecisionOptions,
): Identification {
  checkFits(heard, speakers[0].recordings[0]);
  const chain = chainOf(recogniser);
  const tests = testsOf(chain, gatherEvidence([[heard]]));
  const pairs = { speakers: indexRange(speakers.length), tests: new Uint32Array(speakers.length) };
  const { scores } = scoreTrials(chain, packForScores(recogniser, speakers), tests, pairs);
  const order = [...pairs.speakers].sort((a, b) => scores[b] - scores[a]);
  const best = speakers[order[0]];

  const { others = [] } = options;
  const listed = new Set(others.map(({ name }) => name));
  const judge = judgeAmong(recogniser, [...speakers.filter(({ name }) => !listed.has(name)), ...others]);
  const claimants = claimantsOf(chain, judge, packClaimant(recogniser, best), [best.name]);
  const demand = demandOf(recogniser, options, speakers.length);
  const { speechSeconds } = heard;
  const trial = {
    score: scores[order[0]],
    speechSeconds: speechSeconds || Infinity,
    hasSeveralVoices: hasSeveralVoices(heard),
  };
  const verdict = verdictFinder(chain, { judge, demand, claimants }, tests)(0, 0, trial);
  return {
    speaker: verdict.decision === 'accept' ? best.name : null,
    ranking: order.map((s) => ({ speaker: speakers[s].name, score: scores[s] })),
    ...verdict,
    speechSeconds,
    ...warningsOf([...cautionsOf(heard, best), ...demand.cautions]),
  };
}

export function verifyHeard(
  recogniser: Recogniser,
  speaker: Speaker,
  heard: Heard,
  options: DecisionOptions,
): Verification {
  const { speaker: named, ranking, ...outcome } = identifyHeard(recogniser, [speaker], heard, options);
  return { accepted: named !== null, score: ranking[0].score, ...outcome };
}
