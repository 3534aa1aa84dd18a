import { SonorantError } from '../../core/errors.js';
import { checkInteger } from '../../core/options.js';
import { selectRows, textColumn, withColumn, type Table } from '../../core/text/table.js';
import type { Tensor } from '../../core/arrays/tensor.js';
import { counted } from '../../core/text/text.js';
import { note, type WorkOptions } from '../../core/work/work.js';
import { andThen, lazily } from '../dataset/dataset.js';
import { tableOfFrames } from '../items/frame-columns.js';
import { describeShape, requireExactLengths, specOf, TIME, type Items } from '../items/items.js';
import { withRecipe } from '../dataset/recipe.js';
import { locate, rangeWithin, runningTotals } from '../items/time-axis.js';

const FRAMES_A_READ = 1 << 16;

/** Segment i is frames `starts[i]` to `ends[i]` of item `sources[i]`, the end excluded. */
export interface Segments {
  readonly sources: Uint32Array;
  readonly starts: Uint32Array;
  readonly ends: Uint32Array;
}

/** The sources' columns, with the parts' own ids. */
function tableOfParts(items: Items, sources: Uint32Array, idAt: (index: number) => string): Table {
  function* ids(): Generator<string> {
    for (let index = 0; index < sources.length; index++) yield idAt(index);
  }
  return withColumn(selectRows(items.table(), sources), textColumn('id', ids()));
}

/** Parts of items as items of their own, named `ID:START-END`. They keep their source's columns and labels. */
export function segmentItems(items: Items, segments: Segments): Items {
  requireExactLengths(items, 'Cutting segments');
  const { sources, starts, ends } = segments;
  const idAt = (index: number): string => `${items.idAt(sources[index])}:${starts[index]}-${ends[index]}`;
  sources.forEach((source, index) => {
    const length = items.lengthAt(checkInteger("A segment's source", source, 0, items.length - 1));
    if (starts[index] < ends[index] && ends[index] <= length) return;
    throw new SonorantError('bad-data', {
      where: `segment ${idAt(index)}`,
      problem: `It is empty, or outside its item's ${counted(length, 'frame')}.`,
      remedy: 'Give a start before the end, in frames.',
    });
  });
  const lengthAt = (index: number): number => ends[index] - starts[index];
  const parts: Items = {
    ...items,
    length: sources.length,
    padding: undefined,
    timing: null,
    speedAt: undefined,
    idAt,
    lengthAt,
    table: lazily(() => tableOfParts(items, sources, idAt)),
    get: (index, epoch, range, borrow) =>
      andThen(
        items.get(sources[index], epoch, rangeWithin(starts[index], lengthAt(index), range), borrow),
        ({ arrays }) => ({
          id: idAt(index),
          arrays,
        }),
      ),
  };
  return withRecipe(parts, import.meta.url, segmentItems, [items, segments]);
}

export interface SentenceOptions extends Pick<WorkOptions, 'onEvent'> {
  /** The array of per-frame labels. */
  readonly array: string;
  /** The label with which a sentence begins. */
  readonly marker: number;
  /** 26 frames by default. */
  readonly minLength?: number;
}

/**
 * Cuts long sequences of frames into sentences, wherever a run of the marker label begins. A cut that would leave
 * fewer than `minLength` frames on either side is not made, so every frame is kept.
 */
export async function sentenceItems(items: Items, options: SentenceOptions): Promise<Items> {
  requireExactLengths(items, 'Cutting sentences');
  const { array, marker } = options;
  const minLength = checkInteger('minLength', options.minLength ?? 26, 1);
  const { shape } = specOf(items.arrays, array);
  if (shape[0] !== TIME || shape.slice(1).some((size) => size !== 1)) {
    throw new SonorantError('bad-option', {
      problem: `"${array}" has shape ${describeShape(shape)}.`,
      remedy: 'Name an array with one label for each frame.',
    });
  }
  const cuts: [source: number, start: number, end: number][] = [];
  let [markers, passed] = [0, 0];
  for (let source = 0; source < items.length; source++) {
    const length = items.lengthAt(source);
    let [start, inMarker] = [0, false];
    for (let at = 0; at < length; at += FRAMES_A_READ) {
      const item = await items.get(source, 0, { start: at, end: Math.min(length, at + FRAMES_A_READ) });
      const labels = item.arrays[array].data;
      for (let frame = at; frame < at + labels.length; frame++) {
        const wasInMarker = inMarker;
        inMarker = Number(labels[frame - at]) === marker;
        if (!inMarker || wasInMarker) continue;
        markers++;
        if (frame - start >= minLength && length - frame >= minLength) {
          cuts.push([source, start, frame]);
          start = frame;
        } else if (frame > 0) passed++;
      }
    }
    cuts.push([source, start, length]);
  }
  if (markers === 0) {
    throw new SonorantError('bad-data', {
      problem: `No frame of "${array}" has the marker ${marker}.`,
      remedy: 'Give the number of the label that begins a sentence.',
    });
  }
  if (passed > 0) {
    note(
      options,
      `${counted(passed, 'marker')} made no cut, to keep sentences at least ${minLength} frames long.`,
    );
  }
  const [sources, starts, ends] = [0, 1, 2].map((part) => Uint32Array.from(cuts, (cut) => cut[part]));
  return segmentItems(items, { sources, starts, ends });
}

/**
 * Each frame of the corpus as an item with no time axis, named `ID:FRAME`, with its own labels and its item's.
 * Its own labels are columns too, for pairs and orders. Memory follows the number of items, unless
 * an order or step asks for the frames' columns.
 */
export function frameItems(items: Items): Items {
  requireExactLengths(items, 'Taking single frames');
  const firstFrames = runningTotals(items.length, items.lengthAt);
  const length = firstFrames[items.length];
  const timed = Object.entries(items.arrays)
    .map(([name, spec]) => ({ name, spec, axis: spec.shape.indexOf(TIME) }))
    .filter(({ axis }) => axis >= 0);
  const arrays = { ...items.arrays };
  for (const { name, spec, axis } of timed) arrays[name] = { ...spec, shape: spec.shape.toSpliced(axis, 1) };

  function idAt(index: number): string {
    const source = locate(firstFrames, index);
    return `${items.idAt(source)}:${index - firstFrames[source]}`;
  }

  const frames: Items = {
    length,
    arrays,
    idAt,
    lengthAt: () => 1,
    table: lazily(() => tableOfFrames(items, idAt)),
    get(index, epoch, _, borrow) {
      const source = locate(firstFrames, checkInteger('The frame index', index, 0, length - 1));
      const start = index - firstFrames[source];
      return andThen(items.get(source, epoch, { start, end: start + 1 }, borrow), (item) => {
        const own: Record<string, Tensor> = { ...item.arrays };
        for (const { name, axis } of timed)
          own[name] = { shape: own[name].shape.toSpliced(axis, 1), data: own[name].data };
        return { id: `${item.id}:${start}`, arrays: own };
      });
    },
  };
  return withRecipe(frames, import.meta.url, frameItems, [items]);
}
