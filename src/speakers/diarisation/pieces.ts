// Cuts speech into short pieces of one voice each, and embeds each of them once.
import { resampleSamples } from '../../audio/resample.js';
import { estimateBandwidth } from '../../features/compute-features.js';
import { frameCount, framingOf } from '../../features/spectra/framing.js';
import { sum } from '../../numeric/vectors.js';
import type { Network } from '../../numeric/onnx/network.js';
import type { Placement } from '../../numeric/onnx/runtime.js';
import { detectByEnergy, MASK_SECONDS, maskedSamples, STRICT } from '../detectors/energy-detector.js';
import { SEGMENTER_RATE } from '../detectors/segmenter.js';
import { findTracks, type Track } from '../detectors/voice-tracks.js';
import { levelled, TELEPHONE_BANDWIDTH } from '../encoders/altered-copies.js';
import { encodeMasked } from '../encoders/detected-speech.js';
import type { Encoder } from '../encoders/encoder.js';
import type { NetworkEncoder } from '../encoders/network-encoder.js';
import type { Sound } from '../encoders/sound.js';
import { networkOf, statisticsBranches, type Recogniser } from '../recogniser-model.js';
import { embeddingOf } from '../recogniser/enroll.js';
import { heardOf } from '../recogniser/heard.js';
import { withoutCrosstalk } from './crosstalk.js';

export interface Piece {
  /** In frames of 10 ms. */
  readonly start: number;
  readonly end: number;
  /** Of those, how many hold no other voice. */
  readonly alone: number;
  readonly channel: number;
  /** Pieces of one track are probably one person's. */
  readonly track: number;
  readonly embedding: Float32Array;
  /** Whether the minute around it reaches no higher than a telephone does. */
  readonly isNarrow: boolean;
}

/** The open models that make pieces. With no segmenter, speech is found by its energy. */
export interface PieceModels {
  readonly model: Recogniser;
  readonly encoder: Encoder;
  readonly segmenter?: Network;
  readonly placement: Placement;
}

/** Frames. The energy detector cannot hear a change of speaker, so its pieces are shorter. */
const LONGEST = { neural: 300, energy: 200 };
/** Less than this is a click or a flicker of the detector. */
const SHORTEST = 10;
/** A piece's sound is widened to this, if need be with another voice in it. */
const LEAST_EMBEDDED = 40;
/** A piece goes on through a pause of up to this. */
const LONGEST_PAUSE = 20;

/** The stretches [start, end) of a track, within [from, to). */
function stretchesOf(track: Track, from: number, to: number): [number, number][] {
  const stretches: [number, number][] = [];
  for (let t = from; t < to; t++) {
    if (!track[t]) continue;
    const last = stretches.at(-1);
    if (last && t - last[1] <= LONGEST_PAUSE) last[1] = t + 1;
    else stretches.push([t, t + 1]);
  }
  return stretches.filter(([start, end]) => end - start >= SHORTEST);
}

function divide([start, end]: [number, number], longest: number): [number, number][] {
  const count = Math.ceil((end - start) / longest);
  const at = (i: number): number => start + Math.round((i * (end - start)) / count);
  return Array.from({ length: count }, (_, i) => [at(i), at(i + 1)]);
}

export const soundFrom = (
  samples: Float32Array,
  where: string,
): Sound & { readonly samples: Float32Array } => ({
  where,
  cautions: [],
  samples,
  chunks: () => [samples],
});

/** A piece's samples as the encoder takes them. */
function clipOf(samples: Float32Array, sampleRate: number): Float32Array {
  const least = LEAST_EMBEDDED * MASK_SECONDS * SEGMENTER_RATE;
  // Only a recording that is itself so short has to be repeated.
  const whole =
    samples.length < least
      ? Float32Array.from({ length: least }, (_, i) => samples[i % samples.length])
      : samples;
  return levelled(resampleSamples(whole, SEGMENTER_RATE, sampleRate));
}

async function embedEach(
  { model, encoder, placement }: PieceModels,
  clips: readonly Float32Array[],
): Promise<Float32Array[]> {
  if (networkOf(model)) return (encoder as NetworkEncoder).embedEach(clips);
  const embeddings: Float32Array[] = [];
  for (const clip of clips) {
    const sound = soundFrom(clip, 'A piece of speech');
    const encoded = await encodeMasked(
      statisticsBranches(model),
      sound,
      (settings) => new Uint8Array(frameCount(framingOf(settings), clip.length)).fill(1),
      placement,
    );
    embeddings.push(embeddingOf(model, heardOf(model, sound, encoded)));
  }
  return embeddings;
}

/** The pieces within frames [from, to) of channels at the segmenter's rate. The rest of the samples are context. */
export async function findPieces(
  models: PieceModels,
  channels: readonly Float32Array[],
  from: number,
  to: number,
): Promise<Piece[]> {
  const { segmenter } = models;
  const pieces: Omit<Piece, 'embedding'>[] = [];
  const clips: Float32Array[] = [];
  for (const [channel, samples] of channels.entries()) {
    const heard = segmenter
      ? await findTracks(segmenter, samples, 'any stretch')
      : [detectByEnergy(samples, SEGMENTER_RATE, STRICT).mask];
    const tracks = withoutCrosstalk(heard, channels, channel);
    const isNarrow =
      tracks.length > 0 &&
      estimateBandwidth({ sampleRate: SEGMENTER_RATE, channels: [samples] }) <= TELEPHONE_BANDWIDTH;
    for (const [index, track] of tracks.entries()) {
      const others = tracks.filter((other) => other !== track);
      const ranges = stretchesOf(track, from, to).flatMap((stretch) =>
        divide(stretch, LONGEST[segmenter ? 'neural' : 'energy']),
      );
      for (const [start, end] of ranges) {
        const mask = new Uint8Array(track.length);
        for (let t = start; t < end; t++) mask[t] = Number(!others.some((other) => other[t]));
        const alone = sum(mask);
        if (alone < LEAST_EMBEDDED) {
          const margin = Math.max(Math.ceil((LEAST_EMBEDDED - end + start) / 2), 0);
          mask.fill(1, Math.max(start - margin, 0), end + margin);
        }
        clips.push(clipOf(maskedSamples(samples, mask, SEGMENTER_RATE), models.model.sampleRate));
        pieces.push({ start, end, alone, channel, track: index, isNarrow });
      }
    }
  }
  const embeddings = await embedEach(models, clips);
  return pieces.map((piece, i) => ({ ...piece, embedding: embeddings[i] })).sort((a, b) => a.start - b.start);
}
