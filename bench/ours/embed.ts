import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { InferenceSession, Tensor } from 'onnxruntime-node';
import { selectRows } from '../../dist/core/text/table.js';
import * as sonorant from '../../dist/node/index.js';
import { serve } from '../serve.js';

const [manifest, encoder, workers, inner, warmUpFiles, scratch] = process.argv.slice(2);
// sherpa-onnx's filter bank, which is not the one that the model was trained on.
const features = { edges: 'mirror', highFrequency: -400 } as const;
const create = (model: Uint8Array, options: object): Promise<unknown> =>
  InferenceSession.create(model, { ...options, intraOpNumThreads: Number(inner) });
const recogniser = await sonorant.openRecogniser(
  { encoder, features },
  { threads: 0, runtime: { InferenceSession: { create }, Tensor } },
);
if (inner === '1') await recogniser.close();
const executor = sonorant.threadExecutor(Number(workers));

async function intoStore(corpus: sonorant.Corpus): Promise<Float32Array[]> {
  const out = join(mkdtempSync(join(scratch, 'embed-')), 'store');
  const { store } = await sonorant.embedCorpus(recogniser.model, corpus, out, { executor });
  return Array.from({ length: store.length }, (_, item) => store.readFrames(item).data);
}

async function oneByOne(corpus: sonorant.Corpus): Promise<Float32Array[]> {
  const vectors: Float32Array[] = [];
  for (let row = 0; row < corpus.table.length; row++)
    vectors.push(await recogniser.embed(sonorant.utteranceAt(corpus, row).path));
  return vectors;
}

let files = Number(warmUpFiles);

await serve(
  async () => {
    const corpus = await sonorant.readCorpus(manifest);
    const rows = Array.from({ length: Math.min(files, corpus.table.length) }, (_, row) => row);
    files = Infinity;
    return (inner === '1' ? intoStore : oneByOne)({ ...corpus, table: selectRows(corpus.table, rows) });
  },
  (vectors) =>
    vectors.flatMap((vector) => {
      const length = Math.hypot(...vector);
      return Array.from(vector, (value) => value / length);
    }),
);
