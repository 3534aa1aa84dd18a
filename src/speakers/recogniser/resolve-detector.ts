// A speech detector from whatever names one.
import { readAll } from '../../core/io/files.js';
import type { HubOptions } from '../../core/io/hub-file.js';
import { platform } from '../../core/platform.js';
import { openInput, type FileInput } from '../../models/model-file.js';
import { DEFAULT_SEGMENTER, segmenterModelOf, type SegmenterModel } from '../detectors/segmenter.js';
import type { Recogniser } from '../recogniser-model.js';
import type { BuiltInModels } from './resolve-model.js';

export interface DetectorOption {
  /** What finds the speech: `energy`, `neural`, or an ONNX export of pyannote's segmentation 3.0, as a path or bytes. */
  readonly detector?: FileInput;
}

/** Undefined for the energy detector. */
export async function resolveDetector(
  detector: FileInput,
  builtIn: BuiltInModels,
  options: HubOptions,
): Promise<SegmenterModel | undefined> {
  // A file of a built-in name wins.
  const isName = typeof detector === 'string' && platform().files?.stat(detector)?.kind !== 'file';
  if (isName && detector === 'energy') return undefined;
  const isNeural = isName && detector === 'neural';
  const source = openInput(
    isNeural ? await builtIn.download(DEFAULT_SEGMENTER, options) : detector,
    'the detector',
  );
  return segmenterModelOf(readAll(source), source.name);
}

/** The model with the detector that the options name, if they name one. */
export async function withDetector(
  model: Recogniser,
  builtIn: BuiltInModels,
  options: DetectorOption & HubOptions,
): Promise<Recogniser> {
  if (options.detector === undefined) return model;
  const segmenter = await resolveDetector(options.detector, builtIn, options);
  // The first release would ignore a detector in a saved model, and give other scores.
  return { ...model, segmenter, ...(segmenter && { formatVersion: 2 }) };
}
