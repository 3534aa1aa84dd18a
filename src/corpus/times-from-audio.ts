// Times whose meaning only the audio can settle: those in samples, and those of clips that are already cut.
import { SonorantError } from '../core/errors.js';
import { columnOf, findColumn, withColumn, type Table } from '../core/text/table.js';
import { indexTexts } from '../core/text/text-index.js';
import { throwIfCancelled, yieldToEvents } from '../core/work/executor.js';
import { note, reportProgress, type WorkOptions } from '../core/work/work.js';
import { cellAt, recordingAt, type Corpus, type Utterance } from './corpus.js';
import { isWholeFile, parseSamples } from './formats/speechbrain.js';
import { computeColumn, renameColumn, type Listing } from './listing/listing.js';
import { areDistinct } from './listing/settle-ids.js';
import { timesOf } from './listing/read-times.js';
import { formatSeconds } from './listing/settle-times.js';
import { openUtterance } from './utterance-audio.js';

const PROBED_CLIPS = 7;
/** Nearer to the start of its source than this, a clip is about as long whether it was cut or not. */
const LEAST_TELLING_START = 0.05;
/** The seconds of context that a clip may have been cut with. */
const MOST_PADDING = 2;

/** Undefined where the input is at fault. Whoever reads that row's audio reports it. */
async function unlessBad<Result>(job: () => Promise<Result>): Promise<Result | undefined> {
  try {
    return await job();
  } catch (error) {
    if (error instanceof SonorantError) return undefined;
    throw error;
  }
}

async function rateAt(corpus: Corpus, row: number): Promise<number> {
  const reader = await openUtterance(recordingAt(corpus, row));
  reader.close();
  return reader.sampleRate;
}

/** Each row's times over its own file's rate. As in SpeechBrain, a stop that equals the start is the file's end. */
async function inSeconds(corpus: Corpus, work: WorkOptions): Promise<Table> {
  const { table } = corpus;
  const { firstRows } = indexTexts(columnOf(table, 'path'));
  const rates = new Uint32Array(table.length);
  for (let row = 0; row < table.length; row++) {
    if (firstRows[row] !== row) continue;
    await yieldToEvents();
    throwIfCancelled(work.signal);
    reportProgress(work, 'Reading sample rates', row, table.length);
    rates[row] = (await unlessBad(() => rateAt(corpus, row))) ?? 0;
  }
  reportProgress(work, 'Reading sample rates', table.length, table.length);
  // A file that cannot be read fails later, or is skipped. If none can, the first says why.
  const usual = rates.find((rate) => rate > 0) ?? (await rateAt(corpus, 0));
  const secondsAt = (name: string, row: number): string => {
    if (isWholeFile(cellAt(table, 'start', row), cellAt(table, 'end', row))) return '';
    return formatSeconds(parseSamples(cellAt(table, name, row)) / (rates[firstRows[row]] || usual));
  };
  note(
    work,
    `${corpus.source}: start and stop count samples, as in SpeechBrain, and were turned into seconds.`,
  );
  return [
    computeColumn('start', table.length, (row) => secondsAt('start', row)),
    computeColumn('end', table.length, (row) =>
      secondsAt('end', row) === (secondsAt('start', row) || undefined) ? '-1' : secondsAt('end', row),
    ),
  ].reduce(withColumn, table);
}

/** A recording's channels, and its length in seconds if that is under `limit`. No more of it is decoded. */
async function measureUpTo(
  recording: Utterance,
  limit: number,
): Promise<{ seconds?: number; channels: number }> {
  const reader = await openUtterance(recording);
  try {
    let seconds = 0;
    for await (const [samples] of reader.chunks()) {
      seconds += samples.length / reader.sampleRate;
      if (seconds >= limit) return { channels: reader.channelCount };
    }
    return { seconds, channels: reader.channelCount };
  } finally {
    reader.close();
  }
}

/** A clip that is already cut lasts `end - start`, and a recording that holds the segment at least `end`. */
async function withSourceTimes(corpus: Corpus, listing: Listing, work: WorkOptions): Promise<Table> {
  const { table } = corpus;
  const isEmbedded = findColumn(table, 'parquet_row') !== undefined;
  if (!isEmbedded && !areDistinct(columnOf(table, 'path'))) return table;
  const { starts, ends, durations, secondsAt } = timesOf({ ...listing, table });
  // Each clip that seems cut adds one to `votes`, and each other takes one away.
  let [probed, votes, mostChannels] = [0, 0, 0];
  for (let row = 0; row < table.length && probed < PROBED_CLIPS; row++) {
    const start = secondsAt(starts, row) ?? 0;
    const span = (secondsAt(ends, row) ?? start + (secondsAt(durations, row) ?? 0)) - start;
    // With no end to compare, only a clip that is over before its start is known to be cut.
    const isOpen = isEmbedded && !ends && !durations;
    if (start < LEAST_TELLING_START || (span <= 0 && !isOpen)) continue;
    throwIfCancelled(work.signal);
    const limit = isOpen ? start : span + Math.min(start / 2, MOST_PADDING);
    const clip = await unlessBad(() => measureUpTo(recordingAt(corpus, row), limit));
    probed++;
    if (!clip) continue;
    // A listed file that is far too short shows a mistake in the times, such as milliseconds.
    votes += clip.seconds !== undefined && (isEmbedded || clip.seconds > span / 2) ? 1 : -1;
    mostChannels = Math.max(mostChannels, clip.channels);
  }
  if (votes <= 0) return table;
  note(
    work,
    `${corpus.source}: its clips are already cut, so their times are kept as source_start and source_end.`,
  );
  return ['start', 'end', ...(mostChannels === 1 ? ['channel'] : [])].reduce(
    (renamed, name) => renameColumn(renamed, name, `source_${name}`),
    table,
  );
}

/** The table with `start` and `end` in seconds of each row's own audio, or under other names if they are not. */
export function timesFromAudio(corpus: Corpus, listing: Listing, work: WorkOptions): Promise<Table> {
  return listing.isInSamples ? inSeconds(corpus, work) : withSourceTimes(corpus, listing, work);
}
