// Three hours against 18 minutes of the same eight people. It takes about six minutes.
import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeWav, readAudio, type Audio } from '../../dist/node/index.js';
import { peakMegabytes } from '../anonymous-memory.js';
import { simulatedConversations } from '../conversations.js';
import { sharedData, type BenchCase } from '../harness.js';

const PEOPLE = 8;
const [MOST_RATIO, MOST_MEGABYTES] = [11, 1200];
const HEADER_BYTES = 44;

/** Repeats the conversation, under a header that leaves the length open. */
function writeRepeated(path: string, audio: Audio, minutes: number): void {
  const wav = Buffer.from(encodeWav(audio));
  for (const sizeField of [4, HEADER_BYTES - 4]) wav.writeUInt32LE(2 ** 32 - 1, sizeField);
  writeFileSync(path, wav.subarray(0, HEADER_BYTES));
  const samples = wav.subarray(HEADER_BYTES);
  for (let left = 2 * 60 * minutes * audio.sampleRate; left > 0; left -= samples.length)
    appendFileSync(path, samples.subarray(0, left));
}

const verdict = (value: number, most: number): string => `${value <= most ? 'meets' : 'MISSES'} ${most}`;

const longDiarisation: BenchCase = async (scratch) => {
  const audio = await readAudio(join(simulatedConversations(scratch, 0), 'audio', 'talk11.flac'));
  const [wav, out] = [join(scratch, 'long.wav'), join(scratch, 'long.rttm')];
  const flags = ['--encoder', sharedData('models', 'campplus.onnx'), '--threads', '2', '--out', out];
  console.log(`\n### Diarising ${PEOPLE} people on two threads\n`);
  console.log(
    '| Minutes | Seconds | To the first | Peak anonymous MB | Speakers found |\n|---|---|---|---|---|',
  );
  let first: number | undefined;
  for (const minutes of [18, 180]) {
    writeRepeated(wav, audio, minutes);
    const started = performance.now();
    const peak = await peakMegabytes(['diarize', wav, ...flags]);
    const seconds = (performance.now() - started) / 1000;
    const ratio = seconds / (first ??= seconds);
    const { size } = new Set(
      readFileSync(out, 'utf8')
        .trim()
        .split('\n')
        .map((line) => line.split(' ')[7]),
    );
    const cells = [
      minutes,
      seconds.toFixed(0),
      `${ratio.toFixed(1)} (${verdict(ratio, MOST_RATIO)})`,
      `${Math.round(peak)} (${verdict(peak, MOST_MEGABYTES)})`,
      `${size} (${verdict(size, PEOPLE)})`,
    ];
    console.log(`| ${cells.join(' | ')} |`);
    rmSync(wav);
  }
};

export default longDiarisation;
