import { expect, test } from 'vitest';
import { batchItems, columnTexts, segmentItems } from '../../../src/index.js';
import { numberedItems, valuesOf } from '../numbered-items.js';

const segmentsOf = (...rows: number[][]) => {
  const [sources, starts, ends] = [0, 1, 2].map((column) => Uint32Array.from(rows, (row) => row[column]));
  return segmentItems(numberedItems([5, 8]), { sources, starts, ends });
};

test("segments hold their frames and frame labels, and keep their source's label and columns", async () => {
  const items = segmentsOf([1, 5, 8], [0, 0, 2], [1, 4, 6]);
  expect(columnTexts(items.table(), 'id')).toEqual(['u1:5-8', 'u0:0-2', 'u1:4-6']);
  expect(columnTexts(items.table(), 'speaker')).toEqual(['s1', 's0', 's1']);
  const { id, arrays } = await items.get(0, 0);
  expect([id, arrays.features.shape]).toEqual(['u1:5-8', [3, 2]]);
  expect(valuesOf(arrays.features)).toEqual([1005, -1005, 1006, -1006, 1007, -1007]);

  const batch = await batchItems(items, { size: 3, order: 'sequential' }).get(0, 0);
  expect(valuesOf(batch.lengths)).toEqual([3, 2, 2]);
  expect(valuesOf(batch.arrays.phones)).toEqual([1005, 1006, 1007, 0, 1, 0, 1004, 1005, 0]);
  expect(valuesOf(batch.arrays.label)).toEqual([1, 0, 1]);
});

test("a range counts from the segment's start", async () => {
  const { arrays } = await segmentsOf([1, 3, 7]).get(0, 0, { start: 1, end: 3 });
  expect(valuesOf(arrays.phones)).toEqual([1004, 1005]);
});

test.each([
  [[0, 3, 3], /segment u0:3-3: It is empty/],
  [[0, 2, 6], /segment u0:2-6: .* outside its item's 5 frames/],
  [[2, 0, 1], /source/],
])('the segment %j is refused', (row, message) => expect(() => segmentsOf(row)).toThrow(message));
