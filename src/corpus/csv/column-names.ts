import { columnOf, findColumn, type Table, type TextColumn } from '../../core/text/table.js';
import { plainName } from './csv-reader.js';

/** Each of our columns, with the names that other tools give it, in order of preference. */
const SYNONYMS: Readonly<Record<string, string>> = {
  id: 'utteranceid uttid utt segmentid clipid',
  path:
    'filepath audiofilepath audiopath wavpath wavfilename audiofilename audiofile wavfile ' +
    'filename fname file wav audio',
  speaker: 'speakerid spkid spk speakername talker clientid',
  label: 'class classname category',
  text: 'transcript transcription sentence',
  start:
    'starttime starts startsec startseconds begin onset offset starttimes begintime begintimes begins beginsec',
  end: 'endtime ends endsec endseconds stop endtimes stoptime',
  channel: '',
  recording: 'recordingid',
};

const NAMES = Object.entries(SYNONYMS).map(([name, others]) => [name, ...others.split(' ').filter(Boolean)]);
const OURS_BY_NAME = new Map(NAMES.flatMap((names) => names.map((name) => [name, names[0]])));

/** Whether a name, as `plainName` gives it, means one of our columns. */
export function isKnownColumn(name: string): boolean {
  return OURS_BY_NAME.has(name);
}

/** The table with its best candidate for each of our columns renamed. Other columns keep their names. */
export function withStandardNames(table: Table): Table {
  const plain = table.columns.map(({ name }) => plainName(name));
  // Beside `onset`, an `offset` is where the sound ends.
  if (plain.includes('onset') && plain.includes('offset')) plain[plain.indexOf('offset')] = 'stop';
  const columns = [...table.columns];
  for (const names of NAMES) {
    if (findColumn(table, names[0])) continue;
    const index = names.map((name) => plain.indexOf(name)).find((at) => at >= 0);
    if (index !== undefined) columns[index] = { ...columns[index], name: names[0] };
  }
  return { length: table.length, columns };
}

/** The column that a user means, whatever its case and spacing, or the name it had in the manifest. */
export function namedColumn(table: Table, name: string, where?: string): TextColumn {
  const plain = plainName(name);
  return (
    findColumn(table, name) ??
    table.columns.find((column) => plain !== '' && plainName(column.name) === plain) ??
    findColumn(table, OURS_BY_NAME.get(plain) ?? name) ??
    columnOf(table, name, where)
  );
}
