import { synthesiseSpeech } from '../../src/audio/synthesis/synthesise-speech.js';

export const say = (speaker, take, sampleRate = 16_000) =>
  synthesiseSpeech({
    speaker,
    take,
    sampleRate,
    words: ['one', 'seven', 'three', 'nine', 'five'].slice(take % 2),
  }).audio;

export const mono = (samples, sampleRate = 16_000) => ({ sampleRate, channels: [samples] });

export const joined = (...parts) => {
  const all = new Float32Array(parts.reduce((total, { length }) => total + length, 0));
  parts.reduce((at, part) => (all.set(part, at), at + part.length), 0);
  return all;
};

export const tone = (seconds, ...pitches) =>
  Float32Array.from({ length: seconds * 16_000 }, (_, i) =>
    pitches.reduce((total, pitch) => total + 0.2 * Math.sin((2 * Math.PI * pitch * i) / 16_000), 0),
  );

export const cosine = (a, b) => {
  const dot = (x, y) => x.reduce((total, value, i) => total + value * y[i], 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
};
