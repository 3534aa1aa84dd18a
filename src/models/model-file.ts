import { checkLoaded } from '../core/arrays/structure.js';
import { SonorantError } from '../core/errors.js';
import {
  memorySource,
  writeAll,
  type ByteSink,
  type ByteSource,
  type OutputOptions,
} from '../core/io/files.js';
import { files } from '../core/platform.js';
import {
  decodeRecord,
  encodeRecord,
  recordFormatOf,
  type RecordFormat,
} from '../store/records/record-file.js';
import { expectModel, MODEL_KINDS, type BuiltInModel } from './model-structure.js';

/** Any model: an immutable record of matrices, arrays and JSON, with a `kind` that says which. */
export interface AnyModel {
  readonly kind: string;
}

/** A path, in Node, or a file's bytes. */
export type FileInput = string | Uint8Array | ArrayBuffer;

export const MODEL_FORMAT: RecordFormat = { name: 'sonorant-model', version: 2, noun: 'a model' };

/** A model that the first release would misread says so. Any other is written as version 1, which that release opens. */
function formatOf(model: AnyModel): RecordFormat {
  return 'formatVersion' in model && model.formatVersion === 2
    ? MODEL_FORMAT
    : { ...MODEL_FORMAT, version: 1 };
}

export function openInput(input: FileInput, name: string): ByteSource {
  if (typeof input === 'string') return files().open(input);
  return memorySource(input instanceof Uint8Array ? input : new Uint8Array(input), name);
}

/** A sink where the user said, which replaces nothing but a file of the same format. */
export function createRecordOutput(path: string, format: RecordFormat, options?: OutputOptions): ByteSink {
  return files().createOutput(path, {
    ...options,
    isOurs: (existing) => recordFormatOf(existing) === format.name,
  });
}

/**
 * Saves any model as a safetensors file. Equal models give equal bytes. `compact` rounds large matrices to 8 bits,
 * for a recogniser that has to be downloaded.
 *
 * @example
 * ```ts
 * import { saveModel, trainKMeans } from 'sonorant/models';
 * import { openStore } from 'sonorant/store';
 *
 * const { model } = await trainKMeans(openStore('features'), { components: 16 });
 * saveModel('kmeans.safetensors', model);
 * ```
 */
export function saveModel(path: string, model: AnyModel, { compact = false } = {}): void {
  if (typeof model?.kind !== 'string') {
    throw new SonorantError('bad-option', {
      where: path,
      problem: 'This is not a model, since it has no kind.',
      remedy: 'Give the `model` of what training returned.',
    });
  }
  const parts = encodeRecord(formatOf(model), model, compact);
  writeAll(createRecordOutput(path, MODEL_FORMAT), parts);
}

/**
 * Loads what `saveModel` wrote, and refuses it unless it is of one of `kinds`, if any are given.
 *
 * @example
 * ```ts
 * import { loadModel, type Gmm } from 'sonorant/models';
 *
 * const ubm = loadModel<Gmm>('ubm.safetensors', 'gmm');
 * ```
 */
export function loadModel<Model extends AnyModel = AnyModel>(
  input: FileInput,
  ...kinds: Model['kind'][]
): Model {
  const source = openInput(input, 'the model');
  const model = decodeRecord<Model>(MODEL_FORMAT, source);
  const builtIn = MODEL_KINDS.find((kind) => kind === model.kind);
  if (builtIn) checkLoaded(source.name, () => expectModel(model as AnyModel as BuiltInModel, '', builtIn));
  if (kinds.length === 0 || kinds.includes(model.kind)) return model;
  throw new SonorantError('mismatch', {
    where: source.name,
    problem: `This model's kind is ${model.kind}, where ${kinds.join(' or ')} is needed.`,
    remedy: 'Give a model of that kind.',
  });
}
