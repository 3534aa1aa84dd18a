// Both sides get the same features, UBM and starting loadings, and read them from files.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeNpy } from '../../dist/core/io/npy.js';
import {
  buildStatistics,
  extractFeatures,
  featureSettings,
  readCorpus,
  saveModel,
  trainGmm,
  trainIvector,
} from '../../dist/node/index.js';
import { compare, onEachVariant, sharedData, type BenchCase } from '../harness.js';

const [COMPONENTS, RANK] = [512, 200];
/** Kaldi keeps the means in the first column of T, and gives that factor this prior mean. */
const PRIOR_OFFSET = 100;

const run: BenchCase = async (scratch) => {
  const settings = featureSettings('kaldi-mfcc', { cepstra: 20, deltas: 2, normalise: 'utterance' });
  const corpus = await readCorpus(sharedData('data', 'an4', 'train.csv'));
  const { store: features } = await extractFeatures(corpus, join(scratch, 'features'), { settings });
  const { model: ubm } = await trainGmm(features, { components: COMPONENTS, iterations: 3 });
  const { store } = await buildStatistics(features, join(scratch, 'statistics'), { ubm });
  const { model } = await trainIvector(store, { ubm, rank: RANK, iterations: 1 });
  ubm.means.data.forEach((mean, at) => (model.loadings.data[at * RANK] = mean / PRIOR_OFFSET));
  saveModel(join(scratch, 'extractor.safetensors'), model);
  const frames = Array.from({ length: features.length }, (_, item) => features.readFrames(item).data);
  const arrays = {
    frames: new Float32Array(Buffer.concat(frames.map(({ buffer }) => new Uint8Array(buffer))).buffer),
    lengths: features.rowCounts(),
    weights: ubm.weights,
    means: ubm.means.data,
    variances: ubm.variances.data,
    loadings: model.loadings.data,
  };
  for (const [name, data] of Object.entries(arrays))
    writeFileSync(join(scratch, `${name}.npy`), Buffer.concat(encodeNpy({ shape: [data.length], data })));

  for (const [job, title, tolerance] of [
    // Kaldi's update also moves the means, so the two new models are close and not equal.
    ['train', 'One i-vector iteration, with the alignment given', 0.1],
    ['extract', 'i-vectors from features', 0.02],
  ] as const) {
    await compare({
      title: `${title}, ${COMPONENTS} × 60, rank ${RANK}`,
      amount: features.length,
      unit: 'utterances',
      tolerance,
      rounds: 3,
      contenders: [
        ...onEachVariant({ script: 'ours/ivector.ts', args: [scratch, job] }),
        { name: 'Sonorant, exact', script: 'ours/ivector.ts', args: [scratch, job, 'exact'] },
        { name: 'Kaldi', script: 'peers/ivector.py', args: [scratch, job, PRIOR_OFFSET], required: 8 },
      ],
    });
  }
};

export default run;
