import { join } from 'node:path';
import {
  buildEmbeddings,
  extractIvectors,
  inlineExecutor as executor,
  loadModel,
  openStore,
  readStatistics,
  readVectors,
  saveModel,
  trainIvector,
  type IvectorExtractor,
} from '../../dist/node/index.js';
import { multiply } from '../../dist/numeric/multiply.js';
import { serve } from '../serve.js';

const [scratch, job, path] = process.argv.slice(2);
const options = { executor, exact: path === 'exact' };
const load = (): IvectorExtractor => loadModel(join(scratch, 'extractor.safetensors'), 'ivector');
const statistics = openStore(join(scratch, 'statistics'));
let runs = 0;

if (job === 'train') {
  await serve(
    async () => {
      const start = load();
      const { model } = await trainIvector(statistics, { ubm: start.ubm, start, iterations: 1, ...options });
      saveModel(join(scratch, 'trained.safetensors'), model);
      return model;
    },
    // How far apart the model puts two utterances' means, which does not depend on the basis of the factors.
    (model) => {
      const vectors = extractIvectors(model, readStatistics(statistics, [0, 1, 2, 3, 4]));
      const { cols, data } = multiply(vectors, model.loadings, { transposeB: true });
      const square = (u: number, at: number): number => (data[u * cols + at] - data[at]) ** 2;
      return [1, 2, 3, 4].map((u) =>
        Math.sqrt(
          model.ubm.variances.data.reduce((total, variance, at) => total + square(u, at) / variance, 0),
        ),
      );
    },
  );
} else {
  const features = openStore(join(scratch, 'features'));
  await serve(
    () =>
      buildEmbeddings(features, join(scratch, `vectors-${process.pid}-${runs++}`), {
        model: load(),
        ...options,
      }),
    ({ store }) => readVectors(store, [0, 1, 2, 3, 4]).data,
  );
}
