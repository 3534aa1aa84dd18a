// Follows the segmenter's voices from each window into the next, which overlaps it by half.
import type { Network } from '../../numeric/onnx/network.js';
import { addScaled, dot } from '../../numeric/vectors.js';
import { FRAME_SAMPLES, segmentWindows, WINDOW_FRAMES } from './segmenter.js';

/** For every 10 ms, 1 where one voice speaks. A person who pauses for some seconds comes back as a new track. */
export type Track = Uint8Array;

const HOP_FRAMES = WINDOW_FRAMES / 2;
/** A voice continues a track if they speak together for this many frames. */
const LEAST_SHARED_FRAMES = 15;

/** Music can hover a little above even odds for seconds, so a stretch of speech must reach this somewhere. */
const SURE = 0.8;

/** 1 throughout each stretch that is likelier speech than not, and surely so at some point. */
function sureStretches(probabilities: Float32Array): Uint8Array {
  const mask = new Uint8Array(probabilities.length);
  for (let t = 0, start = 0, peak = 0; t <= probabilities.length; t++) {
    if (probabilities[t] > 0.5) peak = Math.max(peak, probabilities[t]);
    else {
      if (peak >= SURE) mask.fill(1, start, t);
      [start, peak] = [t + 1, 0];
    }
  }
  return mask;
}

function windowStarts(frames: number): number[] {
  const last = Math.max(frames - WINDOW_FRAMES, 0);
  const hops = Math.ceil(last / HOP_FRAMES);
  return Array.from({ length: hops + 1 }, (_, k) => (k === 0 ? 0 : Math.round((k * last) / hops)));
}

/** For each voice, the earlier voice that it continues, or -1. The pairs that share most are joined first. */
function matchVoices(
  earlier: readonly Float32Array[],
  voices: readonly Float32Array[],
  shift: number,
): number[] {
  const pairs = earlier.flatMap((before, from) =>
    voices.map((voice, to) => ({ from, to, shared: dot(before.subarray(shift), voice) })),
  );
  const matches = voices.map(() => -1);
  for (const { from, to, shared } of pairs.sort((a, b) => b.shared - a.shared))
    if (shared >= LEAST_SHARED_FRAMES && matches[to] < 0 && !matches.includes(from)) matches[to] = from;
  return matches;
}

/**
 * The voices in a minute or so of samples at the segmenter's rate. At most two speak at once.
 * Faint speech in a room is never sure either, so where missing it costs more, one sure stretch vouches for the rest.
 */
export async function findTracks(
  network: Network,
  samples: Float32Array,
  sureIn: 'each stretch' | 'any stretch',
): Promise<Track[]> {
  const frames = Math.ceil(samples.length / FRAME_SAMPLES);
  const [weights, speech, overlap] = [0, 1, 2].map(() => new Float32Array(frames));
  const sums: Float32Array[] = [];
  let last = { start: 0, voices: [] as readonly Float32Array[], tracks: [] as number[] };
  const starts = windowStarts(frames);
  const windows = starts.map((start) =>
    samples.subarray(start * FRAME_SAMPLES, (start + WINDOW_FRAMES) * FRAME_SAMPLES),
  );
  for (const [w, found] of (await segmentWindows(network, windows)).entries()) {
    const start = starts[w];
    // The network is surest in the middle of its window.
    const taper = found.speech.map((_, t) => Math.min(t + 1, WINDOW_FRAMES - t));
    const add = (total: Float32Array, values: Float32Array): void =>
      addScaled(
        total.subarray(start),
        values.map((value, t) => value * taper[t]),
      );
    const tracks = matchVoices(last.voices, found.voices, start - last.start).map((from) =>
      from < 0 ? sums.push(new Float32Array(frames)) - 1 : last.tracks[from],
    );
    addScaled(weights.subarray(start), taper);
    add(speech, found.speech);
    add(overlap, found.overlap);
    found.voices.forEach((voice, v) => add(sums[tracks[v]], voice));
    last = { start, voices: found.voices, tracks };
  }

  const probabilities = speech.map((total, t) => total / weights[t]);
  const sure = sureStretches(probabilities);
  const isSpeech =
    sureIn === 'any stretch' && sure.includes(1) ? probabilities.map((value) => Number(value > 0.5)) : sure;
  const tracks = sums.map(() => new Uint8Array(frames));
  for (let t = 0; t < frames; t++) {
    const speaking = isSpeech[t] && 1 + Number(2 * overlap[t] > weights[t]);
    for (let n = 0; n < speaking; n++) {
      let best = -1;
      for (let k = 0; k < sums.length; k++)
        if (!tracks[k][t] && (best < 0 || sums[k][t] > sums[best][t])) best = k;
      tracks[best][t] = 1;
    }
  }
  return tracks.filter((track) => track.includes(1));
}
