// DTW with paths, on every ordered pair of 80 stretches of real speech: 60 frames of 40 log-mel bands each.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { computeFeatures, featureSettings, readAudio } from '../../dist/node/index.js';
import { compare, onEachVariant, sharedData, type BenchCase } from '../harness.js';

const [WORDS, FRAMES, BANDS] = [80, 60, 40];

const dtwCase: BenchCase = async (scratch) => {
  const words = new Float32Array(WORDS * FRAMES * BANDS);
  const settings = featureSettings('kaldi-fbank', { bands: BANDS, normalise: 'utterance' });
  for (let sentence = 1, filled = 0; filled < words.length; sentence++) {
    const audio = await readAudio(sharedData('data', 'ljspeech', 'wavs', `LJ001-000${sentence}.wav`));
    const values = computeFeatures(audio, settings).features.data.subarray(0, words.length - filled);
    words.set(values, filled);
    filled += values.length;
  }
  const path = join(scratch, 'words.f32');
  writeFileSync(path, words);
  for (const distance of ['euclidean', 'cosine']) {
    const args = [path, FRAMES, BANDS, distance];
    await compare({
      title: `DTW with paths, ${FRAMES} × ${FRAMES} frames, ${BANDS} dimensions, ${distance}`,
      amount: WORDS * (WORDS - 1),
      unit: 'pairs',
      tolerance: 1e-6,
      contenders: [
        ...onEachVariant({ script: 'ours/dtw.ts', args }),
        { name: 'librosa', script: 'peers/dtw.py', args, required: 10 },
      ],
    });
  }
};
export default dtwCase;
