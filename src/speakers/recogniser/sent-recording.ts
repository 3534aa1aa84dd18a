// A recording as plain data, on its way to a worker, and as a sound once it is there.
import { openAudio, type AudioReader } from '../../audio/open-audio.js';
import { memorySource, readAll } from '../../core/io/files.js';
import { throwIfCancelled, yieldToEvents } from '../../core/work/executor.js';
import { audioOf, type AudioInMemory, type PcmRecording, type Recording } from '../encoders/recording.js';
import { soundOf, WHOLE_SECONDS, type Sound } from '../encoders/sound.js';
import { checkSeconds, limitedReader } from './duration-limit.js';
import { checkTakesAudio, withReader, type RecordingInput, type SuppliedEmbedding } from './listener.js';
import type { ListeningOptions } from './options.js';
import type { TaskContext } from './task.js';

export interface SentRecording {
  /** What messages call it. */
  readonly where: string;
  /** One of these four is present: a path, a file's bytes, samples or a vector. */
  readonly path?: string;
  readonly file?: Uint8Array;
  readonly audio?: AudioInMemory;
  readonly embedding?: ArrayLike<number>;
}

export type SentReading = Omit<ListeningOptions, 'signal'>;

export const readingOf = ({ channel, salvage, maxSeconds }: SentReading): SentReading => ({
  channel,
  salvage,
  maxSeconds,
});

export const UNNAMED = 'The recording';

/** `unnamed` is what messages call an input that has no name. */
export async function sendable(input: RecordingInput, unnamed = UNNAMED): Promise<SentRecording> {
  if (typeof input === 'string') return { where: input, path: input };
  const { name, embedding, sampleRate, channels, samples, format, channelCount } = (input ?? {}) as Partial<
    SuppliedEmbedding & PcmRecording & Recording
  >;
  const where = name ?? unnamed;
  if (embedding !== undefined) return { where, embedding: Array.from(embedding) };
  const bytes = input instanceof Blob ? await input.arrayBuffer() : input;
  if (bytes instanceof ArrayBuffer) return { where, file: new Uint8Array(bytes) };
  if (bytes instanceof Uint8Array) return { where, file: bytes };
  if (bytes && 'read' in bytes) return { where, file: readAll(bytes) };
  return { where, audio: { sampleRate, channels, samples, format, channelCount } as AudioInMemory };
}

async function openFile({ where, path, file }: SentRecording, reading: SentReading): Promise<AudioReader> {
  const reader = await openAudio(path ?? memorySource(file as Uint8Array, where), {
    salvage: reading.salvage,
  });
  return limitedReader(reader, where, reading.maxSeconds);
}

function checkedAudio({ where, audio: given }: SentRecording, { maxSeconds }: SentReading): Recording {
  const audio = audioOf(given as AudioInMemory, where);
  const { sampleRate, channels } = audio;
  checkSeconds(
    channels[0].length / sampleRate,
    { sampleRate, channelCount: channels.length },
    where,
    maxSeconds,
  );
  return audio;
}

async function readToEnd(reader: AudioReader, signal: AbortSignal): Promise<void> {
  for await (const chunk of reader.chunks()) {
    void chunk;
    throwIfCancelled(signal);
  }
}

/** Refuses what is past `maxSeconds`, before any slower work. */
export async function checkDuration(
  sent: SentRecording,
  reading: SentReading,
  signal: AbortSignal,
): Promise<void> {
  if (reading.maxSeconds === undefined) return;
  if (sent.audio) return void checkedAudio(sent, reading);
  const reader = await openFile(sent, reading);
  await readToEnd(reader, signal).finally(() => reader.close());
}

/** An encoder reads a long sound a window at a time, and can be stopped between two. */
function cancellable(sound: Sound, sampleRate: number, signal: AbortSignal): Sound {
  const step = WHOLE_SECONDS * sampleRate;
  return {
    ...sound,
    async *chunks() {
      for await (const chunk of sound.chunks())
        for (let at = 0; at < chunk.length; at += step) {
          await yieldToEvents();
          throwIfCancelled(signal);
          yield chunk.subarray(at, at + step);
        }
    },
  };
}

export async function withSound<Result>(
  { model, signal }: TaskContext,
  sent: SentRecording,
  reading: SentReading,
  use: (sound: Sound) => Promise<Result>,
): Promise<Result> {
  const { where } = sent;
  const { sampleRate } = model;
  checkTakesAudio(model, where);
  if (sent.audio || sent.embedding)
    return use(
      cancellable(soundOf(checkedAudio(sent, reading), sampleRate, where, reading), sampleRate, signal),
    );
  const reader = await openFile(sent, reading);
  return withReader(model, reader, where, reading, async (sound) => {
    // Of a long sound, only the start has been read so far.
    if (!sound.samples && reading.maxSeconds !== undefined) await readToEnd(reader, signal);
    return use(cancellable(sound, sampleRate, signal));
  });
}
