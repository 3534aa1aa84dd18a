// What the step-by-step commands read: a store, or a plain matrix with its labels.
import { SonorantError } from '../../core/errors.js';
import type { ByteSource } from '../../core/io/files.js';
import { fingerprint } from '../../core/fingerprint.js';
import type { FloatArray, Matrix } from '../../core/arrays/matrix.js';
import { isNpy, openNpy } from '../../core/io/npy.js';
import { files, withFile } from '../../core/platform.js';
import type { RangedArray } from '../../core/io/ranged-array.js';
import { asText, numberedLines, type TextOptions } from '../../core/io/text-file.js';
import { counted } from '../../core/text/text.js';
import { isMatrixSource, itemsOf, type FrameSource } from '../../em/frame-source.js';
import { fileFingerprint, fileOf, matrixInFile, wholeMatrix } from '../../em/matrix-file.js';
import { openStore } from '../../store/open-store.js';
import type { Store } from '../../store/store.js';

export type ModelData = Store | Matrix<FloatArray>;

/** What a saved model was trained on, as fingerprints. */
export interface TrainedOn {
  readonly data: string;
  /** Of the feature settings, if the data was a store that records them. */
  readonly features?: string;
}

/** Up to this size, reading a file once costs less than reading it at each iteration. */
const MOST_LOADED_BYTES = 32 << 20;

function openMatrix(source: ByteSource): RangedArray {
  const array = isNpy(source) ? openNpy(source) : undefined;
  if (!array || array.shape.length < 1 || array.shape.length > 2) {
    throw new SonorantError('bad-file', {
      where: source.name,
      problem: array
        ? `The array has ${counted(array.shape.length, 'axis', 'axes')}.`
        : 'This is neither a store nor a .npy file.',
      remedy: 'Give a matrix of rows × dimensions, or a store that `extractFeatures` or `importStore` made.',
    });
  }
  return array;
}

/** A store or a .npy matrix. The frame trainers read a large one a shard at a time, and all else reads it whole. */
export function openModelData(path: string): ModelData {
  const info = files().stat(path);
  if (info?.kind === 'folder') return openStore(path);
  return withFile(path, (source) => {
    const array = openMatrix(source);
    return info && info.size > MOST_LOADED_BYTES ? matrixInFile(path, array) : wholeMatrix(array);
  });
}

/** The speaker of each row of a matrix, from a line for each or a .npy of numbers. */
export function readSpeakerLabels(
  path: string,
  data: ModelData,
  options: TextOptions = {},
): ArrayLike<string | number> {
  if (!isMatrixSource(data)) {
    throw new SonorantError('bad-option', {
      where: data.path,
      problem: 'A store takes its speakers from a column, not from a file of labels.',
      remedy: 'Name the column with `speakers`, or attach one with `importStore` and `manifest`.',
    });
  }
  const { rows } = data;
  return withFile(path, (source) => {
    const labels = isNpy(source)
      ? wholeMatrix(openMatrix(source)).data
      : Array.from(numberedLines(asText(source, options)), ({ text }) => text);
    if (labels.length === rows) return labels;
    throw new SonorantError('mismatch', {
      where: path,
      problem: `There are ${counted(labels.length, 'label')} for ${counted(rows, 'row')}.`,
      remedy: 'Give one label on a line for each row, with no header or comments.',
    });
  });
}

function featuresOf(data: FrameSource): string | undefined {
  const settings = isMatrixSource(data) ? undefined : itemsOf(data).store.provenance.settings;
  return settings === undefined ? undefined : fingerprint(settings);
}

export function trainedOn(data: ModelData): TrainedOn {
  const file = fileOf(data);
  if (file) return { data: fileFingerprint(file), features: undefined };
  return { data: isMatrixSource(data) ? fingerprint(data) : data.fingerprint, features: featuresOf(data) };
}

/** Refuses features made with other settings than a saved model's were, where both record them. */
export function checkSameFeatures(model: object, data: FrameSource): void {
  const [expected, given] = [(model as { trainedOn?: TrainedOn }).trainedOn?.features, featuresOf(data)];
  if (expected === undefined || given === undefined || expected === given || isMatrixSource(data)) return;
  throw new SonorantError('mismatch', {
    where: itemsOf(data).store.path,
    problem: 'These features were made with other settings than those that the model was trained on.',
    remedy: 'Extract both with the same settings.',
  });
}
