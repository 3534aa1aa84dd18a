import { join } from 'node:path';
import { writeAll } from '../dist/core/io/files.js';
import type { Frames } from '../dist/core/arrays/matrix.js';
import { encodeNpy, openNpy } from '../dist/core/io/npy.js';
import { files } from '../dist/core/platform.js';
import { readNumbers } from '../dist/core/io/ranged-array.js';
import { sampleFrames } from '../dist/em/frame-source.js';
import { extractFeatures, featureSettings, readCorpus } from '../dist/node/index.js';
import { sharedData } from './harness.js';

/** A seeded sample of speechocean's speech frames, as 20 cepstra with two orders of deltas. */
export async function speechFrames(scratch: string, count: number): Promise<Frames> {
  const corpus = await readCorpus(sharedData('data', 'speechocean', 'train.csv'));
  const settings = featureSettings('speaker', { cepstra: 20, bands: 30, deltas: 2 });
  const { store } = await extractFeatures(corpus, join(scratch, 'features'), { settings });
  return sampleFrames(store, count, 0);
}

export function writeFrames(path: string, { rows, cols, data }: Frames): string {
  writeAll(files().create(path), encodeNpy({ shape: [rows, cols], data }));
  return path;
}

/** In shared memory, as the threads of a long training have it. */
export function readFrames(path: string): Frames {
  const array = openNpy(files().open(path));
  const [rows, cols] = array.shape;
  const data = new Float32Array(new SharedArrayBuffer(4 * rows * cols));
  data.set(readNumbers(array));
  return { rows, cols, data };
}
