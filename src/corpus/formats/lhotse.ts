import { SonorantError } from '../../core/errors.js';
import { withTextFile, type TextOptions, type TextSource } from '../../core/io/text-file.js';
import { files } from '../../core/platform.js';
import { badManifest, recipeBases, rowCollector, type Listing } from '../listing/listing.js';
import { formatSeconds } from '../listing/settle-times.js';
import { cellOf, fieldsOf, jsonRecords, type Fields } from './json-records.js';

type Cells = [name: string, cell: string][];

const listOf = (value: unknown): unknown[] => (value === undefined || value === null ? [] : [value].flat());
const isRecording = (fields: Fields): boolean => Array.isArray(fields.sources);
const isCut = (fields: Fields): boolean =>
  Array.isArray(fields.supervisions) || cellOf(fields.type).endsWith('Cut');

export function isLhotse(fields: Fields): boolean {
  if (isRecording(fields) || isCut(fields)) return true;
  const hasFile = Object.keys(fields).some((name) => /^(audio|wav|file|path)/i.test(name));
  return 'recording_id' in fields && 'duration' in fields && !hasFile;
}

function unsupported(where: string, problem: string): SonorantError {
  return new SonorantError('unsupported', {
    where,
    problem,
    remedy: "Write the audio out with Lhotse's save_audios, and use those cuts.",
  });
}

/** Where the audio of a cut, supervision or whole recording is. */
function audioCells(recording: Fields, part: Fields, where: string): Cells {
  // Resampling changes no times, and the features choose their own rate.
  const effect = listOf(recording.transforms)
    .map((transform) => cellOf(fieldsOf(transform).name))
    .find((name) => name !== 'Resample');
  if (effect !== undefined) throw unsupported(where, `The recording has a ${effect} transform.`);
  const wanted = listOf(part.channel);
  const sources = listOf(recording.sources).map(fieldsOf);
  const holding = sources.filter(
    ({ channels }) => wanted.length === 0 || wanted.some((channel) => listOf(channels).includes(channel)),
  );
  if (holding.length !== 1)
    throw unsupported(where, `Its channels are in ${holding.length} files, and must be in one.`);
  const [{ type, source, channels }] = holding;
  if (type !== 'file' && type !== 'command')
    throw unsupported(where, `Its audio is of type "${cellOf(type)}".`);
  const held = listOf(channels);
  if (wanted.length > 1 && wanted.length < held.length)
    throw unsupported(where, 'It takes several channels of a file, but not all.');

  const cells: Cells = [['path', type === 'file' ? cellOf(source) : `${cellOf(source).trim()} |`]];
  if (part === recording) return cells;
  const start = Number(cellOf(part.start));
  const end = start + Number(cellOf(part.duration));
  // Decoders differ on the length of compressed audio, so "to the end" is left open.
  const toEnd = Math.abs(end - Number(cellOf(recording.duration))) < 1e-6;
  cells.push(
    ['recording', cellOf(recording.id)],
    ['start', cellOf(part.start)],
    ['end', toEnd ? '-1' : formatSeconds(end)],
  );
  if (wanted.length === 1 && held.length > 1) cells.push(['channel', String(held.indexOf(wanted[0]))]);
  return cells;
}

/** The fields of `custom`. One whose name would change which audio is read, or is `taken`, becomes `custom_NAME`. */
function customOf(custom: unknown, taken: readonly string[] = []): Fields {
  const reserved = ['id', 'path', 'recording', 'start', 'end', 'channel', 'parquet_row', ...taken];
  return Object.fromEntries(
    Object.entries(fieldsOf(custom)).map(([name, value]) => [
      reserved.includes(name) ? `custom_${name}` : name,
      value,
    ]),
  );
}

/** A record's cells, then its `custom` fields. */
function withCustom(cells: Cells, { custom }: Fields): Cells {
  const given = fieldsOf(custom);
  const differing = cells.filter(([name, cell]) => cell !== cellOf(given[name])).map(([name]) => name);
  const own = Object.entries(customOf(custom, differing));
  return [...cells, ...own.map(([name, value]): Cells[number] => [name, cellOf(value)])];
}

/** Texts are joined. Any other field is kept where all the supervisions agree on it. */
function supervisionCells(supervisions: readonly Fields[]): Cells {
  const values = new Map<string, string[]>();
  for (const { text, speaker, gender, language, custom } of supervisions) {
    for (const [name, value] of Object.entries({ speaker, text, gender, language, ...customOf(custom) })) {
      if (value === undefined || value === null) continue;
      if (!values.has(name)) values.set(name, []);
      values.get(name)?.push(cellOf(value));
    }
  }
  return Array.from(values, ([name, cells]) => [
    name,
    name === 'text' ? cells.join(' ') : new Set(cells).size === 1 ? cells[0] : '',
  ]);
}

/** The recordings that go with a file of supervisions or features, by id. */
function recordingsBeside(supervisions: string, options: TextOptions): Map<string, Fields> {
  const { path } = files();
  const name = path.basename(supervisions).replace(/supervision|feature/, 'recording');
  const sibling = path.join(path.dirname(supervisions), name);
  if (name === path.basename(supervisions) || !files().stat(sibling)) {
    const remedy = 'Put the recordings beside it, under the same name with "recordings" for "supervisions".';
    throw badManifest(supervisions, 'These Lhotse records do not say where their audio is.', remedy);
  }
  return withTextFile(sibling, options, (source) => {
    const recordings = new Map<string, Fields>();
    for (const { fields } of jsonRecords(source).records) recordings.set(cellOf(fields.id), fields);
    return recordings;
  });
}

/** Lhotse recordings, supervisions or simple cuts: an utterance for each. */
export function listLhotse(source: TextSource, options: TextOptions): Listing {
  const { unit, records } = jsonRecords(source);
  const collector = rowCollector(source.name, unit);
  let recordings: Map<string, Fields> | undefined;

  function cellsOf(fields: Fields, where: string): Cells {
    if (isRecording(fields)) return withCustom(audioCells(fields, fields, where), fields);
    if (isCut(fields)) {
      if (!fields.recording)
        throw unsupported(where, `This ${cellOf(fields.type) || 'cut'} has no recording of its own.`);
      const supervisions = listOf(fields.supervisions).map(fieldsOf);
      const audio = audioCells(fieldsOf(fields.recording), fields, where);
      return withCustom([...audio, ...supervisionCells(supervisions)], fields);
    }
    const id = cellOf(fields.recording_id);
    const recording = (recordings ??= recordingsBeside(source.name, options)).get(id);
    if (!recording)
      throw badManifest(where, `There is no recording "${id}".`, 'Add it, or remove this supervision.');
    return [
      ...audioCells(recording, { channel: fields.channels ?? 0, ...fields }, where),
      ...supervisionCells([fields]),
    ];
  }

  for (const { number, fields } of records) {
    const cells = [
      ['id', cellOf(fields.id ?? fields.recording_id)],
      ...cellsOf(fields, `${source.name}, ${unit} ${number}`),
    ];
    collector.add(
      number,
      cells.map(([name]) => name),
      cells.map(([, cell]) => cell),
    );
  }
  return { source: source.name, kind: 'lhotse', ...collector.finish(), bases: recipeBases(source.name) };
}
