import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { memorySource } from '../../dist/core/io/files.js';
import { openNpy } from '../../dist/core/io/npy.js';
import { openStore, writeStore, type StoreDtype } from '../../dist/node/index.js';
import { serve } from '../serve.js';

const [scratch, dtype, job] = process.argv.slice(2);
const path = join(scratch, dtype);
const frames = openNpy(memorySource(readFileSync(join(scratch, 'frames.npy')), 'frames.npy'));
const cols = frames.shape[1];
const { ranges, crops, cropFrames } = JSON.parse(readFileSync(join(scratch, 'plan.json'), 'utf8')) as {
  ranges: number[][];
  crops: number[][];
  cropFrames: number;
};

if (job === 'write') {
  const items = ranges.map(([start, end], item) => ({
    id: String(item),
    arrays: { features: { shape: [end - start, cols], data: frames.read(start, end) } },
  }));
  await serve(
    () => {
      rmSync(path, { recursive: true, force: true });
      return writeStore(path, items, { dtypes: { features: dtype as StoreDtype } });
    },
    (store) => store.read(store.length - 1, { end: 1 }).data,
  );
} else {
  const store = openStore(path);
  const reads =
    job === 'random'
      ? crops.map(([item, start]) => [item, start, start + cropFrames])
      : ranges.map(([start, end], item) => [item, 0, end - start]);
  const target = new Float32Array(frames.shape[0] * cols);
  await serve(
    () =>
      reads.map(([item, start, end]) => target[store.readInto(target, 0, item, { start, end }) * cols - 1]),
    (lastValues) => lastValues,
  );
}
