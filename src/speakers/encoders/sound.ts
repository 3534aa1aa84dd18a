// One voice's worth of audio for an encoder: mono, at the encoder's rate, and of any length.
import { joinChunks, mixChannels, type Audio } from '../../audio/audio.js';
import { channelComparer, type ChannelRelation } from '../../audio/channels/compare-channels.js';
import type { AudioReader } from '../../audio/open-audio.js';
import { resampleSamples } from '../../audio/resample.js';
import { describeWarning } from '../../audio/warnings.js';
import { SonorantError } from '../../core/errors.js';
import { checkInteger } from '../../core/options.js';
import { counted } from '../../core/text/text.js';
import type { Caution } from '../cautions.js';

export interface ChannelOption {
  /** One channel counted from 0, or their mean. By default they are mixed, unless they cancel or hold different voices. */
  readonly channel?: number | 'mix';
}

export interface Sound {
  /** What messages call it. */
  readonly where: string;
  /** Those of a long sound are complete once it has been read. */
  readonly cautions: readonly Caution[];
  /** All of it, if it is in memory. */
  readonly samples?: Float32Array;
  /** Each call starts from the beginning. */
  chunks(): Iterable<Float32Array> | AsyncIterable<Float32Array>;
}

/** Audio up to this long is held and encoded whole. */
export const WHOLE_SECONDS = 60;
/** So much of a recording settles how its channels are related. */
export const COMPARED_SECONDS = 300;

export function channelFor(relation: ChannelRelation, where: string): [number | 'mix', Caution[]] {
  if (relation === 'same') return ['mix', []];
  if (relation === 'cancel')
    return [
      0,
      [
        {
          code: 'channels-cancel',
          message: `The channels of ${where} cancel each other, so the first was used.`,
        },
      ],
    ];
  const message = `The channels of ${where} hold different voices. Choose one with \`channel\`.`;
  return ['mix', [{ code: 'several-voices', message }]];
}

export function checkChannel(channel: number | 'mix', channelCount: number, where?: string): void {
  if (channel === 'mix' || checkInteger('channel', channel) < channelCount) return;
  const problem = `Channel ${channel} was asked for, but the audio has ${counted(channelCount, 'channel')}.`;
  throw new SonorantError('bad-option', { where, problem, remedy: 'Count channels from 0.' });
}

export function soundOf(
  audio: Audio,
  sampleRate: number,
  where: string,
  options: ChannelOption,
): Sound & { readonly samples: Float32Array } {
  const { channels } = audio;
  const comparer = channelComparer(audio.sampleRate, options.channel === undefined ? channels.length : 1);
  comparer.add(channels.map((one) => one.subarray(0, COMPARED_SECONDS * audio.sampleRate)));
  const [found, cautions] = channelFor(comparer.relation(), where);
  const channel = options.channel ?? found;
  checkChannel(channel, channels.length, where);
  const samples = resampleSamples(
    channel === 'mix' ? mixChannels(channels) : channels[channel],
    audio.sampleRate,
    sampleRate,
  );
  return { where, cautions, samples, chunks: () => [samples] };
}

async function relationOf(reader: AudioReader): Promise<ChannelRelation> {
  if (reader.channelCount === 1) return 'same';
  const comparer = channelComparer(reader.sampleRate, reader.channelCount);
  let length = 0;
  for await (const chunk of reader.chunks()) {
    comparer.add(chunk);
    if ((length += chunk[0].length) >= COMPARED_SECONDS * reader.sampleRate) break;
  }
  return comparer.relation();
}

/** The sound reads long audio again when asked, so the reader must stay open while it is used. */
export async function readSound(
  reader: AudioReader,
  sampleRate: number,
  where: string,
  options: ChannelOption,
): Promise<Sound> {
  const [channel, cautions] =
    options.channel === undefined ? channelFor(await relationOf(reader), where) : [options.channel, []];
  async function* chunks(): AsyncGenerator<Float32Array> {
    for await (const [samples] of reader.chunks({ channel, sampleRate })) yield samples;
    const fault = reader.warnings.find(({ kind }) => kind === 'incomplete' || kind === 'salvaged');
    if (fault && !cautions.some(({ code }) => code === 'incomplete-audio'))
      cautions.push({ code: 'incomplete-audio', message: describeWarning(where, fault) });
  }
  const held: Float32Array[][] = [[new Float32Array()]];
  let length = 0;
  for await (const chunk of chunks()) {
    if ((length += chunk.length) > WHOLE_SECONDS * sampleRate) return { where, cautions, chunks };
    held.push([chunk]);
  }
  const [samples] = joinChunks(held);
  return { where, cautions, samples, chunks: () => [samples] };
}

/** A short sound whole. A longer one comes in windows of half `WHOLE_SECONDS`, and the last takes what is left over. */
export async function* windowsOf(sound: Sound, sampleRate: number): AsyncGenerator<Float32Array> {
  const step = (WHOLE_SECONDS / 2) * sampleRate;
  let held: Float32Array[][] = [[new Float32Array()]];
  let length = 0;
  const joined = (): Float32Array =>
    held.length === 2 && held[0][0].length === 0 ? held[1][0] : joinChunks(held)[0];
  for await (const chunk of sound.chunks()) {
    held.push([chunk]);
    if ((length += chunk.length) <= 2 * step) continue;
    let samples = joined();
    for (; samples.length > 2 * step; samples = samples.subarray(step)) yield samples.subarray(0, step);
    [held, length] = [[[samples]], samples.length];
  }
  yield joined();
}
