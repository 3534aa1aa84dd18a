// From the pieces of a whole recording to each voice's turns.
import { groupBy, unionOf, type TimeSpan } from '../../corpus/turns/turn.js';
import { sum } from '../../numeric/vectors.js';
import { MASK_SECONDS } from '../detectors/energy-detector.js';
import { clusterVoices, type CountOptions } from './cluster-voices.js';
import type { Links } from './merge-groups.js';
import type { Piece } from './pieces.js';
import type { VoiceScale } from './voice-scale.js';

/** A piece in its recording's frames. Tracks are numbered within their block. */
export interface PlacedPiece extends Piece {
  readonly block: number;
}

/** One person of a recording. */
export interface Voice {
  readonly channel: number;
  /** In seconds, in order. */
  readonly turns: readonly TimeSpan[];
  /** Its pieces with no other voice in them. */
  readonly clean: readonly TimeSpan[];
}

/** Frames. The segmenter heard pieces this close in one window, so it could tell whether they are one voice. */
const LINKED_GAP = 200;
/** Frames. A turn goes on through a pause of up to this. */
const LONGEST_PAUSE = 50;
/** A voice needs this share of the speech, or else `ENOUGH_SECONDS`. Fainter ones are coughs, laughs and blends of two. */
const LEAST_SHARE = 0.01;
const ENOUGH_SECONDS = 120;

/** `reach` is in frames. */
function linksOf(pieces: readonly PlacedPiece[], reach: number): Links {
  const links = pieces.map((): Links[number][number][] => []);
  pieces.forEach((piece, i) => {
    for (let j = i + 1; j < pieces.length && pieces[j].start <= piece.end + reach; j++) {
      if (pieces[j].block !== piece.block || pieces[j].channel !== piece.channel) continue;
      const isSame = pieces[j].track === piece.track;
      links[i].push({ other: j, isSame });
      links[j].push({ other: i, isSame });
    }
  });
  return links;
}

/** Nobody overlaps themselves: a piece that is mostly overlap yields to the other, and takes its next likeliest voice. */
function separateOverlaps(
  pieces: readonly PlacedPiece[],
  links: Links,
  labels: Int32Array,
  runnersUp: Int32Array,
): void {
  pieces.forEach(({ start, end, alone }, i) => {
    const clashes = links[i].some(
      ({ other }) =>
        labels[other] === labels[i] &&
        pieces[other].alone > alone &&
        pieces[other].start < end &&
        start < pieces[other].end,
    );
    if (clashes && 2 * alone < end - start && runnersUp[i] >= 0) labels[i] = runnersUp[i];
  });
}

const inSeconds = ({ start, end }: TimeSpan): TimeSpan => ({ start: start / 100, end: end / 100 });

/** Voices in order of first appearance. `pieces` are in order of time. `areTracked` says that a segmenter made them. */
export function labelPieces(
  pieces: readonly PlacedPiece[],
  scale: VoiceScale,
  areTracked: boolean,
  options: CountOptions,
): Voice[] {
  const samples = pieces.map(({ embedding, alone, channel }) => ({
    embedding,
    channel,
    seconds: alone * MASK_SECONDS,
  }));
  const links = linksOf(pieces, areTracked ? LINKED_GAP : 0);
  const leastSeconds = Math.min(LEAST_SHARE * sum(samples.map(({ seconds }) => seconds)), ENOUGH_SECONDS);
  const { labels, runnersUp } = clusterVoices(samples, { ...options, scale, links, leastSeconds });
  separateOverlaps(pieces, links, labels, runnersUp);
  return [
    ...groupBy(
      pieces.map((piece, i) => ({ ...piece, label: labels[i] })),
      ({ label }) => label,
    ).values(),
  ].map((own) => ({
    channel: own[0].channel,
    turns: unionOf(own.map(({ start, end }) => ({ start, end: end + LONGEST_PAUSE }))).map(({ start, end }) =>
      inSeconds({ start, end: end - LONGEST_PAUSE }),
    ),
    clean: own.filter(({ start, end, alone }) => alone === end - start).map(inSeconds),
  }));
}
