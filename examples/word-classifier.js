// Trains a classifier of spoken words with jax-js, and tests it on new takes and on new speakers.
//   node examples/word-classifier.js [MANIFEST with `speaker` and `label`]
import { init, jit, nn, numpy as np, random, tree, valueAndGrad } from '@jax-js/jax';
import {
  batchItems,
  contextItems,
  corpusItems,
  cropItems,
  featureItems,
  featureSettings,
  fitScaler,
  iterateBatches,
  labelItems,
  preloadItems,
  readCorpus,
  scaleItems,
  selectItems,
  specAugmentItems,
  splitRows,
} from 'sonorant/node';

const EPOCHS = 8;
const HIDDEN = 64;

// The data: MFCCs in memory, with one set of label codes for all splits.
const corpus = await readCorpus(process.argv[2] ?? '../shared/data/digits/all.csv');
const settings = featureSettings('kaldi-mfcc', { normalise: 'utterance' });
const mfccs = await preloadItems(featureItems(await corpusItems(corpus, { channel: 'mix' }), settings));
const items = labelItems(mfccs, 'label', { encoding: 'one-hot' });

// A third of the speakers are set aside, then a quarter of the others' takes.
const speakers = splitRows(items.table(), { ratios: [2 / 3, 0, 1 / 3], group: 'speaker' });
const known = selectItems(items, speakers.train);
const takes = splitRows(known.table(), { ratios: [0.75, 0, 0.25] });
const train = selectItems(known, takes.train);

const scaler = await fitScaler(train);
const scaled = (split) => scaleItems(split, scaler);
const stacked = (split) => contextItems(split, { left: 5, right: 5 });
const masked = specAugmentItems(scaled(train), { frequencyMasks: 0, timeWidth: 5 });
const training = batchItems(cropItems(stacked(masked), { length: 48 }), { size: 20, last: 'fill' });

// The network: two layers on each frame, the mean over true frames, and a layer that scores the words.
await init('wasm');
const sizes = [stacked(items).arrays.features.shape[1], HIDDEN, HIDDEN, items.arrays.label.shape[0]];
let weights = sizes.slice(1).map((outputs, i) => ({
  w: random.normal(random.key(i), [sizes[i], outputs]).mul(Math.sqrt(2 / sizes[i])),
  b: np.zeros([outputs]),
}));

const toArray = ({ shape, data }) => np.array(Float32Array.from(data)).reshape(shape);
const dense = ({ w, b }, x) => np.matmul(x, w).add(b);

function scoreWords([first, second, last], features, mask) {
  const [items, frames, width] = features.shape;
  const hidden = nn.relu(dense(second, nn.relu(dense(first, features.reshape([-1, width])))));
  const shares = mask.ref.div(np.maximum(mask.sum(1, { keepdims: true }), 1));
  return dense(
    last,
    hidden
      .reshape([items, frames, HIDDEN])
      .mul(shares.reshape([items, frames, 1]))
      .sum(1),
  );
}

function crossEntropy(weights, features, mask, labels) {
  const counts = mask.ref.max(1); // 0 for the items that only fill the last batch
  const losses = nn
    .logSoftmax(scoreWords(weights, features, mask))
    .mul(labels)
    .sum(1)
    .neg();
  return losses.mul(counts.ref).sum().div(counts.sum());
}

// Gradient descent with momentum.
const step = jit((weights, velocity, rate, features, mask, labels) => {
  const [loss, gradient] = valueAndGrad(crossEntropy)(tree.ref(weights), features, mask, labels);
  velocity = tree.map((v, g) => v.mul(0.9).add(g), velocity, gradient);
  weights = tree.map((w, v) => w.sub(v.ref.mul(rate.ref)), weights, velocity);
  rate.dispose();
  return [weights, velocity, loss];
});

let velocity = tree.map((w) => np.zeros(w.shape), weights);
let total = 0;
for await (const { arrays, mask, epoch, index, count } of iterateBatches(training, { epochs: EPOCHS })) {
  const rate = np.array(0.05 * (1 - (epoch + index / count) / EPOCHS));
  let loss;
  [weights, velocity, loss] = step(
    weights,
    velocity,
    rate,
    ...[arrays.features, mask, arrays.label].map(toArray),
  );
  total = (index === 0 ? 0 : total) + loss.item();
  if (index === count - 1) console.log(`epoch ${epoch}: loss ${(total / count).toFixed(3)}`);
}

const predict = jit((weights, features, mask) => np.argmax(scoreWords(weights, features, mask), 1));

async function accuracyOn(split) {
  // Rounded lengths and filled batches leave few shapes to compile.
  const options = { order: 'bucketed', maxFrames: 4096, lengthMultiple: 64, last: 'fill' };
  let correct = 0;
  for await (const { arrays, mask, size } of iterateBatches(batchItems(stacked(scaled(split)), options))) {
    const words = await predict(tree.ref(weights), toArray(arrays.features), toArray(mask)).data();
    for (let row = 0; row < size; row++) correct += arrays.label.data[row * sizes[3] + words[row]];
  }
  return `${((100 * correct) / split.length).toFixed(1)}% of ${split.length}`;
}

console.log(`held-out takes: ${await accuracyOn(selectItems(known, takes.test))}`);
console.log(`held-out speakers: ${await accuracyOn(selectItems(items, speakers.test))}`);
