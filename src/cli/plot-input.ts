// The matrices that `sonorant plot` draws: an item of a store, a .npy file, or the features of a recording.
import { readAudio } from '../audio/read-audio.js';
import { SonorantError } from '../core/errors.js';
import type { Matrix } from '../core/arrays/matrix.js';
import { openNpy } from '../core/io/npy.js';
import { files, withFile } from '../core/platform.js';
import { readNumbers } from '../core/io/ranged-array.js';
import type { NumberArray } from '../core/arrays/tensor.js';
import { counted } from '../core/text/text.js';
import { hasNpyName } from '../corpus/corpus.js';
import { storeFeatureSettings, storeTiming } from '../extraction/store-timing.js';
import { computeFeatures } from '../features/compute-features.js';
import { frameTiming, type FeatureTiming } from '../features/spectra/framing.js';
import { featureSettings, type FeaturePreset } from '../features/settings/presets.js';
import { isStore } from '../store/description.js';
import { openStore } from '../store/open-store.js';
import { progressDisplay } from './progress.js';

export interface MatrixFlags {
  readonly preset: FeaturePreset;
  readonly array?: string;
  readonly transpose?: boolean;
  readonly channel?: number | 'mix';
  readonly salvage?: boolean;
}

export interface PlotInput {
  readonly name: string;
  readonly matrix: Matrix<NumberArray>;
  readonly speech?: NumberArray;
  readonly timing?: FeatureTiming;
}

/** A .npy file of one or two axes, not counting those of length 1. */
export function readNpyMatrix(path: string, transpose = false): Matrix<NumberArray> {
  return withFile(path, (source) => {
    const array = openNpy(source);
    const axes = array.shape.length > 2 ? array.shape.filter((size) => size !== 1) : array.shape;
    if (axes.length > 2) {
      throw new SonorantError('bad-data', {
        where: path,
        problem: `The array is ${array.shape.join(' × ')}, and a plot has two axes.`,
        remedy: 'Save one matrix of it.',
      });
    }
    const [rows = 1, cols = 1] = axes;
    const data = readNumbers(array);
    if (!transpose) return { rows, cols, data: data.slice() };
    return {
      rows: cols,
      cols: rows,
      data: data.map((_, i) => data[(i % rows) * cols + Math.floor(i / rows)]),
    };
  });
}

/** The item of this id. A store of one item needs none. */
export function readStoreItem(path: string, id: string | undefined, array?: string): PlotInput {
  const store = openStore(path);
  try {
    const index = id === undefined ? (store.length === 1 ? 0 : -1) : store.indexOf(id);
    if (index < 0) {
      throw new SonorantError('bad-option', {
        where: path,
        problem:
          id === undefined ? `The store has ${counted(store.length, 'item')}.` : `There is no item "${id}".`,
        remedy: store.length > 0 ? `Name one by its id, such as "${store.idAt(0)}".` : 'Give another store.',
      });
    }
    const matrix = store.read(index, { array });
    const hasMask =
      store.arrays.some(({ name }) => name === 'speech') && store.rowCount(index, 'speech') === matrix.rows;
    const speech = hasMask ? store.read(index, { array: 'speech' }).data : undefined;
    const timing = storeFeatureSettings(store)?.speechOnly === false ? storeTiming(store, index) : undefined;
    return { name: store.idAt(index), matrix, speech, timing };
  } finally {
    store.close();
  }
}

/** A .npy matrix, or the features of a recording. */
export async function readFileMatrix(path: string, flags: MatrixFlags): Promise<PlotInput> {
  const { preset, transpose, channel = 'mix', salvage } = flags;
  const name = files().path.basename(path);
  if (isStore(path))
    throw new SonorantError('bad-option', {
      where: path,
      problem: 'This is a store.',
      remedy: 'Give it with --store, and name items by id.',
    });
  if (hasNpyName(path)) return { name, matrix: readNpyMatrix(path, transpose) };
  const audio = await readAudio(path, { channel, salvage, onEvent: progressDisplay().onEvent });
  const settings = featureSettings(preset);
  const { features, speech } = computeFeatures(audio, settings);
  return { name, matrix: features, speech, timing: frameTiming(settings, audio.sampleRate) };
}
