import type { Groups } from './groups.js';

/** What each group holds. Its classes and their counts are entries `starts[g]` to `starts[g + 1]`. */
export interface GroupContents {
  readonly sizes: Uint32Array;
  readonly starts: Uint32Array;
  readonly classes: Uint32Array;
  readonly counts: Uint32Array;
  readonly classCount: number;
  /** For each class, the groups in which it is the commonest, in order. */
  readonly strata: readonly Uint32Array[];
}

/** A counting sort: the positions that hold code c are `order[starts[c]..starts[c + 1]]`. */
function sortByCode(codes: ArrayLike<number>, count: number): { starts: Uint32Array; order: Uint32Array } {
  const starts = new Uint32Array(count + 1);
  for (let i = 0; i < codes.length; i++) starts[codes[i] + 1]++;
  for (let code = 0; code < count; code++) starts[code + 1] += starts[code];
  const next = starts.slice();
  const order = new Uint32Array(codes.length);
  for (let i = 0; i < codes.length; i++) order[next[codes[i]]++] = i;
  return { starts, order };
}

export function groupContents(groups: Groups, classOfRow: Int32Array, classCount: number): GroupContents {
  const rows = sortByCode(groups.codes, groups.count);
  const sizes = new Uint32Array(groups.count);
  const starts = new Uint32Array(groups.count + 1);
  const classes = new Uint32Array(classOfRow.length);
  const counts = new Uint32Array(classOfRow.length);
  const commonest = new Uint32Array(groups.count);
  const entryOfClass = new Int32Array(classCount).fill(-1);
  let entries = 0;
  for (let group = 0; group < groups.count; group++) {
    let best = entries;
    for (let i = rows.starts[group]; i < rows.starts[group + 1]; i++) {
      const code = classOfRow[rows.order[i]];
      if (entryOfClass[code] < starts[group]) classes[(entryOfClass[code] = entries++)] = code;
      if (++counts[entryOfClass[code]] > counts[best]) best = entryOfClass[code];
    }
    sizes[group] = rows.starts[group + 1] - rows.starts[group];
    starts[group + 1] = entries;
    commonest[group] = classes[best];
  }
  const sorted = sortByCode(commonest, classCount);
  const strata = Array.from({ length: classCount }, (_, code) =>
    sorted.order.subarray(sorted.starts[code], sorted.starts[code + 1]),
  );
  return { sizes, starts, classes, counts, classCount, strata };
}
