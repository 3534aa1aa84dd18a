import {
  channelPicker,
  END_TOLERANCE,
  readerOf,
  type AudioReader,
  type ReadAudioOptions,
  type ReaderOptions,
} from '../audio/open-audio.js';
import { openFetchedRecording, openRecording, type OpenedAudio } from '../audio/open-recording.js';
import { readRange, type DecodedAudio } from '../audio/read-audio.js';
import { AUDIO_WARNING_KINDS } from '../audio/warnings.js';
import { locatedAt, SonorantError } from '../core/errors.js';
import { memorySource, type ByteSource } from '../core/io/files.js';
import { checkNumber } from '../core/options.js';
import { files } from '../core/platform.js';
import type { WorkOptions } from '../core/work/work.js';
import { commandOutput, wordsOf } from './command-output.js';
import type { Utterance } from './corpus.js';
import { isPlainFile } from './folders/list-files.js';

const MOVED = 'Check the path. If the corpus has moved, pass `root` or `replacePrefix`.';
/** A segment that is short by less than this was only rounded. */
const ROUNDING_SECONDS = 0.001;

/** What a segment lost at the end of its recording, given the seconds that it decoded to. */
export function secondsCut({ start = 0, end }: Pick<Utterance, 'start' | 'end'>, seconds: number): number {
  const lacking = end === undefined ? 0 : end - start - seconds;
  return lacking > ROUNDING_SECONDS ? lacking : 0;
}

/** An error with the utterance's place in its corpus in front. */
export function locatedAtUtterance({ where, path }: Utterance, error: unknown): unknown {
  if (!(error instanceof SonorantError)) return error;
  const { code, problem, remedy, reason, cause } = error;
  // In a folder, the utterance's place is the file itself.
  if (where === path || files().path.resolve(where) === path)
    return new SonorantError(code, { where, problem, remedy, reason, cause });
  return locatedAt(where, error, code === 'missing-file' ? MOVED : remedy);
}

async function fetchBytes({ path, command, embeddedRow = 0 }: Utterance): Promise<ByteSource> {
  if (command !== undefined) return memorySource(await commandOutput(command, path), `${command} |`);
  const { embeddedAudio } = await import('./formats/parquet-file.js');
  return memorySource(await embeddedAudio(path, embeddedRow), path);
}

async function recordingOf(utterance: Utterance): Promise<OpenedAudio> {
  const { path, command, embeddedRow, timeAxis, npyRate, salvage, start, end } = utterance;
  if (timeAxis) {
    const problem = 'This holds precomputed features, and the job needs audio.';
    throw new SonorantError('bad-data', { where: path, problem, remedy: 'List the recordings instead.' });
  }
  if (command === undefined && embeddedRow === undefined) return openRecording(path, utterance);
  // Only a segment is followed by others of its recording.
  if (!start && end === undefined) return openRecording(await fetchBytes(utterance), utterance);
  const inputs =
    command === undefined ? [path] : wordsOf(command).map((word) => files().path.resolve(path, word));
  const versions = inputs.filter(isPlainFile).map((input) => files().stat(input));
  const key = JSON.stringify([path, command, versions, embeddedRow, npyRate, salvage]);
  return openFetchedRecording(key, () => fetchBytes(utterance), utterance);
}

/** A range within an utterance, as a range within its recording. */
function inRecording(utterance: Utterance, options: ReadAudioOptions): ReadAudioOptions {
  const offset = utterance.start ?? 0;
  const start = offset + checkNumber('start', options.start ?? 0, 0);
  const end = Math.min(offset + (options.end ?? Infinity), utterance.end ?? Infinity);
  const channel = utterance.channel ?? options.channel;
  return { ...options, start, end: end === Infinity ? undefined : end, channel };
}

async function openReader(
  utterance: Utterance,
  // Whoever sets a corpus to mix its channels means to blend them.
  { onEvent, known = utterance.channel === 'mix' ? ['independent'] : [], onDecoded }: ReaderOptions,
): Promise<AudioReader> {
  const recording = await recordingOf(utterance).catch((error: unknown) => {
    throw locatedAtUtterance(utterance, error);
  });
  const reader = readerOf(recording, {
    maxOverrun: utterance.maxOverrun ?? END_TOLERANCE,
    onEvent,
    known,
    onDecoded,
  });
  return {
    ...reader,
    channelCount: utterance.channel === undefined ? reader.channelCount : 1,
    async *chunks(options = {}) {
      try {
        yield* reader.chunks(inRecording(utterance, options));
      } catch (error) {
        throw locatedAtUtterance(utterance, error);
      }
    },
  };
}

/**
 * Opens one utterance for streaming, as if it were a recording of its own: times count from its start, and
 * it has only its own channel.
 */
export function openUtterance(
  utterance: Utterance,
  options: Pick<WorkOptions, 'onEvent'> = {},
): Promise<AudioReader> {
  return openReader(utterance, { onEvent: options.onEvent });
}

/** The same, and whatever the reader is asked for, `observe` sees what a plain `chunks()` would give. */
export function openObservedUtterance(
  utterance: Utterance,
  observe: (chunk: Float32Array[]) => void,
): Promise<AudioReader> {
  const { where, channel = 'all' } = utterance;
  return openReader(utterance, {
    onDecoded: (chunk) => observe(channelPicker(where, chunk.length, channel)(chunk)),
  });
}

async function readAndClose(reader: AudioReader, options: ReadAudioOptions): Promise<DecodedAudio> {
  try {
    return await readRange(reader, options);
  } finally {
    reader.close();
  }
}

/** Decodes one utterance, or a part of it in seconds from its own start. */
export async function readUtterance(
  utterance: Utterance,
  options: ReadAudioOptions & Pick<WorkOptions, 'onEvent'> = {},
): Promise<DecodedAudio> {
  return readAndClose(await openUtterance(utterance, { onEvent: options.onEvent }), options);
}

/** The same for an utterance whose warnings have been reported, which spares comparing its channels. */
export async function rereadUtterance(
  utterance: Utterance,
  options: ReadAudioOptions,
): Promise<DecodedAudio> {
  return readAndClose(await openReader(utterance, { known: AUDIO_WARNING_KINDS }), options);
}
