import { execFileSync } from 'node:child_process';
import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeWav, keyedRandom, synthesiseSpeech, SYNTHETIC_WORDS } from '../../dist/node/index.js';
import { peakMegabytes } from '../anonymous-memory.js';
import type { BenchCase } from '../harness.js';

const SECONDS = 3600 * Number(process.env.SONORANT_BENCH_HOURS ?? 2);
const SEGMENT_SECONDS = 3.6;
const MOST_SLOWDOWN = 2;
const MOST_MEGABYTES = 400;

const verdict = (value: number, most: number): string => `(${value <= most ? 'meets' : 'MISSES'} ${most})`;

/** Repeats the frames of a few seconds of speech, at 44.1 kHz and a variable bit rate, with no index. */
function writeLongMp3(wav: string, path: string): void {
  const { audio } = synthesiseSpeech({ speaker: 0, words: SYNTHETIC_WORDS });
  writeFileSync(wav, encodeWav(audio));
  const encoding = ['-ar', '44100', '-q:a', '5', '-write_xing', '0', '-id3v2_version', '0', '-f', 'mp3'];
  const frames = execFileSync('ffmpeg', ['-v', 'error', '-i', wav, ...encoding, '-']);
  const repeats = (SECONDS * audio.sampleRate) / audio.channels[0].length;
  for (let i = 0; i < repeats; i++) appendFileSync(path, frames);
}

function writeManifest(path: string, segments: readonly number[]): void {
  const timeOf = (segment: number): string => (segment * SEGMENT_SECONDS).toFixed(1);
  const rows = segments.map((i) => `s${i},long.mp3,ann,${timeOf(i)},${timeOf(i + 1)}`);
  writeFileSync(path, ['id,path,speaker,start,end', ...rows, ''].join('\n'));
}

/** In a new process, so that the time includes finding the frames. */
async function secondsFor(args: string[], out: string): Promise<number> {
  const started = performance.now();
  await peakMegabytes([...args, '--threads', '2', '--out', out]);
  const seconds = (performance.now() - started) / 1000;
  rmSync(out, { recursive: true });
  return seconds;
}

const longMp3: BenchCase = async (scratch) => {
  const at = (name: string): string => join(scratch, name);
  writeLongMp3(at('short.wav'), at('long.mp3'));
  const segments = Array.from({ length: Math.floor(SECONDS / SEGMENT_SECONDS) }, (_, i) => i);
  const draws = segments.map((i) => keyedRandom(0, 'order', i).uniform());
  writeManifest(at('sorted.csv'), segments);
  writeManifest(
    at('shuffled.csv'),
    segments.toSorted((a, b) => draws[a] - draws[b]),
  );

  console.log(`\n### ${segments.length} segments of a ${SECONDS / 3600}-hour MP3 on two threads\n`);
  console.log('| Command | Sorted, seconds | Shuffled, seconds | Ratio |\n|---|---|---|---|');
  const commands = { batches: ['--batch-size', '32', '--order', 'sequential'], features: [] };
  for (const [command, flags] of Object.entries(commands)) {
    const time = (manifest: string): Promise<number> =>
      secondsFor([command, at(manifest), '--preset', 'kaldi-fbank', ...flags], at(command));
    const [sorted, shuffled] = [await time('sorted.csv'), await time('shuffled.csv')];
    const ratio = `${(shuffled / sorted).toFixed(2)} ${verdict(shuffled / sorted, MOST_SLOWDOWN)}`;
    console.log(`| ${command} | ${sorted.toFixed(1)} | ${shuffled.toFixed(1)} | ${ratio} |`);
  }

  const speakers = ['--speakers', at('speakers.safetensors')];
  await peakMegabytes(['enroll', at('short.wav'), '--speaker', 'ann', ...speakers]);
  const peak = await peakMegabytes(['verify', at('long.mp3'), '--speaker', 'ann', ...speakers]);
  console.log(
    `\nPeak anonymous MB of verify on the whole file: ${Math.round(peak)} ${verdict(peak, MOST_MEGABYTES)}`,
  );
};

export default longMp3;
