// The people whom a recording is searched among: a list in memory, or a gallery on disk.
import type { Matrix } from '../../core/arrays/matrix.js';
import type { Speaker } from '../gallery/speaker.js';
import type { Recogniser } from '../recogniser-model.js';
import { bandOfTrial, inBand, type Band } from '../scoring/bands.js';
import { fusedScores, type Chain } from '../scoring/chain.js';
import type { PackedSpeakers } from '../scoring/packed-speakers.js';
import type { Tests } from './judge-trials.js';
import { packForScores, type People } from './references.js';

export interface Crowd extends People {
  at(position: number): Speaker;
  nameAt(position: number): string;
  /** -1 for a name that it lacks. */
  positionOf(name: string): number;
  /** Everyone in order, some at a time, for scores alone. A block may be overwritten by the next. */
  blocks(withNarrowBand: boolean): Iterable<PackedSpeakers>;
}

export function crowdOf(recogniser: Recogniser, speakers: readonly Speaker[]): Crowd {
  let positions: Map<string, number> | undefined;
  return {
    length: speakers.length,
    at: (position) => speakers[position],
    nameAt: (position) => speakers[position].name,
    positionOf: (name) => (positions ??= new Map(speakers.map((one, i) => [one.name, i]))).get(name) ?? -1,
    blocks: () => (speakers.length > 0 ? [packForScores(recogniser, speakers)] : []),
  };
}

export function joinCrowds(first: Crowd, second: Crowd): Crowd {
  const { length } = first;
  return {
    length: length + second.length,
    at: (position) => (position < length ? first.at(position) : second.at(position - length)),
    nameAt: (position) => (position < length ? first.nameAt(position) : second.nameAt(position - length)),
    positionOf: (name) =>
      second.positionOf(name) < 0 ? first.positionOf(name) : length + second.positionOf(name),
    *blocks(withNarrowBand) {
      yield* first.blocks(withNarrowBand);
      yield* second.blocks(withNarrowBand);
    },
  };
}

export function leaveOut(crowd: Crowd, names: readonly string[]): People {
  const gone = [...new Set(names.map((name) => crowd.positionOf(name)))]
    .filter((position) => position >= 0)
    .sort((a, b) => a - b);
  return {
    length: crowd.length - gone.length,
    at: (position) => crowd.at(gone.reduce((moved, skipped) => moved + Number(skipped <= moved), position)),
  };
}

export interface Match {
  readonly position: number;
  /** For each recording. */
  readonly scores: readonly number[];
  readonly total: number;
}

/** speakers × recordings, each trial in its own band. */
function scoreBlock(chain: Chain, block: PackedSpeakers, tests: Tests): Float64Array {
  const scoresIn = (band: Band): Matrix =>
    fusedScores(chain, inBand(block, band).enrolled, tests.probedIn(band));
  const { isNarrow } = tests.evidence;
  if (isNarrow?.every(Boolean)) return scoresIn('narrow').data;
  const { cols, data } = scoresIn('own');
  if (!isNarrow?.includes(1) && !block.isNarrow?.includes(1)) return data;
  return scoresIn('narrow').data.map((score, at) =>
    bandOfTrial(block, Math.floor(at / cols), tests.evidence, at % cols) === 'narrow' ? score : data[at],
  );
}

/** The `top` speakers whose scores for `count` recordings add up highest, best first. Of equals, the earlier leads. */
export function searchCrowd(
  chain: Chain,
  crowd: Crowd,
  { tests, count, top }: { readonly tests: Tests; readonly count: number; readonly top: number },
): Match[] {
  const best = (matches: Match[]): Match[] => matches.sort((a, b) => b.total - a.total).slice(0, top);
  let matches: Match[] = [];
  let [position, floor] = [0, -Infinity];
  for (const block of crowd.blocks(tests.evidence.isNarrow?.includes(1) ?? false)) {
    const scores = scoreBlock(chain, block, tests);
    for (let start = 0; start < scores.length; start += count, position++) {
      let total = 0;
      for (let test = 0; test < count; test++) total += scores[start + test];
      if (total < floor) continue;
      matches.push({ position, total, scores: [...scores.subarray(start, start + count)] });
      if (matches.length < 2 * top) continue;
      matches = best(matches);
      floor = matches[top - 1].total;
    }
  }
  return best(matches);
}
