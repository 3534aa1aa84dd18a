// A data set that is already padded into one .npy file for each field, with an item in each row.
import { SonorantError } from '../../core/errors.js';
import { openNpy } from '../../core/io/npy.js';
import { checkInteger } from '../../core/options.js';
import { files, withFile } from '../../core/platform.js';
import { readNumbers, rowBlocks, type RangedArray } from '../../core/io/ranged-array.js';
import { tableFromColumns } from '../../core/text/table.js';
import type { Tensor } from '../../core/arrays/tensor.js';
import { lazily } from '../dataset/dataset.js';
import { TIME, type Items, type TimeRange } from '../items/items.js';
import { withRecipe } from '../dataset/recipe.js';
import { rangeWithin } from '../items/time-axis.js';
import { loadCharacterVocabulary } from './character-file.js';
import type { CharacterVocabulary } from './characters.js';
import { textSpec } from './transcripts.js';

export interface PaddedTtsOptions {
  /** The vocabulary or its JSON file. By default `vocab.json` in the folder, if there is one. */
  readonly characters?: CharacterVocabulary | string;
}

/** Each file's axes after the first. */
const AXES = {
  texts: ['characters'],
  text_lens: [],
  stfts: ['frames', 'bins'],
  mels: ['frames', 'bands'],
  speech_lens: [],
  speakers: [],
} as const;
type Field = keyof typeof AXES;

const MOST_SPEAKERS = 1_000_000;

const pathOf = (folder: string, field: Field): string => files().path.join(folder, `${field}.npy`);

export const isPaddedTts = (folder: string): boolean =>
  files().stat(folder)?.kind === 'folder' && files().stat(pathOf(folder, 'texts')) !== undefined;

/** The files are the user's and may change, so they are never mapped, and not kept open. */
function withField<Result>(folder: string, field: Field, use: (array: RangedArray) => Result): Result {
  return withFile(pathOf(folder, field), (source) => use(openNpy(source)));
}

function refuse(where: string, problem: string): never {
  throw new SonorantError('bad-data', {
    where,
    problem,
    remedy: 'Check that all files are from one preparation of the data.',
  });
}

function shapeOf(folder: string, field: Field, count?: number): readonly number[] {
  const shape = withField(folder, field, (array) => array.shape);
  const isColumn = AXES[field].length === 0 && shape.length === 2 && shape[1] === 1;
  const hasAxes = shape.length === 1 + AXES[field].length || isColumn;
  if (hasAxes && !shape.includes(0) && shape[0] === (count ?? shape[0])) return shape;
  const wanted = [count ?? 'items', ...AXES[field]].join(', ');
  return refuse(pathOf(folder, field), `Its shape is (${shape.join(', ')}), where (${wanted}) is expected.`);
}

function checkWhole(
  values: ArrayLike<number>,
  least: number,
  most: number,
  placeOf: (at: number) => string,
): void {
  for (let at = 0; at < values.length; at++) {
    if (Number.isInteger(values[at]) && values[at] >= least && values[at] <= most) continue;
    refuse(placeOf(at), `The value ${values[at]} is not a whole number from ${least} to ${most}.`);
  }
}

function readCounts(folder: string, field: Field, count: number, least: number, most: number): Int32Array {
  shapeOf(folder, field, count);
  const values = withField(folder, field, readNumbers);
  checkWhole(values, least, most, (item) => `${pathOf(folder, field)}, item ${item}`);
  return new Int32Array(values);
}

function checkCodes(folder: string, lengths: Int32Array, characters: CharacterVocabulary | undefined): void {
  const most = (characters?.labels.length ?? 2 ** 31) - 1;
  withField(folder, 'texts', (texts) => {
    for (const [start, end] of rowBlocks(texts)) {
      const block = readNumbers(texts, start, end);
      for (let item = start, at = 0; item < end; item++, at += texts.shape[1]) {
        checkWhole(
          block.subarray(at, at + lengths[item]),
          0,
          most,
          () => `${pathOf(folder, 'texts')}, item ${item}`,
        );
      }
    }
  });
}

export function paddedItems(folder: string, characters: CharacterVocabulary | undefined): Items {
  const [length, mostCharacters] = shapeOf(folder, 'texts');
  const [, linearFrames, bins] = shapeOf(folder, 'stfts', length);
  const [, melFrames, bands] = shapeOf(folder, 'mels', length);
  const textLengths = readCounts(folder, 'text_lens', length, 1, mostCharacters);
  const frames = readCounts(folder, 'speech_lens', length, 1, Math.min(linearFrames, melFrames));
  const speakers =
    files().stat(pathOf(folder, 'speakers')) && readCounts(folder, 'speakers', length, 0, MOST_SPEAKERS - 1);
  const numerals = (count: number): string[] => Array.from({ length: count }, (_, i) => String(i));
  const vocabulary = speakers && { labels: numerals(1 + speakers.reduce((a, b) => Math.max(a, b))) };
  checkCodes(folder, textLengths, characters);

  const rowOf = (field: Field, index: number): ReturnType<typeof readNumbers> =>
    withField(folder, field, (array) => readNumbers(array, index, index + 1));
  const spectrum = (field: Field, index: number, cols: number, { start, end }: TimeRange): Tensor => ({
    shape: [end - start, cols],
    data: new Float32Array(rowOf(field, index).subarray(start * cols, end * cols)),
  });
  const items: Items = {
    length,
    arrays: {
      text: textSpec(characters),
      mel: { dtype: 'float32', shape: [TIME, bands] },
      linear: { dtype: 'float32', shape: [TIME, bins] },
      ...(speakers && { speaker: { dtype: 'int32', shape: [], label: true, vocabulary } }),
    },
    idAt: String,
    lengthAt: (index) => frames[index],
    table: lazily(() =>
      tableFromColumns({ id: numerals(length), ...(speakers && { speaker: Array.from(speakers, String) }) }),
    ),
    get(index, _, range) {
      const part = rangeWithin(0, frames[checkInteger('The item index', index, 0, length - 1)], range);
      const text = new Int32Array(rowOf('texts', index).subarray(0, textLengths[index]));
      return {
        id: String(index),
        arrays: {
          text: { shape: [text.length], data: text },
          mel: spectrum('mels', index, bands, part),
          linear: spectrum('stfts', index, bins, part),
          ...(speakers && { speaker: { shape: [], data: speakers.slice(index, index + 1) } }),
        },
      };
    },
  };
  // Hashing the spectra would mean reading them all, so their sizes and times stand for them.
  const infos = (Object.keys(AXES) as Field[]).map((field) => files().stat(pathOf(folder, field)));
  const stamps = infos.map((info) => info && { kind: info.kind, size: info.size, modified: info.modified });
  // A thread keeps the items that it has made under their arguments, so those must tell rewritten files apart.
  return withRecipe<Items, [string, CharacterVocabulary | undefined, unknown]>(
    items,
    import.meta.url,
    paddedItems,
    [folder, characters, infos],
    {
      identity: () => [stamps, frames, characters],
    },
  );
}

/**
 * Text-to-speech items from a folder of `texts.npy`, `text_lens.npy`, `stfts.npy`, `mels.npy`, `speech_lens.npy`
 * and optionally `speakers.npy`. Each item is read when it is needed, without its padding, as float32.
 */
export function openPaddedTtsItems(folder: string, options: PaddedTtsOptions = {}): Items {
  const beside = files().path.join(folder, 'vocab.json');
  const given = options.characters ?? (files().stat(beside) ? beside : undefined);
  return paddedItems(
    files().path.resolve(folder),
    typeof given === 'string' ? loadCharacterVocabulary(given) : given,
  );
}
