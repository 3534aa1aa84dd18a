import { SonorantError } from '../core/errors.js';
import { throwIfCancelled, yieldToEvents } from '../core/work/executor.js';
import { checkChoice, checkInteger, checkNumber } from '../core/options.js';
import { files } from '../core/platform.js';
import { findColumn, withColumn, type Table } from '../core/text/table.js';
import { cellAt, countAt, whereIs, type Corpus, type CorpusOptions } from './corpus.js';
import { listCorpus } from './list-corpus.js';
import { computeColumn } from './listing/listing.js';
import { columnsFromPattern } from './listing/path-pattern.js';
import { settleIds } from './listing/settle-ids.js';
import { settlePaths } from './listing/settle-paths.js';
import { settleTimes } from './listing/settle-times.js';
import { pathsOnDisk, withOneSpelling } from './listing/unicode-forms.js';
import { noteKaldiChannel } from './formats/kaldi-channel.js';

/** The seconds that Kaldi's own `extract-segments` lets a segment overrun, so data directories rely on it. */
const KALDI_OVERRUN = 0.5;

function checkOptions({ root, timeAxis, npyRate, maxOverrun, channel }: CorpusOptions): void {
  if (timeAxis !== undefined) checkChoice('timeAxis', timeAxis, ['first', 'last']);
  if (npyRate !== undefined) checkInteger('npyRate', npyRate, 1);
  if (maxOverrun !== undefined) checkNumber('maxOverrun', maxOverrun, 0);
  if (channel !== undefined && channel !== 'mix' && !(Number.isSafeInteger(channel) && channel >= 0)) {
    const problem = `\`channel\` is ${JSON.stringify(channel)}.`;
    throw new SonorantError('bad-option', { problem, remedy: 'Give a number from 0, or "mix".' });
  }
  if (timeAxis && npyRate) {
    throw new SonorantError('bad-option', {
      problem: '`timeAxis` says that .npy files are features, and `npyRate` that they are waveforms.',
      remedy: 'Give only one.',
    });
  }
  if (root !== undefined && files().stat(root)?.kind !== 'folder') {
    const remedy = 'Give `root` the folder that holds the audio.';
    throw new SonorantError('missing-file', { where: root, problem: 'There is no such folder.', remedy });
  }
}

/** A chosen channel goes into the rows that have none, so that manifests and stores made from them keep it. */
function withChannel(table: Table, channel: CorpusOptions['channel']): Table {
  if (typeof channel !== 'number') return table;
  const cellOf = (row: number): string => cellAt(table, 'channel', row) || String(channel);
  const filled = withColumn(table, computeColumn('channel', table.length, cellOf));
  // A column of words, such as `phone`, is the user's own.
  for (let row = 0; row < table.length; row++)
    if (countAt(filled, 'channel', row) === undefined) return table;
  return filled;
}

/** Each step takes seconds on millions of rows, so cancellation is checked between them. */
async function yieldOrCancel({ signal }: CorpusOptions): Promise<void> {
  await yieldToEvents();
  throwIfCancelled(signal);
}

/**
 * Reads the metadata of a corpus. `path` is a folder of recordings, one recording, a CSV, TSV or JSON manifest,
 * or a Kaldi, Lhotse, SpeechBrain, LJSpeech, Common Voice or Parquet corpus. Audio is opened only where the
 * meaning of its times depends on it.
 *
 * @example
 * ```ts
 * import { readCorpus } from 'sonorant/corpus';
 *
 * const corpus = await readCorpus('corpus.csv');
 * console.log(corpus.table.length); // utterances
 * ```
 */
export async function readCorpus(path: string, options: CorpusOptions = {}): Promise<Corpus> {
  checkOptions(options);
  const listing = await listCorpus(path, options);
  if (listing.table.length === 0) {
    const remedy = 'Add a row for each recording.';
    throw new SonorantError('bad-data', { where: path, problem: 'The manifest lists nothing.', remedy });
  }
  await yieldOrCancel(options);
  const { root, paths } = settlePaths(listing, options);
  let table = withColumn(listing.table, paths);
  if (options.pattern !== undefined) {
    const columns = columnsFromPattern(table, options.pattern, (row) => whereIs(listing, row));
    table = columns.reduce(withColumn, table);
  }
  await yieldOrCancel(options);
  // Ids are made from the paths as they were spelt, so they are the same on every disk.
  const onDisk = listing.origin ? pathsOnDisk(paths, root) : paths;
  const corpus = {
    source: path,
    kind: listing.kind,
    root,
    origin: listing.origin,
    // Kaldi's commands are written for the folder in which its recipes are started.
    commandFolder: options.allowCommands ? files().path.resolve(options.root ?? '.') : undefined,
    timeAxis: options.timeAxis,
    npyRate: options.npyRate,
    maxOverrun: options.maxOverrun ?? (listing.kind === 'kaldi' ? KALDI_OVERRUN : undefined),
    channel: options.channel,
    salvage: options.salvage,
  };
  if ((listing.isInSamples || listing.isOfClips) && findColumn(table, 'start')) {
    const { timesFromAudio } = await import('./times-from-audio.js');
    const located = { ...corpus, table: withColumn(table, onDisk) };
    table = withColumn(await timesFromAudio(located, listing, options), paths);
  }
  table = settleTimes({ ...listing, table }, options);
  await yieldOrCancel(options);
  const ids = settleIds({ ...listing, table });
  table = withChannel(withOneSpelling(withColumn(table, onDisk)), options.channel);
  const columns = [ids, ...table.columns.filter(({ name }) => name !== 'id')];
  const settled = { ...corpus, table: { length: table.length, columns } };
  if (listing.kind === 'kaldi') noteKaldiChannel(settled, options);
  return settled;
}
