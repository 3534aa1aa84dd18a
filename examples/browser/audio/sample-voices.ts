// Synthetic voices, for trying the page with no microphone and no recordings.
import { resample, SYNTHETIC_WORDS, synthesiseSpeech, type Audio } from 'sonorant/audio';

export interface Voice {
  readonly speaker: number;
  /** Playing it faster makes it higher and smaller. */
  readonly speed: number;
}

/** Who says how many words, in order. The take chooses the words, and varies the voice a little. */
export interface Script {
  readonly name: string;
  readonly lines: readonly { readonly voice: Voice; readonly take: number; readonly words: number }[];
}

const SAMPLE_RATE = 16_000;
const PAUSE_SECONDS = 1;

export function speak({ lines }: Script): Audio {
  const spoken = lines.map(({ voice: { speaker, speed }, take, words: length }) => {
    const words = Array.from({ length }, (_, i) => SYNTHETIC_WORDS[(5 * take + i) % SYNTHETIC_WORDS.length]);
    const { channels } = synthesiseSpeech({ speaker, take, words }).audio;
    return resample({ sampleRate: Math.round(speed * SAMPLE_RATE), channels }, SAMPLE_RATE).channels[0];
  });
  const pause = PAUSE_SECONDS * SAMPLE_RATE;
  const samples = new Float32Array(spoken.reduce((total, line) => total + line.length + pause, -pause));
  let at = 0;
  for (const line of spoken) {
    samples.set(line, at);
    at += line.length + pause;
  }
  return { sampleRate: SAMPLE_RATE, channels: [samples] };
}
