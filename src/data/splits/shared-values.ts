import type { TextColumn } from '../../core/text/table.js';
import { indexTexts } from '../../core/text/text-index.js';

/** A value that lies in more than one side: for each such side, its first row there and how many it has. */
export type SharedValue = { readonly side: number; readonly row: number; count: number }[];

function joinColumns(columns: readonly TextColumn[]): TextColumn {
  const bytes = new Uint8Array(columns.reduce((total, column) => total + column.bytes.length, 0));
  const offsets = new Uint32Array(columns.reduce((total, column) => total + column.offsets.length - 1, 1));
  let row = 0;
  for (const column of columns) {
    const base = offsets[row];
    bytes.set(column.bytes, base);
    for (const offset of column.offsets.subarray(1)) offsets[++row] = base + offset;
  }
  return { name: '', bytes, offsets };
}

/**
 * The values that appear in more than one of the columns: how many there are, and the first `most` of them.
 * Empty cells do not count.
 */
export function sharedValues(
  columns: readonly TextColumn[],
  most: number,
): { count: number; values: SharedValue[] } {
  const joined = joinColumns(columns);
  const { firstRows } = indexTexts(joined);
  function forEachCell(visit: (first: number, side: number, row: number, sideStart: number) => void): void {
    let start = 0;
    columns.forEach(({ offsets }, side) => {
      for (let row = 0; row < offsets.length - 1; row++) {
        if (offsets[row] < offsets[row + 1]) visit(firstRows[start + row], side, row, start);
      }
      start += offsets.length - 1;
    });
  }

  const isShared = new Uint8Array(firstRows.length);
  forEachCell((first, _side, _row, sideStart) => {
    if (first < sideStart) isShared[first] = 1;
  });
  const listed = new Map<number, SharedValue>();
  forEachCell((first, side, row) => {
    if (isShared[first] && !listed.has(first) && listed.size < most) listed.set(first, []);
    const places = listed.get(first);
    const last = places?.at(-1);
    if (last?.side === side) last.count++;
    else places?.push({ side, row, count: 1 });
  });
  return { count: isShared.reduce((total, flag) => total + flag, 0), values: [...listed.values()] };
}
