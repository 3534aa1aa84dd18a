import { readFileSync } from 'node:fs';
import { dtw, type DtwDistance } from '../../dist/node/index.js';
import { serve } from '../serve.js';

const [path, frames, bands, distance] = process.argv.slice(2);
const values = new Float32Array(new Uint8Array(readFileSync(path)).buffer);
const [rows, cols] = [Number(frames), Number(bands)];
const words = Array.from({ length: values.length / (rows * cols) }, (_, i) => ({
  rows,
  cols,
  data: values.subarray(i * rows * cols, (i + 1) * rows * cols),
}));
const options = { distance: distance as DtwDistance };
const mean = (path: Int32Array): number => path.reduce((sum, frame) => sum + frame) / path.length;

await serve(
  () =>
    words.flatMap((first) =>
      words.filter((second) => second !== first).map((second) => dtw(first, second, options)),
    ),
  (alignments) =>
    alignments.flatMap(({ cost, path1, path2 }) => [cost, path1.length, mean(path1), mean(path2)]),
);
