import { expect, test } from 'vitest';
import { tableFromColumns } from '../../../src/core/text/table.js';
import { subsetItems } from '../../../src/data/items/subset-items.js';
import { numberedItems } from '../numbered-items.js';

function subsetOf(columns, options = {}) {
  const warnings: string[] = [];
  const manifest = { source: 'train.csv', kind: 'csv', root: '/', table: tableFromColumns(columns) } as const;
  const onEvent = (event) => warnings.push(event.message);
  const items = subsetItems(numberedItems([1, 2, 3]), manifest, { ...options, onEvent });
  return { ids: Array.from({ length: items.length }, (_, i) => items.idAt(i)), warnings };
}

test("a manifest's ids choose the items, in its order", () => {
  expect(subsetOf({ id: ['u2', 'u0'], speaker: ['s2', 's0'] })).toEqual({ ids: ['u2', 'u0'], warnings: [] });
});

test('an id with no item is refused, or left out and counted', () => {
  expect(() => subsetOf({ id: ['u1', 'gone'] })).toThrow(/no item "gone".*`skipMissing`/);
  expect(subsetOf({ id: ['u1', 'gone'] }, { skipMissing: true })).toEqual({
    ids: ['u1'],
    warnings: [expect.stringContaining('Left out 1 row of train.csv')],
  });
  expect(() => subsetOf({ id: ['gone'] }, { skipMissing: true })).toThrow(/no item "gone"/);
});

test('a label that was changed in the manifest alone is pointed out', () => {
  expect(subsetOf({ id: ['u0', 'u1'], speaker: ['s0', 'ann'] }).warnings).toEqual([
    expect.stringContaining('The speaker is "ann", but the item keeps its own, "s1"'),
  ]);
});
