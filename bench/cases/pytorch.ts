// Batches as a PyTorch loop receives them, beside Lhotse. Both may use every core. Each of our passes
// starts a process, which is timed too, so the passes that repeat their data stand for larger corpora.
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { extractFeatures, featureSettings, readCorpus } from '../../dist/node/index.js';
import { compare, sharedData, type BenchCase, type Contender } from '../harness.js';

const inCheckout = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const env = {
  PYTHONPATH: inCheckout('python'),
  SONORANT_COMMAND: `"${process.execPath}" "${inCheckout('dist/cli/main.js')}"`,
};

function contenders(...args: (string | number)[]): Contender[] {
  const cores = availableParallelism();
  const loader = (name: string, library: string, workers: number): Contender => ({
    name: `${name}, num_workers=${workers}`,
    script: 'peers/loaders.py',
    args: [library, workers, ...args],
    env,
    required: library === 'lhotse' ? 3 : undefined,
  });
  return [
    loader('Sonorant', 'sonorant', 0),
    loader('Sonorant', 'sonorant', cores),
    loader('Lhotse', 'lhotse', 0),
    loader('Lhotse', 'lhotse', cores),
  ];
}

const run: BenchCase = async (scratch) => {
  const path = join(scratch, 'store');
  const settings = featureSettings('kaldi-fbank', { bands: 80 });
  const { store } = await extractFeatures(await readCorpus(sharedData('data', 'speechocean')), path, {
    settings,
  });
  for (const epochs of [1, 10]) {
    await compare({
      title: `Stored 80-band features in buckets of 200 s, ${epochs} × 3.2 hours a pass`,
      amount: epochs * store.length,
      unit: 'utterances',
      tolerance: 1e-6,
      rounds: 3,
      contenders: contenders('stored', path, epochs),
    });
  }

  const manifest = sharedData('data', 'an4', 'train.csv');
  const utterances = (await readCorpus(manifest)).table.length;
  for (const epochs of [4, 40]) {
    await compare({
      title: `The same from FLAC, with speed change, recorded noise and SpecAugment, ${epochs} × 27 minutes a pass`,
      amount: epochs * utterances,
      unit: 'utterances',
      // Each draws its own speeds, so only the number of utterances is exact.
      tolerance: 0.02,
      rounds: epochs > 4 ? 1 : 3,
      contenders: contenders('audio', manifest, epochs, sharedData('data', 'sounds', 'train', 'noise')),
    });
  }
};
export default run;
