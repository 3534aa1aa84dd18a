// As much of a recording as is needed to compare its channels, in memory that does not grow with its length.
import { bandPass, DENORMAL_GUARD } from '../filters/biquad.js';

const FRAME_SECONDS = 0.05;
/** Neighbouring samples are first added up, down to about this rate. */
const LEAST_RATE = 8000;
/** About 400 to 2,500 Hz, which every microphone and telephone line passes alike. */
const BAND_CENTRE = 1000;
const BAND_Q = 0.5;
/** At this many, every second frame is let go. */
const MOST_FRAMES = 8192;
const MOST_EXCERPTS = 32;
const MOST_EXCERPT_SAMPLES = 1 << 21;

/** The energy of each channel in one frame. */
export interface FrameEnergies {
  readonly own: readonly number[];
  /** The largest in this frame and the one on each side, which allows for a delay between channels. */
  readonly nearby: readonly number[];
}

/** The samples of one frame. */
export interface Excerpt {
  readonly energy: number;
  readonly channels: readonly Float32Array[];
}

export interface ChannelSketch {
  /** Evenly spread over the audio. */
  readonly frames: FrameEnergies[];
  /** The loudest frames, loudest first. */
  readonly excerpts: Excerpt[];
  /** Over all the audio: the energy of the channels' sum, and the sum of their energies. */
  readonly totals: { mixed: number; apart: number };
  readonly add: (chunk: readonly Float32Array[]) => void;
}

/** The result does not depend on how the audio is divided into chunks. */
export function channelSketch(sampleRate: number, channelCount: number): ChannelSketch {
  const step = Math.max(1, Math.floor(sampleRate / LEAST_RATE));
  const [gain, , , a1, a2] = bandPass(Math.min((BAND_CENTRE * step) / sampleRate, 0.25), BAND_Q);
  const length = Math.ceil((FRAME_SECONDS * sampleRate) / step);
  const mostExcerpts = Math.min(MOST_EXCERPTS, Math.ceil(MOST_EXCERPT_SAMPLES / length / channelCount));
  const states = Array.from({ length: channelCount }, () => new Float64Array(4));
  const pending = states.map(() => new Float32Array(length * step));
  const filtered = states.map(() => new Float32Array(length));
  const mixed = new Float64Array(length);
  const frames: FrameEnergies[] = [];
  const excerpts: Excerpt[] = [];
  const totals = { mixed: 0, apart: 0 };
  let [earlier, last] = [0, 1].map(() => states.map(() => 0));
  let [filled, count, stride] = [0, 0, 1];

  /** Filters a channel's pending frame, and returns its energy. */
  function filter(samples: Float32Array, channel: number): number {
    const [state, output] = [states[channel], filtered[channel]];
    // An offset from zero would otherwise begin with a step.
    if (count === 0) state.fill(step * samples[0], 0, 2);
    let x1 = state[0];
    let x2 = state[1];
    let y1 = state[2];
    let y2 = state[3];
    let energy = 0;
    for (let i = 0, at = 0; i < output.length; i++) {
      let x = 0;
      for (const end = at + step; at < end; at++) x += samples[at];
      const y = gain * (x - x2) + DENORMAL_GUARD - a2 * y2 - a1 * y1;
      x2 = x1;
      x1 = x;
      y2 = y1;
      y1 = y;
      energy += y * y;
      output[i] = y;
      mixed[i] += y;
    }
    state.set([x1, x2, y1, y2]);
    return energy;
  }

  function endFrame(): void {
    const current = pending.map(filter);
    let together = 0;
    for (let i = 0; i < length; i++) together += mixed[i] * mixed[i];
    const energy = current.reduce((sum, value) => sum + value);
    totals.mixed += together;
    totals.apart += energy;
    if (energy > (excerpts.at(mostExcerpts - 1)?.energy ?? 0)) {
      excerpts.push({ energy, channels: filtered.map((samples) => samples.slice()) });
      excerpts.sort((a, b) => b.energy - a.energy).splice(mostExcerpts);
    }
    if (count > 0 && (count - 1) % stride === 0)
      frames.push({ own: last, nearby: last.map((value, c) => Math.max(earlier[c], value, current[c])) });
    if (frames.length === MOST_FRAMES) {
      frames.splice(0, MOST_FRAMES, ...frames.filter((_, i) => i % 2 === 0));
      stride *= 2;
    }
    [earlier, last] = [last, current];
    mixed.fill(0);
    filled = 0;
    count++;
  }

  function add(chunk: readonly Float32Array[]): void {
    for (let start = 0; start < chunk[0].length;) {
      const end = Math.min(start + length * step - filled, chunk[0].length);
      chunk.forEach((samples, channel) => pending[channel].set(samples.subarray(start, end), filled));
      filled += end - start;
      start = end;
      if (filled === length * step) endFrame();
    }
  }
  return { frames, excerpts, totals, add };
}
