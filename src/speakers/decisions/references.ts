// Enrolled speakers as references and as claimants. A speaker never changes, so each is prepared once.
import { rowRange, type FloatArray, type Matrix } from '../../core/arrays/matrix.js';
import { evidenceAs } from '../encoders/evidence.js';
import type { Speaker } from '../gallery/speaker.js';
import type { Recogniser } from '../recogniser-model.js';
import type { Banded } from '../scoring/bands.js';
import { chainOf, type Chain } from '../scoring/chain.js';
import { gatherEvidence, type EnrolmentEvidence } from '../scoring/gather-evidence.js';
import { packSpeakers, pickPacked, type PackedSpeakers } from '../scoring/packed-speakers.js';
import { joinEnrolled, type Probed } from '../scoring/systems.js';
import {
  claimantsOf,
  MOST_REFERENCE_RECORDINGS,
  prepareJudge,
  referenceOf,
  referencePositions,
  standardOf,
  type Claimants,
  type Judge,
  type Reference,
} from './judge.js';

/** Enough rows to be worth each pass over a model's matrices. */
const SPEAKERS_A_BATCH = 16;

const prepared = new WeakMap<Recogniser, WeakMap<Speaker, Reference>>();

const gatherFirst = (speakers: readonly Speaker[]): Banded<EnrolmentEvidence> =>
  gatherEvidence(speakers.map(({ recordings }) => recordings.slice(0, MOST_REFERENCE_RECORDINGS)));

/** `referenceOf` each speaker of a classical model, to the bit, from one product for all of them. */
function referencesTogether(chain: Chain, speakers: readonly Speaker[]): Reference[] {
  const gathered = gatherFirst(speakers);
  const { packed, probed } = referenceOf(chain, gathered);
  return speakers.map(({ name }, s) => {
    const [start, end] = gathered.own.starts.subarray(s, s + 2);
    const own = probed.own.map(({ evidence, probes, cohort }): Probed => {
      const { statistics } = evidenceAs('statistics', evidence);
      const [zeroth, first] = [statistics.zeroth, statistics.first].map((sums) => rowRange(sums, start, end));
      return {
        evidence: { kind: 'statistics', statistics: { ...statistics, zeroth, first } },
        probes: rowRange(probes as Matrix<FloatArray>, start, end),
        cohort: cohort && {
          means: cohort.means.subarray(start, end),
          deviations: cohort.deviations.subarray(start, end),
        },
      };
    });
    return { name, packed: pickPacked(packed, [s]), probed: { own } };
  });
}

function referencesOf(recogniser: Recogniser, speakers: readonly Speaker[]): Reference[] {
  const chain = chainOf(recogniser);
  const known = prepared.get(recogniser) ?? new WeakMap<Speaker, Reference>();
  prepared.set(recogniser, known);
  const fresh = speakers.filter((speaker) => !known.has(speaker));
  while (fresh.length > 0) {
    const batch = fresh.splice(0, SPEAKERS_A_BATCH);
    const references = batch[0].recordings[0].statistics
      ? referencesTogether(chain, batch)
      : batch.map((speaker) => referenceOf(chain, gatherFirst([speaker]), speaker.name));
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
