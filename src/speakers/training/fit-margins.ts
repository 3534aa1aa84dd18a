// How far the built-in thresholds are out on a user's own recordings, and what they give once that is put right.
import { rateInterval, type RateInterval } from '../../evaluation/rates/rate-interval.js';
import { allPairs } from '../../evaluation/trials/trials.js';
import { clamp } from '../../numeric/clamp.js';
import { judgeOfSides, enrollSideNow, type NamedSide } from '../batch/score-sides.js';
import { singleSide, storedSide, type StoredRows } from '../batch/sides.js';
import { readEvidence } from '../batch/stored-evidence.js';
import { scoreTrials, testsOf } from '../decisions/judge-trials.js';
import { standardOf, termsFinder } from '../decisions/judge.js';
import { toDeviate } from '../decisions/stranger-scale.js';
import { strangersOf, tailDeviate, type Terms, type ThresholdRule } from '../decisions/threshold-rule.js';
import type { Demand } from '../decisions/verdict.js';
import type { Recogniser, ThresholdMargins } from '../recogniser-model.js';
import { bandOfTrial } from '../scoring/bands.js';
import { chainOf } from '../scoring/chain.js';

/** One person's rows: to enroll from, and to test. */
export interface Person {
  readonly enrollment: Uint32Array;
  readonly tests: Uint32Array;
}

export interface JudgedTrial {
  readonly speaker: number;
  readonly isTarget: boolean;
  /** The score, as a deviate. */
  readonly deviate: number;
  readonly terms: Terms;
}

export interface DecisionRates {
  readonly falseAccepts: RateInterval;
  /** True speakers who are not accepted. */
  readonly misses: RateInterval;
}

/** With this many false accepts expected, the data and the built-in threshold count equally in lowering it. */
const EVEN_ERRORS = 10;
const MOST_MARGIN = 20;
const BISECTIONS = 24;

/** Some of the people are enrolled together, and meet their own tests and those of everyone who is not. */
export function galleryTrials(
  recogniser: Recogniser,
  rows: Readonly<Record<keyof Person, StoredRows>>,
  people: readonly Person[],
  members: readonly number[],
): JudgedTrial[] {
  const chain = chainOf(recogniser);
  const side: NamedSide = {
    ...storedSide(
      rows.enrollment,
      members.map((person) => people[person].enrollment),
    ),
    names: members.map(String),
  };
  const judge = judgeOfSides(chain, standardOf(recogniser), [side]);
  const claimants = enrollSideNow(chain, side, judge);
  return people.flatMap(({ tests: own }, person) => {
    if (own.length === 0) return [];
    const tests = testsOf(chain, readEvidence(singleSide(rows.tests, own).blockOf([...own.keys()])));
    const { speakerIndex, utteranceIndex } = allPairs({
      speakers: side.names,
      utterances: Array.from(own, String),
    });
    const { scores } = scoreTrials(chain, claimants.packed, tests, {
      speakers: speakerIndex,
      tests: utteranceIndex,
    });
    const termsOf = termsFinder(chain, judge, claimants, tests.probedIn);
    return Array.from(speakerIndex).flatMap((s, i) => {
      if (members.includes(person) && members[s] !== person) return [];
      const terms = termsOf(
        s,
        utteranceIndex[i],
        bandOfTrial(claimants.packed, s, tests.evidence, utteranceIndex[i]),
      );
      return {
        speaker: members[s],
        isTarget: members[s] === person,
        deviate: toDeviate(judge.scale, scores[i]),
        terms,
      };
    });
  });
}

export const alone = (trials: readonly JudgedTrial[]): JudgedTrial[] =>
  trials.map((trial) => ({ ...trial, terms: { ...trial.terms, count: 0 } }));

function isAccepted(
  rule: ThresholdRule,
  { deviate, terms }: JudgedTrial,
  demanded: number,
  margins: ThresholdMargins,
): boolean {
  const { level, deviation } = strangersOf(rule, terms, margins);
  return deviate >= level + deviation * demanded;
}

/** The margins at which these strangers are accepted at `rate`. Few trials may raise a threshold, and hardly lower it. */
export function fitMargins(
  rule: ThresholdRule,
  trials: readonly JudgedTrial[],
  rate: number,
): ThresholdMargins {
  const strangers = trials.filter(({ isTarget }) => !isTarget);
  const expected = rate * strangers.length;
  const demanded = tailDeviate(rate);
  function solve(tried: readonly JudgedTrial[], marginsAt: (margin: number) => ThresholdMargins): number {
    let [low, high] = [-MOST_MARGIN, MOST_MARGIN];
    for (let step = 0; step < BISECTIONS; step++) {
      const middle = (low + high) / 2;
      if (tried.filter((trial) => isAccepted(rule, trial, demanded, marginsAt(middle))).length > expected)
        low = middle;
      else high = middle;
    }
    return high > 0 ? high : (clamp(high, -MOST_MARGIN / 4, 0) * expected) / (expected + EVEN_ERRORS);
  }
  const lone = solve(alone(strangers), (margin) => ({ lone: margin, gallery: 0 }));
  return { lone, gallery: solve(strangers, (gallery) => ({ lone, gallery })) };
}

/** Each part is decided with its own margins. */
export function decisionRates(
  rule: ThresholdRule,
  parts: readonly { readonly trials: readonly JudgedTrial[]; readonly margins: ThresholdMargins }[],
  { deviate, isSupported }: Demand,
  seed: number,
): DecisionRates {
  function rateOf(targets: boolean): RateInterval {
    const people = new Map<number, [errors: number, trials: number]>();
    for (const { trials, margins } of parts) {
      for (const trial of trials.filter(({ isTarget }) => isTarget === targets)) {
        const [errors, count] = people.get(trial.speaker) ?? [0, 0];
        const accepted = isSupported && isAccepted(rule, trial, deviate, margins);
        people.set(trial.speaker, [errors + Number(accepted !== targets), count + 1]);
      }
    }
    const counts = [...people.values()];
    return rateInterval(
      counts.map(([errors]) => errors),
      counts.map(([, count]) => count),
      seed,
    );
  }
  return { falseAccepts: rateOf(false), misses: rateOf(true) };
}
