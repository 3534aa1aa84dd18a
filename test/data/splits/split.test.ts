import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { tableFromColumns } from '../../../src/core/text/table.js';
import { overfitRows, selectClasses } from '../../../src/data/splits/select-classes.js';
import { foldRows, splitRows } from '../../../src/data/splits/split.js';

function tableOf(length, columns = {}) {
  const all = Object.entries({ id: (i) => `u${i}`, ...columns });
  return tableFromColumns(
    Object.fromEntries(all.map(([name, cell]) => [name, Array.from({ length }, (_, i) => String(cell(i)))])),
  );
}
const parts = ({ train, dev, test }) => [train, dev, test].map((rows) => [...rows]);
const sizes = (split) => parts(split).map((rows) => rows.length);
const range = (length) => Array.from({ length }, (_, i) => i);
const count = (rows, test) => [...rows].filter(test).length;

describe('splitRows', () => {
  it.each([
    [undefined, [50, 20, 30]],
    [
      [0.7, 0.2, 0.1],
      [70, 20, 10],
    ],
    [
      [0.8, 0, 0.2],
      [80, 0, 20],
    ],
    [
      [0, 0, 1],
      [0, 0, 100],
    ],
    [
      [70, 20, 10],
      [70, 20, 10],
    ],
  ])('meets the ratios %j exactly, overall and in each class', (ratios, expected) => {
    for (const shuffle of [true, false]) {
      const split = splitRows(tableOf(100, { label: (i) => i % 10 }), { ratios, shuffle });
      expect(sizes(split)).toEqual(expected);
      for (const label of range(10)) {
        expect(parts(split).map((rows) => 10 * count(rows, (i) => i % 10 === label))).toEqual(expected);
      }
    }
  });

  it('keeps the ratios when every class is too small to be divided by them', () => {
    for (const shuffle of [true, false]) {
      const split = splitRows(tableOf(300, { label: (i) => i % 100 }), { ratios: [0.7, 0.2, 0.1], shuffle });
      sizes(split).forEach((size, i) => expect(Math.abs(size - [210, 60, 30][i])).toBeLessThanOrEqual(2));
      expect(new Set([...split.train].map((i) => i % 100)).size).toBe(100);
    }
  });

  it('cuts in order when told not to shuffle', () => {
    expect(parts(splitRows(tableOf(10), { shuffle: false }))).toEqual([range(5), [5, 6], [7, 8, 9]]);
  });

  it('repeats for a seed, and differs between seeds', () => {
    const table = tableOf(400, { speaker: (i) => Math.floor(Math.sqrt(i)) });
    const tests = range(10).map((seed) => splitRows(table, { group: 'speaker', seed }).test.join());
    expect(splitRows(table, { group: 'speaker', seed: 3 }).test.join()).toBe(tests[3]);
    expect(new Set(tests).size).toBe(10);
  });

  it('stratifies classes across whole groups, named by a pattern', () => {
    const table = tableOf(600, {
      path: (i) => `a/song${Math.floor(i / 10)}_${i}.wav`,
      label: (i) => (i < 500 ? 'common' : 'rare'),
    });
    const split = splitRows(table, { group: '{song}_*' });
    expect(parts(split).map((rows) => count(rows, (i) => i >= 500))).toEqual([50, 20, 30]);
    expect(sizes(split)).toEqual([300, 120, 180]);
    for (const rows of parts(split))
      expect(new Set(rows.map((i) => Math.floor(i / 10))).size).toBe(rows.length / 10);
  });

  it('comes close to the ratios with very uneven groups', () => {
    const table = tableOf(2000, { speaker: (i) => Math.floor(Math.sqrt(i)), label: (i) => i % 7 });
    for (const seed of range(5)) {
      const found = sizes(splitRows(table, { group: 'speaker', ratios: [0.7, 0.2, 0.1], seed }));
      found.forEach((size, i) => expect(Math.abs(size - [1400, 400, 200][i])).toBeLessThan(10));
    }
  });

  const rowsOfCorpus = fc.array(fc.tuple(fc.nat(30), fc.nat(200), fc.nat(4)), {
    minLength: 12,
    maxLength: 60,
  });
  const ratios = fc.constantFrom([0.5, 0.2, 0.3], [0.98, 0.01, 0.01], [0, 0.5, 0.5], [0.9, 0, 0.1]);
  it('partitions any corpus, with no speaker or recording on two sides and no split empty', () => {
    fc.assert(
      fc.property(rowsOfCorpus, ratios, fc.nat(), fc.boolean(), (drawn, ratios, seed, shuffle) => {
        const rows = [...drawn, ['a', 'a', 0], ['b', 'b', 1]];
        const [speaker, path, label] = range(3).map((column) => (i) => rows[i][column]);
        const found = parts(
          splitRows(tableOf(rows.length, { speaker, path, label }), {
            group: 'speaker',
            ratios,
            seed,
            shuffle,
          }),
        );
        expect(found.flat().sort((a, b) => a - b)).toEqual(range(rows.length));
        expect(found.map((part) => part.length > 0)).toEqual(ratios.map((ratio) => ratio > 0));
        for (const key of [speaker, path]) {
          const distinct = found.map((part) => new Set(part.map(key)).size);
          expect(distinct[0] + distinct[1] + distinct[2]).toBe(new Set(found.flat().map(key)).size);
        }
      }),
      { numRuns: 200 },
    );
  });

  it('parts the segments of a recording only when told to', () => {
    const table = tableOf(10, { path: () => 'long.wav' });
    expect(() => splitRows(table)).toThrow(
      /1 group \(by recording\) cannot fill 3 splits.*`keepRecordings: false`/,
    );
    expect(sizes(splitRows(table, { keepRecordings: false }))).toEqual([5, 2, 3]);
  });

  it.each([
    [{ ratios: [0.5, 0.2, 0.2] }, /sum to 0\.9\./],
    [{ ratios: [0.8, 0.2] }, /2 ratios.*0\.8,0,0\.2/],
    [{ ratios: [1.2, -0.2, 0] }, /ratio is -0\.2/],
    [{ group: 'speaker' }, /2 groups \(by speaker\) cannot fill 3 splits/],
    [{ group: 'song' }, /item u4: The song is empty/],
    [{ group: 'album' }, /no column "album".*speaker/],
  ])('refuses %j', (options, message) => {
    const table = tableOf(10, { speaker: (i) => i % 2, song: (i) => (i === 4 ? '' : i) });
    expect(() => splitRows(table, options)).toThrow(message);
  });
});

describe('foldRows', () => {
  it('tests each row once, and never trains on a tested speaker', () => {
    fc.assert(
      fc.property(fc.integer({ min: 2, max: 12 }), fc.nat(), fc.boolean(), (folds, seed, shuffle) => {
        const speaker = (i) => (i * i) % 23;
        const found = foldRows(tableOf(90, { speaker, label: (i) => i % 3 }), {
          folds,
          group: 'speaker',
          seed,
          shuffle,
        });
        expect(found.flatMap(({ test }) => [...test]).sort((a, b) => a - b)).toEqual(range(90));
        for (const { train, test } of found) {
          expect(test.length).toBeGreaterThan(0);
          expect(train.length + test.length).toBe(90);
          expect(count(train, (i) => [...test].some((j) => speaker(j) === speaker(i)))).toBe(0);
        }
      }),
    );
  });
});

describe('choosing classes', () => {
  const label = (i) => (i < 3 ? 'small' : i < 13 ? 'large' : 'medium');
  const table = tableOf(19, { label });
  const tally = (rows) => ['large', 'medium', 'small'].map((name) => count(rows, (i) => label(i) === name));

  it('keeps the largest, and cuts them to the smallest by seed', () => {
    expect(tally(selectClasses(table, { largest: 2 }))).toEqual([10, 6, 0]);
    expect(tally(selectClasses(table, { largest: 2, balance: true }))).toEqual([6, 6, 0]);
    expect(selectClasses(table, { balance: true, seed: 1 })).not.toEqual(
      selectClasses(table, { balance: true }),
    );
    expect(() => selectClasses(table, { largest: 4 })).toThrow(/corpus has 3/);
  });

  it('gives the same few items to every split for overfitting', () => {
    const { train, dev, test } = overfitRows(table, 2);
    expect(tally(train)).toEqual([2, 2, 2]);
    expect([dev, test]).toEqual([train, train]);
    expect(() => overfitRows(table, 4)).toThrow(/class "small": It has 3 items/);
  });
});

it('keeps augmented copies with their original, even when recordings may part', () => {
  const column = (cell) => Array.from({ length: 40 }, (_, row) => String(cell(row)));
  const table = tableFromColumns({
    id: column((row) => row),
    original: column((row) => row >> 1),
    copy: column((row) => row % 2),
  });
  const { test } = splitRows(table, { keepRecordings: false });
  expect([test.length, new Set(test.map((row) => row >> 1)).size]).toEqual([12, 6]);
});
