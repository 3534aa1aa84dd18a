// Two slips that spoil a gallery: someone else's recording under a name, and one person under two names.
import type { Caution } from '../cautions.js';
import { leaveOut, searchCrowd, type Crowd } from '../decisions/crowd.js';
import { scoreTrials, testsOf, verdictFinder } from '../decisions/judge-trials.js';
import { MOST_REFERENCE_RECORDINGS, standardOf } from '../decisions/judge.js';
import { claimantBefore, judgeAmong } from '../decisions/references.js';
import { toDeviate } from '../decisions/stranger-scale.js';
import { demandOf } from '../decisions/verdict.js';
import type { Speaker } from '../gallery/speaker.js';
import type { Recogniser } from '../recogniser-model.js';
import { chainOf } from '../scoring/chain.js';
import { gatherEvidence } from '../scoring/gather-evidence.js';
import { packSpeakers } from '../scoring/packed-speakers.js';
import type { Heard } from './heard.js';

/** A recording is doubted if this share of strangers would match the speaker as well as it does. */
const DOUBTED = { falseAcceptRate: 0.05 };
/** A warning needs a rougher threshold than a decision does. */
const MOST_REFERENCES = 12;
const ONE_TRIAL = { speakers: [0], tests: [0] };

/** Each of `added`, which are the speaker's last recordings, against some of the others. */
export function unlikeOwnRecordings(
  recogniser: Recogniser,
  { name, recordings }: Speaker,
  added: readonly Heard[],
): Caution[] {
  const { deviate, isSupported } = demandOf(recogniser, DOUBTED);
  // A model that has met too few strangers would doubt every recording.
  if (recordings.length < 2 || !isSupported) return [];
  const chain = chainOf(recogniser);
  const { scale } = standardOf(recogniser);
  const first = recordings.length - added.length;
  const doubted = added.filter((heard, i) => {
    const rest = recordings.slice(0, MOST_REFERENCE_RECORDINGS + 1).filter((_, at) => at !== first + i);
    const speaker = packSpeakers(chain, gatherEvidence([rest]), false);
    const { scores } = scoreTrials(chain, speaker, testsOf(chain, gatherEvidence([[heard]])), ONE_TRIAL);
    return toDeviate(scale, scores[0]) < deviate;
  });
  // Of two recordings that differ, neither is the odd one.
  return doubted.slice(recordings.length === 2 ? -1 : 0).map(({ where }) => ({
    code: 'unlike-own-recordings',
    message: `${where} does not sound like the other recordings of "${name}". Check that it is the same person.`,
  }));
}

/** Whether most of a new speaker's recordings would be identified as someone else in the crowd. */
export function likeAnotherSpeaker(recogniser: Recogniser, speaker: Speaker, crowd: Crowd): Caution[] {
  const people = leaveOut(crowd, [speaker.name]);
  if (people.length === 0) return [];
  const chain = chainOf(recogniser);
  const recordings = speaker.recordings.slice(0, MOST_REFERENCE_RECORDINGS);
  const { length } = recordings;
  const tests = testsOf(chain, gatherEvidence(recordings.map((recording) => [recording])));
  const own = crowd.positionOf(speaker.name);
  const [{ position, scores }] = searchCrowd(chain, crowd, { tests, count: length, top: 2 }).filter(
    (match) => match.position !== own,
  );
  const nearest = crowd.at(position);

  const judge = judgeAmong(recogniser, people, MOST_REFERENCES);
  const claimants = claimantBefore(recogniser, judge, nearest);
  const verdictOf = verdictFinder(
    chain,
    { judge, claimants, demand: demandOf(recogniser, {}, people.length) },
    tests,
  );
  const matches = recordings.filter(({ speechSeconds }, test) => {
    const score = scores[test];
    return score >= verdictOf(0, test, { score, speechSeconds }).threshold;
  });
  if (2 * matches.length <= length) return [];
  const message = `"${speaker.name}" sounds like "${nearest.name}", who is enrolled already. If they are one person, keep one name.`;
  return [{ code: 'like-another-speaker', message }];
}
