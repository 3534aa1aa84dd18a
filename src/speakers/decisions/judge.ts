// Gathers what a threshold rests on: how a test scores against people who it does not claim to be.
import { rowOf, rowRange, zeroMatrix, type FloatArray, type Matrix } from '../../core/arrays/matrix.js';
import { sum } from '../../numeric/vectors.js';
import { evidenceAs } from '../encoders/evidence.js';
import { statisticsBranches, type Recogniser, type ThresholdMargins } from '../recogniser-model.js';
import { inBand, mapBands, perBand, type Band, type Banded } from '../scoring/bands.js';
import { fusedScores, probeAll, type Chain } from '../scoring/chain.js';
import type { EnrollmentEvidence } from '../scoring/gather-evidence.js';
import {
  joinPacked,
  packSpeakers,
  pickPacked,
  withoutFrames,
  type PackedBand,
  type PackedSpeakers,
} from '../scoring/packed-speakers.js';
import type { Probed } from '../scoring/systems.js';
import { EMBEDDING_RULE, STATISTICS_RULE } from './fitted-rules.js';
import { strangerScale, toDeviate, type StrangerScale } from './stranger-scale.js';
import {
  allowanceOf,
  loneLevel,
  mayShareChannel,
  tailDeviate,
  type Terms,
  type ThresholdRule,
} from './threshold-rule.js';

/** More of the enrolled, or of the background, would not sharpen a threshold. */
const MOST_REFERENCES = 48;
export const MOST_REFERENCE_RECORDINGS = 10;
/** Two enrollments that only this share of strangers would match are taken for one person. */
const SAME_PERSON = tailDeviate(0.002);
/** A test this far above its other references is that person's, and says nothing of strangers. */
const OUTLIER = 4;
const LEAST_FOR_OUTLIER = 4;
/** Allowances differ by this much on one channel. Beyond it, the speaker's channel is not the reference's. */
const SAME_CHANNEL = 1.5;

/** Someone who stands for strangers: another enrolled person, or background speech, which has no name. */
export interface Reference {
  readonly name?: string;
  readonly packed: PackedSpeakers;
  readonly probed: Banded<readonly Probed[]>;
}

export interface Standard {
  readonly rule: ThresholdRule;
  readonly scale: StrangerScale;
  readonly margins?: ThresholdMargins;
}

/** References, ready for any claim. It is plain data. */
export interface Judge extends Standard {
  readonly references: readonly Reference[];
  readonly packed?: PackedSpeakers;
  readonly crossVariances: Readonly<Record<Band, number>>;
}

/** All that deciding needs, once each speaker's references are chosen. */
export type PackedJudge = Omit<Judge, 'references'>;

/** Evenly spread positions among `count`, less up to 3% at its end, so that they seldom move as a gallery grows. */
export function referencePositions(count: number): number[] {
  const length = Math.min(count, MOST_REFERENCES);
  const span = count - (count % 2 ** Math.max(0, 26 - Math.clz32(count)));
  return Array.from({ length }, (_, i) => Math.floor((i * span) / length));
}

export function referenceOf(chain: Chain, speaker: Banded<EnrollmentEvidence>, name?: string): Reference {
  const probed = mapBands(speaker, ({ evidence }) => probeAll(chain, withoutFrames(evidence)));
  return { name, packed: packSpeakers(chain, speaker, true, probed), probed };
}

function probedRows({ evidence, probes, cohort }: Probed, start: number, end: number): Probed {
  // Once there are probes, scoring needs only the counts.
  const counts = rowRange(evidenceAs('statistics', evidence).statistics.zeroth, start, end);
  const zeroth = { ...counts, data: counts.data.slice() };
  const statistics = { zeroth, first: zeroMatrix(zeroth.rows, 0), centred: true };
  return {
    evidence: { kind: 'statistics', statistics },
    probes: rowRange(probes as Matrix<FloatArray>, start, end),
    cohort: cohort && {
      means: cohort.means.subarray(start, end),
      deviations: cohort.deviations.subarray(start, end),
    },
  };
}

/** `referenceOf` each speaker, to the bit, from one product for all of them. Embeddings come one speaker at a time. */
export function referencesTogether(
  chain: Chain,
  speakers: Banded<EnrollmentEvidence>,
  names: readonly string[],
): Reference[] {
  const { evidence, starts } = speakers.own;
  if (evidence[0].kind !== 'statistics') return [referenceOf(chain, speakers, names[0])];
  const { packed, probed } = referenceOf(chain, speakers);
  return names.map((name, s) => ({
    name,
    packed: pickPacked(packed, [s]),
    probed: { own: probed.own.map((all) => probedRows(all, starts[s], starts[s + 1])) },
  }));
}

export function standardOf(recogniser: Recogniser): Standard {
  const rule = statisticsBranches(recogniser).length > 0 ? STATISTICS_RULE : EMBEDDING_RULE;
  return { rule, scale: strangerScale(recogniser.impostors), margins: recogniser.margins };
}

function deviatesOf(
  chain: Chain,
  scale: StrangerScale,
  enrolled: PackedBand['enrolled'],
  probed: readonly Probed[],
): Matrix {
  const scores = fusedScores(chain, enrolled, probed);
  return { ...scores, data: scores.data.map((score) => toDeviate(scale, score)) };
}

function conditionsAt(
  { conditions }: PackedBand,
  speaker: number,
  scale: StrangerScale,
): Float64Array | undefined {
  return (
    conditions && rowOf(conditions, speaker).map((value, k) => (k === 0 ? toDeviate(scale, value) : value))
  );
}

const meanOf = (values: ArrayLike<number>): number => sum(values) / values.length;

function varianceOf(values: readonly number[]): number {
  const mean = meanOf(values);
  let squares = 0;
  for (const value of values) squares += (value - mean) * (value - mean);
  return squares / values.length;
}

/** The speakers' mean scores against their warped copies, for each of some recordings. */
function warpScores(
  chain: Chain,
  scale: StrangerScale,
  { warped }: PackedBand,
  probed: readonly Probed[],
): Matrix | undefined {
  const copies = warped?.map((copy) => deviatesOf(chain, scale, copy, probed));
  return (
    copies && {
      ...copies[0],
      data: copies[0].data.map((_, at) => meanOf(copies.map(({ data }) => data[at]))),
    }
  );
}

/** For each speaker, each reference's recordings' scores, or undefined where that reference cannot stand for strangers. */
function crossScores(
  chain: Chain,
  { rule, scale, margins, references }: Standard & Pick<Judge, 'references'>,
  speakers: PackedSpeakers,
  names: readonly (string | undefined)[],
  band: Band,
): (Float64Array | undefined)[][] {
  const packed = inBand(speakers, band);
  const conditions = names.map((_, s) => conditionsAt(packed, s, scale));
  const columns = references.map(({ name, probed }) => {
    if (band === 'own' && probed.isNarrow?.[0]) return [];
    const scores = deviatesOf(chain, scale, packed.enrolled, inBand(probed, band));
    const warps = rule.warpWeight === 0 ? undefined : warpScores(chain, scale, packed, inBand(probed, band));
    return names.map((own, s) => {
      const level =
        loneLevel(rule, { warp: warps && meanOf(rowOf(warps, s)), conditions: conditions[s] }) +
        (margins?.lone ?? 0);
      const isSame = (name !== undefined && name === own) || meanOf(rowOf(scores, s)) > level + SAME_PERSON;
      return isSame ? undefined : rowOf(scores, s);
    });
  });
  return names.map((_, s) => columns.map((column) => column[s]));
}

export function prepareJudge(chain: Chain, standard: Standard, references: readonly Reference[]): Judge {
  const packed =
    references.length > 0 ? joinPacked(references.map((reference) => reference.packed)) : undefined;
  function crossVariance(band: Band): number {
    if (!packed || (band === 'narrow' && !packed.isNarrow)) return 1;
    const scores = crossScores(
      chain,
      { ...standard, references },
      packed,
      references.map(({ name }) => name),
      band,
    )
      .flatMap((row, r) => (band === 'own' && packed.isNarrow?.[r] ? [] : row.filter((_, o) => o !== r)))
      .flatMap((recordings) => [...(recordings ?? [])]);
    return scores.length > 1 ? varianceOf(scores) : 1;
  }
  return {
    ...standard,
    references,
    packed,
    crossVariances: { own: crossVariance('own'), narrow: crossVariance('narrow') },
  };
}

/** Some speakers and the references that stand for each one's strangers. It is plain data. */
export interface Claimants {
  readonly packed: PackedSpeakers;
  /** For each band, then each speaker. */
  readonly usable: Readonly<Record<Band, readonly (readonly number[])[]>>;
}

function allowancesOf({ rule, scale }: Standard, speakers: PackedSpeakers | undefined, band: Band): number[] {
  const packed = speakers && inBand(speakers, band);
  return Array.from({ length: packed?.enrolled[0].vectors.rows ?? 0 }, (_, s) =>
    allowanceOf(rule, packed && conditionsAt(packed, s, scale)),
  );
}

export function claimantsOf(
  chain: Chain,
  judge: Judge,
  packed: PackedSpeakers,
  names: readonly string[],
): Claimants {
  // Calibration takes its own channel's share out of the scores, so they no longer show who is on that channel.
  const mayShare = judge.margins ? () => true : mayShareChannel;
  function usableIn(band: Band): number[][] {
    const [own, others] = [packed, judge.packed].map((speakers) => allowancesOf(judge, speakers, band));
    return crossScores(chain, judge, packed, names, band).map((row, s) =>
      row.flatMap((scores, o) => (scores && mayShare(own[s], others[o], meanOf(scores)) ? o : [])),
    );
  }
  return { packed, usable: { own: usableIn('own'), narrow: packed.isNarrow ? usableIn('narrow') : [] } };
}

function withoutOutlier(scores: number[]): number[] {
  if (scores.length < LEAST_FOR_OUTLIER) return scores;
  const highest = Math.max(...scores);
  return highest - (sum(scores) - highest) / (scores.length - 1) > OUTLIER
    ? scores.filter((score) => score < highest)
    : scores;
}

/** The terms of any trial between these speakers and these tests. */
export function termsFinder(
  chain: Chain,
  judge: PackedJudge,
  { packed, usable }: Claimants,
  probedIn: (band: Band) => readonly Probed[],
): (speaker: number, test: number, band: Band) => Terms {
  const { rule, scale } = judge;
  const scored = perBand((band) => {
    const [own, others] = [inBand(packed, band), judge.packed && inBand(judge.packed, band)];
    return {
      conditions: usable[band].map((_, s) => conditionsAt(own, s, scale)),
      warps: rule.warpWeight === 0 ? undefined : warpScores(chain, scale, own, probedIn(band)),
      others: others && deviatesOf(chain, scale, others.enrolled, probedIn(band)),
      allowances: allowancesOf(judge, judge.packed, band),
    };
  });
  return (speaker, test, band) => {
    const { conditions, warps, others, allowances } = scored(band);
    const allowance = allowanceOf(rule, conditions[speaker]);
    const scores = withoutOutlier(
      others
        ? usable[band][speaker].map(
            (o) =>
              others.data[o * others.cols + test] + Math.max(0, allowance - allowances[o] - SAME_CHANNEL),
          )
        : [],
    );
    return {
      warp: warps?.data[speaker * warps.cols + test],
      conditions: conditions[speaker],
      count: scores.length,
      mean: meanOf(scores),
      variance: varianceOf(scores),
      crossVariance: judge.crossVariances[band],
    };
  };
}
