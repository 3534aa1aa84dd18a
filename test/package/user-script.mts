// What a user might write. install.test.ts type-checks it strictly against the installed package, and runs it.
import { readFileSync } from 'node:fs';
import { dtw, loadRecogniser, matrixFromRows, type Verification } from 'sonorant';
import { resample } from 'sonorant/audio';
import { kernelVariant, threadExecutor } from 'sonorant/core';
import { readCorpus, readUtterance, utteranceAt } from 'sonorant/corpus';
import { batchItems, iterateBatches, storeItems } from 'sonorant/data';
import { equalErrorRate } from 'sonorant/evaluation';
import { extractFeatures } from 'sonorant/features';
import { trainGmm } from 'sonorant/models';
import { loadStarterRecogniser as loadStarterFromNode } from 'sonorant/node';
import { plotFeatures } from 'sonorant/plots';
import { enroll, loadStarterRecogniser, verify } from 'sonorant/speakers';
import { openStore } from 'sonorant/store';

/** Compiles only if the types resolved: `any` would make it `never`. */
type Typed<Value> = 0 extends 1 & Value ? never : Value;

const corpus = await readCorpus(process.argv[2]);
const executor = threadExecutor(2);
const { store } = await extractFeatures(corpus, 'features', { settings: 'kaldi-mfcc', executor });
let items = 0;
for await (const { ids } of iterateBatches(batchItems(storeItems(store), { size: 4 }), { executor }))
  items += ids.length;
const { model } = await trainGmm(openStore('features'), { components: 2, iterations: 2, executor });
await executor.close();

const recogniser = loadRecogniser(readFileSync('results/model.safetensors'));
const [first, second] = await Promise.all([0, 1].map((row) => readUtterance(utteranceAt(corpus, row))));
const { score }: Typed<Verification> = verify(
  recogniser,
  enroll(recogniser, 'ann', [first]),
  resample(second, 44100),
);
const { cost } = dtw(matrixFromRows([[0], [1]]), matrixFromRows([[0], [3]]), { distance: 'euclidean' });
const starter = loadRecogniser(readFileSync(new URL(import.meta.resolve('sonorant/starter.safetensors'))));

console.log(
  JSON.stringify({
    items,
    score,
    cost,
    kernels: kernelVariant(),
    hasStarter: [loadStarterRecogniser, loadStarterFromNode].every((load) => load().id === starter.id),
    components: model.means.rows,
    eer: equalErrorRate({ scores: Float64Array.of(1, 2, 3, 4), isTarget: Uint8Array.of(0, 1, 0, 1) }),
    plot: plotFeatures(store.readFrames(0)).slice(0, 4),
  }),
);
