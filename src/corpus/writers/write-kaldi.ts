import { SonorantError } from '../../core/errors.js';
import { files, withFile } from '../../core/platform.js';
import { columnOf, findColumn, textAt, type TextColumn } from '../../core/text/table.js';
import { indexTexts } from '../../core/text/text-index.js';
import { encodeLines } from '../../core/text/text-lines.js';
import { counted } from '../../core/text/text.js';
import { note, warn, type WorkOptions } from '../../core/work/work.js';
import { indexRange } from '../../core/random.js';
import { cellAt, countAt, isCommand, utteranceAt, whereIs, type Corpus } from '../corpus.js';
import { conversionPipe } from '../formats/kaldi-pipe.js';
import { computeColumn } from '../listing/listing.js';
import { writeTogether } from './output-set.js';
import { fileNames } from '../listing/settle-ids.js';

export interface WriteKaldiOptions extends Pick<WorkOptions, 'onEvent'> {
  /** Lists every file by its path, for tools that read more than Kaldi's 16-bit WAV. */
  readonly plainPaths?: boolean;
}

/** Columns that have files of their own shape. Every other becomes `utt2NAME`. */
const STRUCTURAL = ['id', 'path', 'speaker', 'recording', 'start', 'end'];

/** Byte order, which is that of `LC_ALL=C sort`. */
function comparer({ bytes, offsets }: TextColumn): (a: number, b: number) => number {
  return (a, b) => {
    let [i, j] = [offsets[a], offsets[b]];
    for (; i < offsets[a + 1] && j < offsets[b + 1]; i++, j++)
      if (bytes[i] !== bytes[j]) return bytes[i] - bytes[j];
    return offsets[a + 1] - i - (offsets[b + 1] - j);
  };
}

function isPlainWav(path: string): boolean {
  if (files().stat(path)?.kind !== 'file') return /\.wav$/i.test(path);
  const head = withFile(path, (source) => source.read(0, Math.min(source.size, 36)));
  return (
    /^RIFF.{4}WAVEfmt /s.test(String.fromCharCode(...head)) &&
    head[20] === 1 &&
    head[21] === 0 &&
    head[34] === 16
  );
}

function refuse(where: string, problem: string, remedy: string): never {
  throw new SonorantError('bad-data', { where, problem, remedy });
}

function scpEntry(corpus: Corpus, row: number, { plainPaths }: WriteKaldiOptions): string {
  const cell = cellAt(corpus.table, 'path', row);
  const { path, where, embeddedRow, timeAxis } = utteranceAt(corpus, row);
  if (embeddedRow !== undefined || timeAxis)
    refuse(where, 'A wav.scp can only list audio files.', 'Write a CSV manifest instead.');
  if (/[\r\n]/.test(cell + path)) refuse(where, 'The path has a line break in it.', 'Rename the file.');
  return isCommand(cell) ? cell : plainPaths || isPlainWav(path) ? path : conversionPipe(path);
}

/** Keys with no spaces. Kaldi needs utterances to sort in the order of their speakers. */
function keysOf(
  corpus: Corpus,
  work: WriteKaldiOptions,
): { ids: TextColumn; speakers: TextColumn; order: Uint32Array } {
  const { table } = corpus;
  const key = (name: string, row: number): string => cellAt(table, name, row).replace(/[\s\p{Cc}]/gu, '_');
  const speakers = computeColumn('speaker', table.length, (row) => key('speaker', row) || key('id', row));
  const bySpeaker = comparer(speakers);
  // `!` sorts before every other character, so it serves where one speaker's name begins another's.
  for (const joint of ['', '-', '!']) {
    const ids = computeColumn(
      'id',
      table.length,
      (row) => (joint && textAt(speakers, row) + joint) + key('id', row),
    );
    const order = indexRange(table.length).sort(comparer(ids));
    if (order.some((row, i) => i > 0 && bySpeaker(order[i - 1], row) > 0)) continue;
    const clash = indexTexts(ids).firstRows.findIndex((first, row) => first !== row);
    if (clash >= 0)
      refuse(
        whereIs(corpus, clash),
        `Without its spaces, the id "${textAt(ids, clash)}" is a duplicate.`,
        'Rename one.',
      );
    if (joint)
      note(
        work,
        `Each id now starts with its speaker and "${joint}", so that both sort alike, as Kaldi needs.`,
      );
    const respelled = order.filter((row) =>
      ['id', 'speaker'].some((name) => key(name, row) !== cellAt(table, name, row)),
    );
    if (respelled.length > 0)
      warn(work, `Spaces became "_" in the id or speaker of ${counted(respelled.length, 'utterance')}.`);
    return { ids, speakers, order };
  }
  return refuse(
    corpus.source,
    "The speakers' names cannot be put in Kaldi's order.",
    'Take "!" out of them.',
  );
}

/** A key for each row's file: its `recording` if that names files one to one, and else the file's name. */
function recordingsOf({ table }: Corpus, sameFile: Uint32Array): TextColumn {
  const fits = (names: TextColumn): boolean =>
    indexTexts(names).firstRows.every(
      (first, row) => first === sameFile[row] && /^[^\s\p{Cc}]+$/u.test(textAt(names, row)),
    );
  const numbered = (): TextColumn =>
    computeColumn('recording', table.length, (row) => `recording${sameFile[row]}`);
  return (
    [findColumn(table, 'recording'), fileNames(table)].find((names) => names && fits(names)) ?? numbered()
  );
}

/**
 * Writes a Kaldi data directory: `wav.scp`, `utt2spk` and `spk2utt`, with `segments`, `text` and a
 * `utt2NAME` for each other column where there are any. Files other than 16-bit WAV go through ffmpeg.
 */
export function writeKaldiDirectory(folder: string, corpus: Corpus, options: WriteKaldiOptions = {}): void {
  const { table } = corpus;
  const { ids, speakers, order } = keysOf(corpus, options);
  const cell = (name: string, row: number): string => cellAt(table, name, row).replace(/[\r\n]+/g, ' ');
  function* lines(rows: Uint32Array, keys: TextColumn, valueOf: (row: number) => string): Generator<string> {
    for (const row of rows) yield `${textAt(keys, row)} ${valueOf(row)}`.trimEnd();
  }
  function* speakerLines(): Generator<string> {
    const bySpeaker = comparer(speakers);
    for (let start = 0, end = 1; start < order.length; start = end) {
      while (end < order.length && bySpeaker(order[start], order[end]) === 0) end++;
      yield [
        textAt(speakers, order[start]),
        ...Array.from(order.subarray(start, end), (row) => textAt(ids, row)),
      ].join(' ');
    }
  }

  const picksChannels = order.some((row) => countAt(table, 'channel', row) !== undefined);
  const entry = (row: number): string => scpEntry(corpus, row, options);
  const contents = new Map([
    ['wav.scp', lines(order, ids, entry)],
    ['utt2spk', lines(order, ids, (row) => textAt(speakers, row))],
    ['spk2utt', speakerLines()],
  ]);
  if (picksChannels || ['start', 'end'].some((name) => findColumn(table, name)?.bytes.length)) {
    const sameFile = indexTexts(columnOf(table, 'path')).firstRows;
    const recordings = recordingsOf(corpus, sameFile);
    const segment = (row: number): string =>
      `${textAt(recordings, row)} ${cell('start', row) || 0} ${cell('end', row) || -1} ${countAt(table, 'channel', row) ?? ''}`;
    contents.set(
      'wav.scp',
      lines(order.filter((row) => sameFile[row] === row).sort(comparer(recordings)), recordings, entry),
    );
    contents.set('segments', lines(order, ids, segment));
  }
  for (const { name } of table.columns) {
    if (STRUCTURAL.includes(name) || (name === 'channel' && picksChannels)) continue;
    let file = name === 'text' ? name : `utt2${name.replace(/\W+/g, '_')}`;
    while (contents.has(file)) file += '_';
    contents.set(
      file,
      lines(order, ids, (row) => cell(name, row)),
    );
  }

  const existing = files().stat(folder)?.kind === 'folder' ? files().list(folder) : [];
  const stale = existing.find(
    (name) => /^(segments|text|(utt|spk|reco)2\w+)$/.test(name) && !contents.has(name),
  );
  if (stale) {
    const problem = `"${stale}" is already here, and would be read as part of this corpus.`;
    throw new SonorantError('conflict', { where: folder, problem, remedy: 'Choose an empty folder.' });
  }
  writeTogether(
    folder,
    Array.from(contents, ([name, text]) => [name, encodeLines(text)]),
  );
}
