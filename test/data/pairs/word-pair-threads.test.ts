import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { inlineExecutor } from '../../../src/core/work/executor.js';
import type { WorkEvent } from '../../../src/core/work/work.js';
import { batchItems } from '../../../src/data/batches/batch-items.js';
import { cacheDataset } from '../../../src/data/steps/cache.js';
import { iterateBatches } from '../../../src/data/batches/iterate.js';
import { labelPairs } from '../../../src/data/pairs/label-pairs.js';
import { batchWordPairs } from '../../../src/data/pairs/word-pair-batches.js';
import { openWordPairs, type WordPairs } from '../../../src/data/pairs/word-pairs.js';
import { threadExecutor } from '../../../src/node/threads/thread-executor.js';
import { abxError } from '../../../src/evaluation/abx/abx.js';
import { alignWordPairs } from '../../../src/data/pairs/align-word-pairs.js';
import { realignWordPairs } from '../../../src/data/pairs/realign-word-pairs.js';
import { gridOfTokens, makeTokens } from './tokens.js';
import { scratchFolder } from '../../support/scratch.js';

const executor = threadExecutor(2);
afterAll(() => executor.close());
const newPath = () => join(scratchFolder(), 'pairs');
const { items } = makeTokens(gridOfTokens(3, 2, 2));
let pairs: WordPairs;
beforeAll(async () => void (pairs = await alignWordPairs(items, newPath())));

async function collect<Value>(values: AsyncIterable<Value>) {
  const all: Value[] = [];
  for await (const value of values) all.push(value);
  return all;
}

test('threads change no path, batch or error rate', async () => {
  expect((await alignWordPairs(items, newPath(), { executor })).store.fingerprint).toBe(
    pairs.store.fingerprint,
  );
  const [inline, threaded] = await Promise.all(
    [inlineExecutor, executor].map(async (executor) => ({
      realigned: (
        await realignWordPairs(pairs, (inputs) => inputs, { context: { left: 1 }, out: newPath(), executor })
      ).store.fingerprint,
      words: await collect(
        iterateBatches(batchWordPairs(pairs, { size: 8, context: { right: 2 } }), { epochs: 2, executor }),
      ),
      labels: await collect(
        iterateBatches(batchItems(labelPairs(items), { size: 7 }), { epochs: 2, executor }),
      ),
      abx: await abxError(items, { on: 'label', across: 'speaker', executor }),
    })),
  );
  expect(threaded).toEqual(inline);
}, 60_000);

test('shards divide the same-word pairs between them', async () => {
  const batches = batchWordPairs(pairs, { size: 8 });
  const shards = await Promise.all(
    [0, 1].map((index) => collect(iterateBatches(batches, { shard: { index, count: 2 } }))),
  );
  const same = shards.flat().flatMap(({ ids }) => ids.filter((_, row) => row % 2 === 0));
  expect([shards[0].length, same.length, new Set(same).size]).toEqual([shards[1].length, 18, 18]);
});

test('a state and a cache follow the paths through re-alignment', async () => {
  const [path, folder] = [newPath(), newPath()];
  const cached = (pairs: WordPairs) => cacheDataset(batchWordPairs(pairs, { size: 8 }), { folder });
  const aligned = await alignWordPairs(items, path);
  const early = iterateBatches(cached(aligned));
  const before = await collect(early);
  const earlyState = early.state();
  const realigned = await realignWordPairs(aligned, (inputs) => inputs, { context: { left: 2 } });
  const after = await collect(iterateBatches(batchWordPairs(realigned, { size: 8 })));
  expect(after).not.toEqual(before);

  const stopped = iterateBatches(cached(realigned), { steps: 2 });
  const head = await collect(stopped);
  const reopened = cached(await openWordPairs(path, items));
  expect([...head, ...(await collect(iterateBatches(reopened, { state: stopped.state() })))]).toEqual(after);
  expect(() => iterateBatches(reopened, { state: earlyState })).toThrow('other data');
});

test('an interrupted alignment resumes, to the same bytes', async () => {
  const long = makeTokens(
    gridOfTokens(1, 1, 40).map((token) => ({ ...token, frames: 900 })),
    1,
  ).items;
  const [path, controller, events] = [newPath(), new AbortController(), [] as WorkEvent[]];
  const stop = (event: WorkEvent) => event.type === 'progress' && event.done > 0 && controller.abort();
  await expect(
    alignWordPairs(long, path, { band: 2, signal: controller.signal, onEvent: stop }),
  ).rejects.toThrow('cancelled');
  const resumed = await alignWordPairs(long, path, { band: 2, onEvent: (event) => events.push(event) });
  expect(events).toContainEqual({ type: 'note', message: expect.stringMatching(/reused \d+ of 780/) });
  expect(resumed.store.fingerprint).toBe(
    (await alignWordPairs(long, newPath(), { band: 2 })).store.fingerprint,
  );
}, 60_000);
