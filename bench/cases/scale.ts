// A whole run on some audio and on ten times as much, with the same model sizes and the same test.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { keyedRandom } from '../../dist/core/random.js';
import { encodeWav, synthesiseSpeech, SYNTHETIC_WORDS } from '../../dist/node/index.js';
import { peakMegabytes } from '../anonymous-memory.js';
import type { BenchCase } from '../harness.js';

const HOURS = Number(process.env.SONORANT_BENCH_HOURS ?? 5);
const GROWTH = 10;
const MOST_TIME_RATIO = 12;
const MOST_MEMORY_RATIO = 1.3;
const MODEL = ['--model', 'ivector', '--components', '64', '--rank', '50', '--no-augment', '--threads', '2'];

const SAMPLE_RATE = 8000;
const SECONDS = 10;
const TRAINING_SPEAKERS = 60;
const TEST_SPEAKERS = 20;
const NOISE = 0.002;

function wordsOf(speaker: number): Float32Array[] {
  const { audio, words } = synthesiseSpeech({ speaker, words: SYNTHETIC_WORDS, sampleRate: SAMPLE_RATE });
  return words.map(({ start, end }) => audio.channels[0].slice(start * SAMPLE_RATE, end * SAMPLE_RATE));
}

/** Synthesis would take longer than the runs, so each recording mixes its speaker's words with noise of its own. */
function recording(words: readonly Float32Array[], name: string): Uint8Array {
  const random = keyedRandom(0, 'scale', name);
  const samples = new Float32Array(SECONDS * SAMPLE_RATE);
  for (let i = 0, state = 1 + random.integer(2 ** 31); i < samples.length; i++) {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    samples[i] = state * (NOISE / 2 ** 31);
  }
  for (let at = 0; at < samples.length; at += random.integer(SAMPLE_RATE / 5)) {
    const word = words[random.integer(words.length)];
    const gain = random.uniform(0.5, 1);
    for (let i = 0; i < word.length && at < samples.length; i++) samples[at++] += gain * word[i];
  }
  return encodeWav({ sampleRate: SAMPLE_RATE, channels: [samples] });
}

const scale: BenchCase = async (scratch) => {
  const voices = Array.from({ length: TRAINING_SPEAKERS + TEST_SPEAKERS }, (_, speaker) => wordsOf(speaker));
  function record(part: string, count: number, speakerOf: (index: number) => number): string[] {
    return Array.from({ length: count }, (_, i) => {
      const name = `${part}-${i}.wav`;
      writeFileSync(join(scratch, name), recording(voices[speakerOf(i)], name));
      return `${name},speaker${speakerOf(i)}\n`;
    });
  }
  function manifest(name: string, rows: readonly string[]): string {
    writeFileSync(join(scratch, `${name}.csv`), `path,speaker\n${rows.join('')}`);
    return join(scratch, `${name}.csv`);
  }
  const countFor = (hours: number): number => Math.round((hours * 3600) / SECONDS);
  const training = record('train', countFor(GROWTH * HOURS), (i) => i % TRAINING_SPEAKERS);
  const protocol = ['enroll', 'test'].flatMap((part) => {
    const rows = record(part, 2 * TEST_SPEAKERS, (i) => TRAINING_SPEAKERS + (i % TEST_SPEAKERS));
    return [`--${part}`, manifest(part, rows)];
  });

  console.log(`\n### \`run ${MODEL.join(' ')}\` on more audio\n`);
  console.log('| Hours | Recordings | Seconds | Peak anonymous MB |\n|---|---|---|---|');
  const runs = [];
  for (const hours of [HOURS, GROWTH * HOURS]) {
    const [corpus, out] = [manifest('train', training.slice(0, countFor(hours))), join(scratch, 'out')];
    const started = performance.now();
    const megabytes = await peakMegabytes(['run', corpus, ...protocol, ...MODEL, '--out', out]);
    const seconds = (performance.now() - started) / 1000;
    runs.push({ seconds, megabytes });
    console.log(`| ${hours} | ${countFor(hours)} | ${seconds.toFixed(1)} | ${Math.round(megabytes)} |`);
    rmSync(out, { recursive: true });
  }
  const verdict = (ratio: number, most: number): string =>
    `${ratio.toFixed(2)} (${ratio <= most ? 'meets' : 'MISSES'} ${most})`;
  const time = verdict(runs[1].seconds / runs[0].seconds, MOST_TIME_RATIO);
  const memory = verdict(runs[1].megabytes / runs[0].megabytes, MOST_MEMORY_RATIO);
  console.log(`| Ratio | ${GROWTH} | ${time} | ${memory} |`);
};

export default scale;
