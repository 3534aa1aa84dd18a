// Long recordings and their turns, to a corpus of utterances by one speaker each.
import { SonorantError } from '../../core/errors.js';
import { checkNumber } from '../../core/options.js';
import { columnTexts, withColumn } from '../../core/text/table.js';
import { counted, formatDuration, listSome } from '../../core/text/text.js';
import { reportProgress, runInOrder, warn, type WorkOptions } from '../../core/work/work.js';
import { cellAt, selectUtterances, utteranceAt, type Corpus } from '../corpus.js';
import { computeColumn } from '../listing/listing.js';
import { formatSeconds } from '../listing/settle-times.js';
import { cutTurnsTask, type LeftOut } from './cut-turns.js';
import { matchRecordings } from '../turns/match-recordings.js';
import { checkTurns, toMillisecond, totalSeconds, type Turn } from '../turns/turn.js';

export interface SegmentLengths {
  /** The shortest utterance, in seconds. Default 1. */
  readonly minSeconds?: number;
  /** The longest. Default 15. */
  readonly maxSeconds?: number;
  /** A speaker's turns are joined across pauses of up to this many seconds. Default 0.5. */
  readonly maxPause?: number;
}

export interface SegmentTurnsOptions extends SegmentLengths, WorkOptions {
  /** The names that mean one person in every recording, or true for all. Others get their recording's id in front. */
  readonly sharedNames?: boolean | readonly string[];
}

export interface SegmentedTurns {
  readonly corpus: Corpus;
  /** The length of all its utterances. */
  readonly seconds: number;
  readonly leftOut: LeftOut;
}

/** Beside `recording`, this column tells `clusterSpeakers` which utterances are already known to be of one voice. */
export const LOCAL_SPEAKER = 'local_speaker';

/** These describe the whole recording, so they would be wrong for a part of it. */
const WHOLE_ONLY = /^(text|raw_text|duration)$/i;

export function checkedLengths(given: SegmentLengths): Required<SegmentLengths> {
  const maxSeconds = checkNumber(
    '`maxSeconds`',
    given.maxSeconds ?? Math.max(15, 2 * (given.minSeconds ?? 0)),
    0.1,
  );
  const minSeconds = checkNumber(
    '`minSeconds`',
    given.minSeconds ?? Math.min(1, maxSeconds / 2),
    0,
    maxSeconds,
  );
  return { minSeconds, maxSeconds, maxPause: checkNumber('`maxPause`', given.maxPause ?? 0.5, 0) };
}

function corpusOf(
  corpus: Corpus,
  pieces: readonly (Turn & { row: number })[],
  sharedNames: boolean | readonly string[],
): Corpus {
  const { table } = corpus;
  const shared = new Set(typeof sharedNames === 'boolean' ? [] : sharedNames);
  const parent = (name: string, i: number): string => cellAt(table, name, pieces[i].row);
  const time = (i: number, seconds: number): string => formatSeconds(Number(parent('start', i)) + seconds);
  // A manifest has no other place for the channel that was chosen for the whole corpus.
  const chosen = typeof corpus.channel === 'number' ? String(corpus.channel) : '';
  const digits = (seconds: number): string => String(Math.round(1000 * seconds)).padStart(8, '0');
  const cells: Record<string, (piece: Turn, i: number) => string> = {
    id: ({ start, end, channel }, i) =>
      `${parent('id', i)}${channel === undefined ? '' : `-c${channel}`}-${digits(start)}-${digits(end)}`,
    // With its own slashes escaped, no name can run into another recording's id.
    speaker: ({ speaker }, i) =>
      sharedNames === true || shared.has(speaker)
        ? speaker
        : `${parent('id', i)}/${speaker.replace(/[%/]/g, encodeURIComponent)}`,
    start: ({ start }, i) => time(i, start),
    end: ({ end }, i) => time(i, end),
    ...((chosen !== '' || pieces.some(({ channel }) => channel !== undefined)) && {
      channel: ({ channel }: Turn, i: number) => String(channel ?? (parent('channel', i) || chosen)),
    }),
    recording: (_, i) => parent('recording', i) || parent('id', i),
    [LOCAL_SPEAKER]: ({ speaker }) => speaker,
  };
  const kept = { length: table.length, columns: table.columns.filter(({ name }) => !WHOLE_ONLY.test(name)) };
  const parents = selectUtterances(
    { ...corpus, table: kept },
    pieces.map(({ row }) => row),
  );
  const columns = Object.entries(cells).map(([name, cellOf]) =>
    computeColumn(name, pieces.length, (i) => cellOf(pieces[i], i)),
  );
  return { ...parents, table: columns.reduce(withColumn, parents.table) };
}

/**
 * Cuts long recordings into utterances by one speaker each, at pauses, leaving overlap out. A turn's `recording` is
 * the id of a row, and its times count from that row's start. The result points into the same audio files.
 *
 * @example
 * ```ts
 * import { readCorpus, segmentTurns, utteranceAt, writeManifest } from 'sonorant/corpus';
 *
 * const recordings = await readCorpus('recordings');
 * const turns = [{ recording: utteranceAt(recordings, 0).id, speaker: 'Anna', start: 0, end: 1.5 }];
 * const { corpus } = await segmentTurns(recordings, turns, { minSeconds: 0.5 });
 * writeManifest('utterances.csv', corpus);
 * ```
 */
export async function segmentTurns(
  corpus: Corpus,
  turns: readonly Turn[],
  options: SegmentTurnsOptions = {},
): Promise<SegmentedTurns> {
  const lengths = checkedLengths(options);
  checkTurns(turns);
  const ids = columnTexts(corpus.table, 'id');
  const turnsOf = matchRecordings(turns, ids, ['the turns', corpus.source], options);
  const lacking = ids.filter((id) => !turnsOf.has(id)).map((id) => `"${id}"`);
  if (lacking.length > 0)
    warn(options, `Left out ${counted(lacking.length, 'recording')} with no turns: ${listSome(lacking)}.`);
  const rows = ids.flatMap((id, row) => (turnsOf.has(id) ? [row] : []));
  const inputs = rows.map((row) => ({
    utterance: utteranceAt(corpus, row),
    turns: turnsOf.get(ids[row]) ?? [],
    ...lengths,
  }));

  const pieces: (Turn & { row: number })[] = [];
  const leftOut = { overlap: 0, tooShort: 0, pastEnd: 0 };
  let done = 0;
  for await (const cut of runInOrder(cutTurnsTask, inputs, options)) {
    for (const piece of cut.pieces) pieces.push({ ...piece, row: rows[done] });
    for (const why of ['overlap', 'tooShort', 'pastEnd'] as const)
      leftOut[why] = toMillisecond(leftOut[why] + cut.leftOut[why]);
    reportProgress(options, 'Cutting', ++done, rows.length);
  }
  if (leftOut.pastEnd > 0.1)
    warn(
      options,
      `${formatDuration(leftOut.pastEnd)} of turns lie past the end of the audio. Check that they belong to it.`,
    );
  if (pieces.length > 0)
    return {
      corpus: corpusOf(corpus, pieces, options.sharedNames ?? false),
      seconds: toMillisecond(totalSeconds(pieces)),
      leftOut,
    };
  throw new SonorantError('bad-data', {
    where: corpus.source,
    problem: `Nobody speaks alone for ${lengths.minSeconds} s.`,
    remedy: 'Check that the recordings hold speech, or lower `minSeconds`.',
  });
}
