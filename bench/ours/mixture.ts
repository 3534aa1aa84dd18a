import { loadModel, threadExecutor, trainGmm, trainKMeans, type Gmm } from '../../dist/node/index.js';
import { serve } from '../serve.js';
import { readFrames } from '../speech-frames.js';

const [kind, framesPath, startPath, iterations, threads, path] = process.argv.slice(2);
const frames = readFrames(framesPath);
const start = loadModel<Gmm>(startPath, 'gmm');
const options = { executor: threadExecutor(Number(threads)), iterations: Number(iterations), tolerance: 0 };

async function iterate(): Promise<Float64Array> {
  if (kind === 'kmeans')
    return (await trainKMeans(frames, { ...options, start: { centres: start.means } })).model.centres.data;
  const plain = { varianceFloor: 0, minFrames: 0, prune: path === 'exact' ? 0 : undefined };
  return (await trainGmm(frames, { ...options, ...plain, start })).model.means.data;
}

await serve(iterate, (means) => means);
