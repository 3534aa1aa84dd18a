// Enrolled speakers as references and as claimants. A speaker never changes, so each is prepared once.
import type { Speaker } from '../gallery/speaker.js';
import type { Recogniser } from '../recogniser-model.js';
import { chainOf } from '../scoring/chain.js';
import { gatherEvidence } from '../scoring/gather-evidence.js';
import { packSpeakers, type PackedSpeakers } from '../scoring/packed-speakers.js';
import { joinEnrolled } from '../scoring/systems.js';
import {
  MOST_REFERENCE_RECORDINGS,
  prepareJudge,
  referenceOf,
  referencePositions,
  standardOf,
  type Judge,
  type Reference,
} from './judge.js';

const prepared = new WeakMap<Recogniser, WeakMap<Speaker, Reference>>();

function speakerReference(recogniser: Recogniser, speaker: Speaker): Reference {
  const known = prepared.get(recogniser) ?? new WeakMap<Speaker, Reference>();
  prepared.set(recogniser, known);
  const reference =
    known.get(speaker) ??
    referenceOf(
      chainOf(recogniser),
      gatherEvidence([speaker.recordings.slice(0, MOST_REFERENCE_RECORDINGS)]),
      speaker.name,
    );
  known.set(speaker, reference);
  return reference;
}

/** A list of speakers, which need not be in memory. */
export interface People {
  readonly length: number;
  at(position: number): Speaker | undefined;
}

const latestJudges = new WeakMap<Recogniser, Judge>();

/** A judge whose references are a sample of these people. It is kept until the sample changes. */
export function judgeAmong(recogniser: Recogniser, people: People): Judge {
  const references = referencePositions(people.length).map((at) =>
    speakerReference(recogniser, people.at(at) as Speaker),
  );
  const latest = latestJudges.get(recogniser);
  if (
    latest?.references.length === references.length &&
    references.every((one, i) => one === latest.references[i])
  )
    return latest;
  const judge = prepareJudge(chainOf(recogniser), standardOf(recogniser), references);
  latestJudges.set(recogniser, judge);
  return judge;
}

/** One speaker, with all that a decision needs. */
export function packClaimant(recogniser: Recogniser, speaker: Speaker): PackedSpeakers {
  if (speaker.recordings.length <= MOST_REFERENCE_RECORDINGS)
    return speakerReference(recogniser, speaker).packed;
  return packSpeakers(chainOf(recogniser), gatherEvidence([speaker.recordings]), true);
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
