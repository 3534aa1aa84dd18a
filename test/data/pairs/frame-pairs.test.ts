import { describe, expect, test } from 'vitest';
import { columnTexts } from '../../../src/core/text/table.js';
import { batchItems } from '../../../src/data/batches/batch-items.js';
import { arrayItems } from '../../../src/data/items/array-items.js';
import { selectItems } from '../../../src/data/items/select-items.js';
import { batchAlignedPairs } from '../../../src/data/pairs/aligned-pairs.js';
import { differentWordDraw } from '../../../src/data/pairs/different-word-pairs.js';
import { labelPairs } from '../../../src/data/pairs/label-pairs.js';
import { cropItems } from '../../../src/data/steps/crop.js';
import { frameLabelItems } from '../../../src/data/steps/frame-label-items.js';
import { frameItems } from '../../../src/data/steps/segments.js';
import { numberedItems, valuesOf } from '../numbered-items.js';

describe('single frames by their own label', () => {
  // Each item has 2 frames of "a", 2 in no interval and 16 of "b".
  const intervals = [
    { start: 0, end: 2, label: 'a' },
    { start: 4, end: 20, label: 'b' },
  ];
  const alignments = ['u0', 'u1'].map((name) => ({ name, source: name, tiers: [{ name: '', intervals }] }));
  const labelled = (encoding = 'int32') =>
    frameLabelItems(numberedItems([20, 20]), alignments, { name: 'sounds', frameRate: 1, encoding });
  const soundOf = (value) => (value % 1000 < 2 ? 'a' : value % 1000 < 4 ? '' : 'b');

  test.each(['int32', 'int64', 'one-hot'])('are paired, from %s', async (encoding) => {
    const pairs = labelPairs(frameItems(labelled(encoding)), { label: 'sounds', secondLabel: 'speaker' });
    expect(pairs.length).toBe(160);
    for (let index = 0; index < pairs.length; index++) {
      const { x1, x2, y, y2 } = (await pairs.get(index, 0)).arrays;
      const [first, second] = [x1.data[0], x2.data[0]];
      expect(y.data[0]).toBe(Number(soundOf(first) === soundOf(second)));
      expect(y2.data[0]).toBe(Number(first < 1000 === second < 1000));
    }
  });

  test('are drawn with each class equally likely, and can be filtered', async () => {
    const frames = selectItems(frameItems(labelled()), ({ sounds }) => sounds !== '');
    const { arrays } = await batchItems(frames, { order: 'weighted', column: 'sounds', size: 2000 }).get(
      0,
      0,
    );
    const rare = valuesOf(arrays.sounds).filter((code) => code === 1).length;
    expect([frames.length, Math.abs(rare - 1000) < 90]).toEqual([36, true]);
    expect(columnTexts(frameItems(numberedItems([2, 1])).table(), 'phones')).toEqual(['0', '1', '1000']);
  });

  test('are refused where the labels move each epoch, or the items are whole', () => {
    const crops = frameItems(cropItems(labelled(), { length: 5 }));
    expect(() => labelPairs(crops, { label: 'sounds' })).toThrow(/not known ahead/);
    expect(() => labelPairs(labelled(), { label: 'sounds' })).toThrow(/Take single frames first/);
  });
});

test('different-word pairs may ignore the speakers', () => {
  // Two words, each said once by each of four speakers: a quarter of all different-word pairs have one speaker.
  const categories = (codeOf) => ({ names: [...'abcd'], codes: new Int32Array(8).map((_, i) => codeOf(i)) });
  const [words, speakers] = [categories((i) => i >> 2), categories((i) => i & 3)];
  const pairs = { first: Uint32Array.of(0, 2, 4, 6), second: Uint32Array.of(1, 3, 5, 7), words, speakers };
  const draw = differentWordDraw(pairs, { sameSpeakerShare: 'any' });
  const drawn = Array.from({ length: 4000 }, (_, epoch) => draw(epoch % 4, 0, epoch));
  expect(drawn.every(([a, b]) => a >> 2 !== b >> 2)).toBe(true);
  expect(drawn.filter(([a, b]) => a % 4 === b % 4).length / 4000).toBeCloseTo(0.25, 1.5);
});

describe('pairs that are already aligned', () => {
  const rows = (...values) => values.map((value) => [value]);
  const options = { size: 2, order: 'sequential', context: { left: 1, right: 2 }, margin: 1 } as const;

  test('get context on both sides, and lose the margin once', async () => {
    const pairs = [
      { x1: rows(1, 2, 3, 4), x2: rows(5, 6, 7, 8), y: [0, 1, 0, 0] },
      { x1: rows(10, 20, 30), x2: rows(40, 50, 60), y: true },
    ];
    const scaler = { offset: [0], scale: [0.5] };
    const { arrays, lengths } = await batchAlignedPairs(pairs, { ...options, scaler }).get(0, 0);
    expect(valuesOf(arrays.x1).join()).toBe('2,4,6,8,4,6,8,8,20,40,60,60');
    expect(valuesOf(arrays.x2).join()).toBe('10,12,14,16,12,14,16,16,80,100,120,120');
    expect([arrays.x1.shape, valuesOf(arrays.y), valuesOf(lengths)].join(' ')).toBe('3,4 1,0,1 2,1');
  });

  test('may be items with one label each, and must be of one length', async () => {
    const sides = [rows(1, 2, 3, 4), rows(1, 2, 3)];
    const items = arrayItems({ x1: sides, x2: sides, y: [1, 0] });
    expect(valuesOf((await batchAlignedPairs(items, options).get(0, 0)).arrays.y)).toEqual([1, 1, 0]);
    expect(() => batchAlignedPairs([{ x1: sides[0], x2: sides[1], y: 1 }], options)).toThrow(
      /"x2" has shape \(3, 1\)/,
    );
  });
});
