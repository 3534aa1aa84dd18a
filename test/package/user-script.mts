// What a user might write. install.test.ts type-checks it strictly against the installed package, and runs it.
import { readFileSync } from 'node:fs';
import { dtw, loadRecogniser, matrixFromRows, type Verification } from 'sonorant';
import {
  batchItems,
  enroll,
  extractFeatures,
  iterateBatches,
  kernelVariant,
  loadStarterRecogniser,
  readCorpus,
  readUtterance,
  storeItems,
  threadExecutor,
  utteranceAt,
  verify,
} from 'sonorant/node';

/** Compiles only if the types resolved: `any` would make it `never`. */
type Typed<Value> = 0 extends 1 & Value ? never : Value;

const corpus = await readCorpus(process.argv[2]);
const executor = threadExecutor(2);
const { store } = await extractFeatures(corpus, 'features', { settings: 'kaldi-mfcc', executor });
let items = 0;
for await (const { ids } of iterateBatches(batchItems(storeItems(store), { size: 4 }), { executor }))
  items += ids.length;
await executor.close();

const recogniser = loadRecogniser(readFileSync('results/model.safetensors'));
const [first, second] = await Promise.all([0, 1].map((row) => readUtterance(utteranceAt(corpus, row))));
const { score }: Typed<Verification> = verify(recogniser, enroll(recogniser, 'ann', [first]), second);
const { cost } = dtw(matrixFromRows([[0], [1]]), matrixFromRows([[0], [3]]), { distance: 'euclidean' });
const starter = loadRecogniser(readFileSync(new URL(import.meta.resolve('sonorant/starter.safetensors'))));

console.log(
  JSON.stringify({
    items,
    score,
    cost,
    kernels: kernelVariant(),
    hasStarter: starter.id === loadStarterRecogniser().id,
  }),
);
