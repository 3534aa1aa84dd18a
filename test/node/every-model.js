// `node every-model.js CORPUS OUT [QUEUE]`: extracts features, aligns pairs and trains every model, as a user's
// script would. Prints each stage as it starts, and the first task that it gives the executor.
import { join } from 'node:path';
import * as sonorant from '../../dist/node/index.js';

const [manifest, out, queue] = process.argv.slice(2);
const onEvent = (event) => event.message && console.log(event.message);
const real = queue ? sonorant.queueExecutor(queue, { folder: out, onEvent }) : sonorant.threadExecutor(2);
let stage;
const executor = Object.create(real, {
  run: {
    value(task, ...rest) {
      if (stage) console.log(`${stage} uses the executor`);
      stage = undefined;
      return real.run(task, ...rest);
    },
  },
});
const work = { executor, onEvent };

async function build(name, make, source, options) {
  stage = name;
  const built = await make(source, join(out, name), { ...work, ...options });
  return built.store;
}

async function train(name, fit, source, options) {
  stage = name;
  const { model } = await fit(source, {
    ...work,
    iterations: 2,
    checkpoints: join(out, 'checkpoints'),
    ...options,
  });
  sonorant.saveModel(join(out, `${name}.safetensors`), model);
  return model;
}

const features = await build('features', sonorant.extractFeatures, await sonorant.readCorpus(manifest), {
  settings: 'kaldi-mfcc',
  augment: { copies: 1, settings: { noise: {} } },
});
await build('pairs', sonorant.alignWordPairs, sonorant.storeItems(features), { count: 40 });
await train('kmeans', sonorant.trainKMeans, features, { components: 8 });
const ubm = await train('gmm', sonorant.trainGmm, features, { components: 256 });
await train('map', (source, options) => sonorant.adaptGmm(ubm, source, options), features);
await train('full-gmm', sonorant.trainFullGmm, features, { components: 2 });
await train('ppca', sonorant.trainPpca, features, { rank: 3 });

// An item for every 40 frames, so that there are enough for several shards.
const items = Array.from({ length: features.length }, (_, item) => item);
const pieces = items.flatMap((item) => {
  const { rows, cols, data } = features.readFrames(item);
  return Array.from({ length: Math.floor(rows / 40) }, (_, i) => ({
    rows: 40,
    cols,
    data: data.subarray(40 * i * cols, 40 * (i + 1) * cols),
  }));
});
await build('statistics', sonorant.buildStatistics, features, { ubm });
const statistics = sonorant.computeStatistics(ubm, pieces);
const speakers = pieces.map((_, i) => String(i >> 3));
await train('ivector', sonorant.trainIvector, statistics, { ubm, rank: 5 });
await train('isv', sonorant.trainIsv, statistics, { ubm, rank: 4, speakers });
await train('jfa', sonorant.trainJfa, statistics, { ubm, speakerRank: 4, channelRank: 3, speakers });
// At this rank the accumulators are too large to exist for each shard.
await train('wide-ivector', sonorant.trainIvector, statistics, { ubm, rank: 210 });

const data = Float32Array.from(pieces.flatMap((piece) => [...piece.data]));
const vectors = { rows: data.length / 13, cols: 13, data };
const labels = Array.from({ length: vectors.rows }, (_, row) => String(row >> 1));
await train('plda', sonorant.trainPlda, vectors, { speakers: labels });
await train('subspace-plda', sonorant.trainSubspacePlda, vectors, {
  speakers: labels,
  speakerRank: 4,
  channelRank: 3,
});
await real.close();
