import { SonorantError } from '../core/errors.js';
import { yieldToEvents } from '../core/work/executor.js';
import { checkInteger, checkNumber } from '../core/options.js';
import { counted } from '../core/text/text.js';
import { warn, type WorkOptions } from '../core/work/work.js';
import { mixChannels } from './audio.js';
import { channelComparer } from './channels/compare-channels.js';
import { damaged } from './decoder.js';
import { openRecording, type AudioInput, type Decoding, type OpenedAudio } from './open-recording.js';
import { resampleChunks } from './resample.js';
import { resampler } from './resampler.js';
import type { ChannelPicker } from './sample-ranges.js';
import { channelWarning, describeWarning, type AudioWarning, type AudioWarningKind } from './warnings.js';

export type { AudioInput };

export interface OpenAudioOptions extends Decoding, Pick<WorkOptions, 'onEvent'> {}

export interface ReadAudioOptions {
  /** Seconds, rounded to the nearest sample of the result. By default the start of the recording. */
  readonly start?: number;
  /** Seconds, excluded. By default the end of the recording. */
  readonly end?: number;
  /** One channel counted from 0, the mean of them all, or (the default) each of them. */
  readonly channel?: number | 'mix' | 'all';
  /** Resamples to this rate. */
  readonly sampleRate?: number;
}

export interface AudioReader {
  /** Such as `wav`, `flac` or `vorbis`. */
  readonly format: string;
  /** The file's own. */
  readonly sampleRate: number;
  readonly channelCount: number;
  /** The first of each kind in what has been read so far. Each also goes to `onEvent`. */
  readonly warnings: readonly AudioWarning[];
  /**
   * The samples, a chunk at a time, with an array for each channel. Keep them if you like, but do not write
   * to them. Ranges may come in any order.
   */
  chunks(options?: ReadAudioOptions): AsyncIterable<Float32Array[]>;
  close(): void;
}

export interface ReaderOptions extends Pick<WorkOptions, 'onEvent'> {
  /** From a corpus: the seconds by which a range may pass the end. */
  readonly maxOverrun?: number;
  /** What the caller knows already. */
  readonly known?: readonly AudioWarningKind[];
  /** Sees each range that is read, at the file's own rate and with all its channels. */
  readonly onDecoded?: (chunk: Float32Array[]) => void;
}

/** Manifests round their times, so a range may pass the end by this many seconds. */
export const END_TOLERANCE = 0.01;

export function channelPicker(where: string, count: number, channel: number | 'mix' | 'all'): ChannelPicker {
  if (channel === 'all') return (chunk) => chunk;
  if (channel === 'mix') return (chunk) => [mixChannels(chunk)];
  if (checkInteger('channel', channel) < count) return (chunk) => [chunk[channel]];
  throw new SonorantError('bad-option', {
    where,
    problem: `Channel ${channel} was asked for, but the audio has ${counted(count, 'channel')}.`,
    remedy: 'Count channels from 0.',
  });
}

async function* readChunks(
  recording: OpenedAudio,
  { start = 0, end, channel = 'all', sampleRate = recording.decoder.sampleRate }: ReadAudioOptions,
  { maxOverrun, known, onDecoded }: ReaderOptions,
  report: (warning: AudioWarning) => void,
): AsyncGenerator<Float32Array[]> {
  const { name: where, decoder, ranges } = recording;
  const choose = channelPicker(where, decoder.channelCount, channel);
  const compared = channel === 'mix' && !known?.includes('cancel') ? decoder.channelCount : 1;
  const comparer = channelComparer(decoder.sampleRate, compared);
  const converter = sampleRate === decoder.sampleRate ? undefined : resampler(decoder.sampleRate, sampleRate);
  const from = Math.round(checkNumber('start', start, 0) * sampleRate);
  const to = end === undefined ? Infinity : Math.round(checkNumber('end', end, 0) * sampleRate);
  const range = `from ${start} s${end === undefined ? '' : ` to ${end} s`}`;
  const badRange = (
    problem: string,
    remedy = 'Check its start and end, which are in seconds.',
  ): SonorantError => new SonorantError('bad-data', { where, problem, remedy });
  if (to <= from) throw badRange(`The segment ${range} holds no samples.`);

  async function* picked(first: number, last: number): AsyncGenerator<Float32Array[]> {
    let position = first;
    const pick: ChannelPicker = (chunk) => {
      comparer.add(chunk);
      // A resampler also reads a margin on each side of the range.
      const [low, high] = [start, end ?? Infinity].map((time) =>
        Math.max(Math.round(time * decoder.sampleRate) - position, 0),
      );
      onDecoded?.(chunk.map((samples) => samples.subarray(low, high)));
      position += chunk[0].length;
      return choose(chunk);
    };
    const reached = yield* ranges.read(first, last, pick, report);
    if (reached === 0) throw damaged(recording, 'The file holds no samples.');
    if (reached >= last) return;
    const length = converter?.outputLength(reached) ?? reached;
    const problem = `The segment ${range} passes the end of the audio, at ${+(reached / decoder.sampleRate).toFixed(4)} s.`;
    if (length <= from) throw badRange(problem);
    if (end === undefined || to - length <= Math.ceil((maxOverrun ?? END_TOLERANCE) * sampleRate)) return;
    const needed = Math.ceil((100 * (to - length)) / sampleRate) / 100;
    const remedy = `Correct its times, which are in seconds, or raise \`maxOverrun\` to ${needed} to cut it there.`;
    throw badRange(problem, maxOverrun === undefined ? undefined : remedy);
  }

  for await (const chunk of converter ? resampleChunks(converter, picked, from, to) : picked(from, to)) {
    yield chunk;
    await yieldToEvents(); // Ctrl-C is heard during a long recording.
  }
  const warning = channelWarning(comparer.relation());
  if (warning) report(warning);
}

/** A reader that owns the recording. */
export function readerOf(recording: OpenedAudio, options: ReaderOptions): AudioReader {
  const { format, sampleRate, channelCount } = recording.decoder;
  const warnings: AudioWarning[] = [];
  function report(warning: AudioWarning): void {
    if (options.known?.includes(warning.kind) || warnings.some(({ kind }) => kind === warning.kind)) return;
    warnings.push(warning);
    warn(options, describeWarning(recording.name, warning));
  }
  let isOpen = true;
  return {
    format,
    sampleRate,
    channelCount,
    warnings,
    chunks(range = {}) {
      if (isOpen) return readChunks(recording, range, options, report);
      throw new SonorantError('bad-option', {
        where: recording.name,
        problem: 'The reader is closed.',
        remedy: 'Open the audio again.',
      });
    },
    close() {
      if (isOpen) recording.release();
      isOpen = false;
    },
  };
}

/**
 * Opens a recording of any length for streaming, recognising its format by content. The reader owns a
 * `ByteSource` that it is given, and closes it.
 */
export async function openAudio(input: AudioInput, options: OpenAudioOptions = {}): Promise<AudioReader> {
  return readerOf(await openRecording(input, options), { onEvent: options.onEvent });
}
