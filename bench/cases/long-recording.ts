import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeWav, FEATURE_PRESETS, synthesiseSpeech, SYNTHETIC_WORDS } from '../../dist/node/index.js';
import { peakMegabytes } from '../anonymous-memory.js';
import type { BenchCase } from '../harness.js';

const HOURS = 3;
const MOST_MEGABYTES = 400;
const HEADER_BYTES = 44;

/** Repeats a few seconds of speech, under a header that leaves the length open, as a pipe's does. */
function writeLongWav(path: string): void {
  const { audio } = synthesiseSpeech({ speaker: 0, words: SYNTHETIC_WORDS });
  const wav = Buffer.from(encodeWav(audio));
  for (const sizeField of [4, HEADER_BYTES - 4]) wav.writeUInt32LE(2 ** 32 - 1, sizeField);
  writeFileSync(path, wav.subarray(0, HEADER_BYTES));
  const repeats = (HOURS * 3600 * audio.sampleRate) / audio.channels[0].length;
  for (let i = 0; i < repeats; i++) appendFileSync(path, wav.subarray(HEADER_BYTES));
}

const longRecording: BenchCase = async (scratch) => {
  const [wav, store] = [join(scratch, 'long.wav'), join(scratch, 'store')];
  writeLongWav(wav);
  console.log(`\n### Extracting a ${HOURS}-hour WAV on two threads\n`);
  console.log('| Preset | Seconds | Peak anonymous MB |\n|---|---|---|');
  for (const preset of FEATURE_PRESETS) {
    const started = performance.now();
    const peak = await peakMegabytes(['features', wav, '--preset', preset, '--threads', '2', '--out', store]);
    const seconds = ((performance.now() - started) / 1000).toFixed(1);
    console.log(
      `| ${preset} | ${seconds} | ${Math.round(peak)} (${peak < MOST_MEGABYTES ? 'meets' : 'MISSES'} ${MOST_MEGABYTES}) |`,
    );
    rmSync(store, { recursive: true });
  }
};

export default longRecording;
