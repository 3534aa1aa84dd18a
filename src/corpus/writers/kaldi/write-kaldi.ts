import { SonorantError } from '../../../core/errors.js';
import { files } from '../../../core/platform.js';
import { encodeLines } from '../../../core/text/text-lines.js';
import { textAt } from '../../../core/text/table.js';
import { warn } from '../../../core/work/work.js';
import { byteOrder } from '../../../store/formats/kaldi-order.js';
import { cellAt, countAt, whereIs, type Corpus } from '../../corpus.js';
import { listsExactly } from '../../formats/kaldi.js';
import { writeTogether } from '../output-set.js';
import { audioFiles, type KeyedLines, type WriteKaldiOptions } from './kaldi-audio.js';
import { kaldiKeys, type KaldiKeys } from './kaldi-keys.js';
import { measuredLengths, statedLengths, type RecordingLengths } from './recording-lengths.js';

export type { WriteKaldiOptions };

/** Columns that have files of their own shape. Every other becomes `utt2NAME`. */
const STRUCTURAL = ['id', 'path', 'speaker', 'recording', 'start', 'end'];
/** Kaldi gives these a meaning, so no column takes their name. */
const RESERVED = ['utt2spk', 'utt2dur', 'utt2num_frames'];
/** Kaldi allows no white space in a line but spaces and tabs. */
const OTHER_SPACE = /[^\S \t]+|\u0085/g;

function* linesOf(file: KeyedLines): Generator<string> {
  for (const row of file.rows) yield `${textAt(file.keys, row)} ${file.valueAt(row)}`.trimEnd();
}

function* speakerLines({ ids, speakers, order }: KaldiKeys): Generator<string> {
  const bySpeaker = byteOrder(speakers);
  for (let start = 0, end = 1; start < order.length; start = end) {
    while (end < order.length && bySpeaker(order[start], order[end]) === 0) end++;
    const own = Array.from(order.subarray(start, end), (row) => textAt(ids, row));
    yield `${textAt(speakers, order[start])} ${own.join(' ')}`;
  }
}

function writeDirectory(
  folder: string,
  corpus: Corpus,
  lengths: RecordingLengths,
  options: WriteKaldiOptions,
): void {
  const { table } = corpus;
  const keys = kaldiKeys(table, (row) => whereIs(corpus, row), options);
  const forEach = (valueAt: (row: number) => string): KeyedLines => ({
    rows: keys.order,
    keys: keys.ids,
    valueAt,
  });
  const keyed = audioFiles(corpus, keys, lengths, options);
  keyed.set(
    'utt2spk',
    forEach((row) => textAt(keys.speakers, row)),
  );
  const picksChannels = keys.order.some((row) => countAt(table, 'channel', row) !== undefined);
  for (const { name } of table.columns) {
    if (STRUCTURAL.includes(name) || (name === 'channel' && picksChannels)) continue;
    let file = name === 'text' ? name : `utt2${name.replace(/\W+/g, '_')}`;
    while (keyed.has(file) || RESERVED.includes(file)) file += '_';
    keyed.set(
      file,
      forEach((row) => cellAt(table, name, row).replace(OTHER_SPACE, ' ')),
    );
  }

  const existing = files().stat(folder)?.kind === 'folder' ? files().list(folder) : [];
  const stale = existing.find(
    (name) => /^(segments|text|(utt|spk|reco)2\w+)$/.test(name) && name !== 'spk2utt' && !keyed.has(name),
  );
  if (stale) {
    const problem = `"${stale}" is already here, and would be read as part of this corpus.`;
    throw new SonorantError('conflict', { where: folder, problem, remedy: 'Choose an empty folder.' });
  }
  const contents = Array.from(keyed, ([name, file]) => [name, encodeLines(linesOf(file))] as const);
  writeTogether(folder, [...contents, ['spk2utt', encodeLines(speakerLines(keys))]]);
  const script = files().path.join(folder, 'feats.scp');
  if (existing.includes('feats.scp') && !listsExactly(script, keys.ids))
    warn(options, `${script} has other keys than utt2spk. Export the features there again.`);
}

/**
 * Writes a Kaldi data directory: `wav.scp`, `utt2spk`, `spk2utt` and `utt2dur`, with `segments`, `reco2dur`,
 * `text` and a `utt2NAME` for each other column where there are any. Files other than one channel of 16-bit
 * WAV go through ffmpeg. Recordings other than WAV and FLAC are decoded, to find their lengths.
 */
export async function exportKaldiDirectory(
  folder: string,
  corpus: Corpus,
  options: WriteKaldiOptions = {},
): Promise<void> {
  writeDirectory(folder, corpus, await measuredLengths(corpus, options), options);
}

/** `exportKaldiDirectory` at once, with no decoding. It warns of lengths that no WAV or FLAC header states. */
export function writeKaldiDirectory(folder: string, corpus: Corpus, options: WriteKaldiOptions = {}): void {
  writeDirectory(folder, corpus, statedLengths(corpus), options);
}
