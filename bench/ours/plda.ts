import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { memorySource } from '../../dist/core/io/files.js';
import { identityMatrix, rowRange } from '../../dist/core/arrays/matrix.js';
import { openNpy } from '../../dist/core/io/npy.js';
import { readNumbers } from '../../dist/core/io/ranged-array.js';
import {
  inlineExecutor,
  readTrialList,
  scoreStores,
  scoreVectors,
  trainPlda,
  writeScores,
  writeStore,
} from '../../dist/node/index.js';
import { serve } from '../serve.js';

const [scratch, job] = process.argv.slice(2);
const array = openNpy(memorySource(readFileSync(join(scratch, 'vectors.npy')), 'vectors'));
const [recordings, count, cols] = array.shape;
const vectors = { rows: recordings * count, cols, data: Float32Array.from(readNumbers(array)) };
const labels = Array.from({ length: vectors.rows }, (_, row) => `s${row % count}`);
const start = { between: identityMatrix(cols), within: identityMatrix(cols) };
const { model } = await trainPlda(vectors, {
  speakers: labels,
  start,
  tolerance: 0,
  executor: inlineExecutor,
});
// Each speaker's last recording is a test, and the others enroll.
const enrolled = vectors.rows - count;
const digest = (scores: Float64Array): Float64Array => scores.subarray(0, 2 * count);

// A copy of the model is prepared afresh in each run.
if (job === 'matrix') {
  const speakers = Array.from({ length: count }, (_, s) =>
    Array.from({ length: recordings - 1 }, (_, take) => take * count + s),
  );
  const [enrollment, tests] = [rowRange(vectors, 0, enrolled), rowRange(vectors, enrolled, vectors.rows)];
  await serve(() => scoreVectors({ ...model }, enrollment, tests, { speakers }).data, digest);
} else {
  const items = labels.map((speaker, row) => ({
    id: `u${row}`,
    arrays: { features: rowRange(vectors, row, row + 1) },
    columns: { speaker },
  }));
  const enrollment = await writeStore(join(scratch, 'enrollment'), items.slice(0, enrolled));
  const tests = await writeStore(join(scratch, 'tests'), items.slice(enrolled));
  const lines = labels
    .slice(0, count)
    .flatMap((speaker) => items.slice(enrolled).map(({ id }) => `${speaker} ${id}\n`));
  writeFileSync(join(scratch, 'trials.txt'), lines.join(''));
  await serve(() => {
    const scored = scoreStores(enrollment, tests, {
      backend: { ...model },
      trials: readTrialList(join(scratch, 'trials.txt')),
    });
    writeScores(join(scratch, 'scores.txt'), scored);
    return scored.scores;
  }, digest);
}
