// Beeps, ringing and key tones. Next to speech they pass the energy detector, and strangers who share one sound alike.
import { rowOf, type Frames } from '../../core/arrays/matrix.js';
import { dot, sum } from '../../numeric/vectors.js';

/** Two tones, each of which the window spreads over three bands. */
const TONE_BANDS = 6;
const TONE_SHARE = 0.9;
/** The cosine between a frame's spectrum and that of the tone's start. A voice's pitch does not hold so still. */
const STEADY = 0.985;
/** 0.12 s. */
const LEAST_FRAMES = 12;
/** Ringing is two close tones, which beat. They are a multiple of 10 Hz apart, so the beat repeats after 0.1 s. */
const BEAT_FRAMES = 10;
/** The frames whose windows overlap a tone's ends. */
const EDGE_FRAMES = 3;

function isConcentrated(powers: Float32Array): boolean {
  return sum(powers.toSorted().subarray(-TONE_BANDS)) > TONE_SHARE * sum(powers);
}

const isLike = (a: Float32Array, b: Float32Array): boolean =>
  dot(a, b) > STEADY * Math.sqrt(dot(a, a) * dot(b, b));

/** 1 for each frame of a steady tone, from mel powers every 10 ms. */
export function findTones(powers: Frames): Uint8Array {
  const tones = new Uint8Array(powers.rows);
  // Each frame is like the run's first or, with a `lag`, like the one that many frames before it.
  for (const lag of [0, BEAT_FRAMES]) {
    for (let start = lag; start < powers.rows;) {
      let end = start;
      while (end < powers.rows && isLike(rowOf(powers, lag ? end - lag : start), rowOf(powers, end))) end++;
      const isTone = end - start >= LEAST_FRAMES && isConcentrated(rowOf(powers, (start + end) >> 1));
      if (isTone) tones.fill(1, Math.max(0, start - lag - EDGE_FRAMES), end + EDGE_FRAMES);
      start = isTone ? end : start + 1;
    }
  }
  return tones;
}
