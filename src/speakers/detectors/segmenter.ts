// The neural detector: pyannote's powerset segmentation (Plaquet and Bredin, 2023), which tells three voices apart in 10 s.
import { rowOf, type Frames } from '../../core/arrays/matrix.js';
import type { Tensor } from '../../core/arrays/tensor.js';
import { SonorantError } from '../../core/errors.js';
import { checksumOf } from '../../core/fingerprint.js';
import { memorySource } from '../../core/io/files.js';
import type { HubFile } from '../../core/io/hub-file.js';
import { describeOnnx } from '../../numeric/onnx/describe.js';
import type { Network } from '../../numeric/onnx/network.js';
import { peakOf } from '../../numeric/samples.js';
import { MASK_SECONDS } from './energy-detector.js';

/** A segmentation network, as plain data. */
export interface SegmenterModel {
  /** The ONNX file. */
  readonly bytes: Uint8Array;
  readonly sha256: string;
}

/** pyannote's segmentation 3.0, under the MIT licence. */
export const DEFAULT_SEGMENTER: HubFile = {
  repository: 'onnx-community/pyannote-segmentation-3.0',
  path: 'onnx/model.onnx',
  revision: '733a93b6473d019a773298e08cefa686894b1854',
  size: 5_986_908,
  sha256: '057ee564753071c0b09b5b611648b50ac188d50846bff5f01e9f7bbf1591ea25',
  alternative: 'Or fetch that file yourself and give it as `detector`, or pass `detector: "energy"`.',
};

export const SEGMENTER_RATE = 16_000;
/** Samples in a frame of a mask. */
export const FRAME_SAMPLES = SEGMENTER_RATE * MASK_SECONDS;
export const WINDOW_FRAMES = 1000;
export const VOICES = 3;

/** The voices of each of the network's classes. */
const CLASSES = [[], [0], [1], [2], [0, 1], [0, 2], [1, 2]];
/** The network's own frames, in samples: their step, and the centre of the first. */
const [STEP, FIRST_CENTRE] = [270, 495];
/** A shorter input is padded with silence. */
const LEAST_SAMPLES = 2 * SEGMENTER_RATE;
/** The recurrent layers read their weights once for all of a batch. A larger one takes more memory, and no less time. */
const BATCH_WINDOWS = 4;

/** Probabilities for every 10 ms of one window. The order of its voices means nothing outside it. */
export interface WindowActivity {
  readonly voices: readonly Float32Array[];
  /** That anyone speaks. */
  readonly speech: Float32Array;
  /** That two do. */
  readonly overlap: Float32Array;
}

function notASegmenter(where: string): SonorantError {
  return new SonorantError('unsupported', {
    where,
    problem: `This is no segmentation model, which takes batch × 1 × samples and gives batch × frames × ${CLASSES.length}.`,
    remedy: "Give an ONNX export of pyannote's segmentation 3.0, or of a model tuned from it.",
  });
}

/** `where` names the file in errors. */
export function segmenterModelOf(bytes: Uint8Array, where: string): SegmenterModel {
  const { inputs, outputs } = describeOnnx(bytes, where);
  const [input, output] = [inputs[0].shape, outputs[outputs.length - 1].shape];
  const fits = input.length === 3 && (input[1] ?? 1) === 1 && output.length === 3;
  if (inputs.length > 1 || !fits || (output[2] ?? CLASSES.length) !== CLASSES.length)
    throw notASegmenter(where);
  return { bytes, sha256: checksumOf(memorySource(bytes, where)) };
}

function activityOf(logits: Frames | undefined, frames: number): WindowActivity {
  const [speech, overlap, ...voices] = Array.from({ length: 2 + VOICES }, () => new Float32Array(frames));
  for (let t = 0; logits && t < frames; t++) {
    const nearest = Math.round(((t + 0.5) * FRAME_SAMPLES - FIRST_CENTRE) / STEP);
    const row = rowOf(logits, Math.min(Math.max(nearest, 0), logits.rows - 1));
    const top = Math.max(...row);
    const odds = row.map((logit) => Math.exp(logit - top));
    const total = odds.reduce((a, b) => a + b);
    CLASSES.forEach((active, c) => {
      const probability = odds[c] / total;
      for (const voice of active) voices[voice][t] += probability;
      if (active.length > 0) speech[t] += probability;
      if (active.length > 1) overlap[t] += probability;
    });
  }
  return { voices, speech, overlap };
}

/** Undefined for silence. The network normalises its input, but not one so quiet that its epsilon shows. */
function inputOf(samples: Float32Array): Tensor<Float32Array> | undefined {
  const peak = peakOf(samples);
  if (peak === 0) return undefined;
  const data = new Float32Array(Math.max(samples.length, LEAST_SAMPLES));
  for (let i = 0; i < samples.length; i++) data[i] = samples[i] / peak;
  return { shape: [1, data.length], data };
}

/** Each is at most a window long. */
export async function segmentWindows(
  network: Network,
  windows: readonly Float32Array[],
): Promise<WindowActivity[]> {
  const inputs = windows.map(inputOf);
  const heard = inputs.filter((input) => input !== undefined);
  const outputs = await network.run(heard, BATCH_WINDOWS * WINDOW_FRAMES * FRAME_SAMPLES);
  return inputs.map((input, w) => {
    const frames = Math.ceil(windows[w].length / FRAME_SAMPLES);
    if (!input) return activityOf(undefined, frames);
    const { shape, data } = outputs[heard.indexOf(input)];
    const [rows, cols] = shape;
    if (cols !== CLASSES.length || Math.abs(rows - input.data.length / STEP) > 5)
      throw notASegmenter('the detector');
    return activityOf({ rows, cols, data }, frames);
  });
}
