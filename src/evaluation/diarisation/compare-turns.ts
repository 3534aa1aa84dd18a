// One recording's errors, in one sweep over the times at which anything changes.
import { zeroMatrix } from '../../core/arrays/matrix.js';
import { SonorantError } from '../../core/errors.js';
import { formatCount } from '../../core/text/text.js';
import { groupBy, unionOf, type TimeSpan, type Turn } from '../../corpus/turns/turn.js';
import { bestAssignment } from './best-assignment.js';

/** Seconds of speech. Two people at once count twice. */
export interface ErrorSeconds {
  /** In the reference, within what is scored. */
  readonly speech: number;
  readonly missed: number;
  readonly falseAlarm: number;
  readonly confusion: number;
}

export interface Scoring {
  readonly collar: number;
  readonly skipOverlap: boolean;
  /** By default all of time. */
  readonly regions?: readonly TimeSpan[];
}

export interface Comparison {
  readonly seconds: ErrorSeconds;
  /** For each reference speaker who has scored speech: 1 − intersection / union with their match. */
  readonly jaccardErrors: readonly number[];
  readonly matches: readonly { readonly reference: string; readonly hypothesis: string }[];
}

/** Times are whole microseconds here, so that sums are exact and rounding leaves no slivers. */
const TICKS = 1e6;
const MOST_SPEAKER_PAIRS = 4_000_000;

/** Who is speaking at the moment, and how long each has. */
interface Side {
  readonly names: readonly string[];
  readonly active: Set<number>;
  readonly totals: Float64Array;
}

type Change = readonly [tick: number, set: Set<number>, member: number];

export function compareTurns(
  reference: readonly Turn[],
  hypothesis: readonly Turn[],
  { collar, skipOverlap, regions }: Scoring,
): Comparison {
  const changes: Change[] = [];
  function track(spans: readonly TimeSpan[], set: Set<number>, member = 0): void {
    for (const { start, end } of unionOf(spans))
      changes.push([Math.round(TICKS * start), set, member], [Math.round(TICKS * end), set, member]);
  }
  const [truth, guess] = [reference, hypothesis].map((turns): Side => {
    const speakers = groupBy(turns, (turn) => turn.speaker);
    const active = new Set<number>();
    [...speakers.values()].forEach((own, speaker) => track(own, active, speaker));
    return { names: [...speakers.keys()], active, totals: new Float64Array(speakers.size) };
  });
  if (truth.names.length * guess.names.length > MOST_SPEAKER_PAIRS) {
    throw new SonorantError('limit', {
      where: reference[0].recording,
      problem: `There are more than ${formatCount(MOST_SPEAKER_PAIRS)} pairs of speakers to match.`,
      remedy: 'Check that the names are of speakers, and not of turns.',
    });
  }
  const [inRegion, inCollar] = [new Set<number>(), new Set<number>()];
  track(regions ?? [], inRegion);
  const boundaries = reference.flatMap(({ start, end }) => (end > start ? [start, end] : []));
  track(
    boundaries.map((time) => ({ start: time - collar, end: time + collar })),
    inCollar,
  );

  const together = zeroMatrix(truth.names.length, guess.names.length);
  let [now, speech, found, paired] = [0, 0, 0, 0];
  for (const [tick, set, member] of changes.sort((a, b) => a[0] - b[0])) {
    const isLeftOut =
      (regions && inRegion.size === 0) || inCollar.size > 0 || (skipOverlap && truth.active.size > 1);
    const length = isLeftOut ? 0 : tick - now;
    if (length > 0) {
      speech += length * truth.active.size;
      found += length * guess.active.size;
      paired += length * Math.min(truth.active.size, guess.active.size);
      for (const { active, totals } of [truth, guess])
        for (const speaker of active) totals[speaker] += length;
      for (const i of truth.active)
        for (const j of guess.active) together.data[i * together.cols + j] += length;
    }
    now = tick;
    if (!set.delete(member)) set.add(member);
  }

  const speakers = Array.from(bestAssignment(together), (j, i) => {
    const shared = j < 0 ? 0 : together.data[i * together.cols + j];
    const error = shared > 0 ? 1 - shared / (truth.totals[i] + guess.totals[j] - shared) : 1;
    return { i, j, shared, error };
  }).filter(({ i }) => truth.totals[i] > 0);
  const correct = speakers.reduce((sum, { shared }) => sum + shared, 0);
  return {
    seconds: {
      speech: speech / TICKS,
      missed: (speech - paired) / TICKS,
      falseAlarm: (found - paired) / TICKS,
      confusion: (paired - correct) / TICKS,
    },
    jaccardErrors: speakers.map(({ error }) => error),
    matches: speakers
      .filter(({ shared }) => shared > 0)
      .map(({ i, j }) => ({ reference: truth.names[i], hypothesis: guess.names[j] })),
  };
}
