// Audio in memory, in each form that users have it.
import { checkAudio, type Audio } from '../../audio/audio.js';
import { decodeChannel, SAMPLE_BYTES, type SampleType } from '../../audio/formats/pcm.js';
import { locatedAt, SonorantError } from '../../core/errors.js';
import { checkChoice, checkInteger } from '../../core/options.js';

/** Raw samples with no header, by ffmpeg's names for them. */
export const PCM_FORMATS = ['s16le', 'f32le', 'mulaw', 'alaw'] as const;
export const SAMPLE_TYPES: Readonly<Record<(typeof PCM_FORMATS)[number], SampleType>> = {
  s16le: 'i16',
  f32le: 'f32',
  mulaw: 'mulaw',
  alaw: 'alaw',
};

/** Audio, with a name for messages if it has one. */
export type Recording = Audio & { readonly name?: string };

/** Samples as a microphone or a telephone system gives them. Several channels are interleaved. */
export interface PcmRecording {
  readonly sampleRate: number;
  /** Bytes need a `format`. */
  readonly samples: Float32Array | Int16Array | Uint8Array;
  readonly format?: (typeof PCM_FORMATS)[number];
  /** 1 by default. */
  readonly channelCount?: number;
  readonly name?: string;
}

/** An `Audio` whose channels may be 16-bit too, or raw samples. */
export type AudioInMemory =
  | Audio
  | (Omit<Recording, 'channels'> & { readonly channels: readonly (Float32Array | Int16Array)[] })
  | PcmRecording;

function decodeSamples({
  samples,
  format,
  channelCount = 1,
}: Omit<PcmRecording, 'sampleRate'>): Float32Array[] {
  const own = samples instanceof Int16Array ? 's16le' : samples instanceof Float32Array ? 'f32le' : undefined;
  const type = SAMPLE_TYPES[checkChoice('format', own ?? (format as string), PCM_FORMATS)];
  const frameBytes = SAMPLE_BYTES[type] * checkInteger('channelCount', channelCount, 1);
  if (samples.byteLength % frameBytes !== 0) {
    throw new SonorantError('bad-data', {
      problem: `It ends in the middle of a sample: ${samples.byteLength} bytes are no multiple of ${frameBytes}.`,
      remedy: 'Check the format and the number of channels.',
    });
  }
  const view = new DataView(samples.buffer, samples.byteOffset, samples.byteLength);
  return Array.from({ length: channelCount }, (_, channel) =>
    decodeChannel(view, channel, { type, littleEndian: true, channelCount }),
  );
}

function channelsOf(given: AudioInMemory): readonly Float32Array[] {
  const { samples, channels } = (given ?? {}) as Partial<PcmRecording & Recording>;
  if (ArrayBuffer.isView(samples)) return decodeSamples(given as PcmRecording);
  if (Array.isArray(channels))
    return channels.map((one: Float32Array) =>
      one instanceof Int16Array ? decodeSamples({ samples: one })[0] : one,
    );
  throw new SonorantError('bad-option', {
    problem: 'This is not audio in memory.',
    remedy: 'Give { sampleRate, channels } as `readAudio` resolves to, or { sampleRate, samples }.',
  });
}

/** Checked float32 audio. */
export function audioOf(given: AudioInMemory, where: string): Audio {
  try {
    const audio = { channels: channelsOf(given), sampleRate: given.sampleRate };
    checkAudio(audio);
    return audio;
  } catch (error) {
    throw error instanceof SonorantError ? locatedAt(where, error) : error;
  }
}
