// Cuts and synthesises audio, off the page's thread. Every result is a WAV file.
import { expose } from 'comlink';
import { encodeWav, openAudio, type Audio, type AudioInput } from 'sonorant/audio';
import { SonorantError, type ByteSource } from 'sonorant/core';
import type { Failure } from '../wording.js';
import { speak, type Script } from './sample-voices.js';

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

export interface Span {
  readonly start?: number;
  /** The longest that is wanted. The file may end sooner. */
  readonly seconds: number;
  readonly channel?: number;
}

export interface Cut {
  readonly wav: Blob;
  readonly seconds: number;
  /** Whether the file goes on. */
  readonly hasMore: boolean;
  readonly warnings: readonly string[];
}

/** Hertz. No model hears more. */
const SAMPLE_RATE = 16_000;

/** Reads only what is asked for, so a file of any size takes little memory. */
function sourceOf(file: File): ByteSource {
  const { name, size } = file;
  function read(offset: number, length: number): Uint8Array {
    if (offset >= 0 && length >= 0 && offset + length <= size)
      return new Uint8Array(new FileReaderSync().readAsArrayBuffer(file.slice(offset, offset + length)));
    throw new SonorantError('bad-file', {
      where: name,
      problem: 'The file is cut short.',
      remedy: 'Replace it.',
    });
  }
  return { name, size, read, close() {} };
}

const wavOf = (audio: Audio): Blob =>
  new Blob([encodeWav(audio, { encoding: 'float32' })], { type: 'audio/wav' });

async function cut(input: AudioInput, { start, seconds, channel }: Span): Promise<Cut> {
  const warnings: string[] = [];
  const reader = await openAudio(input, {
    onEvent: (event) => event.type === 'warning' && warnings.push(event.message),
  });
  const most = Math.round(seconds * SAMPLE_RATE);
  const channels = Array.from(
    { length: channel === undefined ? reader.channelCount : 1 },
    () => new Float32Array(most),
  );
  let length = 0;
  try {
    for await (const chunk of reader.chunks({ start, channel, sampleRate: SAMPLE_RATE })) {
      chunk.forEach((samples, c) => channels[c].set(samples.subarray(0, most - length), length));
      if ((length += chunk[0].length) > most) break;
    }
  } finally {
    reader.close();
  }
  const wav = wavOf({
    sampleRate: SAMPLE_RATE,
    channels: channels.map((samples) => samples.subarray(0, length)),
  });
  return { wav, seconds: Math.min(length, most) / SAMPLE_RATE, hasMore: length > most, warnings };
}

const jobs = {
  async cut(file: File, span: Span): Promise<Cut> {
    try {
      return await cut(sourceOf(file), span);
    } catch (error) {
      // Only a plain object keeps its fields between threads.
      const { message, code, where = file.name, problem = message } = error as Failure;
      throw { message, code, where, problem };
    }
  },
  encode: wavOf,
  synthesise: (script: Script): Blob => wavOf(speak(script)),
};

export type ClipJobs = typeof jobs;
expose(jobs);
