import { join } from 'node:path';
import { afterAll, afterEach, describe, expect, it, vi } from 'vitest';
import { pickRows, rowRange } from '../../src/core/arrays/matrix.js';
import { frameData } from '../../src/em/frame-data.js';
import { sampleFrames } from '../../src/em/frame-source.js';
import { trainEm } from '../../src/em/train.js';
import { trainGmm } from '../../src/models/gmm/train-gmm.js';
import { threadExecutor } from '../../src/node/threads/thread-executor.js';
import { writeStore } from '../../src/store/write-store.js';
import { expectClose, randomFrames } from '../support/numbers.js';
import { scratchFolder } from '../support/scratch.js';
import { twoMeans, twoMeansLarge, wideSums } from './user-model.js';

const executors = [1, 2, 5].map((threads) => threadExecutor(threads));
afterAll(() => Promise.all(executors.map((executor) => executor.close())));
afterEach(() => vi.restoreAllMocks());

const frames = randomFrames(30_000, 3);
for (let t = 0; t < frames.rows; t++) frames.data[3 * t] += t % 2 ? 2 : -2;
const start = { means: [-0.5, 0.2] };

/** The frames as utterances of 7,000, with every third frame marked as no speech. */
function maskedStore(source = frames) {
  const items = [];
  for (let first = 0; first < source.rows; first += 7000) {
    const features = rowRange(source, first, Math.min(first + 7000, source.rows));
    const data = Uint8Array.from({ length: features.rows }, (_, t) => Number((first + t) % 3 > 0));
    items.push({
      id: `u${items.length}`,
      arrays: { features, speech: { rows: features.rows, cols: 1, data } },
    });
  }
  return writeStore(join(scratchFolder(), 'store'), items);
}
const speechOnly = pickRows(
  frames,
  [...Array(frames.rows).keys()].filter((t) => t % 3 > 0),
);

describe('trainEm', () => {
  it("trains a user's model, to the same bits on any number of threads", async () => {
    const results = [];
    for (const executor of executors)
      results.push(await trainEm(twoMeans, start, frameData(frames), { executor }));
    expectClose(results[0].model.means, [-2, 2], 0.03);
    expect(results[0].converged).toBe(true);
    expect(results.slice(1)).toEqual([results[0], results[0]]);
  });

  it('trains a GMM from a store to the same bits on any number of threads', async () => {
    const store = await maskedStore();
    const results = [];
    for (const executor of executors)
      results.push(await trainGmm(store, { components: 4, iterations: 3, executor }));
    expect(results.slice(1)).toEqual([results[0], results[0]]);
  });

  it('carries nothing over in the memory that it reuses for large statistics', async () => {
    const options = { iterations: 4, tolerance: 0 };
    const expected = await trainEm(twoMeans, start, frameData(frames), options);
    for (const executor of executors) {
      expect(await trainEm(twoMeansLarge, start, frameData(frames), { ...options, executor })).toEqual(
        expected,
      );
    }
  });

  it('sums wide statistics in two phases, over speech frames only', async () => {
    const data = frameData(await maskedStore());
    const expected = new Float64Array(3);
    speechOnly.data.forEach((value, at) => (expected[at % 3] += value));
    for (const executor of executors) {
      const { model } = await trainEm(wideSums, { sums: new Float64Array(3) }, data, {
        iterations: 2,
        executor,
      });
      expectClose(model.sums, expected, 1e-9);
    }
  });

  it('runs steps that no module exports on this thread, says so, and finishes them', async () => {
    const events = [];
    const steps = {
      ...twoMeans,
      module: undefined,
      finish: ({ means }) => ({ means: means.map(Math.round) }),
    };
    const { model } = await trainEm(steps, start, frameData(frames), {
      executor: executors[1],
      onEvent: (e) => events.push(e),
    });
    expect(model.means).toEqual([-2, 2]);
    expect(events[0]).toMatchObject({ type: 'note', message: expect.stringMatching(/this thread alone/) });
  });

  it('stops at 50 iterations by default, logging each', async () => {
    const logged = [];
    const onEvent = (event) => event.type === 'iteration' && logged.push(event.objective);
    const { history, converged } = await trainEm(twoMeans, start, frameData(rowRange(frames, 0, 50)), {
      tolerance: 0,
      onEvent,
    });
    expect([history.length, converged]).toEqual([50, false]);
    expect(logged).toEqual(history.map(({ objective }) => objective));
  });

  it('reports a falling objective', async () => {
    const warnings = [];
    const steps = { ...twoMeans, update: ({ means }) => ({ means: means.map((mean) => mean + 2) }) };
    const onEvent = (event) => event.type === 'warning' && warnings.push(event.message);
    await trainEm(steps, { means: [-2, 2] }, frameData(frames), { iterations: 2, onEvent });
    expect(warnings).toEqual([expect.stringMatching(/objective fell .* at iteration 2/)]);
  });

  it.each([NaN, Infinity])('names the utterance and frame of %s', async (value) => {
    const spoilt = structuredClone(frames);
    spoilt.data[(14_000 + 41) * 3 + 2] = value;
    const training = trainEm(twoMeans, start, frameData(await maskedStore(spoilt)), {
      executor: executors[1],
    });
    await expect(training).rejects.toThrow(`"u2": Frame 41, dimension 2 is ${value}`);
  });

  it('resumes inside an iteration to the same bits, without redoing finished shards', async () => {
    const data = frameData(frames);
    const options = { iterations: 4, tolerance: 0, checkpoints: scratchFolder() };
    const whole = await trainEm(twoMeans, start, data, { ...options, checkpoints: undefined });
    const controller = new AbortController();
    let shards = 0;
    // Each shard takes an hour by the clock, so that each is worth a checkpoint.
    const now = performance.now.bind(performance);
    vi.spyOn(performance, 'now').mockImplementation(() => now() + shards * 3.6e6);
    const counting = {
      ...twoMeans,
      accumulate(...args) {
        if (++shards === 6) controller.abort();
        return twoMeans.accumulate(...args);
      },
    };
    const interrupted = trainEm(counting, start, data, { ...options, signal: controller.signal });
    await expect(interrupted).rejects.toMatchObject({ code: 'cancelled' });
    expect(await trainEm(counting, start, data, options)).toEqual(whole);
    expect(await trainEm(counting, start, data, options)).toEqual(whole);
    expect(shards).toBe(4 * data.shards.length);

    await trainEm(counting, start, frameData(speechOnly), options);
    expect(shards).toBe(4 * (data.shards.length + frameData(speechOnly).shards.length));
  });
});

describe('sampleFrames', () => {
  it('gives every speech frame of a small store, and only speech frames of a large one', async () => {
    const store = await maskedStore();
    expect(sampleFrames(store, 1e6, 0)).toEqual(speechOnly);
    const sample = sampleFrames(store, 500, 0);
    const speech = new Set(speechOnly.data);
    expect([sample.rows, sample.data.every((value) => speech.has(value))]).toEqual([500, true]);
  });
});
