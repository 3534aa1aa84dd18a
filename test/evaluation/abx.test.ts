import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { zeroFrames } from '../../src/core/arrays/matrix.js';
import { tableFromColumns } from '../../src/core/text/table.js';
import type { WorkEvent } from '../../src/core/work/work.js';
import { arrayItems } from '../../src/data/items/array-items.js';
import { precisionCounter } from '../../src/evaluation/abx/average-precision.js';
import { abxError } from '../../src/evaluation/abx/abx.js';
import { sameDifferentPrecision } from '../../src/evaluation/abx/same-different.js';
import { gridOfTokens, makeTokens } from '../data/pairs/tokens.js';
import { plainDtw } from '../numeric/dtw-twin.js';
import { describeWith, python } from '../support/needs.js';
import { randomFrames } from '../support/numbers.js';

/** Frames of small whole numbers, so that costs are exact and often tie. */
const token = (longest: number) =>
  fc.record({
    phone: fc.nat(2),
    speaker: fc.nat(2),
    context: fc.nat(1),
    values: fc.array(fc.nat(3), { minLength: 1, maxLength: longest }),
  });
type Token = { phone: number; speaker: number; context: number; values: number[] };
const someTokens = fc
  .constantFrom(1, 4)
  .chain((longest) => fc.array(token(longest), { minLength: 20, maxLength: 32 }));
const framesOf = ({ values }: Token) => ({ rows: values.length, cols: 1, data: Float32Array.from(values) });
const costsOf = (tokens: Token[]) =>
  tokens.map((x) => tokens.map((y) => plainDtw(framesOf(x), framesOf(y), 'euclidean').normalisedCost));
const mean = (values: number[]) => values.reduce((a, b) => a + b) / values.length;

function itemsOf(tokens: Token[]) {
  const columns = (['phone', 'speaker', 'context'] as const).map((name) => [
    name,
    tokens.map((item) => String(item[name])),
  ]);
  return arrayItems(
    { features: tokens.map(framesOf) },
    { table: tableFromColumns(Object.fromEntries(columns)) },
  );
}

type Scored = Record<string, number>;

function averageOver(rows: Scored[], ...dropped: string[]): Scored[] {
  const groups = new Map<string, number[]>();
  for (const { error, ...labels } of rows) {
    const key = JSON.stringify(Object.entries(labels).filter(([name]) => !dropped.includes(name)));
    groups.set(key, [...(groups.get(key) ?? []), error]);
  }
  return [...groups].map(([key, errors]) => ({
    ...Object.fromEntries(JSON.parse(key)),
    error: mean(errors),
  }));
}

function everyTriplet(tokens: Token[], across: boolean) {
  const costs = costsOf(tokens);
  return tokens.flatMap((a, i) =>
    tokens.flatMap((b, j) =>
      tokens.flatMap((x, k) => {
        const phonesFit = x.phone === a.phone && b.phone !== a.phone && k !== i;
        const restFit =
          b.context === a.context &&
          x.context === a.context &&
          b.speaker === a.speaker &&
          (x.speaker !== a.speaker) === across;
        const error = (Math.sign(costs[k][i] - costs[k][j]) + 1) / 2;
        return phonesFit && restFit
          ? [{ a: a.phone, b: b.phone, context: a.context, speaker: a.speaker, speakerX: x.speaker, error }]
          : [];
      }),
    ),
  );
}

describe('ABX', () => {
  test('matches a count of every triplet, under each averaging', async () => {
    await fc.assert(
      fc.asyncProperty(someTokens, fc.boolean(), async (tokens, across) => {
        const triplets = everyTriplet(tokens, across);
        fc.pre(triplets.length > 0);
        const cells = averageOver(triplets);
        const expected = {
          fastabx: averageOver(averageOver(cells, 'context', 'speakerX'), 'speaker'),
          abxpy: averageOver(averageOver(cells, 'speaker', 'speakerX'), 'context'),
          weighted: triplets,
        };
        const conditions = across
          ? { across: 'speaker', within: 'context' }
          : { within: ['speaker', 'context'] };
        for (const averaging of ['fastabx', 'abxpy', 'weighted'] as const) {
          const result = await abxError(itemsOf(tokens), {
            on: 'phone',
            ...conditions,
            distance: 'euclidean',
            averaging,
          });
          expect(result.error).toBeCloseTo(mean(expected[averaging].map(({ error }) => error)), 12);
          expect(result).toMatchObject({
            triplets: triplets.length,
            cells: cells.length,
            contrasts: expected.fastabx.length,
          });
        }
      }),
    );
  });

  test('subsampling bounds each cell, and follows the seed', async () => {
    const { items } = makeTokens(gridOfTokens(3, 4, 5));
    const options = { on: 'label', across: 'speaker', maxTokens: 3, maxAcross: 2 };
    const [first, again, other] = await Promise.all(
      [0, 0, 1].map((seed) => abxError(items, { ...options, seed })),
    );
    expect(first).toMatchObject({ cells: 6 * 4 * 2, triplets: 6 * 4 * 2 * 27, tokens: 36 });
    expect(again).toEqual(first);
    expect(other.error).not.toBe(first.error);
  });

  test('single vectors by the thousand: separate classes give 0, and equal vectors 1/2', async () => {
    const table = tableFromColumns({ label: Array.from({ length: 1200 }, (_, i) => String(i % 2)) });
    const noise = randomFrames(1200, 2);
    const apart = { ...noise, data: noise.data.map((value, i) => value + (i % 4 === 0 ? 100 : 0)) };
    const options = { on: 'label', distance: 'euclidean' } as const;
    expect(await abxError(arrayItems({ x: apart }, { table }), options)).toMatchObject({
      error: 0,
      triplets: 2 * 600 * 599 * 600,
    });
    expect(await sameDifferentPrecision(arrayItems({ x: apart }, { table }), options)).toEqual({
      averagePrecision: 1,
      samePairs: 600 * 599,
      differentPairs: 600 * 600,
    });
    expect(
      (
        await abxError(arrayItems({ x: { ...noise, data: noise.data.map(() => 0) } }, { table }), {
          on: 'label',
        })
      ).error,
    ).toBe(0.5);
  });

  test.each([{ across: 'speaker' }, { across: 'speaker', maxAcross: 2 }, { within: 'speaker' }])(
    'progress ends at its total with %j',
    async (conditions) => {
      const events: WorkEvent[] = [];
      await abxError(makeTokens(gridOfTokens(3, 4, 2).slice(5)).items, {
        ...conditions,
        onEvent: (event) => events.push(event),
      });
      const { done, total } = events.findLast((event) => event.type === 'progress')!;
      expect(done).toBe(total);
    },
  );

  test('a test past the limit is refused at once', async () => {
    const table = tableFromColumns({
      label: Array.from({ length: 270_000 }, (_, token) => String(token % 2)),
    });
    const vectors = arrayItems({ x: zeroFrames(270_000, 1) }, { table });
    await expect(abxError(vectors)).rejects.toThrow('would compare 72,900,000,000 pairs');
    await expect(sameDifferentPrecision(vectors)).rejects.toThrow('pairs with the same label');
  });

  test('bad input is refused with its cause', async () => {
    const itemsFor = (words: string[]) => makeTokens(words.map((word) => ({ word }))).items;
    await expect(abxError(itemsFor([...'aaa']), { on: 'label' })).rejects.toThrow(
      'no ABX triplet among 1 value',
    );
    await expect(abxError(itemsFor([...'abc']), { on: 'label' })).rejects.toThrow('must occur twice');
    await expect(abxError(itemsFor([...'aabb']), { on: 'label', across: 'speaker' })).rejects.toThrow(
      'with another speaker',
    );
    await expect(abxError(itemsFor([...'aabb']), { on: 'label', within: 'label' })).rejects.toThrow(
      'named twice',
    );
    await expect(abxError(itemsFor(['a', 'a', '']), { on: 'label' })).rejects.toThrow(
      'item _s_2: It has no label',
    );
    await expect(abxError(itemsFor([...'aabb']), { on: 'tone' })).rejects.toThrow('no column "tone"');
    await expect(sameDifferentPrecision(itemsFor([...'abc']), { on: 'label' })).rejects.toThrow(
      'partner with the same label',
    );
    await expect(sameDifferentPrecision(itemsFor([...'aaa']), { on: 'label' })).rejects.toThrow(
      'partner with another label',
    );
  });
});

test('same-different precision matches a ranking of every pair', async () => {
  await fc.assert(
    fc.asyncProperty(someTokens, fc.constantFrom(undefined, 'speaker'), async (tokens, across) => {
      const costs = costsOf(tokens);
      // A pair is compared once, from the token whose category sorts first.
      const pairs = tokens.flatMap((a, i) =>
        tokens.flatMap((b, j) =>
          (a.phone - b.phone || i - j) < 0 && (!across || a.speaker !== b.speaker)
            ? [{ cost: costs[i][j], same: a.phone === b.phone }]
            : [],
        ),
      );
      const same = pairs.filter((pair) => pair.same);
      fc.pre(same.length > 0 && same.length < pairs.length);
      const expected = mean(
        same.map(({ cost }) =>
          mean(pairs.filter((pair) => pair.cost <= cost).map((pair) => Number(pair.same))),
        ),
      );
      const result = await sameDifferentPrecision(itemsOf(tokens), {
        on: 'phone',
        across,
        distance: 'euclidean',
      });
      expect(result.averagePrecision).toBeCloseTo(expected, 12);
      expect([result.samePairs, result.differentPairs]).toEqual([same.length, pairs.length - same.length]);
    }),
    { numRuns: 25 },
  );
});

describeWith(['peers'], 'average precision against scikit-learn', () => {
  test('agrees where costs tie', () => {
    const same = Array.from(randomFrames(200, 1, 1).data, (value) => Math.round(4 * value));
    const different = Array.from(randomFrames(900, 1, 2).data, (value) => Math.round(4 * value + 5));
    const counter = precisionCounter(Float64Array.from(same));
    different.forEach((cost) => counter.addDifferent(cost));
    const script = `
import json, sys
from sklearn.metrics import average_precision_score
same, different = json.loads(sys.argv[1])
print(average_precision_score([1] * len(same) + [0] * len(different), [-cost for cost in same + different]))`;
    expect(counter.averagePrecision()).toBeCloseTo(
      Number(python(script, JSON.stringify([same, different]))),
      12,
    );
  }, 60_000);
});
