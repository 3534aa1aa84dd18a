import { expect, test } from 'vitest';
import { arrayItems } from '../../../src/data/items/array-items.js';
import { batchItems } from '../../../src/data/batches/batch-items.js';
import { valuesOf } from '../numbered-items.js';

const batchOf = async (...args: Parameters<typeof arrayItems>) =>
  batchItems(arrayItems(...args), { size: 2, order: 'sequential' }).get(0, 0);

test('lists of rows are sequences, true and false are labels, and large whole numbers stay exact', async () => {
  const x = JSON.parse('[[[1, 2], [3, 4]], [[5, 6]]]');
  const { arrays, lengths } = await batchOf({ x, y: [true, false], key: [3000000001, 3000000002] });
  expect([arrays.x.shape, valuesOf(lengths)]).toEqual([
    [2, 2, 2],
    [2, 1],
  ]);
  expect(valuesOf(arrays.x)).toEqual([1, 2, 3, 4, 5, 6, 0, 0]);
  expect(arrays.y.data).toEqual(Int32Array.of(1, 0));
  expect(valuesOf(arrays.key)).toEqual([3000000001, 3000000002]);
});

test.each(['[["a", "b"]]', '[[1, null]]', '[[[1, 2], [3]]]', '[[1], null]', '[1, [2]]', '["a"]'])(
  '%s is refused, and never becomes NaN',
  (text) => expect(() => arrayItems({ x: JSON.parse(text) })).toThrow(/"x" (is not numbers|has no array)/),
);

test('the sides of a ready-made pair may differ in length only when they are untimed', async () => {
  const sides = {
    x1: [Float32Array.of(1), Float32Array.of(2, 3)],
    x2: [Float32Array.of(4, 5, 6), Float32Array.of(7)],
  };
  await expect(batchOf(sides)).rejects.toThrow(/`untimed`/);
  const { arrays } = await batchOf(sides, { untimed: ['x1', 'x2'] });
  expect(valuesOf(arrays.x2)).toEqual([4, 5, 6, 7, 0, 0]);
  expect([...valuesOf(arrays.x1Lengths), ...valuesOf(arrays.x2Lengths)]).toEqual([1, 2, 3, 1]);
});
