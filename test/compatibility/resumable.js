// Work that make.js starts with a release, and that resuming.test.ts finishes with this checkout.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const at = (name) => join(fileURLToPath(new URL('../fixtures/formats/0.1.0', import.meta.url)), name);

/** Each has a given or seeded start, so its checkpoint has the same name on every kernel variant. */
export function trainings(sonorant) {
  const ubm = sonorant.loadModel(at('gmm.safetensors'));
  const [features, statistics] = [at('features'), at('statistics')].map(sonorant.openStore);
  const common = { iterations: 5, tolerance: 0, executor: sonorant.inlineExecutor };
  return {
    gmm: (options) => sonorant.trainGmm(features, { start: ubm, ...common, ...options }),
    ivector: (options) => sonorant.trainIvector(statistics, { ubm, rank: 2, ...common, ...options }),
  };
}

/** A saved state holds a fingerprint of every step's name and arguments, so these use many steps. */
export async function pipelines(sonorant) {
  const items = sonorant.labelItems(sonorant.storeItems(at('features')), 'speaker');
  const train = sonorant.subsetItems(items, await sonorant.readCorpus(at('splits/train.csv')));
  const scaled = sonorant.scaleItems(train, sonorant.loadScaler(at('scaler.json')));
  const crops = sonorant.cropItems(sonorant.contextItems(scaled, { left: 1 }), { length: 20 });
  const waves = await sonorant.corpusItems(await sonorant.readCorpus(at('speech.wav')), {
    executor: sonorant.inlineExecutor,
  });
  const noisy = sonorant.augmentItems(sonorant.cropItems(waves, { length: 4000 }), { noise: {}, reverb: {} });
  const spectra = sonorant.featureItems(noisy, sonorant.featureSettings('kaldi-fbank'));
  const wordPairs = await sonorant.openWordPairs(at('word-pairs'), sonorant.storeItems(at('features')));
  return {
    crops: sonorant.batchItems(sonorant.specAugmentItems(crops), { size: 3, seed: 2 }),
    buckets: sonorant.batchItems(items, { order: 'bucketed', maxFrames: 600, buckets: 2 }),
    waveforms: sonorant.batchItems(spectra, { size: 1 }),
    labelPairs: sonorant.batchItems(sonorant.labelPairs(items, { on: 'speaker' }), { size: 16 }),
    wordPairs: sonorant.batchWordPairs(wordPairs, { size: 2 }),
  };
}

/** The ids of each remaining batch, and the mean size of the values in its first array. */
export async function remainingBatches(iterator) {
  const all = [];
  for await (const { ids, arrays } of iterator) {
    const { data } = arrays.features ?? arrays.x1;
    all.push([ids.join(' '), data.reduce((total, value) => total + Math.abs(value), 0) / data.length]);
  }
  return all;
}
