import { indexRange, keyedRandom, sampleDistinct } from '../../core/random.js';

/** Each token's labels, as codes from 0. */
export interface AbxLabels {
  /** What A and X share and B lacks. */
  readonly on: Int32Array;
  /** What A and B share. X shares it too, unless the test is across it. */
  readonly speaker: Int32Array;
  /** What all three share. */
  readonly context: Int32Array;
  readonly across: boolean;
}

export interface AbxSubsampling {
  /** The most tokens that play A, B or X in a cell. ZeroSpeech 2021 takes 10. By default all do. */
  readonly maxTokens?: number;
  /** The most values of the `across` column that X takes for one A. ZeroSpeech 2021 takes 5. By default all. */
  readonly maxAcross?: number;
  readonly seed?: number;
}

/** Tokens that share all three labels: positions `start` to `end` in the groups' order. */
export interface TokenGroup {
  readonly on: number;
  readonly speaker: number;
  readonly context: number;
  readonly start: number;
  readonly end: number;
}

/** The cells that share an A and an X: one for each of the `rivals` other than A, as B. */
export interface AbxRow {
  readonly a: TokenGroup;
  readonly x: TokenGroup;
  /** All groups of A's speaker and context, A included. They are consecutive in the order. */
  readonly rivals: readonly TokenGroup[];
}

export interface AbxPlan {
  /** The tokens that take part, group after group. */
  readonly order: Uint32Array;
  /** How many costs the rows need: from each X to each token of its rivals. */
  readonly pairs: number;
  /** Ordered by A's category. */
  rows(): Generator<AbxRow>;
}

/** Sorts tokens into groups, and keeps a seeded sample of each. */
export function groupTokens(
  { on, speaker, context }: Omit<AbxLabels, 'across'>,
  { maxTokens = Infinity, seed = 0 }: AbxSubsampling,
): { order: Uint32Array; groups: TokenGroup[] } {
  const compare = (a: number, b: number): number =>
    context[a] - context[b] || speaker[a] - speaker[b] || on[a] - on[b];
  const sorted = indexRange(on.length).sort((a, b) => compare(a, b) || a - b);
  const order = new Uint32Array(sorted.length);
  const groups: TokenGroup[] = [];
  let kept = 0;
  for (let start = 0, end = 0; start < sorted.length; start = end) {
    const token = sorted[start];
    while (end < sorted.length && compare(token, sorted[end]) === 0) end++;
    let members = sorted.subarray(start, end);
    if (members.length > maxTokens) {
      const drawn = sampleDistinct(members.length, maxTokens, keyedRandom(seed, 'abx tokens', groups.length));
      members = Uint32Array.from(drawn, (at) => members[at]);
    }
    order.set(members, kept);
    const labels = { on: on[token], speaker: speaker[token], context: context[token] };
    groups.push({ ...labels, start: kept, end: (kept += members.length) });
  }
  return { order: order.slice(0, kept), groups };
}

/** For each group, in the order of `compare`, the list of all groups that compare equal to it. */
function peersOf(
  groups: TokenGroup[],
  compare: (a: TokenGroup, b: TokenGroup) => number,
): Map<TokenGroup, TokenGroup[]> {
  const peers = new Map<TokenGroup, TokenGroup[]>();
  let run: TokenGroup[] = [];
  for (const group of [...groups].sort(compare)) {
    if (run.length > 0 && compare(run[0], group) !== 0) run = [];
    run.push(group);
    peers.set(group, run);
  }
  return peers;
}

/** Finds the cells of an ABX test, without listing them or their triplets. */
export function planAbx(labels: AbxLabels, subsampling: AbxSubsampling): AbxPlan {
  const { maxAcross = Infinity, seed = 0 } = subsampling;
  const { order, groups } = groupTokens(labels, subsampling);
  const rivalsOf = peersOf(groups, (a, b) => a.context - b.context || a.speaker - b.speaker);
  const matchesOf = peersOf(groups, (a, b) => a.on - b.on || a.context - b.context);

  function choicesOfX(a: TokenGroup, matches: TokenGroup[]): TokenGroup[] {
    if (!labels.across) return a.end - a.start > 1 ? [a] : [];
    if (matches.length - 1 <= maxAcross) return matches.filter((x) => x !== a);
    const drawn = sampleDistinct(matches.length, maxAcross + 1, keyedRandom(seed, 'abx across', a.start));
    return drawn
      .map((at) => matches[at])
      .filter((x) => x !== a)
      .slice(0, maxAcross);
  }

  // Counted without going through the rows, which can be as many as the groups squared.
  const tokensIn = (some: TokenGroup[]): number =>
    some.reduce((total, { start, end }) => total + end - start, 0);
  let [pairs, matchingTokens] = [0, 0];
  for (const [a, matches] of matchesOf) {
    if (a === matches[0]) matchingTokens = tokensIn(matches);
    const rivals = rivalsOf.get(a) ?? [];
    if (rivals.length < 2) continue;
    const takesAll = labels.across && matches.length - 1 <= maxAcross;
    const xs = takesAll ? matchingTokens - tokensIn([a]) : tokensIn(choicesOfX(a, matches));
    pairs += xs * (rivals[rivals.length - 1].end - rivals[0].start);
  }

  return {
    order,
    pairs,
    *rows() {
      for (const [a, matches] of matchesOf) {
        const rivals = rivalsOf.get(a) ?? [];
        if (rivals.length > 1) for (const x of choicesOfX(a, matches)) yield { a, x, rivals };
      }
    },
  };
}
