import type { TextOptions } from '../core/io/text-file.js';
import { files } from '../core/platform.js';
import { findColumn, selectRows, textAt, type Table } from '../core/text/table.js';
import type { WorkOptions } from '../core/work/work.js';

/** Which axis of a `.npy` array is time. */
export type TimeAxis = 'first' | 'last';

export type CorpusKind =
  'audio' | 'folder' | 'csv' | 'json' | 'kaldi' | 'lhotse' | 'ljspeech' | 'common-voice' | 'parquet';

/** How to read a corpus. */
export interface CorpusOptions extends WorkOptions, TextOptions {
  /** Where the audio is, if not where the manifest says. Leading folders that it lacks are dropped. */
  readonly root?: string;
  /** Replaces `from` with `to` at the start of each path. */
  readonly replacePrefix?: { readonly from: string; readonly to: string };
  /** Fills columns from each path, such as `{label}_{speaker}_*` or `{speaker}/{label}/*`. */
  readonly pattern?: string;
  /** Lets a manifest's shell commands run, as in a Kaldi `wav.scp`. Only for manifests that you trust. */
  readonly allowCommands?: boolean;
  /** States that `.npy` files are precomputed features, with time on this axis. */
  readonly timeAxis?: TimeAxis;
  /** States that `.npy` files are waveforms, at this many samples a second. */
  readonly npyRate?: number;
  /** Seconds by which a segment may overrun its recording, to be cut at the end. Default 0.01, or 0.5 for Kaldi. */
  readonly maxOverrun?: number;
  /** One channel counted from 0, or the mean of them all, for the rows that name no channel of their own. */
  readonly channel?: number | 'mix';
  /** Reads what is left of a damaged file, rather than refusing it. */
  readonly salvage?: boolean;
}

/** A list of utterances with their metadata. It holds no audio, and is plain data. */
export interface Corpus extends Pick<
  CorpusOptions,
  'timeAxis' | 'npyRate' | 'maxOverrun' | 'channel' | 'salvage'
> {
  /** What messages call it: the path as it was given. */
  readonly source: string;
  readonly kind: CorpusKind;
  /** The absolute folder that the `path` column is relative to. */
  readonly root: string;
  /**
   * Always `id` (unique) and `path`. Where given: `speaker`, `label`, `text`, `start` and `end` (seconds),
   * `channel` (from 0), `recording`, and the user's own columns.
   */
  readonly table: Table;
  /** Where in the manifest each utterance came from. */
  readonly origin?: {
    readonly file: string;
    readonly unit: string;
    readonly numbers: Uint32Array;
    /** Where several files were joined, the numbers of each follow the `before` of those that precede it. */
    readonly parts?: readonly { readonly file: string; readonly unit: string; readonly before: number }[];
  };
  /** The absolute folder in which commands run. Absent if they may not. */
  readonly commandFolder?: string;
}

/** All that a task needs to read one item of a corpus. */
export interface Utterance extends Pick<CorpusOptions, 'npyRate' | 'maxOverrun' | 'salvage'> {
  readonly id: string;
  /** Such as `train.csv, row 214`. */
  readonly where: string;
  /** The absolute path of its file, or of the folder in which its command runs. */
  readonly path: string;
  /** Seconds into the file. */
  readonly start?: number;
  readonly end?: number;
  /** From 0, or the mean of them all. Absent if neither its row nor its corpus chose. */
  readonly channel?: number | 'mix';
  /** A shell command that prints the audio. */
  readonly command?: string;
  /** The row, from 0, of the Parquet file at `path` that holds the audio. */
  readonly embeddedRow?: number;
  /** Present only if `path` is a `.npy` file of precomputed features, not audio. */
  readonly timeAxis?: TimeAxis;
}

/** As in Kaldi, a path that ends in a bar is a command. */
export function isCommand(path: string): boolean {
  return path.endsWith('|');
}

export function hasNpyName(path: string): boolean {
  return /\.npy$/i.test(path);
}

/** A cell, or '' if there is no such column. */
export function cellAt(table: Table, name: string, row: number): string {
  const column = findColumn(table, name);
  return column ? textAt(column, row) : '';
}

/** A cell that counts from 0, such as a channel. pandas writes `1.0` in a column that has gaps. */
export function countAt(table: Table, name: string, row: number): number | undefined {
  const cell = cellAt(table, name, row);
  return /^\d{1,9}(\.0)?$/.test(cell) ? Number(cell) : undefined;
}

/** Such as `train.csv, row 214`, or the file itself where there is no manifest. */
export function whereIs(corpus: Pick<Corpus, 'source' | 'kind' | 'table' | 'origin'>, row: number): string {
  const { origin, source, kind, table } = corpus;
  if (!origin) return kind === 'folder' ? files().path.join(source, cellAt(table, 'path', row)) : source;
  const number = origin.numbers[row];
  const part = origin.parts?.findLast(({ before }) => before < number);
  return `${(part ?? origin).file}, ${(part ?? origin).unit} ${number - (part?.before ?? 0)}`;
}

/** The utterance in a row of the corpus's table. */
export function utteranceAt(corpus: Corpus, row: number): Utterance {
  const { table, commandFolder } = corpus;
  const numberIn = (name: string): number | undefined => {
    const cell = cellAt(table, name, row);
    return cell === '' ? undefined : Number(cell);
  };
  const path = cellAt(table, 'path', row);
  const runs = commandFolder !== undefined && isCommand(path);
  const timeAxis = hasNpyName(path) ? corpus.timeAxis : undefined;
  return {
    id: cellAt(table, 'id', row),
    where: whereIs(corpus, row),
    path: runs ? commandFolder : files().path.resolve(corpus.root, path),
    start: numberIn('start'),
    end: numberIn('end'),
    channel: countAt(table, 'channel', row) ?? (timeAxis ? undefined : corpus.channel),
    command: runs ? path.slice(0, -1).trim() : undefined,
    embeddedRow: countAt(table, 'parquet_row', row),
    timeAxis,
    npyRate: hasNpyName(path) ? corpus.npyRate : undefined,
    maxOverrun: corpus.maxOverrun,
    salvage: timeAxis ? undefined : corpus.salvage,
  };
}

/** The whole recording that a row is a part of. */
export function recordingAt(corpus: Corpus, row: number): Utterance {
  return { ...utteranceAt(corpus, row), start: undefined, end: undefined, channel: undefined };
}

/** The corpus of these rows, in this order. */
export function selectUtterances(corpus: Corpus, rows: ArrayLike<number>): Corpus {
  const { table, origin } = corpus;
  return {
    ...corpus,
    table: selectRows(table, rows),
    origin: origin && { ...origin, numbers: Uint32Array.from(rows, (row) => origin.numbers[row]) },
  };
}
