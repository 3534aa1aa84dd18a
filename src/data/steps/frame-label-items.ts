import { alignRows, type AlignRowsOptions } from '../../corpus/alignments/align-rows.js';
import { tierOf, type Alignment, type Interval } from '../../corpus/alignments/alignment.js';
import { frameLabels, type FrameTiming } from '../../corpus/alignments/frame-labels.js';
import { andThen } from '../dataset/dataset.js';
import { withRecipe } from '../dataset/recipe.js';
import { atSpeed, tableOfOriginals, timingOf, type FrameRateOptions } from '../items/item-timing.js';
import { axisLength, requireTime, TIME, withArray, type Items } from '../items/items.js';
import { encodeLabels, fitLabelVocabulary, labelCode } from '../items/label-vocabulary.js';
import { locate, rangeWithin, runningTotals } from '../items/time-axis.js';
import { withLabelSpec, type LabelItemsOptions } from './label-items.js';

export interface FrameLabelOptions extends LabelItemsOptions, AlignRowsOptions, FrameRateOptions {
  /** The label of frames in no interval. By default the empty text. */
  readonly gap?: string;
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

/** For items whose speed, and so whose length, is drawn anew each epoch. */
export function intervalLabelledItems(
  items: Items,
  intervals: readonly (readonly Interval[])[],
  timing: FrameTiming & { readonly gap?: string },
  options: Required<LabelItemsOptions>,
): Items {
  const { name, vocabulary, encoding } = options;
  const labelled: Items = {
    ...items,
    arrays: withLabelSpec(items.arrays, name, [TIME], vocabulary, encoding),
    get: (index, epoch = 0, range, borrow) =>
      andThen(items.get(index, epoch, range, borrow), (item) => {
        const start = range?.start ?? 0;
        const moved = atSpeed(intervals[index], items.speedAt?.(index, epoch));
        const labels = frameLabels(moved, start + axisLength(item, items.arrays), timing).slice(start);
        return withArray(item, name, encodeLabels(vocabulary, labels, encoding));
      }),
  };
  return withRecipe(labelled, import.meta.url, intervalLabelledItems, [items, intervals, timing, options]);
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
 * the interval that holds its centre, at the item's speed. Features that Sonorant made know their timing; for others give `frameRate`.
 */
export function frameLabelItems(
  items: Items,
  alignments: readonly Alignment[],
  options: FrameLabelOptions = {},
): Items {
  requireTime(items, 'Labelling frames');
  const { name = 'phones', encoding = 'int32', gap } = options;
  const timing = { ...timingOf(items, options, 'Labelling frames'), gap };
  const aligned = alignRows(tableOfOriginals(items.table()), alignments, options);
  const vocabulary = options.vocabulary ?? fitLabelVocabulary(labelsIn(alignments, options));
  if (items.inexactLengths) {
    aligned.forEach((intervals, index) => {
      for (const { label } of intervals) if (label) labelCode(vocabulary, label, `item ${items.idAt(index)}`);
    });
    return intervalLabelledItems(items, aligned, timing, { name, vocabulary, encoding });
  }
  const runs: { label: string; index: number; frames: number }[] = [];
  aligned.forEach((intervals, index) => {
    frameLabels(atSpeed(intervals, items.speedAt?.(index, 0)), items.lengthAt(index), timing).forEach(
      (label, frame) => {
        if (frame > 0 && runs[runs.length - 1].label === label) runs[runs.length - 1].frames++;
        else runs.push({ label, index, frames: 1 });
      },
    );
  });
  const edges = runningTotals(runs.length, (run) => runs[run].frames);
  const codes = Int32Array.from(runs, ({ label, index }) =>
    labelCode(vocabulary, label, `item ${items.idAt(index)}`),
  );
  return runLabelledItems(items, { edges, codes }, { name, vocabulary, encoding });
}
