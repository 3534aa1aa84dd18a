import { files } from '../../core/platform.js';
import { columnBuilder, findColumn, textAt, type Table, type TextColumn } from '../../core/text/table.js';
import { asText, numberedLines, type TextOptions } from '../../core/io/text-file.js';
import { indexTexts } from '../../core/text/text-index.js';
import { counted } from '../../core/text/text.js';
import { warn } from '../../core/work/work.js';
import { cellAt } from '../corpus.js';
import { badManifest, computeColumn, recipeBases, rowCollector, type Listing } from '../listing/listing.js';
import { withoutConversion } from './kaldi-pipe.js';

/** Kaldi derives these from the others. */
const DERIVED = ['spk2utt', 'utt2dur', 'utt2num_frames'];

/** The lines `key rest of line` of one file. */
function* entriesOf(
  path: string,
  options: TextOptions,
): Generator<{ line: number; key: string; value: string }> {
  const source = files().open(path);
  try {
    for (const { line, text } of numberedLines(asText(source, options))) {
      const space = text.search(/[ \t]|$/);
      yield { line, key: text.slice(0, space), value: text.slice(space).trim() };
    }
  } finally {
    source.close();
  }
}

/** A file as a look-up from key to value. */
function readMap(path: string, options: TextOptions): (key: string) => string | undefined {
  const [keys, values] = [columnBuilder('key'), columnBuilder('value')];
  const lines: number[] = [];
  for (const { line, key, value } of entriesOf(path, options)) {
    keys.push(key);
    values.push(value);
    lines.push(line);
  }
  const [keyColumn, valueColumn] = [keys.finish(), values.finish()];
  const index = indexTexts(keyColumn);
  const repeated = index.firstRows.findIndex((first, row) => first !== row);
  if (repeated >= 0) {
    const problem = `"${textAt(keyColumn, repeated)}" is a duplicate: it is also on line ${lines[index.firstRows[repeated]]}.`;
    throw badManifest(`${path}, line ${lines[repeated]}`, problem, 'Remove one of the two.');
  }
  return (key) => {
    const row = index.rowOf(key);
    return row < 0 ? undefined : textAt(valueColumn, row);
  };
}

/** The keys of a file, in its order. */
export function readKeys(path: string): TextColumn {
  const keys = columnBuilder('key');
  for (const { key } of entriesOf(path, {})) keys.push(key);
  return keys.finish();
}

/** Whether a file has a line for each of these distinct keys, and no other. */
export function listsExactly(path: string, keys: TextColumn): boolean {
  const listed = readKeys(path);
  const index = indexTexts(listed);
  return (
    listed.offsets.length === keys.offsets.length &&
    index.firstRows.every((_, row) => index.rowOf(textAt(keys, row)) >= 0)
  );
}

function audioOf(entry: string, where: string): { path: string; channel?: number } {
  if (!/\.ark:\d+$/.test(entry)) return withoutConversion(entry);
  const remedy = `Write it as the command "wav-copy ${entry} - |", and pass \`allowCommands\`.`;
  throw badManifest(where, 'The audio is inside an archive.', remedy);
}

function listRecordings(scp: string, options: TextOptions): Pick<Listing, 'table' | 'origin'> {
  const collector = rowCollector(scp, 'line');
  for (const { line, key, value } of entriesOf(scp, options)) {
    const { path, channel } = audioOf(value, `${scp}, line ${line}`);
    collector.add(line, channel === undefined ? ['id', 'path'] : ['id', 'path', 'channel'], [
      key,
      path,
      String(channel),
    ]);
  }
  return collector.finish();
}

function listSegments(
  segments: string,
  scp: string,
  options: TextOptions,
): Pick<Listing, 'table' | 'origin'> {
  const entryOf = readMap(scp, options);
  const collector = rowCollector(segments, 'line');
  const names = ['id', 'path', 'recording', 'start', 'end', 'channel'];
  for (const { line, key, value } of entriesOf(segments, options)) {
    const where = `${segments}, line ${line}`;
    const fields = value.split(/\s+/);
    if (fields.length !== 3 && fields.length !== 4) {
      throw badManifest(
        where,
        `The line has ${counted(fields.length + 1, 'field')}.`,
        'Write: utterance, recording, start and end.',
      );
    }
    const entry = entryOf(fields[0]);
    if (entry === undefined)
      throw badManifest(where, `wav.scp has no recording "${fields[0]}".`, 'Add it, or remove this line.');
    const { path, channel } = audioOf(entry, where);
    if (channel !== undefined) fields[3] = String(channel);
    collector.add(line, names.slice(0, fields.length + 2), [key, path, ...fields]);
  }
  return collector.finish();
}

/** A column from a file whose keys are the values of the column `by`. */
function joined(table: Table, by: string, path: string, name: string, options: TextOptions): TextColumn {
  const valueOf = readMap(path, options);
  let missing = 0;
  const column = computeColumn(name, table.length, (row) => {
    const value = valueOf(cellAt(table, by, row));
    if (value === undefined) missing++;
    return value ?? '';
  });
  if (missing > 0)
    warn(options, `${path} has no line for ${counted(missing, 'utterance')}, whose ${name} is left empty.`);
  return column;
}

/** A Kaldi data directory, given its `wav.scp`. `text`, `utt2NAME` and `spk2NAME` become columns. */
export function listKaldi(source: string, scp: string, options: TextOptions): Listing {
  const folder = files().path.dirname(scp);
  const inFolder = (name: string): string => files().path.join(folder, name);
  const present = files()
    .list(folder)
    .filter((name) => !DERIVED.includes(name));
  const listed = present.includes('segments')
    ? listSegments(inFolder('segments'), scp, options)
    : listRecordings(scp, options);
  let { table } = listed;
  const extras = ['utt2', 'spk2'].flatMap((prefix) =>
    present.filter((name) => name.startsWith(prefix) && /^\w{5,}$/.test(name)),
  );
  for (const file of ['utt2spk', 'text', ...extras].filter((name) => present.includes(name))) {
    const name = file === 'utt2spk' ? 'speaker' : file.replace(/^(utt|spk)2/, '');
    const by = file.startsWith('spk2') ? 'speaker' : 'id';
    if (findColumn(table, name) || !findColumn(table, by)) continue;
    table = {
      length: table.length,
      columns: [...table.columns, joined(table, by, inFolder(file), name, options)],
    };
  }
  return { source, kind: 'kaldi', table, origin: listed.origin, bases: recipeBases(scp) };
}
