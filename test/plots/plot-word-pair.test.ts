import { beforeAll, expect, test } from 'vitest';
import { alignWordPairs, arrayItems, plotWordPair, tableFromColumns } from '../../src/index.js';
import { scratchFolder } from '../support/scratch.js';
import { pixelsOf, textsOf, xOfTick } from './read-plot.js';

let pairs;
beforeAll(async () => {
  const features = [
    [0, 2],
    [0, 1],
    [0, 1, 1, 2],
  ].map((values) => values.map((value) => [value + 0.5]));
  const table = tableFromColumns({ id: ['short', 'other', 'long'], label: ['<yes>', '<yes>', '<yes>'] });
  // The second path is not the one that DTW would find.
  const supplied = [
    { first: 'short', second: 'other' },
    { first: 'long', second: 'short', path1: [0, 1, 2, 3, 3], path2: [0, 0, 0, 0, 1] },
  ];
  pairs = await alignWordPairs(arrayItems({ features }, { table }), scratchFolder(), {
    pairs: supplied,
    distance: 'euclidean',
  });
});

test("a pair's plot has its names, and the distances between its tokens' frames", async () => {
  const svg = await plotWordPair(pairs, 1);
  const texts = textsOf(svg);
  expect(texts).toEqual(expect.arrayContaining(['Frame of long', 'Frame of short']));
  expect(texts.find((text) => text.startsWith('Pair 1'))).toMatch(/euclidean distance$/);
  expect(svg).not.toContain('<yes>');
  // |long - short| is 0, 1 or 2, on a scale of 0 to 254. The top row is the last frame of `short`.
  expect(pixelsOf(svg)).toEqual([
    [254, 127, 127, 0],
    [0, 127, 127, 254],
  ]);
});

test('it draws the saved path', async () => {
  const svg = await plotWordPair(pairs, 1);
  const points = /<polyline points="(.*?) ?"/
    .exec(svg)[1]
    .split(' ')
    .map((point) => point.split(',').map(Number));
  expect(points.map(([x]) => x)).toEqual([0, 1, 2, 3, 3].map((frame) => xOfTick(svg, String(frame))));
  expect(points.map(([, y]) => Math.sign(points[0][1] - y))).toEqual([0, 0, 0, 0, 1]);
});

test('a pair that does not exist is refused', () =>
  expect(plotWordPair(pairs, 2)).rejects.toMatchObject({ code: 'bad-option' }));
