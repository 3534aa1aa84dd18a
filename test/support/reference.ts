import { readFileSync } from 'node:fs';
import { unzipSync } from 'fflate';
import { memorySource } from '../../src/core/io/files.js';
import { openNpy } from '../../src/core/io/npy.js';
import { readNumbers } from '../../src/core/io/ranged-array.js';
import { shared } from './needs.js';

let members;

/** An array of reference/em.npz as a float64 matrix: the first axis by all the others. */
export function reference(name: string) {
  members ??= unzipSync(readFileSync(shared('reference', 'em.npz')));
  const array = openNpy(memorySource(members[`${name}.npy`], name));
  const data = Float64Array.from(readNumbers(array));
  return { rows: array.shape[0], cols: data.length / array.shape[0], data };
}

/** The reference's frames, an utterance at a time. */
export function referenceUtterances() {
  const { cols, data } = reference('frames');
  let end = 0;
  return Array.from(reference('lengths').data, (rows) => {
    end += rows;
    return { rows, cols, data: new Float32Array(data.subarray((end - rows) * cols, end * cols)) };
  });
}

export function referenceUbm() {
  const [weights, means, variances] = ['weights', 'means', 'variances'].map((name) =>
    reference(`ubm_${name}`),
  );
  return { kind: 'gmm' as const, weights: weights.data, means, variances };
}
