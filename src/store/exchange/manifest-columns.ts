import { files } from '../../core/platform.js';
import { findColumn, type Table } from '../../core/text/table.js';
import { numberedLines, withTextFile, type TextOptions } from '../../core/io/text-file.js';
import type { WorkOptions } from '../../core/work/work.js';
import { isKnownColumn, withStandardNames } from '../../corpus/csv/column-names.js';
import { readCsv } from '../../corpus/csv/csv-reader.js';
import { rowCollector } from '../../corpus/listing/listing.js';
import { readCorpus } from '../../corpus/read-corpus.js';

/** A CSV or Kaldi `utt2…` file as a table, whether or not it names any audio. */
function readPlainTable(path: string, options: TextOptions): Table | undefined {
  const kaldiColumn = /^utt2(\w+)$/.exec(files().path.basename(path))?.[1];
  if (!kaldiColumn && !/\.(csv|tsv|txt)(\.gz)?$/i.test(path)) return undefined;
  return withTextFile(path, options, (source) => {
    const rows = rowCollector(path, 'row');
    if (kaldiColumn) {
      for (const { line, text } of numberedLines(source)) {
        const [id] = text.split(/\s/, 1);
        rows.add(line, ['id', kaldiColumn], [id, text.slice(id.length).trim()]);
      }
    } else {
      const csv = readCsv(source, { isColumn: isKnownColumn });
      for (const { row, cells } of csv.rows) rows.add(row, csv.header, cells);
    }
    const { length, columns } = rows.finish().table;
    return withStandardNames({ length, columns: columns.filter(({ name }) => name !== '') });
  });
}

/** The columns to attach to imported items: any table with ids, or else any corpus. */
export async function readManifestColumns(path: string, options: WorkOptions & TextOptions): Promise<Table> {
  const table = readPlainTable(path, options);
  if (table && findColumn(table, 'id')) return table;
  // No path is opened and no command is run, so the flags that they would need are not asked for.
  return (await readCorpus(path, { ...options, allowCommands: true, timeAxis: 'first' })).table;
}
