// Puts the neural detector in front of any encoder, so that music and noise do not count as a voice.
import { resampleSamples } from '../../audio/resample.js';
import { concatBytes } from '../../core/arrays/bytes.js';
import { shapeChunks } from '../../features/passes.js';
import { planFeatures } from '../../features/plan.js';
import type { FeatureSettings } from '../../features/settings/settings.js';
import { frameCount, framingOf, frameTiming } from '../../features/spectra/framing.js';
import type { Network } from '../../numeric/onnx/network.js';
import type { Placement } from '../../numeric/onnx/runtime.js';
import { sum } from '../../numeric/vectors.js';
import { MASK_SECONDS } from '../detectors/energy-detector.js';
import { FRAME_SAMPLES, SEGMENTER_RATE } from '../detectors/segmenter.js';
import { findTracks } from '../detectors/voice-tracks.js';
import { statisticsBranches, type Recogniser, type StatisticsBranch } from '../recogniser-model.js';
import { checkSpeech, type Encoded, type Encoder } from './encoder.js';
import { windowsOf, type Sound } from './sound.js';
import { statisticsEncoder } from './statistics-encoder.js';

export interface DetectedSpeech {
  /** For every 10 ms, 1 where anyone speaks. */
  readonly mask: Uint8Array;
  /** The sound's length, at its own rate. */
  readonly samples: number;
  readonly sampleRate: number;
}

export async function detectSpeech(
  segmenter: Network,
  sound: Sound,
  sampleRate: number,
): Promise<DetectedSpeech> {
  const masks: Uint8Array[] = [];
  let samples = 0;
  for await (const window of windowsOf(sound, sampleRate)) {
    samples += window.length;
    const resampled = resampleSamples(window, sampleRate, SEGMENTER_RATE);
    const tracks = await findTracks(segmenter, resampled, 'each stretch');
    const length = Math.ceil(resampled.length / FRAME_SAMPLES);
    masks.push(Uint8Array.from({ length }, (_, t) => Number(tracks.some((track) => track[t]))));
  }
  return { mask: concatBytes(masks), samples, sampleRate };
}

/** A value for each frame of these features. Where they have the energy detector on, it trims the pauses within speech. */
export async function frameMask(
  sound: Sound,
  { mask, samples, sampleRate }: DetectedSpeech,
  settings: FeatureSettings,
): Promise<Uint8Array> {
  async function* read(): AsyncGenerator<Float32Array> {
    yield* sound.chunks();
  }
  const loud = settings.detectSpeech
    ? (await shapeChunks(planFeatures(settings, sampleRate), read, {})).survey?.speech
    : undefined;
  const { firstCentre, frameShift } = frameTiming(settings, sampleRate);
  return Uint8Array.from({ length: frameCount(framingOf(settings, sampleRate), samples) }, (_, t) => {
    const at = Math.floor((firstCentre + t * frameShift) / MASK_SECONDS);
    return mask[Math.min(Math.max(at, 0), mask.length - 1)] & (loud?.[t] ?? 1);
  });
}

/** Classical evidence, with a mask for each branch's own frames. */
export async function encodeMasked(
  branches: readonly StatisticsBranch[],
  sound: Sound,
  maskOf: (settings: FeatureSettings) => Uint8Array | Promise<Uint8Array>,
  placement: Placement,
): Promise<Encoded> {
  const parts: Encoded[] = [];
  for (const branch of branches) {
    const speech = await maskOf(branch.features);
    checkSpeech(sum(speech) * frameTiming(branch.features).frameShift, sound.where);
    parts.push(await statisticsEncoder([branch], placement).encode(sound, { speech }));
  }
  return {
    speechSeconds: Math.min(...parts.map(({ speechSeconds }) => speechSeconds)),
    bandwidth: parts[0].bandwidth,
    statistics: parts.flatMap(({ statistics = [] }) => statistics),
  };
}

/** The model's encoder, hearing only what the segmenter takes for speech. Closing it closes both. */
export function behindSegmenter(
  model: Pick<Recogniser, 'streams' | 'sampleRate'>,
  encoder: Encoder,
  segmenter: Network,
  placement: Placement,
): Encoder {
  const branches = statisticsBranches(model);
  return {
    ...encoder,
    async encode(sound, options = {}) {
      if (options.speech) return encoder.encode(sound, options);
      const found = await detectSpeech(segmenter, sound, model.sampleRate);
      checkSpeech(sum(found.mask) * MASK_SECONDS, sound.where);
      return branches.length > 0
        ? encodeMasked(branches, sound, (settings) => frameMask(sound, found, settings), placement)
        : encoder.encode(sound, { ...options, speech: found.mask });
    },
    async close() {
      await encoder.close();
      await segmenter.close();
    },
  };
}
