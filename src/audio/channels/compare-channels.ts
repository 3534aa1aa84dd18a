// Whether mixing a recording's channels would lose its sound, or blend different voices.
import { checkAudio, type Audio } from '../audio.js';
import { channelSketch, type ChannelSketch, type FrameEnergies } from './channel-sketch.js';
import { correlationPeak } from './correlation-peak.js';

/**
 * `same`: one sound, at any level or small delay, or beside silence or steady noise. Mixing is harmless.
 * `cancel`: they are in opposite phase, so their mean is nearly silent.
 * `independent`: each sounds while another is quiet, as in a call with a party on each.
 */
export type ChannelRelation = 'same' | 'cancel' | 'independent';

export interface ChannelComparer {
  /** Consecutive samples, an array for each channel. They are not kept. */
  add(chunk: readonly Float32Array[]): void;
  /** Of all that was added so far. */
  relation(): ChannelRelation;
}

// Ratios of energies.
/** The sum of channels that cancel has less than this share of their own energy. Unrelated ones keep it all. */
const CANCELLED = 0.1;
/** A channel sounds where it is this far above its own noise. */
const ABOVE_NOISE = 10;
/** Sound this far below the loudest would not show in a mix. */
const INAUDIBLE = 1e-4;
/** A frame is loud from this share of its channel's level. */
const LOUD = 0.1;

/** One channel leads in a loud frame where the other is below `ratio` of it, each against its own level. */
interface Lead {
  readonly ratio: number;
  /** Of the loud frames. */
  readonly share: number;
}

/** Taking turns shows even where each voice leaks into the other channel. */
const CLEAR_LEAD: Lead = { ratio: 0.125, share: 0.15 };
/** Enough if the waveforms are unrelated, as when two people talk at once. */
const SLIGHT_LEAD: Lead = { ratio: 0.3, share: 0.15 };
const LEAST_LEADING_FRAMES = 2;
/** Of `correlationPeak`, for channels with a source in common. */
const LEAST_SHARED_PEAK = 6;
/** Every pair is compared, so only this many of the loudest channels are. */
const MOST_COMPARED = 8;

interface Levels {
  readonly channel: number;
  readonly noise: number;
  /** The energy of its louder frames, or 0 if it is steady. */
  readonly level: number;
}

function levelsOf(frames: readonly FrameEnergies[], channel: number): Levels {
  const sorted = Float64Array.from(frames, ({ own }) => own[channel]).sort();
  const noise = sorted[Math.floor(0.1 * sorted.length)];
  const floor = Math.max(ABOVE_NOISE * noise, INAUDIBLE * sorted[sorted.length - 1]);
  const sounding = sorted.filter((energy) => energy > floor);
  return { channel, noise, level: sounding[Math.floor(0.9 * sounding.length)] ?? 0 };
}

function leads(
  frames: readonly FrameEnergies[],
  one: Levels,
  other: Levels,
  { ratio, share }: Lead,
): boolean {
  const least = Math.max(LOUD * one.level, ABOVE_NOISE * one.noise);
  const loud = frames.filter(({ own }) => own[one.channel] > least);
  const leading = loud.filter(
    ({ own, nearby }) =>
      (nearby[other.channel] - other.noise) / other.level < (ratio * own[one.channel]) / one.level,
  );
  return leading.length >= Math.max(share * loud.length, LEAST_LEADING_FRAMES);
}

/** Each must lead at times. A distant microphone leads in a room's echoes, but its neighbour then never does. */
function areIndependent({ frames, excerpts }: ChannelSketch, a: Levels, b: Levels): boolean {
  const eachLeads = (lead: Lead): boolean => leads(frames, a, b, lead) && leads(frames, b, a, lead);
  if (eachLeads(CLEAR_LEAD)) return true;
  return (
    eachLeads(SLIGHT_LEAD) && Math.abs(correlationPeak(excerpts, a.channel, b.channel)) < LEAST_SHARED_PEAK
  );
}

function relationIn(sketch: ChannelSketch, channelCount: number): ChannelRelation {
  const { frames, excerpts, totals } = sketch;
  const channels = Array.from({ length: channelCount }, (_, channel) => channel);
  // A delay of half a period can cancel a vowel, but the channels then match at that delay.
  const isInverted = (channel: number): boolean => correlationPeak(excerpts, 0, channel) < 0;
  const kept = totals.mixed / totals.apart;
  if (kept < CANCELLED ** 2 || (kept < CANCELLED && channels.slice(1).some(isInverted))) return 'cancel';
  const levels = channels
    .map((channel) => levelsOf(frames, channel))
    .sort((a, b) => b.level - a.level)
    .filter(({ level }, rank, [loudest]) => rank < MOST_COMPARED && level > INAUDIBLE * loudest.level);
  const differs = levels.some((a, rank) => levels.slice(0, rank).some((b) => areIndependent(sketch, a, b)));
  return differs ? 'independent' : 'same';
}

/** `compareChannels` for audio that arrives in chunks, in bounded memory. */
export function channelComparer(sampleRate: number, channelCount: number): ChannelComparer {
  if (channelCount === 1) return { add() {}, relation: () => 'same' };
  const sketch = channelSketch(sampleRate, channelCount);
  return { add: sketch.add, relation: () => relationIn(sketch, channelCount) };
}

/** Whether the channels hold the same sound, cancel, or hold independent sounds. One channel is `same`. */
export function compareChannels(audio: Audio): ChannelRelation {
  checkAudio(audio);
  const { sampleRate, channels } = audio;
  const comparer = channelComparer(sampleRate, channels.length);
  comparer.add(channels);
  return comparer.relation();
}
