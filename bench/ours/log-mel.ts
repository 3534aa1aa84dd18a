import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { computeFeatures, featureSettings, readAudio } from '../../dist/node/index.js';
import { serve } from '../serve.js';

const BANDS = 80;
const [folder, definition] = process.argv.slice(2);
const recordings = await Promise.all(readdirSync(folder).map((name) => readAudio(join(folder, name))));
const settings =
  definition === 'kaldi'
    ? featureSettings('kaldi-fbank', { bands: BANDS })
    : featureSettings('librosa-mel', { bands: BANDS, fftSize: 400, hopSamples: 160, log: 'ln' });

const sums = new Float64Array(BANDS);
for (const audio of recordings) {
  computeFeatures(audio, settings).features.data.forEach((value, i) => (sums[i % BANDS] += value));
}
await serve(
  () => recordings.forEach((audio) => computeFeatures(audio, settings)),
  () => sums,
);
