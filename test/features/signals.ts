import { synthesiseSpeech } from '../../src/audio/synthesis/synthesise-speech.js';
import { whiteNoise } from '../../src/audio/white-noise.js';
import { keyedRandom } from '../../src/core/random.js';

export const mono = (samples: Float32Array, sampleRate = 16000) => ({ sampleRate, channels: [samples] });

export const noise = (length: number, seed = 0) =>
  whiteNoise(length, keyedRandom(seed, 'noise')).map((x) => 0.1 * x);

export const tone = (length: number, hertz: number) =>
  Float32Array.from({ length }, (_, i) => 0.3 * Math.sin((2 * Math.PI * hertz * i) / 16000));

export const spoken = synthesiseSpeech({ speaker: 3, words: ['six', 'one', 'four'] });
