// Who spoke when, written in the format that a file's extension names.
import { SonorantError } from '../../core/errors.js';
import { writeOutput } from '../../core/io/write-file.js';
import { files } from '../../core/platform.js';
import { decodeUtf8 } from '../../core/text/text.js';
import { escapeId } from '../../store/formats/escape-id.js';
import * as encoders from './encode-turns.js';
import { checkTurns, groupBy, sortedTurns, toMillisecond, type Turn } from './turn.js';

export type { Turn };

export type TurnFormat = 'rttm' | 'json' | 'csv' | 'textgrid' | 'vtt' | 'srt' | 'txt';

export interface WriteTurnsOptions {
  /** Every recording, so that one with no speech still gets its file, and a TextGrid its full length. */
  readonly recordings?: readonly { readonly id: string; readonly seconds?: number }[];
}

const FORMATS: Readonly<Record<TurnFormat, { encode: encoders.TurnEncoder; holdsMany: boolean }>> = {
  rttm: { encode: encoders.encodeRttm, holdsMany: true },
  json: { encode: encoders.encodeTurnsJson, holdsMany: true },
  csv: { encode: encoders.encodeTurnsCsv, holdsMany: true },
  textgrid: { encode: encoders.encodeTextGrid, holdsMany: false },
  vtt: { encode: encoders.encodeWebVtt, holdsMany: false },
  srt: { encode: encoders.encodeSrt, holdsMany: false },
  txt: { encode: encoders.encodePlainText, holdsMany: false },
};

/** The format that a path's extension names. */
export function turnFormatOf(path: string): TurnFormat {
  const extension = /\.(\w+)$/.exec(path)?.[1].toLowerCase() ?? '';
  if (Object.hasOwn(FORMATS, extension)) return extension as TurnFormat;
  throw new SonorantError('bad-option', {
    where: path,
    problem: 'The name does not say which format to write.',
    remedy: 'End it in .rttm, .json, .csv, .TextGrid, .vtt, .srt or .txt.',
  });
}

/** `out.vtt` and `a` as `out/a.vtt`. */
function ownFile(path: string, recording: string): string {
  const dot = path.lastIndexOf('.');
  return files().path.join(path.slice(0, dot), escapeId(recording, 'folder') + path.slice(dot));
}

/** Refuses now what `writeTurns` would refuse after the work: the extension, or a file that is not ours. */
export function checkTurnsOutput(path: string, recordings: readonly string[] = []): void {
  const isOneFile = FORMATS[turnFormatOf(path)].holdsMany || recordings.length <= 1;
  const paths = isOneFile ? [path] : recordings.map((recording) => ownFile(path, recording));
  for (const each of paths) if (isOneFile || files().stat(each)) files().createOutput(each).abort();
}

function tidied(turns: readonly Turn[]): Turn[] {
  checkTurns(turns);
  const rounded = turns.map(({ recording, speaker, start, end, channel, text }) => {
    return { recording, speaker, start: toMillisecond(start), end: toMillisecond(end), channel, text };
  });
  return sortedTurns(rounded);
}

/** The text of a file of turns, for a browser. TextGrid, WebVTT, SRT and plain text hold one recording. */
export function formatTurns(turns: readonly Turn[], format: TurnFormat): string {
  const { encode, holdsMany } = FORMATS[format];
  if (!holdsMany && turns.some(({ recording }) => recording !== turns[0].recording)) {
    const problem = `The turns are of several recordings, and ${format} holds one.`;
    throw new SonorantError('bad-data', { problem, remedy: 'Format each recording by itself.' });
  }
  return Array.from(encode(tidied(turns), 0), decodeUtf8).join('');
}

/**
 * Writes turns by recording and time, to the millisecond, and returns the paths written. TextGrid, WebVTT, SRT
 * and plain text hold one recording, so for several, `out.vtt` becomes a folder `out/` with an `ID.vtt` for each.
 */
export function writeTurns(path: string, turns: readonly Turn[], options: WriteTurnsOptions = {}): string[] {
  const { encode, holdsMany } = FORMATS[turnFormatOf(path)];
  const sorted = tidied(turns);
  const lengths = new Map(options.recordings?.map(({ id, seconds = 0 }) => [id, toMillisecond(seconds)]));
  const turnsOf = groupBy(sorted, (turn) => turn.recording);
  const recordings = [...new Set([...lengths.keys(), ...turnsOf.keys()])];
  if (holdsMany || recordings.length <= 1) {
    writeOutput(path, encode(sorted, lengths.get(recordings[0]) ?? 0));
    return [path];
  }
  checkTurnsOutput(path, recordings);
  return recordings.map((recording) => {
    const file = ownFile(path, recording);
    writeOutput(file, encode(turnsOf.get(recording) ?? [], lengths.get(recording) ?? 0));
    return file;
  });
}
