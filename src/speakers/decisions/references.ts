// Enrolled speakers as references and as claimants. A speaker never changes, so each is prepared once.
import type { Speaker } from '../gallery/speaker.js';
import type { Recogniser } from '../recogniser-model.js';
import type { Banded } from '../scoring/bands.js';
import { chainOf } from '../scoring/chain.js';
import { gatherEvidence, type EnrollmentEvidence } from '../scoring/gather-evidence.js';
import { packSpeakers, type PackedSpeakers } from '../scoring/packed-speakers.js';
import { joinEnrolled } from '../scoring/systems.js';
import {
  claimantsOf,
  MOST_REFERENCE_RECORDINGS,
  prepareJudge,
  referencesTogether,
  referencePositions,
  standardOf,
  type Claimants,
  type Judge,
  type Reference,
} from './judge.js';

/** Enough rows to be worth each pass over a model's matrices. */
const SPEAKERS_A_BATCH = 16;

const prepared = new WeakMap<Recogniser, WeakMap<Speaker, Reference>>();

const gatherFirst = (speakers: readonly Speaker[]): Banded<EnrollmentEvidence> =>
  gatherEvidence(speakers.map(({ recordings }) => recordings.slice(0, MOST_REFERENCE_RECORDINGS)));

function referencesOf(recogniser: Recogniser, speakers: readonly Speaker[]): Reference[] {
  const chain = chainOf(recogniser);
  const known = prepared.get(recogniser) ?? new WeakMap<Speaker, Reference>();
  prepared.set(recogniser, known);
  const fresh = speakers.filter((speaker) => !known.has(speaker));
  while (fresh.length > 0) {
    const batch = fresh.splice(0, fresh[0].recordings[0].statistics ? SPEAKERS_A_BATCH : 1);
    const references = referencesTogether(
      chain,
      gatherFirst(batch),
      batch.map(({ name }) => name),
    );
    batch.forEach((speaker, i) => known.set(speaker, references[i]));
  }
  return speakers.map((speaker) => known.get(speaker) as Reference);
}

/** A list of speakers, which need not be in memory. */
export interface People {
  readonly length: number;
  at(position: number): Speaker | undefined;
}

/** For each recogniser and size of sample. */
const latestJudges = new WeakMap<Recogniser, Map<number, Judge>>();

/** A judge whose references are a sample of these people, thinned to `most`. It is kept until the sample changes. */
export function judgeAmong(recogniser: Recogniser, people: People, most = Infinity): Judge {
  const positions = referencePositions(people.length);
  const stride = Math.max(1, Math.ceil(positions.length / most));
  const sample = positions.filter((_, i) => i % stride === 0).map((at) => people.at(at) as Speaker);
  const references = referencesOf(recogniser, sample);
  const judges = latestJudges.get(recogniser) ?? new Map<number, Judge>();
  const latest = judges.get(most);
  if (
    latest?.references.length === sample.length &&
    references.every((one, i) => one === latest.references[i])
  )
    return latest;
  const judge = prepareJudge(chainOf(recogniser), standardOf(recogniser), references);
  latestJudges.set(recogniser, judges.set(most, judge));
  return judge;
}

/** One speaker, with all that a decision needs. */
function packClaimant(recogniser: Recogniser, speaker: Speaker): PackedSpeakers {
  if (speaker.recordings.length <= MOST_REFERENCE_RECORDINGS)
    return referencesOf(recogniser, [speaker])[0].packed;
  return packSpeakers(chainOf(recogniser), gatherEvidence([speaker.recordings]), true);
}

const knownClaimants = new WeakMap<Judge, WeakMap<Speaker, Claimants>>();

/** Finding which references may stand for a speaker's strangers costs as much as scoring a test, so it is kept. */
export function claimantBefore(recogniser: Recogniser, judge: Judge, speaker: Speaker): Claimants {
  const known = knownClaimants.get(judge) ?? new WeakMap<Speaker, Claimants>();
  const claimant =
    known.get(speaker) ??
    claimantsOf(chainOf(recogniser), judge, packClaimant(recogniser, speaker), [speaker.name]);
  knownClaimants.set(judge, known.set(speaker, claimant));
  return claimant;
}

/** Any number of speakers, for scores alone. */
export function packForScores(recogniser: Recogniser, speakers: readonly Speaker[]): PackedSpeakers {
  if (speakers[0].recordings[0].statistics)
    return { own: { enrolled: joinEnrolled(speakers.map(({ enrolled }) => enrolled.flat())) } };
  return packSpeakers(
    chainOf(recogniser),
    gatherEvidence(speakers.map(({ recordings }) => recordings)),
    false,
  );
}
