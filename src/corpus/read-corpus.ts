import { SonorantError } from '../core/errors.js';
import { throwIfCancelled, yieldToEvents } from '../core/work/executor.js';
import { checkChoice, checkInteger, checkNumber } from '../core/options.js';
import { files } from '../core/platform.js';
import { withColumn } from '../core/text/table.js';
import { whereIs, type Corpus, type CorpusOptions } from './corpus.js';
import { listCorpus } from './list-corpus.js';
import { columnsFromPattern } from './listing/path-pattern.js';
import { settleIds } from './listing/settle-ids.js';
import { settlePaths } from './listing/settle-paths.js';
import { settleTimes } from './listing/settle-times.js';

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

/** Each step takes seconds on millions of rows, so cancellation is checked between them. */
async function yieldOrCancel({ signal }: CorpusOptions): Promise<void> {
  await yieldToEvents();
  throwIfCancelled(signal);
}

/**
 * Reads the metadata of a corpus, and none of its audio. `path` is a folder of recordings, one recording, a
 * CSV, TSV or JSON Lines manifest, or a Kaldi, Lhotse, LJSpeech, Common Voice or Parquet corpus.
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
  table = settleTimes({ ...listing, table }, options);
  await yieldOrCancel(options);
  const ids = settleIds({ ...listing, table });
  return {
    source: path,
    kind: listing.kind,
    root,
    table: { length: table.length, columns: [ids, ...table.columns.filter(({ name }) => name !== 'id')] },
    origin: listing.origin,
    // Kaldi's commands are written for the folder in which its recipes are started.
    commandFolder: options.allowCommands ? files().path.resolve(options.root ?? '.') : undefined,
    timeAxis: options.timeAxis,
    npyRate: options.npyRate,
    maxOverrun: options.maxOverrun ?? (listing.kind === 'kaldi' ? KALDI_OVERRUN : undefined),
    channel: options.channel,
    salvage: options.salvage,
  };
}
