import { readFileSync } from 'node:fs';
import { resample } from '../../dist/node/index.js';
import { serve } from '../serve.js';

const [path, from, to] = process.argv.slice(2);
const audio = { sampleRate: Number(from), channels: [new Float32Array(readFileSync(path).buffer)] };

await serve(
  () => resample(audio, Number(to)).channels[0],
  (samples) => samples.filter((_, i) => i % 997 === 0),
);
