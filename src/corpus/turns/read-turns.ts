import { loadJson, isRecord } from '../../core/io/json-file.js';
import { wholeText, withTextFile, type TextOptions, type TextSource } from '../../core/io/text-file.js';
import { files } from '../../core/platform.js';
import { findColumn } from '../../core/text/table.js';
import type { WorkOptions } from '../../core/work/work.js';
import { unescapeId } from '../../store/formats/escape-id.js';
import { parseTextGrid } from '../alignments/textgrid.js';
import { cellAt, countAt, whereIs } from '../corpus.js';
import { withStandardNames } from '../csv/column-names.js';
import { listFiles } from '../folders/list-files.js';
import { listCsv } from '../formats/csv-manifest.js';
import { cellOf } from '../formats/json-records.js';
import { badManifest, rowCollector, type Listing } from '../listing/listing.js';
import { stemOf, withoutExtension } from '../listing/path-pattern.js';
import { timesOf } from '../listing/read-times.js';
import { formatSeconds } from '../listing/settle-times.js';
import { parseCues } from './cues.js';
import { TURNS_JSON } from './encode-turns.js';
import { parseRttm } from './rttm.js';
import { checkedSpan, sortedTurns, type Turn } from './turn.js';

/** `name` is the recording's, where the file gives none. */
type TurnReader = (path: string, name: string, options: TextOptions) => Turn[];

const ofText =
  (parse: (source: TextSource, name: string) => Turn[]): TurnReader =>
  (path, name, options) =>
    withTextFile(path, options, (source) => parse(source, name));

function turnsOfRows(listing: Listing, name: string): Turn[] {
  const { table } = listing;
  const { starts, ends, durations, secondsAt } = timesOf(listing);
  const speakers = findColumn(table, 'speaker') ? 'speaker' : 'label';
  return Array.from({ length: table.length }, (_, row) => {
    const where = whereIs(listing, row);
    const cell = (column: string): string => cellAt(table, column, row);
    const start = secondsAt(starts, row) ?? NaN;
    const end = secondsAt(ends, row) ?? Number(formatSeconds(start + (secondsAt(durations, row) ?? NaN)));
    const recording = findColumn(table, 'recording') ? cell('recording') : stemOf(cell('path')) || name;
    if (!recording || !cell(speakers) || Number.isNaN(start + end)) {
      const lacking = recording ? (cell(speakers) ? 'times' : 'speaker') : 'recording';
      const remedy = 'Give each turn a recording, a speaker, and a start and an end in seconds.';
      throw badManifest(where, `The turn lacks its ${lacking}.`, remedy);
    }
    const channel = countAt(table, 'channel', row);
    return {
      recording,
      speaker: cell(speakers),
      ...checkedSpan(start, end, where),
      ...(channel !== undefined && { channel }),
      ...(cell('text') && { text: cell('text') }),
    };
  });
}

const readJson: TurnReader = (path, name, options) => {
  const remedy = 'Give a list of turns, each with "speaker", "start" and "end".';
  const value = loadJson(path, TURNS_JSON, remedy, options);
  const list = isRecord(value) ? (value.turns ?? value.segments) : value;
  if (!Array.isArray(list) || !list.every(isRecord))
    throw badManifest(path, 'The file holds no turns.', remedy);
  const rows = rowCollector(path, 'turn');
  list.forEach((fields, i) => rows.add(i + 1, Object.keys(fields), Object.values(fields).map(cellOf)));
  const { table, origin } = rows.finish();
  return turnsOfRows(
    { source: path, kind: 'json', bases: [], table: withStandardNames(table), origin },
    name,
  );
};

/** A tier is a speaker, unless one is called something like `speakers`: then its labels are. */
function turnsOfTextGrid(source: TextSource, recording: string): Turn[] {
  const tiers = parseTextGrid(wholeText(source), source.name);
  const ofNames = tiers.filter(({ name }) => /^(speakers?|turns?|diari[sz]ation)$/i.test(name));
  const byLabel = ofNames.some(
    ({ name, intervals }) => tiers.length === 1 || intervals.every(({ label }) => label !== name),
  );
  return (byLabel ? ofNames : tiers).flatMap(({ name, intervals }, tier) =>
    intervals.flatMap(({ start, end, label }) => {
      const speaker = byLabel ? label : name || `tier ${tier + 1}`;
      if (label === '' || end <= Math.max(start, 0)) return [];
      return [
        { recording, speaker, start: Math.max(start, 0), end, ...(label !== speaker && { text: label }) },
      ];
    }),
  );
}

function turnsOfCues(source: TextSource, recording: string): Turn[] {
  return parseCues(source).map(({ where, start, end, text, voice: speaker }) => {
    if (!speaker) throw badManifest(where, 'The cue names no speaker.', 'Begin its text with <v name>.');
    return { recording, speaker, start, end, ...(text !== speaker && { text }) };
  });
}

/** In a folder, only the first of these kinds that is present is read. */
const READERS: readonly (readonly [RegExp, TurnReader])[] = [
  [/\.rttm(\.gz)?$/i, ofText(parseRttm)],
  [/\.textgrid(\.gz)?$/i, ofText(turnsOfTextGrid)],
  [/\.vtt(\.gz)?$/i, ofText(turnsOfCues)],
  [/\.json(\.gz)?$/i, readJson],
  [/\.[ct]sv(\.gz)?$/i, ofText((source, name) => turnsOfRows(listCsv(source), name))],
];

/** The recording that a file is named after. */
export const recordingOfFile = (name: string): string =>
  unescapeId(withoutExtension(name.replace(/\.gz$/i, '')), 'folder');

/** A file, or those of the first kind that a folder holds, each with its name within that. */
export async function filesOfKind(
  path: string,
  kinds: readonly RegExp[],
  work: WorkOptions,
): Promise<{ path: string; name: string }[]> {
  if (files().stat(path)?.kind !== 'folder') return [{ path, name: files().path.basename(path) }];
  const names = await listFiles(path, work);
  const kind = kinds.find((pattern) => names.some((name) => pattern.test(name)));
  return names
    .filter((name) => kind?.test(name))
    .map((name) => ({ path: files().path.join(path, name), name }));
}

/**
 * Reads RTTM, JSON, CSV, TextGrid or WebVTT, or a folder of them, and sorts the turns by recording and time.
 * Any other extension is read as RTTM. A file that names no recording is of the one that it is named after.
 *
 * @example
 * ```ts
 * import { readTurns, writeTurns } from 'sonorant/corpus';
 *
 * writeTurns('talk.rttm', [{ recording: 'talk', speaker: 'Anna', start: 0.5, end: 3 }]);
 * writeTurns('talk.TextGrid', await readTurns('talk.rttm'));
 * ```
 */
export async function readTurns(path: string, options: WorkOptions & TextOptions = {}): Promise<Turn[]> {
  const found = await filesOfKind(
    path,
    READERS.map(([kind]) => kind),
    options,
  );
  if (found.length === 0)
    throw badManifest(path, 'The folder holds no turns.', 'Give RTTM, JSON, CSV, TextGrid or WebVTT files.');
  return sortedTurns(
    found.flatMap(({ path: file, name }) => {
      const [, read] = READERS.find(([kind]) => kind.test(name)) ?? READERS[0];
      return read(file, recordingOfFile(name), options);
    }),
  );
}
