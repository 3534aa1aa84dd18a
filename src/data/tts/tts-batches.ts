import { SonorantError } from '../../core/errors.js';
import { fingerprint } from '../../core/fingerprint.js';
import type { Frames } from '../../core/arrays/matrix.js';
import { checkInteger } from '../../core/options.js';
import type { Tensor } from '../../core/arrays/tensor.js';
import { batchItems, type Batch } from '../batches/batch-items.js';
import type { BatchPlanOptions } from '../batches/batch-plan.js';
import type { CollateOptions } from '../batches/collate.js';
import { andThen, type Batched } from '../dataset/dataset.js';
import { specOf, type Items } from '../items/items.js';
import { withRecipe } from '../dataset/recipe.js';
import { scaleItems } from '../steps/scaler.js';
import { charactersOf } from './tts-items.js';
import type { TtsSetup } from './tts-setup.js';

export type TtsBatchOptions = BatchPlanOptions &
  Pick<CollateOptions, 'dtype' | 'pad' | 'minLength'> & {
    /** Frames that a decoder step predicts. The time axis is padded to a multiple of it. 1 by default. */
    readonly reduction?: number;
    /** Gives every item the padded length as its `speechLengths`, so that a model learns the padding too. */
    readonly paddedTargets?: boolean;
  };

export interface TtsBatch extends Batch {
  readonly arrays: Batch['arrays'] & {
    /** (batch, characters), padded with the vocabulary's padding id. */
    readonly text: Tensor<Int32Array>;
    readonly textLengths: Tensor<Int32Array>;
    /** (batch, frames, bins), normalised. */
    readonly linear: Tensor<Float32Array | Float64Array>;
    readonly mel: Tensor<Float32Array | Float64Array>;
    /** In frames. `lengths` and `mask` are the true ones even with `paddedTargets`. */
    readonly speechLengths: Tensor<Int32Array>;
    /** (batch, frames / reduction): 1 from the decoder step that holds an item's last true frame. */
    readonly stop: Tensor<Float32Array>;
    readonly speaker?: Tensor<Int32Array>;
  };
  /** The size of the speaker vocabulary, or 1 if there is none. */
  readonly speakerCount: number;
}

interface Targets {
  readonly reduction: number;
  readonly paddedTargets: boolean;
  readonly speakerCount: number;
}

function addTargets(batch: Batch, { reduction, paddedTargets, speakerCount }: Targets): TtsBatch {
  const [count, frames] = batch.arrays.mel.shape;
  const steps = frames / reduction;
  const stop = new Float32Array(count * steps);
  batch.lengths.data.forEach((length, row) =>
    stop.fill(1, row * steps + Math.ceil(length / reduction) - 1, (row + 1) * steps),
  );
  const speechLengths = {
    shape: [count],
    data: batch.lengths.data.map((length) => (paddedTargets ? frames : length)),
  };
  const arrays: Batch['arrays'] = {
    ...batch.arrays,
    speechLengths,
    stop: { shape: [count, steps], data: stop },
  };
  return { ...batch, arrays, speakerCount } as TtsBatch;
}

export function targetedBatches(batches: Batched<Batch>, targets: Targets): Batched<TtsBatch> {
  const { length, dropped, forShards } = batches;
  const targeted: Batched<TtsBatch> = {
    length,
    dropped,
    forShards: forShards && ((count) => targetedBatches(forShards(count), targets)),
    get: (index, epoch) => andThen(batches.get(index, epoch), (batch) => addTargets(batch, targets)),
  };
  return withRecipe(targeted, import.meta.url, targetedBatches, [batches, targets]);
}

function checkVocabularies(items: Items, setup: TtsSetup): void {
  specOf(items.arrays, 'text');
  const own = { characters: charactersOf(items), speakers: items.arrays.speaker?.vocabulary };
  for (const name of ['characters', 'speakers'] as const) {
    if (!own[name] || !setup[name] || fingerprint(own[name]) === fingerprint(setup[name])) continue;
    throw new SonorantError('mismatch', {
      problem: `The items number their ${name} differently from the setup.`,
      remedy: `Pass the setup's \`${name}\` when you make the items.`,
    });
  }
}

/** Batches of text, normalised spectra, lengths, stop targets and speakers, in any order that `batchItems` has. */
export function ttsBatches(items: Items, setup: TtsSetup, options: TtsBatchOptions): Batched<TtsBatch> {
  const { reduction = 1, paddedTargets = false, ...batching } = options;
  checkVocabularies(items, setup);
  const scaled = scaleItems(scaleItems(items, setup.linear, { array: 'linear' }), setup.mel, {
    array: 'mel',
  });
  // A normalised zero is the average spectrum. Padding that is learnt repeats the last frame, usually silence.
  const pad = batching.pad ?? (paddedTargets ? 'edge' : 'zero');
  const lengthMultiple = checkInteger('reduction', reduction, 1);
  const batches = batchItems(scaled, { ...batching, pad, lengthMultiple, layout: undefined });
  const speakerCount = items.arrays.speaker?.vocabulary?.labels.length ?? 1;
  return targetedBatches(batches, { reduction, paddedTargets, speakerCount });
}

/** One item of a (batch, frames, bins) array, cut to `length` frames, as a copy. */
export function unpadFrames(
  { shape, data }: Tensor<Float32Array | Float64Array>,
  row: number,
  length: number,
): Frames {
  checkInteger('The number of axes', shape.length, 3, 3);
  const [count, frames, cols] = shape;
  const start = checkInteger('row', row, 0, count - 1) * frames * cols;
  const rows = checkInteger('length', length, 0, frames);
  return { rows, cols, data: new Float32Array(data.subarray(start, start + rows * cols)) };
}
