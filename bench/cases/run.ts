// The whole i-vector chain on AN4, each side on two cores. Ours decodes FLAC, calibrates over folds and writes a
// report; Kaldi starts from WAV files and does neither.
import { compare, sharedData, type BenchCase } from '../harness.js';

const run: BenchCase = async (scratch) => {
  const lists = ['train', 'enroll', 'test'].map((name) => sharedData('data', 'an4', `${name}.csv`));
  await compare({
    title: 'The whole i-vector chain on AN4, 256 Gaussians, rank 100',
    amount: 1,
    unit: 'runs',
    // The two systems differ, so each gives its equal error rate over every trial.
    tolerance: 'no more errors',
    rounds: 3,
    contenders: [
      { name: 'Sonorant', script: 'ours/run.ts', args: [sharedData('tools', 'eer.py'), scratch, ...lists] },
      {
        name: 'Kaldi',
        script: 'peers/kaldi_run.py',
        args: [sharedData('tools', 'kaldi-baseline.sh'), scratch, ...lists],
        required: 10,
      },
    ],
  });
};

export default run;
