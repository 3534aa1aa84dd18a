// From any input to evidence, by a recogniser's own encoder.
import type { AudioInput, AudioReader } from '../../audio/open-audio.js';
import { matrixFromRows, toFrames } from '../../core/arrays/matrix.js';
import { SonorantError } from '../../core/errors.js';
import type { DeviceOption } from '../../core/work/work.js';
import { checkVectors } from '../../models/backend/transform.js';
import { resolveDevice } from '../../numeric/onnx/device.js';
import { openNetwork } from '../../numeric/onnx/network.js';
import type { OnnxRuntime } from '../../numeric/onnx/runtime.js';
import { behindSegmenter } from '../encoders/detected-speech.js';
import type { EncodeOptions, Encoder } from '../encoders/encoder.js';
import { networkEncoder } from '../encoders/network-encoder.js';
import type { AudioInMemory } from '../encoders/recording.js';
import { readSound, type ChannelOption, type Sound } from '../encoders/sound.js';
import { statisticsEncoder } from '../encoders/statistics-encoder.js';
import { networkOf, statisticsBranches, type Recogniser } from '../recogniser-model.js';
import { heardOf, type Heard } from './heard.js';

/** A vector from elsewhere, for a recogniser that was calibrated on such vectors. */
export interface SuppliedEmbedding {
  readonly embedding: ArrayLike<number>;
  readonly name?: string;
}

/** A path, the bytes of an audio file, audio in memory, or an embedding. */
export type RecordingInput = AudioInput | ArrayBuffer | Blob | AudioInMemory | SuppliedEmbedding;

export interface ReadingOptions extends ChannelOption {
  /** Reads what is left of a damaged file, rather than refusing it. */
  readonly salvage?: boolean;
}

export type EncoderModel = Pick<Recogniser, 'streams' | 'sampleRate' | 'bandwidth' | 'segmenter'>;

export async function openEncoder(
  model: EncoderModel,
  { device, runtime }: DeviceOption & { readonly runtime?: OnnxRuntime } = {},
): Promise<Encoder> {
  const placement = { runtime, gpu: await resolveDevice({ device, runtime }) };
  const network = networkOf(model);
  const encoder = network
    ? await networkEncoder(network, placement)
    : statisticsEncoder(statisticsBranches(model), placement);
  if (!model.segmenter) return encoder;
  const segmenter = await openNetwork(model.segmenter.bytes, 'the detector', placement);
  return behindSegmenter(model, encoder, segmenter, placement);
}

export function checkTakesAudio({ streams }: EncoderModel, where?: string): void {
  if (streams[0].encoder !== 'supplied') return;
  throw new SonorantError('mismatch', {
    where,
    problem: 'This model has no encoder: it was calibrated on a store.',
    remedy: 'Give it what that store held.',
  });
}

/** Closes the reader afterwards. */
export async function withReader<Result>(
  { sampleRate }: EncoderModel,
  reader: AudioReader,
  where: string,
  options: ChannelOption,
  use: (sound: Sound) => Promise<Result>,
): Promise<Result> {
  try {
    return await use(await readSound(reader, sampleRate, where, options));
  } finally {
    reader.close();
  }
}

export async function hearSound(
  model: EncoderModel,
  encoder: Encoder,
  sound: Sound,
  options: EncodeOptions,
): Promise<Heard> {
  return heardOf(model, sound, await encoder.encode(sound, options));
}

export function heardSupplied(model: EncoderModel, embedding: ArrayLike<number>, where: string): Heard {
  if (model.streams[0].encoder !== 'supplied') {
    const remedy = 'Give it audio, or calibrate a model on a store of such embeddings.';
    throw new SonorantError('mismatch', {
      where,
      problem: 'This is an embedding, and the model has its own encoder.',
      remedy,
    });
  }
  const full = toFrames(matrixFromRows([embedding]));
  checkVectors(full, where);
  return { where, speechSeconds: 0, embeddings: { full }, cautions: [] };
}
