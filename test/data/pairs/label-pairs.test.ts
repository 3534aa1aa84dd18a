import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { arrayItems } from '../../../src/data/items/array-items.js';
import { batchItems } from '../../../src/data/batches/batch-items.js';
import { cropItems } from '../../../src/data/steps/crop.js';
import { labelPairs, labelTriplets } from '../../../src/data/pairs/label-pairs.js';
import { partnerIndex } from '../../../src/data/pairs/partner-index.js';
import type { Items } from '../../../src/data/items/items.js';
import { numberedItems, valuesOf } from '../numbered-items.js';
import { gridOfTokens, makeTokens, membersOf } from './tokens.js';

const idsOf = (items: Items, epoch = 0) =>
  Promise.all(Array.from({ length: items.length }, async (_, i) => (await items.get(i, epoch)).id));

describe('the partner index', () => {
  test('numbers exactly the items of each kind', () => {
    fc.assert(
      fc.property(
        fc.array(fc.tuple(fc.nat(3), fc.nat(3)), { minLength: 1, maxLength: 30, size: 'max' }),
        (labels) => {
          const index = partnerIndex(
            Int32Array.from(labels, ([a]) => a),
            Int32Array.from(labels, ([, b]) => b),
          );
          labels.forEach(([a, b], anchor) => {
            for (const cell of [0, 1, 2, 3].map((kind) => ({ same: kind < 2, sameSecond: kind % 2 === 0 }))) {
              const expected = labels.flatMap(([p, q], i) =>
                i !== anchor && (p === a) === cell.same && (q === b) === cell.sameSecond ? [i] : [],
              );
              const found = Array.from({ length: index.count(anchor, cell) }, (_, rank) =>
                index.at(anchor, cell, rank),
              );
              expect(found.sort((p, q) => p - q)).toEqual(expected);
            }
          });
        },
      ),
    );
  });

  test('serves 100,000 classes', () => {
    const index = partnerIndex(new Int32Array(200_000).map((_, i) => i >> 1));
    expect(index.count(7, { same: false, sameSecond: true })).toBe(199_998);
    expect(index.at(7, { same: true, sameSecond: true }, 0)).toBe(6);
  });
});

describe('pairs from labels', () => {
  test('ready-made pairs keep their labels in every batch', async () => {
    const rows = Array.from({ length: 7 }, (_, i) => i);
    const items = arrayItems({
      x1: rows.map((i) => [i, i]),
      x2: rows.map((i) => [-i, 1]),
      y: rows.map((i) => i % 2),
    });
    const batches = batchItems(items, { size: 3 });
    for (let index = 0; index < batches.length; index++) {
      const { ids, arrays } = await batches.get(index, 0);
      expect([...arrays.x1.data]).toEqual(ids.flatMap((id) => [Number(id), Number(id)]));
      expect([...arrays.x2.data]).toEqual(ids.flatMap((id) => [-id, 1]));
      expect([...arrays.y.data]).toEqual(ids.map((id) => Number(id) % 2));
    }
  });

  test('labels and frames follow the ids, after shuffling and in the last batch', async () => {
    const choices = fc.record({
      partners: fc.integer({ min: 1, max: 3 }),
      size: fc.integer({ min: 5, max: 40 }),
      seed: fc.nat(),
      two: fc.boolean(),
    });
    const { items, features } = makeTokens(gridOfTokens(3, 2, 4));
    await fc.assert(
      fc.asyncProperty(choices, async ({ partners, size, seed, two }) => {
        const batches = batchItems(
          labelPairs(items, { partners, seed, secondLabel: two ? 'speaker' : undefined }),
          { size, seed },
        );
        const seen = new Set<string>();
        for (let index = 0; index < batches.length; index++) {
          const { ids, arrays } = await batches.get(index, 1);
          const pairs = ids.map(membersOf);
          ids.forEach((id) => seen.add(id));
          expect(pairs.some(([a, b]) => a.position === b.position)).toBe(false);
          expect([...arrays.y.data]).toEqual(pairs.map(([a, b]) => Number(a.word === b.word)));
          if (two)
            expect([...arrays.y2.data]).toEqual(pairs.map(([a, b]) => Number(a.speaker === b.speaker)));
          expect([...arrays.positions.data]).toEqual(pairs.flat().map(({ position }) => position));
          ['x1', 'x2'].forEach((name, side) => {
            const { shape, data } = arrays[name];
            const expected = pairs.map((pair) => features[pair[side].position]);
            expect([...arrays[`${name}Lengths`].data]).toEqual(expected.map(({ rows }) => rows));
            expect(pairs.map((_, row) => data[row * shape[1] * 3])).toEqual(
              expected.map((frames) => frames.data[0]),
            );
          });
        }
        expect(seen.size).toBe(items.length * partners * (two ? 4 : 2));
      }),
      { numRuns: 20 },
    );
  });

  test('kinds are interleaved, and partners are redrawn each epoch', async () => {
    const { items } = makeTokens(gridOfTokens(3, 2, 4));
    const pairs = labelPairs(items, { secondLabel: 'speaker', partners: 2 });
    const { arrays } = await batchItems(pairs, { size: 8, order: 'sequential' }).get(0, 0);
    expect([...arrays.y.data]).toEqual([1, 1, 0, 0, 1, 1, 0, 0]);
    expect([...arrays.y2.data]).toEqual([1, 0, 1, 0, 1, 0, 1, 0]);
    expect(await idsOf(pairs, 0)).toEqual(await idsOf(pairs, 0));
    expect(await idsOf(pairs, 1)).not.toEqual(await idsOf(pairs, 0));
  });

  test('a triplet has a positive of its label and a negative of another', async () => {
    const triplets = (
      await idsOf(labelTriplets(makeTokens(gridOfTokens(3, 2, 2)).items, { partners: 3 }))
    ).map(membersOf);
    expect(new Set(triplets.map(([a, p]) => `${a.position} ${p.position}`)).size).toBe(36);
    for (const [anchor, positive, negative] of triplets) {
      expect([
        positive.word === anchor.word,
        positive.position === anchor.position,
        negative.word === anchor.word,
      ]).toEqual([true, false, false]);
    }
  });

  test('too few partners fail at once, are reused evenly, or are skipped', async () => {
    const { items } = makeTokens([...'aaabbbbb'].map((word) => ({ word })));
    expect(() => labelPairs(items, { partners: 3 })).toThrow(
      'item a_s_0: It has 2 possible partners with the same label, and needs 3',
    );
    const warnings: unknown[] = [];
    const skipped = labelPairs(items, {
      partners: 3,
      tooFew: 'skip',
      onEvent: (event) => warnings.push(event),
    });
    expect([skipped.length, skipped.shortAnchors, warnings.length]).toEqual([30, 3, 1]);
    const reused = (await idsOf(labelPairs(items, { partners: 4, tooFew: 'reuse' })))
      .slice(0, 8)
      .filter((_, i) => i % 2 === 0);
    expect(reused.map((id) => membersOf(id)[1].position).sort()).toEqual([1, 1, 2, 2]);
  });

  test.each(['fail', 'reuse', 'skip'] as const)('one class is refused under %s', (tooFew) => {
    const { items } = makeTokens([...'aaa'].map((word) => ({ word })));
    expect(() => labelPairs(items, { tooFew })).toThrow('0 possible partners with another label');
  });
});

test("members follow the crop's padding and the batch's layout, and are not bucketed", async () => {
  const crops = cropItems(numberedItems([2, 3, 1, 2], 2), { length: 5, pad: 'wrap' });
  const pairs = labelPairs(crops, { label: 'speaker' });
  const arraysIn = async (layout) =>
    (await batchItems(pairs, { size: 2, order: 'sequential', layout }).get(0, 0)).arrays;
  const { x1, x2 } = await arraysIn('feature-first');
  expect([...x1.shape, ...x2.shape]).toEqual([2, 2, 5, 2, 2, 5]);
  expect(valuesOf(x1).slice(0, 5)).toEqual([0, 1, 0, 1, 0]);
  expect((await arraysIn('packed')).x1.shape).toEqual([4, 2]);
  expect(() => batchItems(pairs, { order: 'bucketed', maxFrames: 50 })).toThrow(/no one length/);
});
