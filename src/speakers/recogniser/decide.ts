import { SonorantError } from '../../core/errors.js';
import { checkFalseAcceptRate, falseAcceptThreshold } from '../../evaluation/calibration/threshold.js';
import { checkSpeaker, type Recording, type Speaker } from '../gallery/enroll.js';
import { fuseScores } from '../scoring/fusion.js';
import { listen } from '../encoders/listen.js';
import type { Recogniser } from '../recogniser-model.js';
import { joinEnrolled, observe, prepareBranch, scoreInBranch } from '../scoring/systems.js';

export const DEFAULT_FALSE_ACCEPT_RATE = 0.01;
const ADVISED_SECONDS = 1;

export interface DecisionOptions {
  /** How often a stranger may be accepted, as a fraction. 0.01 by default. */
  readonly falseAcceptRate?: number;
}

interface Decision {
  /** The least score that is accepted. */
  readonly threshold: number;
  readonly speechSeconds: number;
  readonly warnings: readonly string[];
}

export interface Verification extends Decision {
  readonly accepted: boolean;
  /** The natural log of how much likelier the recording is if it is this speaker's than if it is a stranger's. */
  readonly score: number;
}

export interface Identification extends Decision {
  /** The best match, or null if it is not good enough: nobody enrolled. */
  readonly speaker: string | null;
  /** Every speaker with its log-likelihood ratio, best first. */
  readonly ranking: readonly { readonly speaker: string; readonly score: number }[];
}

function decide(
  recogniser: Recogniser,
  speakers: readonly Speaker[],
  audio: Recording,
  { falseAcceptRate = DEFAULT_FALSE_ACCEPT_RATE }: DecisionOptions,
): Decision & { readonly scores: Float64Array } {
  for (const speaker of speakers) checkSpeaker(recogniser, speaker);
  // A stranger has a chance against each speaker, so the rate is divided among them.
  const rate = checkFalseAcceptRate(falseAcceptRate) / speakers.length;
  const { threshold, warning } = falseAcceptThreshold(recogniser.impostors, rate);
  const { frames, speechSeconds, ...heard } = listen(recogniser, audio, audio?.name ?? 'The recording');
  const systems = recogniser.streams
    .map((stream) => prepareBranch(stream))
    .flatMap((stream, i) => {
      const enrolled = joinEnrolled(speakers.map((speaker) => speaker.enrolled[i]));
      return scoreInBranch(stream, enrolled, observe(stream, [frames[i]])).map(({ data }) => data);
    });
  const warnings = [...heard.warnings, ...(warning ? [warning] : [])];
  if (speechSeconds < ADVISED_SECONDS) {
    warnings.push(`There is only ${speechSeconds.toFixed(1)} s of speech. Three or more work far better.`);
  }
  return { scores: fuseScores(recogniser.calibrations, systems), threshold, speechSeconds, warnings };
}

/** Whether a recording is of this speaker. It cannot tell a live voice from a replayed or cloned one. */
export function verify(
  recogniser: Recogniser,
  speaker: Speaker,
  audio: Recording,
  options: DecisionOptions = {},
): Verification {
  const { scores, ...decision } = decide(recogniser, [speaker], audio, options);
  return { accepted: scores[0] >= decision.threshold, score: scores[0], ...decision };
}

/** Who of these speakers is in a recording, if any. The false-accept rate is that of naming anyone for a stranger. */
export function identify(
  recogniser: Recogniser,
  speakers: readonly Speaker[],
  audio: Recording,
  options: DecisionOptions = {},
): Identification {
  if (!(speakers?.length > 0)) {
    throw new SonorantError('bad-option', {
      problem: 'Nobody is enrolled.',
      remedy: 'Give a list of enrolled speakers.',
    });
  }
  const { scores, ...decision } = decide(recogniser, speakers, audio, options);
  const ranking = speakers
    .map(({ name }, s) => ({ speaker: name, score: scores[s] }))
    .sort((a, b) => b.score - a.score);
  return {
    speaker: ranking[0].score >= decision.threshold ? ranking[0].speaker : null,
    ranking,
    ...decision,
  };
}
