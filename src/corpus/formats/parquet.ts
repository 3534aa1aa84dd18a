import type { FileMetaData, SchemaTree } from 'hyparquet';
import { throwIfCancelled } from '../../core/work/executor.js';
import { files } from '../../core/platform.js';
import { findColumn, withColumn, type Table } from '../../core/text/table.js';
import type { WorkOptions } from '../../core/work/work.js';
import { withStandardNames } from '../csv/column-names.js';
import { computeColumn, rowCollector, type Listing } from '../listing/listing.js';
import { stemOf } from '../listing/path-pattern.js';
import { areDistinct, withoutRepeatedIds } from '../listing/settle-ids.js';
import { withSlashes } from '../listing/settle-paths.js';
import { cellAt } from '../corpus.js';
import { cellOf, fieldsOf } from './json-records.js';
import { rowGroupsOf, withParquet } from './parquet-file.js';

/** The column of audio bytes, which may lie inside another. */
const bytesColumnOf = (audio: SchemaTree): SchemaTree =>
  audio.children.find(({ element }) => element.name === 'bytes') ?? audio;

/** Whether the audio is really in the file. Hugging Face leaves the bytes out when it lists local paths. */
function holdsAudio(metadata: FileMetaData, audio: SchemaTree): boolean {
  const path = bytesColumnOf(audio).path.join();
  return metadata.row_groups.some(({ columns, num_rows }) =>
    columns.some(
      ({ meta_data }) =>
        meta_data?.path_in_schema.join() === path && meta_data.statistics?.null_count !== num_rows,
    ),
  );
}

/** The file as if it had no audio bytes, so that listing it reads none. */
function withoutBytes(metadata: FileMetaData, audio: SchemaTree): FileMetaData {
  const dropped = audio.children.length > 1 ? bytesColumnOf(audio) : audio;
  const parent = dropped === audio ? metadata.schema[0] : audio.element;
  const gone = [dropped, ...dropped.children].map(({ element }) => element);
  const path = bytesColumnOf(audio).path.join();
  return {
    ...metadata,
    schema: metadata.schema
      .filter((element) => !gone.includes(element))
      .map((element) =>
        element === parent ? { ...element, num_children: (element.num_children ?? 1) - 1 } : element,
      ),
    row_groups: metadata.row_groups.map((group) => ({
      ...group,
      columns: group.columns.filter(({ meta_data }) => meta_data?.path_in_schema.join() !== path),
    })),
  };
}

/** Hugging Face stores a class as a number, and its name in the file's metadata. */
function classNames(metadata: FileMetaData, column: string): unknown {
  const text = metadata.key_value_metadata?.find(({ key }) => key === 'huggingface')?.value ?? '{}';
  return fieldsOf(fieldsOf(fieldsOf(fieldsOf(JSON.parse(text)).info).features)[column]).names;
}

/** Ids from the names that the embedded files once had, if those tell them apart. */
function withFileIds(table: Table): Table {
  const ids = computeColumn('id', table.length, (row) =>
    stemOf(withSlashes(cellAt(table, 'original_path', row))),
  );
  return areDistinct(ids) && !findColumn(table, 'id') ? withColumn(table, ids) : table;
}

/** Parquet files below `folder`, with their audio embedded or listed by path. */
export async function listParquet(
  source: string,
  folder: string,
  names: readonly string[],
  work: WorkOptions,
): Promise<Listing> {
  const collector = rowCollector(source, 'row');
  let count = 0;
  for (const name of names) {
    await withParquet(files().path.join(folder, name), async (file) => {
      const { metadata, audio } = file;
      const view = audio ? withoutBytes(metadata, audio) : metadata;
      const embedded = audio && holdsAudio(metadata, audio);
      const classes = new Map(
        view.schema.map((element) => [element.name, classNames(metadata, element.name)]),
      );
      for (const range of rowGroupsOf(metadata)) {
        throwIfCancelled(work.signal);
        const records = view.schema.length > 1 ? await file.read(view, { ...range, utf8: true }) : [];
        for (let row = range.rowStart; row < range.rowEnd; row++) {
          const cells = new Map<string, string>(
            embedded
              ? [
                  ['path', name],
                  ['parquet_row', String(row)],
                ]
              : [],
          );
          for (const [key, value] of Object.entries(records[row - range.rowStart] ?? {})) {
            const known = classes.get(key);
            const cell = cellOf(
              Array.isArray(known) && value !== null ? (known[Number(value)] ?? value) : value,
            );
            const isPath = key === 'path' || key === audio?.element.name;
            if (cell !== '' || !isPath) cells.set(isPath ? (embedded ? 'original_path' : 'path') : key, cell);
          }
          collector.add(++count, [...cells.keys()], [...cells.values()]);
        }
      }
    });
  }
  const { table, origin } = collector.finish();
  const named = withFileIds(withoutRepeatedIds(withStandardNames(table), source, work));
  return { source, kind: 'parquet', table: named, origin, bases: [folder], isOfClips: true };
}
