// What ISV and JFA training share: statistics by speaker, and the posterior of the diagonal term.
import type { Matrix } from '../../core/arrays/matrix.js';
import { counted } from '../../core/text/text.js';
import { warn } from '../../core/work/work.js';
import { checkStartUbm, startingLoadings, supportedRank } from '../factors/starting-loadings.js';
import { bytesPerRow, type Sums } from '../factors/subspace.js';
import type { FactorOptions } from '../factors/train-subspace.js';
import type { Gmm } from '../gmm/gmm.js';
import { groupCount, joinGroups, type Groups } from '../groups.js';
import { checkSpeakers, itemsBySpeaker, type SpeakerLabels } from '../speaker-labels.js';
import { openStatistics, type OpenStatistics, type StatisticsSource } from '../statistics/statistics-data.js';
import {
  checkDiagonal,
  checkDiagonalUbm,
  diagonalPrecision,
  relevanceDiagonal,
  type DiagonalTerm,
  type Jfa,
} from './jfa.js';

/** Options that ISV and JFA share. */
export interface SessionOptions extends FactorOptions {
  /** The diagonal background model that the statistics were computed under. */
  readonly ubm: Gmm;
  /** `speaker` by default. */
  readonly speakers?: SpeakerLabels;
  /** Sets D to sqrt(Σ / relevance), where ISV leaves it and JFA starts. 4 by default. */
  readonly relevance?: number;
  /** A model, or parts of one, to go on from. */
  readonly start?: Partial<Omit<Jfa, 'kind'>>;
}

export interface Sessions {
  readonly statistics: OpenStatistics;
  readonly groups: Groups;
  readonly channelLoadings: Matrix;
  readonly diagonal: Float64Array;
}

export const DEFAULT_RELEVANCE = 4;
const DEFAULT_CHANNEL_RANK = 50;
/** A speaker's statistics are in memory together, up to this much. */
const MOST_SPEAKER_BYTES = 256 << 20;

function divideLarge(speakers: readonly Uint32Array[], options: SessionOptions): Groups {
  const most = Math.max(Math.floor(MOST_SPEAKER_BYTES / bytesPerRow(options.ubm.means, 0)), 4);
  const large = speakers.filter((rows) => rows.length > most).length;
  if (large > 0)
    warn(
      options,
      `Trained ${counted(large, 'speaker')} with over ${counted(most, 'recording')} as several each.`,
    );
  return joinGroups(
    speakers.flatMap((rows) => {
      const parts = Math.ceil(rows.length / most);
      const edge = (part: number): number => Math.round((part * rows.length) / parts);
      return Array.from({ length: parts }, (_, part) => rows.subarray(edge(part), edge(part + 1)));
    }),
  );
}

/** The checked data, and the starting U and D. `rank` is U's, under the name of its option. */
export function openSessions(
  model: 'ISV' | 'JFA',
  source: StatisticsSource,
  [rankName, rank]: readonly [string, number | undefined],
  options: SessionOptions,
): Sessions {
  const { ubm, start, seed, relevance } = options;
  const identity = checkDiagonalUbm(ubm);
  checkStartUbm(start, identity);
  const statistics = openStatistics(source, identity, options);
  const speakers = itemsBySpeaker(statistics, options.speakers, statistics.hasSpeech, options);
  checkSpeakers(model, speakers, model === 'JFA' ? 2 : 1);
  const groups = divideLarge(speakers, options);
  const most = Math.min(groups.rows.length - groupCount(groups), ubm.means.data.length);
  const reason = `this UBM and ${counted(groups.rows.length, 'recording')} of ${counted(speakers.length, 'speaker')}`;
  const channelLoadings = startingLoadings(
    ubm,
    { name: 'channelLoadings', given: start?.channelLoadings, rank, seed },
    options,
    () => supportedRank(rankName, rank ?? DEFAULT_CHANNEL_RANK, most, reason, options),
  );
  const given = relevance === undefined ? start?.diagonal : undefined;
  if (given) checkDiagonal(given, ubm, 'start.diagonal');
  const diagonal = given ? Float64Array.from(given) : relevanceDiagonal(ubm, relevance ?? DEFAULT_RELEVANCE);
  return { statistics, groups, channelLoadings, diagonal };
}

/** How much D raises the log-likelihood of the rows, given the posterior means of their z. */
export function diagonalGain(term: DiagonalTerm, { zeroth }: Sums, z: Matrix): number {
  const dimensions = z.cols / zeroth.cols;
  let gain = 0;
  for (let part = 0, cell = 0; part < zeroth.data.length; part++) {
    // Multiply the precisions together first, to take fewer logarithms.
    let product = 1;
    for (let d = 0, at = cell % z.cols; d < dimensions; d++, at++, cell++) {
      const precision = diagonalPrecision(term, at, zeroth.data[part]);
      gain += precision * z.data[cell] * z.data[cell];
      product *= precision;
      if (product < 1e200 && d + 1 < dimensions) continue;
      gain -= Math.log(product);
      product = 1;
    }
  }
  return gain / 2;
}
