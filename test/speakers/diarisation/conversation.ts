import { columnTexts, readCorpus, readUtterance, utteranceAt } from '../../../src/node/index.js';
import { shared } from '../../support/needs.js';

export const RATE = 16_000;
export const ENCODER = shared('models', 'campplus.onnx');

/** The first clips of some LibriSpeech readers, as `[reader][clip]`. */
export async function readerClips(readers: number, clips: number) {
  const corpus = await readCorpus(shared('data', 'librispeech', 'test.csv'));
  const names = columnTexts(corpus.table, 'speaker');
  const read = async (row: number) => (await readUtterance(utteranceAt(corpus, row))).channels[0];
  const rowsOf = (name: string) => [...names.keys()].filter((row) => names[row] === name).slice(0, clips);
  return Promise.all(
    [...new Set(names)].slice(0, readers).map((name) => Promise.all(rowsOf(name).map(read))),
  );
}

/** Clips one after another, `gap` seconds apart, with the middle of each in seconds. */
export function inSequence(clips: Float32Array[], gap = 0.8) {
  const step = Math.round(gap * RATE);
  const samples = new Float32Array(clips.reduce((total, { length }) => total + length + step, -step));
  let at = 0;
  const middles = clips.map((clip) => {
    clip.forEach((sample, i) => (samples[at + i] += sample));
    at += clip.length + step;
    return (at - step - clip.length / 2) / RATE;
  });
  return { samples, middles, audio: { sampleRate: RATE, channels: [samples] } };
}

/** Who speaks most in the three seconds around each time. */
export function speakersAt(turns, times: number[]) {
  return times.map((time) => {
    const shared = ({ start, end }) => Math.min(end, time + 1.5) - Math.max(start, time - 1.5);
    return turns.toSorted((a, b) => shared(b) - shared(a))[0]?.speaker;
  });
}
