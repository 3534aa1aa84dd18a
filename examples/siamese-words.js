// Trains a siamese network on pairs of spoken words, re-aligns the pairs with it, and measures across-speaker
// ABX error on two speakers that it never heard.
//
//   node examples/siamese-words.js MANIFEST [HELD-OUT,SPEAKERS]
//
// The manifest has a recording for each word, with `label` and `speaker`, as for the Free Spoken Digit Dataset.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { grad, jit, nn, numpy as np, tree } from '@jax-js/jax';
import {
  abxError,
  alignWordPairs,
  batchWordPairs,
  extractFeatures,
  featureSettings,
  fitScaler,
  iterateBatches,
  keyedRandom,
  mapItems,
  pairedTokens,
  preloadItems,
  readCorpus,
  realignWordPairs,
  scaleFrames,
  selectItems,
  stackContext,
  storeItems,
  summariseWordPairs,
} from 'sonorant/node';

const [manifest = '../shared/data/digits/all.csv', heldOutNames = 'nicolas,theo'] = process.argv.slice(2);
const heldOut = heldOutNames.split(',');
const context = { left: 3, right: 3 };
const LAYERS = [7 * 13, 128, 128, 40];
const EPOCHS = 2;
const LEARNING_RATE = 1e-3;

// The network. In jax-js a call consumes its arrays, and `.ref` lends one instead.

const random = keyedRandom(0, 'weights');
let layers = LAYERS.slice(1).map((outputs, i) => {
  const weights = Float32Array.from(
    { length: LAYERS[i] * outputs },
    () => random.normal() / Math.sqrt(LAYERS[i]),
  );
  return { weights: np.array(weights).reshape([LAYERS[i], outputs]), bias: np.zeros([outputs]) };
});

const forward = jit((layers, inputs) =>
  layers.reduce((x, { weights, bias }, i) => np.matmul(i > 0 ? nn.relu(x) : x, weights).add(bias), inputs),
);

/** Frames of one word should point the same way, and frames of different words at right angles. */
function loss(layers, { x1, x2, same, weight }) {
  const [a, b] = [forward(tree.ref(layers), x1), forward(layers, x2)];
  const norms = np.square(a.ref).sum(1).mul(np.square(b.ref).sum(1));
  const cosine = a
    .mul(b)
    .sum(1)
    .div(np.sqrt(norms.add(1e-8)));
  const apart = np.subtract(1, cosine.ref).mul(0.5);
  return np.where(same.greater(0), apart, np.square(cosine)).mul(weight).sum();
}

/** One step of Adam (Kingma and Ba, 2015). */
const trainStep = jit((layers, means, squares, rate, batch) => {
  const slopes = grad(loss)(tree.ref(layers), batch);
  means = tree.map((mean, slope) => mean.mul(0.9).add(slope.mul(0.1)), means, tree.ref(slopes));
  squares = tree.map((square, slope) => square.mul(0.999).add(np.square(slope).mul(0.001)), squares, slopes);
  const descend = (value, mean, square) => value.sub(mean.mul(rate.ref).div(np.sqrt(square).add(1e-8)));
  layers = tree.map(descend, layers, tree.ref(means), tree.ref(squares));
  rate.dispose();
  return [layers, means, squares];
});

/** Pads the rows to a round number, because jit compiles once for each shape. */
function padded(data, [rows, ...rest], multiple) {
  const size = Math.ceil(rows / multiple) * multiple;
  const values = new Float32Array((data.length / rows) * size);
  values.set(data);
  return np.array(values).reshape([size, ...rest]);
}

async function embed({ rows, cols, data }) {
  const outputs = await forward(tree.ref(layers), padded(data, [rows, cols], 32)).data();
  return { rows, cols: LAYERS.at(-1), data: outputs.slice(0, rows * LAYERS.at(-1)) };
}

let [means, squares] = [0, 1].map(() => tree.map((value) => np.zeros(value.shape), layers));
let step = 0;

async function train(batches, firstEpoch) {
  for await (const { arrays } of iterateBatches(batches, { firstEpoch })) {
    const [frames] = arrays.sameWord.shape;
    const [x1, x2, same] = [arrays.x1, arrays.x2, arrays.sameWord].map(({ data, shape }) =>
      padded(data, shape, 256),
    );
    const weight = padded(new Float32Array(frames).fill(1 / frames), [frames], 256);
    const rate = np.array((LEARNING_RATE * Math.sqrt(1 - 0.999 ** ++step)) / (1 - 0.9 ** step));
    [layers, means, squares] = trainStep(layers, means, squares, rate, { x1, x2, same, weight });
    await layers[0].bias.blockUntilReady();
  }
}

// The data.

const folder = mkdtempSync(join(tmpdir(), 'siamese-'));
try {
  const settings = featureSettings('kaldi-mfcc', { normalise: 'speaker', normaliseVariance: true });
  const { store } = await extractFeatures(await readCorpus(manifest), join(folder, 'mfcc'), { settings });
  const words = storeItems(store);
  const training = selectItems(words, ({ speaker }) => !heldOut.includes(speaker));
  const unheard = selectItems(words, ({ speaker }) => heldOut.includes(speaker));

  async function report(name, tokens) {
    const { error } = await abxError(tokens, { on: 'label', across: 'speaker' });
    console.log(`${name}: ABX error ${(100 * error).toFixed(2)}% across ${heldOut.join(' and ')}`);
    return error;
  }
  const before = await report('MFCCs', unheard);

  let pairs = await alignWordPairs(training, join(folder, 'pairs'), { count: 2000 });
  const scaler = await fitScaler(pairedTokens(pairs));
  const embedded = mapItems(
    unheard,
    async ({ id, arrays: { features } }) => {
      const frames = { rows: features.shape[0], cols: features.shape[1], data: features.data };
      const { rows, cols, data } = await embed(stackContext(scaleFrames(frames, scaler), context));
      return { id, arrays: { features: { shape: [rows, cols], data } } };
    },
    { eachEpoch: false, arrays: { features: { dtype: 'float32', shape: ['time', LAYERS.at(-1)] } } },
  );

  let after;
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    if (epoch > 0) {
      pairs = await realignWordPairs(pairs, embed, { scaler, context });
      console.log(
        `Re-aligned ${pairs.length} pairs: ${summariseWordPairs(pairs).costPerFrame.mean.toFixed(3)} a frame`,
      );
    }
    await train(batchWordPairs(pairs, { size: 16, scaler, context }), epoch);
    after = await report(`Epoch ${epoch + 1}`, await preloadItems(embedded));
  }
  console.log(`The error fell by ${(100 * (1 - after / before)).toFixed(0)}%.`);
} finally {
  rmSync(folder, { recursive: true });
}
