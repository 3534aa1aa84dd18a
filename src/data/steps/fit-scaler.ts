import { SonorantError } from '../../core/errors.js';
import { defineTask } from '../../core/work/executor.js';
import { checkFinite, pickRows, type FloatArray, type Matrix } from '../../core/arrays/matrix.js';
import { checkChoice, checkInteger } from '../../core/options.js';
import { keyedRandom } from '../../core/random.js';
import { counted, listSome } from '../../core/text/text.js';
import { reportProgress, runInOrder, warn, type WorkOptions } from '../../core/work/work.js';
import { frameWidth, TIME, type Items } from '../items/items.js';
import type { Scaler } from './scaler.js';
import { openHandle, shareDataset, type DatasetHandle } from '../dataset/share-dataset.js';
import { shuffledOrder } from '../dataset/shuffled-order.js';

export const SCALER_KINDS = ['standard', 'min-max'] as const;
const FRAMES_A_TASK = 1 << 15;
/** A spread below this share of the values is float32 rounding, which scaling would blow up into noise. */
const LEAST_RELATIVE_SPREAD = 2 ** -22;

export interface FitScalerOptions extends WorkOptions {
  /** `standard` (the default) gives mean 0 and variance 1; `min-max` gives the range 0 to 1. */
  readonly kind?: (typeof SCALER_KINDS)[number];
  /** `features` by default. */
  readonly array?: string;
  /** Fits on this many frames, drawn without replacement. By default on all. */
  readonly sample?: number;
  readonly seed?: number;
}

/** Per dimension. `squares` sums squared distances from the mean. */
interface Moments {
  count: number;
  readonly mean: Float64Array;
  readonly squares: Float64Array;
  readonly least: Float64Array;
  readonly most: Float64Array;
}

function noMoments(cols: number): Moments {
  const filled = (value: number): Float64Array => new Float64Array(cols).fill(value);
  return { count: 0, mean: filled(0), squares: filled(0), least: filled(Infinity), most: filled(-Infinity) };
}

/** Welford's update, which keeps a small variance about a large mean. */
function addFrames(moments: Moments, { rows, cols, data }: Matrix<FloatArray>): void {
  const { mean, squares, least, most } = moments;
  for (let row = 0; row < rows; row++) {
    const share = 1 / ++moments.count;
    for (let d = 0; d < cols; d++) {
      const value = data[row * cols + d];
      const step = value - mean[d];
      mean[d] += step * share;
      squares[d] += step * (value - mean[d]);
      if (value < least[d]) least[d] = value;
      if (value > most[d]) most[d] = value;
    }
  }
}

function addMoments(total: Moments, part: Moments): void {
  if (part.count === 0) return;
  const share = part.count / (total.count + part.count);
  part.mean.forEach((mean, d) => {
    const step = mean - total.mean[d];
    total.mean[d] += step * share;
    total.squares[d] += part.squares[d] + step * step * total.count * share;
    total.least[d] = Math.min(total.least[d], part.least[d]);
    total.most[d] = Math.max(total.most[d], part.most[d]);
  });
  total.count += part.count;
}

/** Frames `start` to `end` of an item, or only the `picked` ones, counted from `start`. */
interface Piece {
  readonly index: number;
  readonly start: number;
  readonly end: number;
  readonly picked?: readonly number[];
}

interface MomentsJob {
  readonly handle: DatasetHandle<Items>;
  readonly array: string;
  readonly pieces: readonly Piece[];
}

export const measureMoments = defineTask(import.meta.url, 'measureMoments', async (job: MomentsJob) => {
  const items = await openHandle(job.handle);
  const cols = frameWidth(items.arrays, job.array);
  const moments = noMoments(cols);
  for (const { index, start, end, picked } of job.pieces) {
    const item = await items.get(index, 0, { start, end }, true);
    const data = item.arrays[job.array].data as FloatArray;
    const frames = { rows: data.length / cols, cols, data };
    checkFinite(frames, `item ${item.id}`, start);
    const present = picked?.filter((row) => row < frames.rows);
    addFrames(moments, present ? pickRows(frames, present) : frames);
  }
  return moments;
});

/** Each task's pieces. `sampled` holds ascending positions among the frames of all items. */
function* piecesOf(
  count: number,
  lengthAt: (index: number) => number,
  sampled?: Float64Array,
): Generator<Piece[]> {
  let pieces: Piece[] = [];
  let [frames, passed, next] = [0, 0, 0];
  for (let index = 0; index < count; passed += lengthAt(index++)) {
    for (let start = 0; start < lengthAt(index); start += FRAMES_A_TASK) {
      const end = Math.min(lengthAt(index), start + FRAMES_A_TASK);
      const picked: number[] = [];
      while (sampled && sampled[next] < passed + end) picked.push(sampled[next++] - passed - start);
      if (sampled && picked.length === 0) continue;
      pieces.push({ index, start, end, picked: sampled && picked });
      frames += end - start;
      if (frames < FRAMES_A_TASK) continue;
      yield pieces;
      [pieces, frames] = [[], 0];
    }
  }
  if (pieces.length > 0) yield pieces;
}

function scalerFrom({ count, mean, squares, least, most }: Moments, kind: string, work: WorkOptions): Scaler {
  if (count === 0) {
    throw new SonorantError('bad-data', {
      problem: 'There are no frames to fit a scaler on.',
      remedy: 'Check what selects the items.',
    });
  }
  const constant: string[] = [];
  const scale = Array.from(mean, (centre, d) => {
    const range = most[d] - least[d];
    if (range > LEAST_RELATIVE_SPREAD * Math.abs(centre)) {
      return kind === 'standard' ? Math.sqrt(squares[d] / count) : range;
    }
    constant.push(String(d));
    return 1;
  });
  if (constant.length > 0) {
    warn(
      work,
      `The scaler only shifts ${counted(constant.length, 'constant dimension')}: ${listSome(constant)}.`,
    );
  }
  return { offset: Array.from(kind === 'standard' ? mean : least), scale };
}

/**
 * Fits a scaler in one pass over the items' true frames, as epoch 0 gives them. Pass the training items only.
 *
 * @example
 * ```ts
 * import { fitScaler, saveScaler, storeItems } from 'sonorant/data';
 *
 * saveScaler('scaler.json', await fitScaler(storeItems('features')));
 * ```
 */
export async function fitScaler(items: Items, options: FitScalerOptions = {}): Promise<Scaler> {
  const { array = 'features' } = options;
  const kind = checkChoice('kind', options.kind ?? 'standard', SCALER_KINDS);
  const moments = noMoments(frameWidth(items.arrays, array));
  const lengthAt = items.arrays[array].shape[0] === TIME ? items.lengthAt : () => 1;
  let frames = 0;
  for (let index = 0; index < items.length; index++) frames += lengthAt(index);
  const wanted = Math.min(
    frames,
    options.sample === undefined ? frames : checkInteger('sample', options.sample, 1),
  );
  const order = shuffledOrder(frames, keyedRandom(options.seed ?? 0, 'scaler sample'));
  const sampled = wanted < frames ? new Float64Array(wanted).map((_, i) => order(i)).sort() : undefined;

  const { handle, work } = shareDataset(items, options);
  function* jobs(): Generator<MomentsJob> {
    for (const pieces of piecesOf(items.length, lengthAt, sampled)) yield { handle, array, pieces };
  }
  for await (const part of runInOrder(measureMoments, jobs(), work)) {
    addMoments(moments, part);
    if (moments.count < wanted) reportProgress(work, 'Fitting the scaler', moments.count, wanted);
  }
  reportProgress(work, 'Fitting the scaler', wanted, wanted);
  return scalerFrom(moments, kind, work);
}
