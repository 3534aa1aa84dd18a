import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeNpy } from '../../dist/core/io/npy.js';
import { keyedRandom } from '../../dist/core/random.js';
import {
  computeFeatures,
  featureSettings,
  synthesiseSpeech,
  SYNTHETIC_WORDS,
} from '../../dist/node/index.js';
import { compare, type BenchCase, type Contender } from '../harness.js';

const ITEMS = 800;
const CROPS = 20_000;
const CROP_FRAMES = 200;
const BANDS = 80;

/** Log-mel frames to cut items from, each item's range in them, and each crop's item and first frame. */
function writeInputs(folder: string): number {
  const { audio } = synthesiseSpeech({ speaker: 0, words: Array(4).fill(SYNTHETIC_WORDS).flat() });
  const { features } = computeFeatures(audio, featureSettings('kaldi-fbank', { bands: BANDS }));
  const random = keyedRandom(0, 'store benchmark');
  const ranges = Array.from({ length: ITEMS }, () => {
    const rows = Math.min(features.rows, 300 + random.integer(700));
    const start = random.integer(features.rows - rows + 1);
    return [start, start + rows];
  });
  const crops = Array.from({ length: CROPS }, () => {
    const item = random.integer(ITEMS);
    return [item, random.integer(ranges[item][1] - ranges[item][0] - CROP_FRAMES + 1)];
  });
  const frames = encodeNpy({ shape: [features.rows, BANDS], data: features.data });
  writeFileSync(join(folder, 'frames.npy'), Buffer.concat(frames));
  writeFileSync(join(folder, 'plan.json'), JSON.stringify({ ranges, crops, cropFrames: CROP_FRAMES }));
  return ranges.reduce((sum, [start, end]) => sum + (end - start) * BANDS * 4, 0) / 1e6;
}

function bytesOnDisk(path: string): number {
  const stats = statSync(path);
  const inner = stats.isDirectory() ? readdirSync(path) : [];
  return inner.reduce((sum, name) => sum + bytesOnDisk(join(path, name)), 512 * stats.blocks);
}

const run: BenchCase = async (scratch) => {
  const megabytes = writeInputs(scratch);
  const layouts = [
    ['Sonorant store', 'ours/store.ts', 'float32'],
    ['Sonorant store, float16', 'ours/store.ts', 'float16'],
    ['NumPy, a .npy file for each item', 'peers/store.py', 'files'],
    ['NumPy, one memory-mapped .npy', 'peers/store.py', 'single'],
    ['h5py, a dataset for each item', 'peers/store.py', 'hdf5'],
  ];
  const jobs = [
    ['write', `Writing ${ITEMS} items, flushed to disk`, megabytes, 'MB of float32'],
    ['sequential', 'Reading every item in order, from the page cache', megabytes, 'MB of float32'],
    ['random', `Reading random ${CROP_FRAMES}-frame crops, from the page cache`, CROPS, 'crops'],
  ] as const;
  for (const [job, title, amount, unit] of jobs) {
    const contenders = layouts.map(([name, script, layout]): Contender => {
      return { name, script, args: [scratch, layout, job], tolerance: layout === 'float16' ? 1e-3 : 0 };
    });
    await compare({ title, amount, unit, tolerance: 0, rounds: 5, contenders });
  }

  console.log('\n### Size on disk\n\n| | MB |\n|---|---|');
  for (const [name, , layout] of layouts) {
    const isThere = readdirSync(scratch).includes(layout);
    console.log(
      `| ${name} | ${isThere ? (bytesOnDisk(join(scratch, layout)) / 1e6).toFixed(1) : 'missing'} |`,
    );
  }
};

export default run;
