// How an extraction task gets its audio: mono, at the settings' rate, and decoded as few times as it can be.
import { joinChunks } from '../../audio/audio.js';
import type { AudioReader } from '../../audio/open-audio.js';
import type { DecodedAudio } from '../../audio/read-audio.js';
import { cancelledChannels, type AudioWarning } from '../../audio/warnings.js';
import { SonorantError } from '../../core/errors.js';
import { compareText } from '../../core/text/text.js';
import type { Utterance } from '../../corpus/corpus.js';
import { audioMeter, type AudioFacts } from '../../corpus/audit/inspect-utterance.js';
import { openObservedUtterance, openUtterance } from '../../corpus/utterance-audio.js';

/** A longer utterance is read in chunks, once for each pass. */
const MOST_HELD_SAMPLES = 1 << 20;
const CHUNK_SAMPLES = 1 << 16;
/** Seconds of segments that may be decoded ahead of their turn. */
const MOST_AHEAD_SECONDS = 600;

/** Audio that is too long to hold. */
export interface LongAudio {
  readonly sampleRate: number;
  readonly read: () => AsyncIterable<Float32Array>;
  /** In samples. Both are known once it has been read to its end. */
  length?: number;
  warnings?: readonly AudioWarning[];
}

export interface HeldAudio extends DecodedAudio {
  /** For an audit, if that was asked for. */
  readonly facts?: AudioFacts;
}

export interface Loading {
  /** The longest audio to hold whole, in samples. */
  readonly mostSamples?: number;
  readonly withFacts?: boolean;
}

/** Channels that cancel leave nothing to compute from, so only a corpus that asks for their mean gets it. */
function warningsOf({ channel }: Utterance, { warnings }: AudioReader): readonly AudioWarning[] {
  if (channel !== 'mix' && warnings.some(({ kind }) => kind === 'cancel')) throw cancelledChannels();
  return warnings;
}

async function* chunksOf(utterance: Utterance, audio: LongAudio): AsyncGenerator<Float32Array> {
  const reader = await openUtterance(utterance);
  try {
    let held: Float32Array[][] = [];
    let [length, total] = [0, 0];
    for await (const chunk of reader.chunks({ channel: 'mix', sampleRate: audio.sampleRate })) {
      held.push(chunk);
      length += chunk[0].length;
      total += chunk[0].length;
      if (length < CHUNK_SAMPLES) continue;
      yield (held.length === 1 ? chunk : joinChunks(held))[0];
      [held, length] = [[], 0];
    }
    if (length > 0) yield joinChunks(held)[0];
    audio.length = total;
    audio.warnings = warningsOf(utterance, reader);
  } finally {
    reader.close();
  }
}

function longAudio(utterance: Utterance, sampleRate: number): LongAudio {
  const audio: LongAudio = { sampleRate, read: () => chunksOf(utterance, audio) };
  return audio;
}

async function load(
  utterance: Utterance,
  rate: number | null,
  loading: Loading,
): Promise<HeldAudio | LongAudio> {
  const meter = loading.withFacts ? audioMeter() : undefined;
  const reader = await (meter
    ? openObservedUtterance(utterance, (chunk) => meter.add(chunk))
    : openUtterance(utterance));
  try {
    const sampleRate = rate ?? reader.sampleRate;
    const chunks: Float32Array[][] = [];
    let length = 0;
    for await (const chunk of reader.chunks({ channel: 'mix', sampleRate })) {
      chunks.push(chunk);
      length += chunk[0].length;
      if (length > (loading.mostSamples ?? MOST_HELD_SAMPLES)) return longAudio(utterance, sampleRate);
    }
    return {
      sampleRate,
      channels: chunks.length === 1 ? chunks[0] : joinChunks([[new Float32Array()], ...chunks]),
      warnings: warningsOf(utterance, reader),
      facts: meter?.facts(reader),
    };
  } finally {
    reader.close();
  }
}

/** The utterances to decode together from `first` on: a whole recording, or some neighbouring segments. */
function batchFrom(utterances: readonly Utterance[], first: number): Utterance[] {
  const secondsOf = ({ start = 0, end = Infinity }: Utterance): number => end - start;
  const batch = [utterances[first]];
  let seconds = secondsOf(batch[0]);
  for (let next = first + 1; next < utterances.length; next++) {
    seconds += secondsOf(utterances[next]);
    if (seconds > MOST_AHEAD_SECONDS) break;
    batch.push(utterances[next]);
  }
  return batch;
}

const inFileOrder = (a: Utterance, b: Utterance): number =>
  compareText(a.command ?? a.path, b.command ?? b.path) || (a.start ?? 0) - (b.start ?? 0);

/**
 * Gives the audio of utterances that are asked for in order, each any number of times. Segments that a
 * manifest lists out of order are decoded in order, since a decoder that cannot seek would start again.
 */
export function audioLoader(
  utterances: readonly Utterance[],
  rate: number | null,
  loading: Loading = {},
): (position: number) => Promise<HeldAudio | LongAudio> {
  const loaded = new Map<Utterance, HeldAudio | LongAudio | SonorantError>();
  return async (position) => {
    if (!loaded.has(utterances[position])) {
      loaded.clear();
      const batch = batchFrom(utterances, position);
      const sorted = batch.toSorted(inFileOrder);
      const isInOrder = sorted.every((utterance, i) => utterance === batch[i]);
      for (const utterance of isInOrder ? batch.slice(0, 1) : sorted) {
        const keepFault = (error: unknown): SonorantError => {
          if (error instanceof SonorantError) return error;
          throw error;
        };
        loaded.set(utterance, await load(utterance, rate, loading).catch(keepFault));
      }
    }
    const audio = loaded.get(utterances[position]) as HeldAudio | LongAudio | SonorantError;
    if (audio instanceof SonorantError) throw audio;
    return audio;
  };
}
