// A recogniser from whatever names one: a built-in name, a path, bytes, or an ONNX encoder.
import { SonorantError } from '../../core/errors.js';
import { memorySource, readAll } from '../../core/io/files.js';
import { fetchHubFile, type HubFile, type HubOptions } from '../../core/io/hub-file.js';
import { platform } from '../../core/platform.js';
import { openInput, type FileInput } from '../../models/model-file.js';
import { isSafetensors } from '../../store/records/safetensors.js';
import type { FrontEndOptions } from '../encoders/network-model.js';
import { checkIsRecogniser, loadRecogniser } from '../load-recogniser.js';
import type { Recogniser } from '../recogniser-model.js';
import { DEFAULT_ENCODER, networkRecogniser } from './network-recogniser.js';

/** An ONNX speaker encoder, used with the neural defaults. */
export interface EncoderSource extends FrontEndOptions {
  readonly encoder: FileInput;
}

/** `starter`, `neural`, a run's folder, a model or ONNX file or its bytes, an encoder with settings, or a loaded model. */
export type ModelSource = FileInput | EncoderSource | Recogniser;

/** Where the built-in models come from. */
export interface BuiltInModels {
  starter(): Recogniser;
  download(file: HubFile, options: HubOptions): Promise<Uint8Array>;
}

export const BROWSER_MODELS: BuiltInModels = {
  starter() {
    throw new SonorantError('unsupported', {
      problem: 'Only Node can find the starter model by name.',
      remedy:
        "Import from 'sonorant/node', or in a browser fetch sonorant/starter.safetensors and give its bytes.",
    });
  },
  download: fetchHubFile,
};

function fromEncoder({ encoder, ...options }: EncoderSource): Recogniser {
  const source = openInput(encoder, 'the encoder');
  if (isSafetensors(source)) {
    source.close();
    throw new SonorantError('bad-file', {
      where: source.name,
      problem: 'This is a safetensors file, and an encoder is an ONNX file.',
      remedy: 'If Sonorant wrote it, give it as `model`. Otherwise export the network to ONNX.',
    });
  }
  return networkRecogniser(readAll(source), source.name, options);
}

export async function resolveModel(
  source: ModelSource,
  builtIn: BuiltInModels,
  options: HubOptions,
): Promise<Recogniser> {
  if (typeof source === 'string') {
    const { files } = platform();
    const path =
      files?.stat(source)?.kind === 'folder' ? files.path.join(source, 'model.safetensors') : source;
    // A model saved under a built-in name wins. A folder that only has that name, such as a store, does not.
    const found = files?.stat(path);
    if (!found && source === 'starter') return builtIn.starter();
    if (!found && source === 'neural')
      return fromEncoder({ encoder: await builtIn.download(DEFAULT_ENCODER, options) });
    if (files && !found && /^[\w-]+$/.test(path)) {
      throw new SonorantError('missing-file', {
        where: path,
        problem: 'There is no such file or folder.',
        remedy: "Give starter, neural, a run's folder or a model file.",
      });
    }
    return /\.onnx$/i.test(path) ? fromEncoder({ encoder: path }) : loadRecogniser(path);
  }
  if (source instanceof Uint8Array || source instanceof ArrayBuffer) {
    const bytes = source instanceof Uint8Array ? source : new Uint8Array(source);
    return isSafetensors(memorySource(bytes, 'the model'))
      ? loadRecogniser(bytes)
      : fromEncoder({ encoder: bytes });
  }
  if ((source as EncoderSource | undefined)?.encoder !== undefined)
    return fromEncoder(source as EncoderSource);
  checkIsRecogniser(source as Recogniser);
  return source as Recogniser;
}
