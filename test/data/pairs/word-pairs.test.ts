import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { rowOf, rowRange, type Frames } from '../../../src/core/arrays/matrix.js';
import { arrayItems } from '../../../src/data/items/array-items.js';
import { fitScaler } from '../../../src/data/steps/fit-scaler.js';
import { mapItems } from '../../../src/data/steps/map-items.js';
import { batchWordPairs, type WordPairBatchOptions } from '../../../src/data/pairs/word-pair-batches.js';
import { summariseWordPairs } from '../../../src/data/pairs/word-pair-summary.js';
import {
  openWordPairs,
  pairedTokens,
  wordPairAlignment,
  type WordPairs,
} from '../../../src/data/pairs/word-pairs.js';
import { alignWordPairs } from '../../../src/data/pairs/align-word-pairs.js';
import { realignWordPairs } from '../../../src/data/pairs/realign-word-pairs.js';
import { writeStore } from '../../../src/store/write-store.js';
import { gridOfTokens, makeTokens, splitBatch, type Token } from './tokens.js';
import { plainDtw } from '../../numeric/dtw-twin.js';
import { randomFrames } from '../../support/numbers.js';
import { scratchFolder } from '../../support/scratch.js';

const newPath = () => join(scratchFolder(), 'pairs');
const spoken = (words: string, more: Partial<Token> = {}) => [...words].map((word) => ({ word, ...more }));
const counting = (count: number, from = 0) => Array.from({ length: count }, (_, i) => from + i);

async function epochOf(pairs: WordPairs, options: WordPairBatchOptions, epoch = 0) {
  const batches = batchWordPairs(pairs, options);
  return (
    await Promise.all(
      counting(batches.length).map(async (index) => splitBatch(await batches.get(index, epoch))),
    )
  ).flat();
}

/** Each frame with one neighbour on each side, the edges repeated. */
function stacked(frames: Frames, order: number[], at: number) {
  return [at - 1, at, at + 1].flatMap((step) => [
    ...rowOf(frames, order[Math.max(0, Math.min(step, order.length - 1))]),
  ]);
}

/** Keeps a frame's first two inputs, which are of the frame before it. */
const embed = ({ rows, cols, data }: Frames) => ({
  rows,
  cols: 2,
  data: data.filter((_, i) => i % cols < 2),
});

describe('word pairs', () => {
  test('labels and frames follow the ids, after shuffling, balancing and re-alignment', async () => {
    const extra = fc.array(
      fc.record({
        word: fc.constantFrom('w0', 'w1', 'w2', 'w3'),
        speaker: fc.constantFrom('s0', 's1', 's2'),
        frames: fc.integer({ min: 1, max: 12 }),
      }),
      { maxLength: 8 },
    );
    const choices = fc.record({
      margin: fc.nat(2),
      seed: fc.nat(),
      different: fc.nat(2),
      groups: fc.integer({ min: 1, max: 5 }),
      sameSpeakerShare: fc.constantFrom(undefined, 0, 0.3, 1),
      differentWarp: fc.constantFrom('cut', 'stretch', 'align'),
      stack: fc.constantFrom('before-warping', 'after-warping'),
      realign: fc.boolean(),
    });
    await fc.assert(
      fc.asyncProperty(extra, choices, async (more, { margin, groups, realign, ...options }) => {
        const { items, features } = makeTokens([...gridOfTokens(2, 2, 1), ...more]);
        const context = { left: 1, right: 1 };
        const aligned = await alignWordPairs(items, newPath(), { margin });
        expect(aligned.leftOut.shortTokens).toBe(more.filter(({ frames }) => frames <= 2 * margin).length);
        const pairs = realign
          ? await realignWordPairs(aligned, (inputs) => Promise.resolve(embed(inputs)), { context })
          : aligned;
        const group = 1 + options.different;
        const found = await epochOf(pairs, { ...options, context, size: groups * group }, 3);
        expect(found.length).toBe(pairs.length * group);

        found.forEach(({ members: [a, b], steps, part }, index) => {
          const throughout = (value: number | boolean) => Array(steps).fill(Number(value));
          expect([a.word === b.word, a.position === b.position]).toEqual([index % group === 0, false]);
          expect(part('sameWord')).toEqual(throughout(a.word === b.word));
          expect(part('sameSpeaker')).toEqual(throughout(a.speaker === b.speaker));
          const cores = [a, b].map(({ word, speaker, position }, side) => {
            const [frames, path] = [features[position], part(`path${side + 1}`)];
            expect(part(`word${side + 1}`)).toEqual(throughout(pairs.words.names.indexOf(word)));
            expect(part(`speaker${side + 1}`)).toEqual(throughout(pairs.speakers.names.indexOf(speaker)));
            const warped = [...counting(margin), ...path, ...counting(margin, path[steps - 1] + 1)];
            const inputs = path.flatMap((frame, step) =>
              options.stack === 'before-warping'
                ? stacked(frames, counting(frames.rows), frame)
                : stacked(frames, warped, margin + step),
            );
            expect(part(`x${side + 1}`)).toEqual(inputs);
            const whole = Float32Array.from(
              counting(frames.rows).flatMap((frame) => stacked(frames, counting(frames.rows), frame)),
            );
            const compared =
              realign && a.word === b.word ? embed({ rows: frames.rows, cols: 9, data: whole }) : frames;
            return rowRange(compared, margin, frames.rows - margin);
          });
          const [path1, path2] = ['path1', 'path2'].map((name) => part(name).map((frame) => frame - margin));
          if (a.word === b.word || options.differentWarp === 'align')
            expect(plainDtw(cores[0], cores[1], 'cosine')).toMatchObject({ path1, path2 });
          else if (options.differentWarp === 'cut')
            expect([path1, path2]).toEqual(
              [0, 1].map(() => counting(Math.min(cores[0].rows, cores[1].rows))),
            );
          else {
            expect(steps).toBe(Math.max(cores[0].rows, cores[1].rows));
            expect([path1, path2].map((path) => [...new Set(path)])).toEqual(
              cores.map(({ rows }) => counting(rows)),
            );
          }
        });

        const shared = (same: boolean) =>
          found.filter(({ members: [a, b] }) => (a.word === b.word) === same && a.speaker === b.speaker)
            .length;
        const wanted =
          options.different *
          (options.sameSpeakerShare === undefined ? shared(true) : options.sameSpeakerShare * pairs.length);
        expect(Math.abs(shared(false) - wanted)).toBeLessThan(1);
      }),
      { numRuns: 40 },
    );
  }, 60_000);

  test('different-word pairs are redrawn each epoch', async () => {
    const pairs = await alignWordPairs(makeTokens(gridOfTokens(3, 2, 3)).items, newPath());
    const [first, second] = await Promise.all(
      [0, 1].map(async (epoch) =>
        (await epochOf(pairs, { size: 8, order: 'sequential' }, epoch)).map(({ members }) =>
          JSON.stringify(members),
        ),
      ),
    );
    expect(second.filter((_, i) => i % 2 === 0)).toEqual(first.filter((_, i) => i % 2 === 0));
    expect(second.filter((pair, i) => pair !== first[i]).length).toBeGreaterThan(35);
  });

  test('a scaler counts each paired token once, and reaches batches and the embedder', async () => {
    const features = [1, 1, 1, 1, 4, 4, 100].map((value) => ({
      rows: 2,
      cols: 1,
      data: Float32Array.of(value, value),
    }));
    const table = makeTokens(spoken('aaaabbc')).items.table();
    const pairs = await alignWordPairs(arrayItems({ features }, { table }), newPath());
    expect((await fitScaler(pairedTokens(pairs))).offset[0]).toBeCloseTo(2, 12);
    const scaler = await fitScaler(pairedTokens(pairs), { kind: 'min-max' });
    for (const { members, part } of await epochOf(pairs, { size: 2, scaler }))
      expect(part('x1')).toEqual(Array(2).fill(members[0].word === 'a' ? 0 : 1));
    const seen: number[] = [];
    await realignWordPairs(pairs, (inputs) => (seen.push(inputs.data[0]), inputs), { scaler });
    expect(seen).toEqual([0, 0, 0, 0, 1, 1]);
  });

  test('the summary gives means and deviations', async () => {
    const features = [
      [0, 0],
      [1, 1, 1, 1],
      [5, 5],
      [8, 8],
    ].map((values) => ({ rows: values.length, cols: 1, data: Float32Array.from(values) }));
    const table = makeTokens([...spoken('aab'), { word: 'b', speaker: 't' }]).items.table();
    const pairs = await alignWordPairs(arrayItems({ features }, { table }), newPath(), {
      distance: 'euclidean',
    });
    expect(summariseWordPairs(pairs)).toEqual({
      ...{ pairs: 2, tokens: 4, words: 2, speakers: 2, realignments: 0 },
      cost: { mean: 5, deviation: 1 },
      costPerFrame: { mean: 2, deviation: 1 },
      wordFrames: { mean: 2.5, deviation: Math.sqrt(0.75) },
      pathFrames: { mean: 3, deviation: 1 },
      sameSpeakerShare: { same: 0.5, different: 0.5 },
    });
  });
});

describe('supplied pairs', () => {
  const features = counting(5).map((i) => ({ rows: 4, cols: 1, data: Float32Array.from(counting(4, i)) }));
  const unlabelled = arrayItems({ features });
  const given = { first: '0', second: '1', path1: [0, 1, 2, 2, 3], path2: [0, 1, 1, 2, 3] };

  test('keep their paths between the margins, or are aligned, and imply their words', async () => {
    const supplied = [given, { first: '2', second: '1' }, { first: '3', second: '4' }];
    const pairs = await alignWordPairs(unlabelled, newPath(), {
      pairs: supplied,
      margin: 1,
      distance: 'euclidean',
    });
    expect(wordPairAlignment(pairs, 0)).toMatchObject({
      cost: 2,
      path1: Int32Array.of(1, 2, 2),
      path2: Int32Array.of(1, 1, 2),
    });
    expect(wordPairAlignment(pairs, 1)).toMatchObject({
      cost: 2,
      path1: Int32Array.of(1, 2),
      path2: Int32Array.of(1, 2),
    });
    expect([...pairs.words.codes]).toEqual([0, 0, 0, 1, 1]);
  });

  test.each([
    [{ second: '9' }, 'No token has the id "9"'],
    [{ second: '0' }, 'with itself'],
    [{ path2: undefined }, 'have 5 and 0 steps'],
    [{ path1: [0, 1, 2, 3, 4] }, 'Step 4 of path1 is 4'],
    [{ path2: [3, 2, 1, 1, 0] }, 'Step 1 of path2 is 2'],
  ])('with %j are refused', async (change, message) => {
    await expect(alignWordPairs(unlabelled, newPath(), { pairs: [{ ...given, ...change }] })).rejects.toThrow(
      message,
    );
  });

  test('of different words are refused', async () => {
    const pairs = [{ first: 'a_s_0', second: 'b_s_1' }];
    await expect(alignWordPairs(makeTokens(spoken('ab')).items, newPath(), { pairs })).rejects.toThrow(
      'words are "a" and "b"',
    );
  });
});

describe('saved pairs', () => {
  const { items } = makeTokens(gridOfTokens(2, 2, 2));

  test('a run that starts again uses the re-aligned paths, until its settings change', async () => {
    const path = newPath();
    const aligned = await alignWordPairs(items, path);
    const realigned = await realignWordPairs(aligned, embed);
    expect(realigned.store.fingerprint).not.toBe(aligned.store.fingerprint);
    expect(readdirSync(join(path, '..'))).toEqual(['pairs']);
    for (const again of [await alignWordPairs(items, path), await openWordPairs(path, items)])
      expect(again).toMatchObject({ store: realigned.store, realignments: 1 });
    expect(() => batchWordPairs(aligned, { size: 2 })).toThrow('rewritten');
    expect((await alignWordPairs(items, path, { restart: true })).store).toEqual(aligned.store);
    await realignWordPairs(aligned, embed);
    expect((await alignWordPairs(items, path, { band: 1 })).realignments).toBe(0);
  });

  test('are refused for other tokens, even where only a function differs', async () => {
    const path = newPath();
    const shifted = (by: number) =>
      mapItems(items, ({ id, arrays: { features } }) => ({
        id,
        arrays: {
          features: { ...features, data: (features.data as Float32Array).map((value) => value + by) },
        },
      }));
    await alignWordPairs(shifted(1), path);
    expect((await openWordPairs(path, shifted(1))).length).toBe(12);
    await expect(openWordPairs(path, shifted(2))).rejects.toThrow('other tokens');
    await expect(openWordPairs(path, items)).rejects.toThrow('other tokens');
  });

  test('never replace a store of features', async () => {
    const { path } = await writeStore(newPath(), [{ id: 'a', arrays: { features: randomFrames(2, 2) } }]);
    await expect(alignWordPairs(items, path)).rejects.toThrow('something other than word pairs');
  });

  test.each([
    [({ rows }: Frames) => randomFrames(rows + 1, 2), 'It is 6 × 2, for an input of 5 frames'],
    [({ rows }: Frames) => randomFrames(rows, rows), 'earlier ones have 5 columns'],
    [({ rows }: Frames) => ({ rows, cols: 2, data: new Float32Array(3) }), 'holds 3 values'],
    [({ rows }: Frames) => ({ rows, cols: 1, data: new Float32Array(rows).fill(NaN) }), 'is NaN'],
  ])('survive a bad embedding (%#)', async (bad, message) => {
    const path = newPath();
    const aligned = await alignWordPairs(items, path);
    await expect(realignWordPairs(aligned, bad)).rejects.toThrow(message);
    expect((await openWordPairs(path, items)).store).toEqual(aligned.store);
    expect(readdirSync(join(path, '..'))).toEqual(['pairs']);
  });
});

test('impossible pairs are refused before the first batch', async () => {
  const align = (tokens: Token[], margin = 0) =>
    alignWordPairs(makeTokens(tokens).items, newPath(), { margin });
  await expect(align(spoken('abc'))).rejects.toThrow('No word occurs twice');
  await expect(align(spoken('aabb', { frames: 4 }), 2)).rejects.toThrow(
    '4 tokens too short for a margin of 2',
  );
  const oneWord = await align(spoken('aaa'));
  expect(() => batchWordPairs(oneWord, { size: 2 })).toThrow('Every pair is of the word "a"');
  expect(batchWordPairs(oneWord, { size: 2, different: 0 }).length).toBe(2);
  const oneSpeaker = await align(spoken('aabb'));
  expect(() => batchWordPairs(oneSpeaker, { size: 2, sameSpeakerShare: 0.5 })).toThrow(
    'all tokens have the same speaker',
  );
  expect(() => batchWordPairs(oneSpeaker, { size: 3 })).toThrow('multiple of 2');
  const wordEach = await align([...spoken('aa'), ...spoken('bb', { speaker: 't' })]);
  expect(() => batchWordPairs(wordEach, { size: 2 })).toThrow('no speaker says two different words');
});
