import type { Audio } from '../audio/audio.js';
import { openAudio, type AudioInput, type AudioReader, type ReadAudioOptions } from '../audio/open-audio.js';
import { readRange } from '../audio/read-audio.js';
import { locatedAt, SonorantError } from '../core/errors.js';
import { memorySource } from '../core/files.js';
import { checkNumber } from '../core/options.js';
import { files } from '../core/platform.js';
import { commandOutput } from './command-output.js';
import type { Utterance } from './corpus.js';

const IDLE_MILLISECONDS = 3000;
const MOVED = 'Check the path. If the corpus has moved, pass --root or --replace-prefix.';
const OVERRUN = 'Correct its times, which are in seconds, or let it be cut with --max-overrun.';

/** The reader that last served a segment stays open a moment, so that the next carries on where it stopped. */
let idle: { key: string; reader: AudioReader; timer: ReturnType<typeof setTimeout> } | undefined;

function takeIdle(key?: string): AudioReader | undefined {
  const taken = idle;
  idle = undefined;
  clearTimeout(taken?.timer);
  if (taken && taken.key === key) return taken.reader;
  taken?.reader.close();
  return undefined;
}

function leaveIdle(key: string, reader: AudioReader): void {
  takeIdle();
  idle = { key, reader, timer: setTimeout(() => takeIdle(), IDLE_MILLISECONDS) };
  idle.timer.unref?.();
}

/** An error with the utterance's place in its corpus in front. */
export function locatedAtUtterance({ where, path }: Utterance, error: unknown): unknown {
  if (!(error instanceof SonorantError)) return error;
  const { code, problem, remedy, cause } = error;
  // In a folder, the utterance's place is the file itself.
  if (files().path.resolve(where) === path) return new SonorantError(code, { where, problem, remedy, cause });
  if (code === 'missing-file') return locatedAt(where, error, MOVED);
  return locatedAt(where, error, problem.includes('passes the end') ? OVERRUN : remedy);
}

async function inputOf({ path, command, embeddedRow, timeAxis }: Utterance): Promise<AudioInput> {
  if (timeAxis) {
    const problem = 'This holds precomputed features, and the job needs audio.';
    throw new SonorantError('bad-data', { where: path, problem, remedy: 'List the recordings instead.' });
  }
  if (command !== undefined) return memorySource(await commandOutput(command, path), `${command} |`);
  if (embeddedRow === undefined) return path;
  const { embeddedAudio } = await import('./formats/parquet-file.js');
  return memorySource(await embeddedAudio(path, embeddedRow), path);
}

/** A range that may end up to `maxOverrun` seconds after its recording does. */
async function* withOverrun(
  reader: AudioReader,
  range: ReadAudioOptions & { start: number; end: number },
  maxOverrun: number,
): AsyncGenerator<Float32Array[]> {
  const rate = range.sampleRate ?? reader.sampleRate;
  let left = Math.round(range.end * rate) - Math.round(range.start * rate);
  for await (const chunk of reader.chunks(left > 0 ? { ...range, end: undefined } : range)) {
    yield chunk.map((samples) => samples.subarray(0, left));
    left -= chunk[0].length;
    if (left <= 0) return;
  }
  if (left <= Math.ceil(maxOverrun * rate)) return;
  throw new SonorantError('bad-data', {
    problem: `The segment from ${range.start} s to ${range.end} s passes the end of the audio by ${+(left / rate).toFixed(3)} s.`,
    remedy: OVERRUN,
  });
}

async function* chunksOf(
  reader: AudioReader,
  utterance: Utterance,
  options: ReadAudioOptions,
): AsyncGenerator<Float32Array[]> {
  const offset = utterance.start ?? 0;
  const start = offset + checkNumber('start', options.start ?? 0, 0);
  const ends = [options.end === undefined ? undefined : offset + options.end, utterance.end].filter(
    (end) => end !== undefined,
  );
  const end = ends.length > 0 ? Math.min(...ends) : undefined;
  const range = { ...options, start, end, channel: utterance.channel ?? options.channel };
  const { maxOverrun } = utterance;
  yield* end === undefined || maxOverrun === undefined
    ? reader.chunks(range)
    : withOverrun(reader, { ...range, end }, maxOverrun);
}

/**
 * Opens one utterance for streaming, as if it were a recording of its own: times count from its start, and
 * it has only its own channel. Segments of one file, opened in ascending order, decode that file once.
 */
export async function openUtterance(utterance: Utterance): Promise<AudioReader> {
  const { path, command, embeddedRow, npyRate } = utterance;
  let key: string;
  let reader: AudioReader;
  try {
    key = JSON.stringify([path, command ?? files().stat(path), embeddedRow, npyRate]);
    reader = takeIdle(key) ?? (await openAudio(await inputOf(utterance), { npySampleRate: npyRate }));
  } catch (error) {
    throw locatedAtUtterance(utterance, error);
  }
  let open = true;
  return {
    format: reader.format,
    sampleRate: reader.sampleRate,
    channelCount: utterance.channel === undefined ? reader.channelCount : 1,
    async *chunks(options = {}) {
      try {
        yield* chunksOf(reader, utterance, options);
      } catch (error) {
        throw locatedAtUtterance(utterance, error);
      }
    },
    close() {
      if (open && utterance.end !== undefined) leaveIdle(key, reader);
      else if (open) reader.close();
      open = false;
    },
  };
}

/** Decodes one utterance, or a part of it in seconds from its own start. */
export async function readUtterance(utterance: Utterance, options: ReadAudioOptions = {}): Promise<Audio> {
  const reader = await openUtterance(utterance);
  try {
    return await readRange(reader, options);
  } finally {
    reader.close();
  }
}
