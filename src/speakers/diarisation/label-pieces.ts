// From the pieces of a whole recording to each voice's turns.
import { groupBy, totalSeconds, unionOf, type TimeSpan } from '../../corpus/turns/turn.js';
import { sum } from '../../numeric/vectors.js';
import { MASK_SECONDS } from '../detectors/energy-detector.js';
import { clusterVoices, countRangeOf, type CountOptions } from './cluster-voices.js';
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
const LONGEST_PAUSE = 75;
/** A voice needs this share of the speech, or else `ENOUGH_SECONDS`. Fainter ones are coughs, laughs and blends of two. */
const LEAST_SHARE = 0.01;
const ENOUGH_SECONDS = 120;
/** Beyond so many pieces, a group's share counts and not its size: in hours, one person's moods and repeats form groups too. */
const TELLING_PIECES = 70;
/** Less may be an echo or a slip of the segmenter. */
const SURE_OVERLAP_SECONDS = 1;
/** A voice also needs more than one piece's worth, unless that is this share of the speech. */
const [ONE_PIECE_SECONDS, ONE_PIECE_SHARE] = [3.05, 0.08];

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

/** Each pair of pieces that sound at once, the less sure one first, with the frames that they share. */
function overlapsOf(
  pieces: readonly PlacedPiece[],
  links: Links,
): (TimeSpan & { weak: number; strong: number })[] {
  return pieces.flatMap((piece, weak) =>
    links[weak]
      .filter(({ other }) => (pieces[other].alone - piece.alone || other - weak) > 0)
      .map(({ other: strong }) => ({
        weak,
        strong,
        start: Math.max(piece.start, pieces[strong].start),
        end: Math.min(piece.end, pieces[strong].end),
      }))
      .filter(({ start, end }) => end > start),
  );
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
  const speech = sum(samples.map(({ seconds }) => seconds));
  const leastSeconds = Math.min(
    Math.max(LEAST_SHARE * speech, Math.min(ONE_PIECE_SECONDS, ONE_PIECE_SHARE * speech)),
    ENOUGH_SECONDS,
  );
  const repeats = Math.max(pieces.length / TELLING_PIECES, 1);
  const { labels, runnersUp, count } = clusterVoices(samples, {
    ...options,
    scale: { ...scale, repeats },
    links,
    leastSeconds,
  });

  const spans = pieces.map((piece, i) => ({ ...piece, label: labels[i] }));
  const overlaps = overlapsOf(pieces, links).sort(
    (a, b) => pieces[b.weak].alone - pieces[a.weak].alone || b.weak - a.weak,
  );
  // Much overlap with a lone voice is someone who never speaks alone.
  const isSure = totalSeconds(overlaps) * MASK_SECONDS > Math.max(SURE_OVERLAP_SECONDS, LEAST_SHARE * speech);
  const unheard = isSure && count === 1 && countRangeOf(options).most > 1 ? count : -1;
  // Nobody overlaps themselves, so there the less sure piece takes its next likeliest voice.
  for (const { weak, strong, start, end } of overlaps) {
    const piece = spans[weak];
    const label = [labels[weak], runnersUp[weak], unheard].find((one) => one >= 0 && one !== piece.label);
    if (piece.label !== spans[strong].label || label === undefined) continue;
    if (2 * piece.alone < piece.end - piece.start) piece.label = label;
    else spans.push({ ...piece, start, end, alone: 0, label });
  }
  return [
    ...groupBy(
      spans.sort((a, b) => a.start - b.start),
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
