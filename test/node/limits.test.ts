import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { inlineExecutor } from '../../src/core/work/executor.js';
import { installPlatform } from '../../src/core/platform.js';
import { checkCapacity } from '../../src/core/work/capacity.js';
import * as sonorant from '../../src/index.js';
import { containerLimits, defaultThreads, freeDisk } from '../../src/node/limits.js';
import { branchRecipes } from '../../src/speakers/training/recipe.js';
import { checkRecogniserCapacity } from '../../src/speakers/training/capacity.js';
import { scratchFolder } from '../support/scratch.js';

afterEach(() => {
  vi.unstubAllEnvs();
  installPlatform({ freeDisk });
});

function limitsOf(cgroup: string, tree: Record<string, string>) {
  const root = scratchFolder();
  const named = Object.entries(tree).map(([path, text]) => [`sys/fs/cgroup/${path}`, text]);
  for (const [path, text] of [['proc/self/cgroup', cgroup], ...named]) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), `${text}\n`);
  }
  return containerLimits(root);
}

describe('container limits', () => {
  it('are the least of a version 2 group and its ancestors', () => {
    const tree = {
      'job/cpu.max': '250000 100000',
      'job/memory.max': 'max',
      'job/step/cpu.max': 'max 100000',
      'job/step/memory.max': '4000000000',
    };
    expect(limitsOf('0::/job/step', tree)).toEqual({ cores: 2.5, memory: 4e9 });
  });

  it('are found at the top of version 1 trees, as Docker mounts them', () => {
    const tree = {
      'cpu/cpu.cfs_quota_us': '50000',
      'cpu/cpu.cfs_period_us': '100000',
      'memory/memory.limit_in_bytes': '500000000',
    };
    const cgroup = '4:memory:/docker/1f\n3:cpuset:/docker/1f\n2:cpu,cpuacct:/docker/1f';
    expect(limitsOf(cgroup, tree)).toEqual({ cores: 0.5, memory: 5e8 });
  });

  it('are absent where none is set', () => {
    const tree = { 'cpu/cpu.cfs_quota_us': '-1', 'cpu/cpu.cfs_period_us': '100000' };
    expect(limitsOf('1:cpu:/', tree)).toEqual({ cores: Infinity, memory: Infinity });
    expect(containerLimits(scratchFolder())).toEqual({ cores: Infinity, memory: Infinity });
  });

  it('bound the default number of threads', () => {
    expect([defaultThreads(0.5, 1e12), defaultThreads(64, 3e8), defaultThreads(64, 1e6)]).toEqual([1, 1, 1]);
  });
});

describe('a job that cannot fit', () => {
  const folder = scratchFolder();
  const frames = { rows: 3000, cols: 60, data: new Float32Array(180_000).map((_, i) => Math.sin(i * i)) };
  let corpus: sonorant.Corpus;
  let features: sonorant.Store;
  beforeAll(async () => {
    corpus = await sonorant.readCorpus(sonorant.writeSyntheticCorpus(folder, { speakers: 3, utterances: 4 }));
    ({ store: features } = await sonorant.extractFeatures(corpus, join(folder, 'f'), {
      settings: 'kaldi-fbank',
    }));
  });

  it('is told how many threads would fit', () => {
    vi.stubEnv('SONORANT_MEMORY_GB', '4');
    const needs = { memory: 1e9, taskMemory: 47e7, smaller: 'Lower `rank`' };
    const on = (localThreads: number) => ({ executor: { ...inlineExecutor, localThreads } });
    expect(() => checkCapacity('Job', needs, on(16))).toThrow(/9\.0 GB.*4\.0 GB\. Lower `threads` to 6\./);
    expect(() => checkCapacity('Job', needs, on(6))).not.toThrow();
  });

  it('is told which size of a model to lower', async () => {
    const { model: ubm } = await sonorant.trainGmm(frames, { components: 64, iterations: 1 });
    const pieces = Array.from({ length: 300 }, (_, i) => ({
      ...frames,
      rows: 10,
      data: frames.data.subarray(600 * i, 600 * (i + 1)),
    }));
    const statistics = sonorant.computeStatistics(ubm, pieces);
    const speakers = pieces.map((_, i) => String(i % 5));
    vi.stubEnv('SONORANT_MEMORY_GB', '0.035');
    for (const train of [sonorant.trainKMeans, sonorant.trainGmm, sonorant.trainFullGmm])
      await expect(train(frames, { components: 3000 })).rejects.toThrow(/memory.*Lower `components`/);
    for (const train of [sonorant.trainIvector, sonorant.trainIsv])
      await expect(train(statistics, { ubm, rank: 200, speakers })).rejects.toThrow(/memory.*Lower `rank`/);
    await expect(sonorant.trainPpca(statistics.first, { rank: 200 })).rejects.toThrow(/Lower `rank`/);
    await expect(sonorant.trainPlda(statistics.first, { speakers })).rejects.toThrow(/lower `rank`/);
  });

  it('is refused before a run computes anything', () => {
    const recipes = branchRecipes({
      model: 'ivector',
      scoring: 'linear',
      augment: false,
      sampleRate: 16_000,
      speakers: 2000,
    });
    const check = (components: number) => () =>
      checkRecogniserCapacity({ seconds: 3.6e6, utterances: 360_000 }, recipes, {
        cache: scratchFolder(),
        components,
        rank: 400,
      });
    vi.stubEnv('SONORANT_MEMORY_GB', '4');
    installPlatform({ freeDisk: () => 1e11 });
    expect(check(4096)).toThrow(/of memory.*Lower `rank`/);
    expect(check(1024)).toThrow(/of disk.*lower `components`/);
    expect(check(64)).not.toThrow();
  });

  it('is refused just when its features would overfill the disk, unless they are already there', async () => {
    const shards = join(features.path, 'shards');
    const bytes = readdirSync(shards).reduce((total, name) => total + statSync(join(shards, name)).size, 0);
    const extract = (name: string) =>
      sonorant.extractFeatures(corpus, join(folder, name), { settings: 'kaldi-fbank' });
    installPlatform({ freeDisk: () => 0.9 * bytes });
    await expect(extract('g')).rejects.toThrow(/of disk.*`dtype: "float16"`/);
    expect((await extract('f')).reused).toBe(12);
    installPlatform({ freeDisk: () => 1.1 * bytes });
    expect((await extract('g')).computed).toBe(12);
  });

  it('is refused when its statistics or paths would', async () => {
    const { model: ubm } = await sonorant.trainGmm(features, { components: 8, iterations: 1 });
    installPlatform({ freeDisk: () => 1000 });
    await expect(sonorant.buildStatistics(features, join(folder, 's'), { ubm })).rejects.toThrow(
      /about 17\.7 kB of disk.*`components`/,
    );
    const tokens = sonorant.storeItems(features);
    await expect(sonorant.alignWordPairs(tokens, join(folder, 'p'), { word: 'speaker' })).rejects.toThrow(
      /of disk.*`count`/,
    );
  });
});
