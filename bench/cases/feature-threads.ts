import { readCorpus } from '../../dist/node/index.js';
import { compare, sharedData, type BenchCase } from '../harness.js';

const featureThreads: BenchCase = async (scratch) => {
  const manifest = sharedData('data/speechocean/test.csv');
  const on = (threads: number) => ({ script: 'ours/extract.ts', args: [manifest, scratch, threads] });
  await compare({
    title: 'Extracting speaker features from Ogg Vorbis into a store, two threads against one',
    amount: (await readCorpus(manifest)).table.length,
    unit: 'utterances',
    tolerance: 0,
    rounds: 5,
    contenders: [
      { name: 'Two threads', ...on(2) },
      { name: 'One thread', ...on(1), required: 1.7 },
      { name: 'Two processes of one thread', ...on(1), twice: true, required: 1 },
    ],
  });
};

export default featureThreads;
