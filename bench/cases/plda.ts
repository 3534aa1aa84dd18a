// Scoring takes the same time whatever the vectors' values, so they are drawn from a planted model.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeNpy } from '../../dist/core/io/npy.js';
import { keyedRandom } from '../../dist/node/index.js';
import { compare, onEachVariant, type BenchCase } from '../harness.js';

const [SPEAKERS, RECORDINGS, DIMENSIONS] = [1000, 4, 200];

const run: BenchCase = async (scratch) => {
  const random = keyedRandom(0, 'PLDA benchmark');
  const centres = Float32Array.from({ length: SPEAKERS * DIMENSIONS }, () => random.normal());
  const data = Float32Array.from(
    { length: RECORDINGS * centres.length },
    (_, at) => centres[at % centres.length] + 2 * random.normal(),
  );
  writeFileSync(
    join(scratch, 'vectors.npy'),
    Buffer.concat(encodeNpy({ shape: [RECORDINGS, SPEAKERS, DIMENSIONS], data })),
  );
  const ours = (job: string) => ({ script: 'ours/plda.ts', args: [scratch, job] });
  await compare({
    title: `PLDA scoring from a trial list to a score file, ${SPEAKERS} speakers × ${SPEAKERS} tests, ${DIMENSIONS} dimensions`,
    amount: SPEAKERS ** 2,
    unit: 'trials',
    tolerance: 1e-4,
    rounds: 3,
    contenders: [
      ...onEachVariant(ours('files')),
      { name: 'Sonorant, a matrix in memory', ...ours('matrix') },
      {
        name: 'Kaldi',
        script: 'peers/plda.py',
        args: [scratch],
        required: 5,
      },
    ],
  });
};

export default run;
