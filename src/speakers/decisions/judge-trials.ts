// Scores and decides trials. Single recordings and whole corpora both come through here.
import { bandOfTrial, inBand, perBand, type Band, type Banded } from '../scoring/bands.js';
import { probeAll, scoreAll, type Chain } from '../scoring/chain.js';
import { fuseScores } from '../scoring/fusion.js';
import type { EnrollmentEvidence } from '../scoring/gather-evidence.js';
import type { PackedSpeakers } from '../scoring/packed-speakers.js';
import type { Probed } from '../scoring/systems.js';
import { termsFinder, type Claimants, type PackedJudge } from './judge.js';
import { verdictOf, type Demand, type Trial, type Verdict } from './verdict.js';

/** Recordings to test. */
export interface Tests {
  readonly evidence: Banded<unknown>;
  readonly probedIn: (band: Band) => readonly Probed[];
}

/** Trial i is speaker `speakers[i]` against recording `tests[i]`. */
export interface Pairs {
  readonly speakers: ArrayLike<number>;
  readonly tests: ArrayLike<number>;
}

export interface TrialScores {
  readonly scores: Float64Array;
  /** Each system's, before fusion. */
  readonly systems: readonly Float64Array[];
}

export function testsOf(chain: Chain, evidence: Banded<Pick<EnrollmentEvidence, 'evidence'>>): Tests {
  const probed = perBand((band) => probeAll(chain, inBand(evidence, band).evidence));
  return { evidence, probedIn: (band) => probed(evidence[band] ? band : 'own') };
}

export function scoreTrials(chain: Chain, speakers: PackedSpeakers, tests: Tests, pairs: Pairs): TrialScores {
  const scored = perBand((band) => scoreAll(chain, inBand(speakers, band).enrolled, tests.probedIn(band)));
  const systems = speakers.own.enrolled.map((_, system) => {
    const scores = new Float64Array(pairs.speakers.length);
    for (let i = 0; i < scores.length; i++) {
      const [speaker, test] = [pairs.speakers[i], pairs.tests[i]];
      const { cols, data } = scored(bandOfTrial(speakers, speaker, tests.evidence, test))[system];
      scores[i] = data[speaker * cols + test];
    }
    return scores;
  });
  return { scores: fuseScores(chain.calibrations, systems), systems };
}

/** The verdict on any trial between these speakers and these tests. */
export function verdictFinder(
  chain: Chain,
  {
    judge,
    demand,
    claimants,
  }: { readonly judge: PackedJudge; readonly demand: Demand; readonly claimants: Claimants },
  tests: Tests,
): (speaker: number, test: number, trial: Trial) => Verdict {
  const termsOf = termsFinder(chain, judge, claimants, tests.probedIn);
  return (speaker, test, trial) =>
    verdictOf(
      judge,
      demand,
      termsOf(speaker, test, bandOfTrial(claimants.packed, speaker, tests.evidence, test)),
      trial,
    );
}
