// The whole i-vector chain on AN4, each side on two cores. Ours decodes FLAC, calibrates over folds and writes a
// report; Kaldi starts from WAV files and does neither. Kaldi's memory is that of its largest process.
import { AN4_LISTS, an4Run } from '../an4-runs.js';
import { compare, sharedData, type BenchCase } from '../harness.js';

const FLAGS = ['--model', 'ivector', '--components', '256', '--rank', '100', '--no-augment'];

const run: BenchCase = (scratch) =>
  compare({
    title: 'The whole i-vector chain on AN4, 256 Gaussians, rank 100',
    amount: 1,
    unit: 'runs',
    // The two systems differ, so each gives its equal error rate over every trial.
    tolerance: 'no more errors',
    rounds: 3,
    contenders: [
      { name: 'Sonorant', ...an4Run(scratch, FLAGS), mostMegabytes: 500 },
      {
        name: 'Kaldi, timed once',
        script: 'peers/kaldi_run.py',
        args: [sharedData('tools', 'kaldi-baseline.sh'), scratch, ...AN4_LISTS],
        required: 10,
        once: true,
      },
    ],
  });

export default run;
