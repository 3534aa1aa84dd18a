import { SonorantError } from '../../core/errors.js';
import { checkChoice } from '../../core/options.js';
import type { Tensor } from '../../core/arrays/tensor.js';
import { alignRows, type AlignRowsOptions } from '../../corpus/alignments/align-rows.js';
import { tierOf, type Alignment } from '../../corpus/alignments/alignment.js';
import { frameLabels } from '../../corpus/alignments/frame-labels.js';
import { andThen } from '../dataset/dataset.js';
import { itemClasses } from '../items/item-classes.js';
import { timingOf, type FrameRateOptions } from '../items/item-timing.js';
import {
  requireExactLengths,
  TIME,
  withArray,
  type ArraySpec,
  type ArraySpecs,
  type Items,
} from '../items/items.js';
import {
  encodeLabels,
  fitLabelVocabulary,
  LABEL_ENCODINGS,
  labelCode,
  type LabelEncoding,
  type LabelVocabulary,
} from '../items/label-vocabulary.js';
import { withRecipe } from '../dataset/recipe.js';
import { locate, rangeWithin, runningTotals } from '../items/time-axis.js';

export interface LabelItemsOptions {
  /** By default the sorted labels of these items or alignments, so label a corpus before you select a split. */
  readonly vocabulary?: LabelVocabulary;
  /** `int32` by default. */
  readonly encoding?: LabelEncoding;
  /** The name of the new array. */
  readonly name?: string;
}

export interface FrameLabelOptions extends LabelItemsOptions, AlignRowsOptions, FrameRateOptions {
  /** The label of frames in no interval. By default the empty text. */
  readonly gap?: string;
}

function withLabelSpec(
  specs: ArraySpecs,
  name: string,
  axes: ArraySpec['shape'],
  vocabulary: LabelVocabulary,
  encoding: LabelEncoding,
): ArraySpecs {
  if (Object.hasOwn(specs, name)) {
    throw new SonorantError('bad-option', {
      problem: `The items already have an array "${name}".`,
      remedy: 'Give the label another name.',
    });
  }
  const dtype = checkChoice('encoding', encoding, LABEL_ENCODINGS) === 'one-hot' ? 'float32' : encoding;
  const shape = encoding === 'one-hot' ? [...axes, vocabulary.labels.length] : axes;
  return { ...specs, [name]: { dtype: dtype as ArraySpec['dtype'], shape, label: true, vocabulary } };
}

/**
 * The column's labels as an array of each item, named after it. `arrays[name].vocabulary` decodes them.
 *
 * @example
 * ```ts
 * import { labelItems, storeItems } from 'sonorant/data';
 *
 * const items = labelItems(storeItems('features'), 'speaker'); // batches now have `arrays.speaker`
 * ```
 */
export function labelItems(items: Items, column: string, options: LabelItemsOptions = {}): Items {
  const { name = column, encoding = 'int32' } = options;
  const { names, codes } = itemClasses(items, column);
  const placeOf = (code: number): string => `item ${items.idAt(codes.indexOf(code))}`;
  const vocabulary = options.vocabulary ?? fitLabelVocabulary(names);
  const known = new Set(vocabulary.labels);
  const unknown = names.findIndex((label) => !known.has(label));
  if (unknown >= 0) labelCode(vocabulary, names[unknown], placeOf(unknown));

  function labelAt(index: number): Tensor {
    const { shape, data } = encodeLabels(vocabulary, [names[codes[index]]], encoding);
    return { shape: shape.slice(1), data };
  }

  const labelled: Items = {
    ...items,
    arrays: withLabelSpec(items.arrays, name, [], vocabulary, encoding),
    get: (index, epoch, range, borrow) =>
      andThen(items.get(index, epoch, range, borrow), (item) => withArray(item, name, labelAt(index))),
  };
  return withRecipe(labelled, import.meta.url, labelItems, [items, column, options]);
}

/** The labels of all items' frames, end to end: run i has `codes[i]` from `edges[i]` to `edges[i + 1]`. */
interface LabelRuns {
  readonly edges: Float64Array;
  readonly codes: Int32Array;
}

export function runLabelledItems(
  items: Items,
  { edges, codes }: LabelRuns,
  options: Required<LabelItemsOptions>,
): Items {
  const { name, vocabulary, encoding } = options;
  const firstFrames = runningTotals(items.length, items.lengthAt);
  const labelled: Items = {
    ...items,
    arrays: withLabelSpec(items.arrays, name, [TIME], vocabulary, encoding),
    get: (index, epoch, range, borrow) =>
      andThen(items.get(index, epoch, range, borrow), (item) => {
        const { start, end } = rangeWithin(firstFrames[index], items.lengthAt(index), range);
        const frames = new Array<string>(end - start);
        for (let run = locate(edges, start); edges[run] < end; run++) {
          frames.fill(vocabulary.labels[codes[run]], Math.max(0, edges[run] - start), edges[run + 1] - start);
        }
        return withArray(item, name, encodeLabels(vocabulary, frames, encoding));
      }),
  };
  return withRecipe(labelled, import.meta.url, runLabelledItems, [items, { edges, codes }, options]);
}

/** All that any subset of the items could be labelled with, so that every subset gets the same codes. */
function* labelsIn(
  alignments: readonly Alignment[],
  { tier, gap = '' }: FrameLabelOptions,
): Generator<string> {
  yield gap;
  for (const alignment of alignments) {
    for (const { intervals } of tier === undefined ? alignment.tiers : [tierOf(alignment, tier)]) {
      for (const { label } of intervals) yield label || gap;
    }
  }
}

/**
 * A label for each frame, from `readAlignments`, as the array `phones` unless it is given a `name`. A frame takes
 * the interval that holds its centre. Features that Sonorant made know their timing; for others give `frameRate`.
 */
export function frameLabelItems(
  items: Items,
  alignments: readonly Alignment[],
  options: FrameLabelOptions = {},
): Items {
  requireExactLengths(items, 'Labelling frames');
  const { name = 'phones', encoding = 'int32', gap } = options;
  const timing = { ...timingOf(items, options, 'Labelling frames'), gap };
  const runs: { label: string; index: number; frames: number }[] = [];
  alignRows(items.table(), alignments, options).forEach((intervals, index) => {
    frameLabels(intervals, items.lengthAt(index), timing).forEach((label, frame) => {
      if (frame > 0 && runs[runs.length - 1].label === label) runs[runs.length - 1].frames++;
      else runs.push({ label, index, frames: 1 });
    });
  });
  const vocabulary = options.vocabulary ?? fitLabelVocabulary(labelsIn(alignments, options));
  const edges = runningTotals(runs.length, (run) => runs[run].frames);
  const codes = Int32Array.from(runs, ({ label, index }) =>
    labelCode(vocabulary, label, `item ${items.idAt(index)}`),
  );
  return runLabelledItems(items, { edges, codes }, { name, vocabulary, encoding });
}
