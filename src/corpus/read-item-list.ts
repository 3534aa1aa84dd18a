// Jobs that open no audio need only ids and columns, which a store or a bare list has too.
import { numberedLines, withTextFile, type TextSource } from '../core/io/text-file.js';
import { files } from '../core/platform.js';
import { findColumn, tableFromColumns } from '../core/text/table.js';
import type { WorkEvent } from '../core/work/work.js';
import { isStore } from '../store/description.js';
import { openStore } from '../store/open-store.js';
import type { Store } from '../store/store.js';
import type { Corpus, CorpusOptions } from './corpus.js';
import { isKnownColumn, withStandardNames } from './csv/column-names.js';
import { readCsv } from './csv/csv-reader.js';
import { listCsv } from './formats/csv-manifest.js';
import { badManifest, rowCollector, type Listing } from './listing/listing.js';
import { settleIds } from './listing/settle-ids.js';
import { settleTimes } from './listing/settle-times.js';
import { readCorpus } from './read-corpus.js';

const TABLE_NAME = /\.(csv|tsv|txt|list|lst|ids)(\.gz)?$/i;

/** A store's ids and columns. Its paths are as its manifest had them, and resolve from nowhere. */
export function listOfStore({ path, table }: Store): Corpus {
  return { source: path, kind: 'csv', root: '', table };
}

/** A table of ids with no column of paths, or ids alone with no header. Undefined for any other file. */
function listWithoutPaths(source: TextSource): Listing | undefined {
  const { header } = readCsv(source, { isColumn: isKnownColumn });
  const named = withStandardNames(tableFromColumns(Object.fromEntries(header.map((name) => [name, []]))));
  if (findColumn(named, 'path')) return undefined;
  if (findColumn(named, 'id')) return listCsv(source);
  if (header.length > 1) return undefined;
  const ids = rowCollector(source.name, 'line');
  for (const { line, text } of numberedLines(source))
    if (!text.startsWith('#')) ids.add(line, ['id'], [text]);
  return { source: source.name, kind: 'csv', bases: [], ...ids.finish() };
}

/**
 * The ids and columns of any corpus, of a store, of a table with an `id` column, or of a text file with an id on
 * each line. No audio is looked for, so the result may have no usable `path`.
 */
export async function readItemList(path: string, options: CorpusOptions = {}): Promise<Corpus> {
  if (isStore(path)) return { ...listOfStore(openStore(path)), source: path };
  const isTable = TABLE_NAME.test(path) && files().stat(path)?.kind === 'file';
  // What is said about the file's encoding waits, since `readCorpus` may say it again.
  const events: WorkEvent[] = [];
  const held = { ...options, onEvent: (event: WorkEvent) => void events.push(event) };
  const listing = isTable ? withTextFile(path, held, listWithoutPaths) : undefined;
  if (!listing) {
    // No file is opened and no command is run, so the options that they would need are not asked for.
    const timeAxis = options.npyRate ? undefined : 'first';
    const corpus = await readCorpus(path, { ...options, allowCommands: true, timeAxis });
    return { ...corpus, commandFolder: undefined, timeAxis: options.timeAxis };
  }
  for (const event of events) options.onEvent?.(event);
  if (listing.table.length === 0)
    throw badManifest(path, 'The manifest lists nothing.', 'Add a row for each id.');
  settleIds(listing);
  return {
    source: path,
    kind: 'csv',
    root: '',
    table: settleTimes(listing, options),
    origin: listing.origin,
  };
}
