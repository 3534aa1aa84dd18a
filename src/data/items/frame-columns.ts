// The table of single frames. It has a row for every frame, so each column is made only when it is read.
import type { Tensor } from '../../core/arrays/tensor.js';
import { SonorantError } from '../../core/errors.js';
import { selectRows, textColumn, type Table, type TextColumn } from '../../core/text/table.js';
import { lazily } from '../dataset/dataset.js';
import { hasTrait } from '../dataset/recipe.js';
import { TIME, type ArraySpec, type Items } from './items.js';
import { runningTotals } from './time-axis.js';

const FRAMES_A_READ = 1 << 12;

function lazyColumn(name: string, make: () => TextColumn): TextColumn {
  const made = lazily(make);
  return {
    name,
    get bytes() {
      return made().bytes;
    },
    get offsets() {
      return made().offsets;
    },
  };
}

/** One label for each frame, as a number or one-hot. */
function isFrameLabel({ label, shape, vocabulary }: ArraySpec): boolean {
  return !!label && shape[0] === TIME && (shape.length === 1 || !!vocabulary);
}

export function unknownFrameLabels(name: string): SonorantError {
  return new SonorantError('bad-option', {
    problem: `"${name}" is an array, whose values are not known ahead as a column's are.`,
    remedy:
      'Name a column, or take single frames from a store or preloadItems, with no random crop or warp before.',
  });
}

/** Undefined for items that load asynchronously. */
function arraysNow(
  items: Items,
  index: number,
  start: number,
  end: number,
): Record<string, Tensor> | undefined {
  const item = items.get(index, 0, { start, end }, true);
  if (!(item instanceof Promise)) return item.arrays;
  void Promise.allSettled([item]);
  return undefined;
}

function* labelTexts(items: Items, name: string): Generator<string> {
  const { vocabulary } = items.arrays[name];
  for (let index = 0; index < items.length; index++) {
    for (let start = 0, length = items.lengthAt(index); start < length; start += FRAMES_A_READ) {
      const labels = arraysNow(items, index, start, Math.min(length, start + FRAMES_A_READ))?.[name];
      if (!labels) throw unknownFrameLabels(name);
      const [frames, classes] = labels.shape;
      for (let frame = 0; frame < frames; frame++) {
        const code = classes
          ? (labels.data as Float32Array).indexOf(1, frame * classes) - frame * classes
          : Number(labels.data[frame]);
        yield vocabulary?.labels[code] ?? String(code);
      }
    }
  }
}

/** A row for each frame of the items: its id, its item's columns, and its own labels as text. */
export function tableOfFrames(items: Items, idAt: (frame: number) => string): Table {
  const firstFrames = runningTotals(items.length, items.lengthAt);
  const length = firstFrames[items.length];
  const sources = lazily(() => {
    const rows = new Uint32Array(length);
    for (let index = 0; index < items.length; index++)
      rows.fill(index, firstFrames[index], firstFrames[index + 1]);
    return rows;
  });
  function* ids(): Generator<string> {
    for (let frame = 0; frame < length; frame++) yield idAt(frame);
  }
  const makers = new Map<string, () => TextColumn>();
  for (const column of items.table().columns)
    makers.set(
      column.name,
      () => selectRows({ length: items.length, columns: [column] }, sources()).columns[0],
    );
  const labels = Object.keys(items.arrays).filter((name) => isFrameLabel(items.arrays[name]));
  const moves = items.timing === null && hasTrait(items, 'eachEpoch');
  if (labels.length > 0 && length > 0 && !moves && arraysNow(items, 0, 0, Math.min(1, items.lengthAt(0))))
    for (const name of labels) makers.set(name, () => textColumn(name, labelTexts(items, name)));
  makers.set('id', () => textColumn('id', ids()));
  return { length, columns: Array.from(makers, ([name, make]) => lazyColumn(name, make)) };
}
