// Keeps a voice that leaks or echoes into another party's channel from counting there too.
import { meanSquare } from '../../numeric/samples.js';
import { dot, indexOfLargest, sum } from '../../numeric/vectors.js';
import { FRAME_SAMPLES } from '../detectors/segmenter.js';
import type { Track } from '../detectors/voice-tracks.js';

/** In frames of 10 ms: the longest delay of an echo, and how far to each side two channels are compared. */
const [LONGEST_DELAY, REACH] = [40, 30];
/** The correlation of two envelopes from which the fainter is a copy of the louder. */
const COPIED = 0.8;

const envelopeOf = (samples: Float32Array): Float32Array =>
  Float32Array.from({ length: Math.ceil(samples.length / FRAME_SAMPLES) }, (_, t) =>
    Math.sqrt(meanSquare(samples.subarray(t * FRAME_SAMPLES, (t + 1) * FRAME_SAMPLES))),
  );

function correlation(a: Float32Array, b: Float32Array): number {
  const centred = (x: Float32Array, y: Float32Array): number => dot(x, y) - (sum(x) * sum(y)) / x.length;
  return centred(a, b) / Math.sqrt(centred(a, a) * centred(b, b)) || 0;
}

/** 1 where `own` is a fainter, and perhaps later, copy of `other`. */
function copiedFrames(own: Float32Array, other: Float32Array): Uint8Array {
  const near = (values: Float32Array, t: number): Float32Array =>
    values.subarray(Math.max(t - REACH, 0), t + REACH);
  const faint = own.map((level, t) => (sum(near(own, t)) < sum(near(other, t)) ? level : 0));
  const delays = Array.from({ length: Math.min(LONGEST_DELAY, own.length) }, (_, delay) =>
    correlation(faint.subarray(delay), other.subarray(0, other.length - delay)),
  );
  const delay = indexOfLargest(delays);
  const delayed = new Float32Array(own.length);
  delayed.set(other.subarray(0, other.length - delay), delay);
  return Uint8Array.from(own, (_, t) => {
    const [copy, source] = [near(own, t), near(delayed, t)];
    return Number(sum(copy) < sum(source) && correlation(copy, source) > COPIED);
  });
}

/** The tracks of one channel, less what it only overhears from the others. */
export function withoutCrosstalk(
  tracks: Track[],
  channels: readonly Float32Array[],
  channel: number,
): Track[] {
  if (channels.length === 1) return tracks;
  const envelopes = channels.map(envelopeOf);
  const copies = envelopes
    .filter((_, c) => c !== channel)
    .map((other) => copiedFrames(envelopes[channel], other));
  return tracks.map((track) => track.map((isSet, t) => (copies.some((copied) => copied[t]) ? 0 : isSet)));
}
