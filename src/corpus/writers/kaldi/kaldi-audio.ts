// The files of a data directory that say where the audio is and how long it lasts.
import { SonorantError } from '../../../core/errors.js';
import { findColumn, textAt, type TextColumn } from '../../../core/text/table.js';
import { indexTexts } from '../../../core/text/text-index.js';
import { counted } from '../../../core/text/text.js';
import { note, warn, type WorkOptions } from '../../../core/work/work.js';
import { byteOrder } from '../../../store/formats/kaldi-order.js';
import { cellAt, countAt, isCommand, utteranceAt, whereIs, type Corpus } from '../../corpus.js';
import { conversionPipe } from '../../formats/kaldi-pipe.js';
import type { RecordingLength } from '../../formats/stated-length.js';
import { computeColumn } from '../../listing/listing.js';
import { fileNames } from '../../listing/settle-ids.js';
import { formatSeconds } from '../../listing/settle-times.js';
import { type KaldiKeys } from './kaldi-keys.js';
import type { RecordingLengths } from './recording-lengths.js';

export interface WriteKaldiOptions extends WorkOptions {
  /** Lists every file by its path, for tools that read more than Kaldi's 16-bit WAV. */
  readonly plainPaths?: boolean;
}

/** One file of a data directory: a line of `key value` for each of these rows. */
export interface KeyedLines {
  readonly rows: Uint32Array;
  readonly keys: TextColumn;
  valueAt(row: number): string;
}

/** A key for each row's file and channel: its `recording` if that names them one to one, or the file's name. */
function recordingKeys(
  { table }: Corpus,
  sameAudio: Uint32Array,
  suffixAt: (row: number) => string,
): TextColumn {
  for (const names of [findColumn(table, 'recording'), fileNames(table)]) {
    if (!names) continue;
    const keys = computeColumn('recording', table.length, (row) => textAt(names, row) + suffixAt(row));
    const fits = (first: number, row: number): boolean =>
      first === sameAudio[row] && /^[^\s\p{Cc}]+$/u.test(textAt(names, row));
    if (indexTexts(keys).firstRows.every(fits)) return keys;
  }
  return computeColumn('recording', table.length, (row) => `recording${sameAudio[row]}`);
}

function report(corpus: Corpus, { firstRows, found }: RecordingLengths, options: WriteKaldiOptions): void {
  const unknown = found.filter((length) => typeof length === 'string');
  if (unknown.length > 0) {
    const problem = `The length of ${counted(unknown.length, 'recording')} is unknown`;
    warn(
      options,
      `${problem}, so utt2dur may be missing and an open end is -1, which Kaldi refuses. ${unknown[0]}`,
    );
  }
  const mixed = firstRows.filter((first, row) => {
    const length = found[first];
    return (
      typeof length !== 'string' && length.channels > 1 && countAt(corpus.table, 'channel', row) === undefined
    );
  }).length;
  if (mixed === 0 || (corpus.channel === 'mix' && !options.plainPaths)) return;
  const what = `Sonorant mixes the channels of ${counted(mixed, 'utterance')}`;
  if (options.plainPaths) warn(options, `${what}, where Kaldi will read channel 0.`);
  else
    note(
      options,
      `${what}, and so does wav.scp. For channel 0, as Kaldi itself would read, set \`channel\` to 0.`,
    );
}

/** `wav.scp`, with `segments` where there are times, and `utt2dur` and `reco2dur` where the lengths are known. */
export function audioFiles(
  corpus: Corpus,
  { ids, order }: KaldiKeys,
  lengths: RecordingLengths,
  options: WriteKaldiOptions,
): Map<string, KeyedLines> {
  const { table } = corpus;
  const { plainPaths } = options;
  const refuse = (row: number, problem: string, remedy: string): never => {
    throw new SonorantError('bad-data', { where: whereIs(corpus, row), problem, remedy });
  };
  function lengthAt(row: number): RecordingLength | undefined {
    const length = lengths.found[lengths.firstRows[row]];
    return typeof length === 'string' ? undefined : length;
  }
  /** Undefined where there is none to pick. */
  function channelAt(row: number): number | undefined {
    const [channel, count = Infinity] = [countAt(table, 'channel', row), lengthAt(row)?.channels];
    if (channel === undefined || channel < count) return count > 1 ? channel : undefined;
    return refuse(
      row,
      `It takes channel ${channel}, but the audio has ${counted(count, 'channel')}.`,
      'Count from 0.',
    );
  }
  function entryAt(row: number): string {
    const [cell, length, channel] = [cellAt(table, 'path', row), lengthAt(row), channelAt(row)];
    const { path } = utteranceAt(corpus, row);
    const all = Array.from({ length: length && length.channels > 1 ? length.channels : 0 }, (_, i) => i);
    const channels = plainPaths ? [] : channel === undefined ? all : [channel];
    if (isCommand(cell)) return channels.length > 0 ? `${cell} ${conversionPipe('-', channels)}` : cell;
    const isPlain = length ? length.isPlainWav : /\.wav$/i.test(path);
    return plainPaths || (isPlain && channels.length === 0) ? path : conversionPipe(path, channels);
  }
  const startAt = (row: number): number => Number(cellAt(table, 'start', row));
  function endAt(row: number): number | undefined {
    const end = cellAt(table, 'end', row) ? Number(cellAt(table, 'end', row)) : lengthAt(row)?.seconds;
    if (end === undefined || end > startAt(row)) return end;
    return refuse(
      row,
      `It starts at ${startAt(row)} s, but the audio ends at ${formatSeconds(end)} s.`,
      'Correct its start.',
    );
  }

  report(corpus, lengths, options);
  const contents = new Map<string, KeyedLines>([['wav.scp', { rows: order, keys: ids, valueAt: entryAt }]]);
  if (order.every((row) => endAt(row) !== undefined)) {
    const valueAt = (row: number): string => formatSeconds((endAt(row) ?? 0) - startAt(row));
    contents.set('utt2dur', { rows: order, keys: ids, valueAt });
  }
  // A plain path cannot pick a channel, so there it is a fifth field, which only `extract-segments` takes.
  const fifthField = (row: number): string => (plainPaths ? String(channelAt(row) ?? '') : '');
  const hasTimes = ['start', 'end'].some((name) => findColumn(table, name)?.bytes.length);
  if (!hasTimes && !order.some((row) => fifthField(row) !== '')) return contents;

  const suffixAt = (row: number): string =>
    plainPaths || channelAt(row) === undefined ? '' : `-c${channelAt(row)}`;
  const sameAudio = indexTexts(
    computeColumn('audio', table.length, (row) => lengths.firstRows[row] + suffixAt(row)),
  ).firstRows;
  const keys = recordingKeys(corpus, sameAudio, suffixAt);
  const rows = order.filter((row) => sameAudio[row] === row).sort(byteOrder(keys));
  const segmentAt = (row: number): string =>
    [textAt(keys, row), formatSeconds(startAt(row)), formatSeconds(endAt(row) ?? -1), fifthField(row)].join(
      ' ',
    );
  contents.set('wav.scp', { rows, keys, valueAt: entryAt });
  contents.set('segments', { rows: order, keys: ids, valueAt: segmentAt });
  if (rows.every(lengthAt))
    contents.set('reco2dur', { rows, keys, valueAt: (row) => formatSeconds(lengthAt(row)?.seconds ?? 0) });
  return contents;
}
