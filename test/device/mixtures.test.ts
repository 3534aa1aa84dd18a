import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { rowRange } from '../../src/core/arrays/matrix.js';
import { sumTerms } from '../../src/models/device/gpu-mixture.js';
import { gmmOnGpu } from '../../src/models/gmm/gmm-on-gpu.js';
import { prepareGmm } from '../../src/models/gmm/gmm.js';
import * as sonorant from '../../src/node/index.js';
import { largestDifference, randomFrames } from '../support/numbers.js';
import { scratchFolder } from '../support/scratch.js';
import { describeOnGpu } from './software-gpu.js';

const folder = scratchFolder();
const onCpu = { executor: sonorant.inlineExecutor };
const onGpu = { ...onCpu, device: 'webgpu' };

// Four overlapping clusters, so far from zero that raw float32 moments would lose the variance.
const noise = randomFrames(700, 6);
const frames = {
  ...noise,
  data: noise.data.map((value, at) => 100 + 0.1 * value + 0.2 * (at % 2) * (Math.floor(at / 6) % 4)),
};

function expectAgreement(actual, expected) {
  const largest = expected.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  expect(largestDifference(actual, expected) / largest).toBeLessThan(1e-4);
}

describeOnGpu([], 'a mixture on WebGPU, with no operator left to the CPU', () => {
  let ubm, fullUbm;
  beforeAll(async () => {
    ubm = (await sonorant.trainGmm(frames, { components: 5, iterations: 2, ...onCpu })).model;
    fullUbm = (await sonorant.trainFullGmm(frames, { start: ubm, iterations: 2, ...onCpu })).model;
  });

  test.each([
    ['trainGmm', 0],
    ['trainGmm', 0.2],
    ['trainFullGmm', 0],
    ['trainFullGmm', 0.2],
    ['adaptGmm', undefined],
  ])('%s agrees with the CPU, pruning at %s', async (name, prune) => {
    const train = (work) =>
      name === 'adaptGmm'
        ? sonorant.adaptGmm(ubm, frames, { update: ['weights', 'means', 'variances'], ...work })
        : sonorant[name](frames, { start: ubm, iterations: 1, prune, ...work });
    const [expected, actual] = [await train(onCpu), await train(onGpu)];
    const parts = ({ model, history }) => [
      model.weights,
      model.means.data.map((mean) => mean - 100),
      (model.variances ?? model.covariances).data,
      [history[0].objective],
    ];
    parts(expected).forEach((part, i) => expectAgreement(parts(actual)[i], part));
    expect(actual.model.weights).not.toEqual(expected.model.weights);
  });

  test.each(['diagonal', 'full'])("statistics under a %s model agree with the CPU's", async (kind) => {
    const per = [0, 300].map((start) => ({ start, end: start + 300 }));
    const options = { ubm: kind === 'full' ? fullUbm : ubm, per, second: true };
    // Both go to one store, which must not take the other device's items for its own.
    async function build(work) {
      const { store, computed } = await sonorant.buildStatistics(frames, join(folder, kind), {
        ...options,
        ...work,
      });
      return { computed, ...sonorant.readStatistics(store) };
    }
    const [expected, actual, again] = [await build(onCpu), await build(onGpu), await build(onGpu)];
    expect([expected, actual, again].map(({ computed }) => computed)).toEqual([2, 2, 0]);
    for (const order of ['zeroth', 'first', 'second'])
      expectAgreement(actual[order].data, expected[order].data);
    expect(actual.first).not.toEqual(expected.first);
  });

  test('a checkpoint of the CPU is not resumed', async () => {
    const options = { start: ubm, iterations: 1, prune: 0 };
    const checkpoints = join(folder, 'checkpoints');
    await sonorant.trainGmm(frames, { ...options, ...onCpu, checkpoints });
    const after = await sonorant.trainGmm(frames, { ...options, ...onGpu, checkpoints });
    expect(after).toEqual(await sonorant.trainGmm(frames, { ...options, ...onGpu }));
  });

  test('sums go on past one block, wherever the frames were cut', async () => {
    const sumOf = (blocks, most?) =>
      sumTerms(gmmOnGpu(prepareGmm(ubm)), blocks, 'squares', { gpu: 'webgpu' }, most);
    const cut = [rowRange(frames, 0, 13), rowRange(frames, 13, 700)];
    const [whole, inBlocks] = [await sumOf([frames]), await sumOf([frames], 256)];
    expect(await sumOf(cut, 256)).toEqual(inBlocks);
    expect(inBlocks.count).toBe(700);
    expectAgreement([inBlocks.logLikelihood], [whole.logLikelihood]);
    expectAgreement(inBlocks.sums.data, whole.sums.data);
  });
});
