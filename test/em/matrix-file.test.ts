import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { fingerprint } from '../../src/core/fingerprint.js';
import { encodeNpy, openNpy } from '../../src/core/io/npy.js';
import { withFile } from '../../src/core/platform.js';
import { keyedRandom } from '../../src/core/random.js';
import { frameData } from '../../src/em/frame-data.js';
import { sampleFrames } from '../../src/em/frame-source.js';
import { fileOf, matrixInFile } from '../../src/em/matrix-file.js';
import { openModelData, trainedOn } from '../../src/extraction/vectors/model-data.js';
import { adaptGmm, trainFullGmm, trainGmm, trainKMeans, trainPpca } from '../../src/node/index.js';
import { scratchFolder } from '../support/scratch.js';

function saved(matrix) {
  const path = join(scratchFolder(), 'frames.npy');
  writeFileSync(path, Buffer.concat(encodeNpy({ shape: [matrix.rows, matrix.cols], data: matrix.data })));
  return path;
}

/** The matrix in a file, whose `data` must not be used. */
function onDisk(matrix) {
  const path = saved(matrix);
  const lazy = withFile(path, (source) => matrixInFile(path, openNpy(source)));
  return Object.defineProperty(lazy, 'data', { get: () => expect.unreachable('It was read whole.') });
}

// Several shards and several blocks of the file, and more rows than any starting sample.
const random = keyedRandom(0, 'test');
const [rows, cols] = [180_000, 3];
const matrix = {
  rows,
  cols,
  data: Float64Array.from({ length: rows * cols }, (_, i) => random.normal() + (i % 2)),
};

it('trains each frame model from a file as from memory, to the bit', async () => {
  const options = { components: 2, iterations: 2 };
  const prior = (await trainGmm(matrix, options)).model;
  const file = onDisk(matrix);
  for (const train of [
    (data) => trainKMeans(data, options),
    (data) => trainGmm(data, options),
    (data) => trainFullGmm(data, { start: prior, iterations: 1 }),
    (data) => trainPpca(data, { rank: 1, iterations: 2 }),
    (data) => adaptGmm(prior, data),
  ])
    expect(await train(file)).toEqual(await train(matrix));
});

it('has the samples and fingerprints of the matrix in memory', () => {
  const file = onDisk(matrix);
  expect(fingerprint(sampleFrames(file, 999, 1))).toBe(fingerprint(sampleFrames(matrix, 999, 1)));
  expect(frameData(file).fingerprint()).toBe(frameData(matrix).fingerprint());
  expect(trainedOn(file)).toEqual(trainedOn(matrix));
});

it('names the file and frame of a NaN, and notices a file that changed', async () => {
  const file = onDisk({ ...matrix, data: matrix.data.with(3 * 170_000 + 1, NaN) });
  const start = { centres: { rows: 1, cols, data: new Float64Array(cols) } };
  await expect(trainKMeans(file, { start })).rejects.toThrow(/frames\.npy: Frame 170000, dimension 1 is NaN/);
  appendFileSync(fileOf(file).path, 'more');
  await expect(trainKMeans(file, { start })).rejects.toThrow(/rewritten while/);
});

it('leaves a large file on disk for the commands, until its data is asked for', () => {
  const data = new Float32Array(9e6).fill(7, -1);
  const opened = openModelData(saved({ rows: 1e6, cols: 9, data }));
  expect(fileOf(opened)).toMatchObject({ rows: 1e6, cols: 9 });
  expect([opened.data.length, opened.data.at(-1)]).toEqual([9e6, 7]);
});
