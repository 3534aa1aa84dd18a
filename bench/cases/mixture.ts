// Whole EM iterations (E-step and update) of a 512 × 60 GMM and of k-means, from the same trained start.
import { join } from 'node:path';
import { saveModel, trainGmm } from '../../dist/node/index.js';
import { compare, onEachVariant, type BenchCase, type Contender } from '../harness.js';
import { speechFrames, writeFrames } from '../speech-frames.js';

const FRAMES = 200_000;
const COMPONENTS = 512;
const ITERATIONS = 4;

const mixture: BenchCase = async (scratch) => {
  const frames = await speechFrames(scratch, FRAMES);
  const { model } = await trainGmm(frames, { components: COMPONENTS, iterations: 10 });
  const paths = [writeFrames(join(scratch, 'frames.npy'), frames), join(scratch, 'start.safetensors')];
  saveModel(paths[1], model);
  const ours = (kind: string, threads = 1, path = 'default'): Omit<Contender, 'name'> => ({
    script: 'ours/mixture.ts',
    args: [kind, ...paths, ITERATIONS, threads, path],
  });
  const peer = (name: string, kind: string, required?: number): Contender => ({
    name,
    script: 'peers/mixture.py',
    args: [kind, ...paths, ITERATIONS],
    required,
  });
  const exact = { ...ours('gmm', 1, 'exact'), name: 'Sonorant, exact' };
  const common = { amount: ITERATIONS * frames.rows, unit: 'frames', tolerance: 5e-3 };

  await compare({
    ...common,
    title: 'GMM EM iteration, 512 × 60, one thread',
    // By default we prune posteriors, and the others do not.
    tolerance: 0.05,
    rounds: 5,
    contenders: [...onEachVariant(ours('gmm')), exact, peer('NumPy, blocked float32', 'numpy', 2.5)],
  });
  await compare({
    ...common,
    title: 'The same with no pruning',
    rounds: 3,
    contenders: [exact, peer('NumPy, blocked float32', 'numpy', 1.5), peer('scikit-learn', 'sklearn', 4)],
  });
  await compare({
    ...common,
    title: 'GMM EM iteration, two threads against one',
    tolerance: 0,
    rounds: 5,
    contenders: [
      { ...ours('gmm', 2), name: 'Sonorant, two threads' },
      { ...ours('gmm'), name: 'Sonorant, one thread', required: 1.7 },
      { ...ours('gmm'), name: 'Sonorant, two processes of one thread', twice: true },
    ],
  });
  await compare({
    ...common,
    title: 'k-means iteration, 512 × 60, one thread',
    rounds: 5,
    contenders: [...onEachVariant(ours('kmeans')), peer('scikit-learn', 'kmeans', 1.2)],
  });
};

export default mixture;
