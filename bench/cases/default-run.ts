import { an4Run } from '../an4-runs.js';
import { firstReleaseCommand } from '../first-release.js';
import { compare, type BenchCase } from '../harness.js';

const defaultRun: BenchCase = (scratch) =>
  compare({
    title: 'The default run on AN4',
    amount: 1,
    unit: 'runs',
    // About one point of equal error rate, which is noise on 337 true trials.
    tolerance: 0.4,
    rounds: 3,
    contenders: [
      { name: 'Sonorant', ...an4Run(scratch, []), mostMegabytes: 800 },
      {
        name: 'The first release, timed once',
        ...an4Run(scratch, [], firstReleaseCommand()),
        required: 2.5,
        once: true,
      },
    ],
  });

export default defaultRun;
