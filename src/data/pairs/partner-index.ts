import { indexRange } from '../../core/random.js';

/** Whether a partner shares the anchor's first label and its second. */
export interface Cell {
  readonly same: boolean;
  readonly sameSecond: boolean;
}

/** Counts and numbers the possible partners of any item, in memory that follows the number of items. */
export interface PartnerIndex {
  count(anchor: number, cell: Cell): number;
  /** Partner number `rank`, from 0 to below the count. Never the anchor. */
  at(anchor: number, cell: Cell, rank: number): number;
}

/** Items sorted by an outer label and then an inner one, with the runs that each item is in. */
interface Ordering {
  readonly items: Uint32Array;
  readonly positions: Uint32Array;
  readonly outer: Runs;
  readonly both: Runs;
}

/** By item, the positions at which its run starts and ends. */
interface Runs {
  readonly starts: Uint32Array;
  readonly ends: Uint32Array;
}

function runsOf(items: Uint32Array, together: (a: number, b: number) => boolean): Runs {
  const runs = { starts: new Uint32Array(items.length), ends: new Uint32Array(items.length) };
  for (let start = 0, end = 0; start < items.length; start = end) {
    while (end < items.length && together(items[start], items[end])) end++;
    for (const item of items.subarray(start, end)) {
      runs.starts[item] = start;
      runs.ends[item] = end;
    }
  }
  return runs;
}

/** A stable counting sort, since there may be an item for every frame of a corpus. */
function sortedBy(codes: Int32Array, items: Uint32Array): Uint32Array {
  const next = new Uint32Array(codes.reduce((most, code) => Math.max(most, code), 0) + 2);
  for (const code of codes) next[code + 1]++;
  for (let code = 1; code < next.length; code++) next[code] += next[code - 1];
  const sorted = new Uint32Array(items.length);
  for (const item of items) sorted[next[codes[item]]++] = item;
  return sorted;
}

function orderBy(outer: Int32Array, inner: Int32Array): Ordering {
  const items = sortedBy(outer, sortedBy(inner, indexRange(outer.length)));
  const positions = new Uint32Array(items.length);
  items.forEach((item, position) => (positions[item] = position));
  return {
    items,
    positions,
    outer: runsOf(items, (a, b) => outer[a] === outer[b]),
    both: runsOf(items, (a, b) => outer[a] === outer[b] && inner[a] === inner[b]),
  };
}

const sizeOf = ({ starts, ends }: Runs, item: number): number => ends[item] - starts[item];

/** Among the items that share the anchor's outer label but not its inner one. */
function sharingOuter({ items, outer, both }: Ordering, anchor: number, rank: number): number {
  const position = outer.starts[anchor] + rank;
  return items[position < both.starts[anchor] ? position : position + sizeOf(both, anchor)];
}

/** `first` and `second` are each item's labels, as codes. With one label, every item shares the second. */
export function partnerIndex(
  first: Int32Array,
  second: Int32Array = new Int32Array(first.length),
): PartnerIndex {
  const byFirst = orderBy(first, second);
  const bySecond = orderBy(second, first);

  function sharingNeither(anchor: number, rank: number): number {
    // Number the items that lack the anchor's second label, in the first order, and step over its own class.
    const start = bySecond.outer.starts[anchor];
    const before = byFirst.outer.starts[anchor] - (bySecond.both.starts[anchor] - start);
    const wanted = rank < before ? rank : rank + sizeOf(byFirst.outer, anchor) - sizeOf(byFirst.both, anchor);
    // Bisect for how many items with that label lie before the wanted one.
    let [low, high] = [0, sizeOf(bySecond.outer, anchor)];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (byFirst.positions[bySecond.items[start + middle]] - middle > wanted) high = middle;
      else low = middle + 1;
    }
    return byFirst.items[wanted + low];
  }

  return {
    count(anchor, { same, sameSecond }) {
      const both = sizeOf(byFirst.both, anchor);
      const onlyFirst = sizeOf(byFirst.outer, anchor) - both;
      const onlySecond = sizeOf(bySecond.outer, anchor) - both;
      if (same) return sameSecond ? both - 1 : onlyFirst;
      return sameSecond ? onlySecond : first.length - both - onlyFirst - onlySecond;
    },
    at(anchor, { same, sameSecond }, rank) {
      if (!same) return sameSecond ? sharingOuter(bySecond, anchor, rank) : sharingNeither(anchor, rank);
      if (!sameSecond) return sharingOuter(byFirst, anchor, rank);
      const position = byFirst.both.starts[anchor] + rank;
      return byFirst.items[position < byFirst.positions[anchor] ? position : position + 1];
    },
  };
}
