// Loaded only when a Parquet file is met.
import { parquetMetadataAsync, parquetReadObjects, parquetSchema } from 'hyparquet';
import type { AsyncBuffer, FileMetaData, SchemaTree } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { messageOf, SonorantError } from '../../core/errors.js';
import { files } from '../../core/platform.js';
import { badManifest } from '../listing/listing.js';

export interface ParquetFile {
  readonly metadata: FileMetaData;
  /** The column of audio files: Hugging Face's `{ bytes, path }`, or plain binary. */
  readonly audio: SchemaTree | undefined;
  read(
    metadata: FileMetaData,
    options: { columns?: string[]; rowStart: number; rowEnd: number; utf8: boolean },
  ): Promise<Record<string, unknown>[]>;
}

function isBinary({ element }: SchemaTree): boolean {
  return element.type === 'BYTE_ARRAY' && !element.converted_type && !element.logical_type;
}

function audioColumnOf(metadata: FileMetaData): SchemaTree | undefined {
  const holdsBytes = (child: SchemaTree): boolean => child.element.name === 'bytes' && isBinary(child);
  const binary = parquetSchema(metadata).children.filter(
    (column) => isBinary(column) || column.children.some(holdsBytes),
  );
  return (
    binary.find(({ element }) => /audio|wav|speech|flac|mp3|ogg|bytes/i.test(element.name)) ??
    binary.find(({ children }) => children.length > 0)
  );
}

/** Runs a job on a Parquet file, turning whatever the parser throws into an error that names the file. */
export async function withParquet<Result>(
  path: string,
  job: (file: ParquetFile) => Promise<Result>,
): Promise<Result> {
  const source = files().open(path);
  const file: AsyncBuffer = {
    byteLength: source.size,
    slice: (start, end = source.size) => new Uint8Array(source.read(start, end - start)).buffer,
  };
  try {
    const metadata = await parquetMetadataAsync(file);
    return await job({
      metadata,
      audio: audioColumnOf(metadata),
      read: (view, options) => parquetReadObjects({ file, metadata: view, compressors, ...options }),
    });
  } catch (error) {
    if (error instanceof SonorantError) throw error;
    throw badManifest(path, `The Parquet file cannot be read (${messageOf(error)}).`, 'Replace the file.');
  } finally {
    source.close();
  }
}

/** The first row of each row group, and the one after its last. */
export function rowGroupsOf(metadata: FileMetaData): { rowStart: number; rowEnd: number }[] {
  let rowEnd = 0;
  return metadata.row_groups.map((group) => ({
    rowStart: rowEnd,
    rowEnd: (rowEnd += Number(group.num_rows)),
  }));
}

/** Parquet is read a row group at a time, so the last one is kept for the rows that follow. */
let kept: { version: string; rowStart: number; cells: unknown[] } | undefined;

/** The audio file in one row. */
export async function embeddedAudio(path: string, row: number): Promise<Uint8Array> {
  const version = JSON.stringify([path, files().stat(path)]);
  let group = kept;
  if (group?.version !== version || row < group.rowStart || row >= group.rowStart + group.cells.length) {
    group = kept = await withParquet(path, async (file) => {
      const range = rowGroupsOf(file.metadata).find(({ rowEnd }) => row < rowEnd);
      const name = file.audio?.element.name;
      if (!range || name === undefined) return { version, rowStart: row, cells: [] };
      const records = await file.read(file.metadata, { ...range, columns: [name], utf8: false });
      return { version, rowStart: range.rowStart, cells: records.map((record) => record[name]) };
    });
  }
  const cell = group.cells[row - group.rowStart];
  const bytes = cell instanceof Uint8Array ? cell : (cell as { bytes?: unknown } | undefined)?.bytes;
  if (bytes instanceof Uint8Array) return bytes;
  throw badManifest(
    path,
    `Row ${row + 1} holds no audio.`,
    'Export the data set again with its audio embedded.',
  );
}
