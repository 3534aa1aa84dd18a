// The neural encoder: a filter bank of the speech, through an ONNX network.
import { joinChunks } from '../../audio/audio.js';
import { matrixFromRows, toFrames, type Frames } from '../../core/arrays/matrix.js';
import { SonorantError } from '../../core/errors.js';
import { computeFeatures } from '../../features/compute-features.js';
import { openNetwork } from '../../numeric/onnx/network.js';
import type { Placement } from '../../numeric/onnx/runtime.js';
import { addScaled, dot, sum } from '../../numeric/vectors.js';
import { detectByEnergy, MASK_SECONDS, maskedSamples } from '../detectors/energy-detector.js';
import { atSpeed, levelled, TELEPHONE_BANDWIDTH, throughTelephone, WARP_SPEEDS } from './altered-copies.js';
import {
  blamed,
  checkSpeech,
  LEAST_SPEECH_SECONDS,
  type Encoded,
  type EncodeOptions,
  type Encoder,
} from './encoder.js';
import type { NetworkModel } from './network-model.js';
import { windowsOf, type Sound } from './sound.js';

export interface NetworkEncoder extends Encoder {
  /** The network's own output for all of the sound, with no detector, as other toolkits compute it. */
  embedAll(sound: Sound): Promise<Float32Array>;
  /** The same for short clips at its own rate. Those with equally many frames share a run. */
  embedEach(clips: readonly Float32Array[]): Promise<Float32Array[]>;
}

/** Seconds of a recording's speech from which its other forms are made. More would add time, and little else. */
const NARROWED_SECONDS = 30;
const WARPED_SECONDS = 10;
/** Frames in a batch. More would outgrow a core's cache, and take longer. */
const BATCH_FRAMES = 600;

/** Gathers the embeddings of windows. One is kept as it is, and several give the mean direction at the mean length. */
function windowMean(): { add(vector: Float32Array, weight: number): void; mean(): Float32Array } {
  let [first, total] = [new Float32Array() as Float32Array, new Float64Array()];
  let [count, weights, lengths] = [0, 0, 0];
  return {
    add(vector, weight) {
      if (count++ === 0) [first, total] = [vector, new Float64Array(vector.length)];
      const length = Math.sqrt(dot(vector, vector)) || 1;
      addScaled(total, vector, weight / length);
      weights += weight;
      lengths += weight * length;
    },
    mean: () => (count === 1 ? first : Float32Array.from(total, (value) => (value * lengths) / weights ** 2)),
  };
}

export async function networkEncoder(
  { bytes, features: settings }: NetworkModel,
  placement: Placement,
): Promise<NetworkEncoder> {
  const network = await openNetwork(bytes, 'the encoder', placement);
  const sampleRate = settings.sampleRate as number;
  const leastSamples = LEAST_SPEECH_SECONDS * sampleRate;

  async function embedEach(clips: readonly Float32Array[]): Promise<Float32Array[]> {
    const inputs = clips.map((samples) => {
      const { rows, cols, data } = computeFeatures({ sampleRate, channels: [samples] }, settings).features;
      return { shape: [rows, cols], data };
    });
    const vectors = (await network.run(inputs, BATCH_FRAMES * settings.bands)).map(({ data }) => data);
    if (vectors.every((vector) => Number.isFinite(sum(vector)))) return vectors;
    throw new SonorantError('bad-data', {
      problem: 'The encoder gave values that are not finite.',
      remedy: "Give a longer recording, or check the encoder's settings.",
      reason: 'not-finite',
    });
  }

  const embed = async (samples: Float32Array): Promise<Float32Array> => (await embedEach([samples]))[0];

  async function withWarps(vector: Float32Array, speech: Float32Array, warped?: boolean): Promise<Frames> {
    const rows = [vector];
    for (const speed of warped ? WARP_SPEEDS : [])
      rows.push(await embed(atSpeed(speech.subarray(0, WARPED_SECONDS * sampleRate), speed)));
    return toFrames(matrixFromRows(rows));
  }

  async function encode(sound: Sound, { speech: given, warped, narrowed }: EncodeOptions): Promise<Encoded> {
    const windows = windowMean();
    const excerpt: Float32Array[][] = [];
    let [start, kept, speechSeconds, wideSeconds, bandwidth] = [0, 0, 0, 0, 0];
    for await (const window of windowsOf(sound, sampleRate)) {
      const frame = Math.round(start / sampleRate / MASK_SECONDS);
      start += window.length;
      if (window.length < leastSamples) continue;
      const found = detectByEnergy(window, sampleRate);
      const mask = given ? found.mask.map((_, t) => (given[frame + t] ? 1 : 0)) : found.mask;
      const seconds = given ? sum(mask) * MASK_SECONDS : found.speechSeconds;
      speechSeconds += seconds;
      if (seconds < LEAST_SPEECH_SECONDS) continue;
      const speech = levelled(maskedSamples(window, mask, sampleRate));
      windows.add(await embed(speech), seconds);
      bandwidth = Math.max(bandwidth, found.bandwidth);
      if (found.bandwidth > TELEPHONE_BANDWIDTH) wideSeconds += seconds;
      if (kept < NARROWED_SECONDS * sampleRate) excerpt.push([speech]);
      kept += speech.length;
    }
    checkSpeech(kept > 0 ? speechSeconds : Math.min(speechSeconds, LEAST_SPEECH_SECONDS / 2), sound.where);
    const speech = joinChunks(excerpt)[0].subarray(0, NARROWED_SECONDS * sampleRate);
    const own = await withWarps(windows.mean(), speech, warped);
    if (2 * wideSeconds < speechSeconds) return { speechSeconds, bandwidth, embeddings: { narrow: own } };
    if (!narrowed) return { speechSeconds, bandwidth, embeddings: { full: own } };
    const line = levelled(throughTelephone(speech, sampleRate));
    return {
      speechSeconds,
      bandwidth,
      embeddings: { full: own, narrow: await withWarps(await embed(line), line, warped) },
    };
  }

  async function embedAll(sound: Sound): Promise<Float32Array> {
    const windows = windowMean();
    for await (const window of windowsOf(sound, sampleRate)) {
      if (window.length < leastSamples) {
        const problem = `It is shorter than the ${LEAST_SPEECH_SECONDS} s that an embedding needs.`;
        throw new SonorantError('bad-data', { problem, remedy: 'Give a longer recording.' });
      }
      windows.add(await embed(window), window.length);
    }
    return windows.mean();
  }

  const blame =
    ({ where }: Sound) =>
    (error: unknown): never => {
      throw blamed(where, error);
    };
  return {
    encode: (sound, options = {}) => encode(sound, options).catch(blame(sound)),
    embedAll: (sound) => embedAll(sound).catch(blame(sound)),
    embedEach,
    close: () => network.close(),
  };
}
