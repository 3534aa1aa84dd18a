import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { resample, synthesiseSpeech, SYNTHETIC_WORDS } from '../../dist/node/index.js';
import { compare, onEachVariant, type BenchCase } from '../harness.js';

const SECONDS = 120;

/** Speech with nothing above 4 kHz. Equally good filters may differ in their transition bands. */
function writeSpeech(path: string, sampleRate: number): void {
  const { audio } = synthesiseSpeech({ speaker: 0, words: SYNTHETIC_WORDS, sampleRate: 8000 });
  const [once] = resample(audio, sampleRate).channels;
  writeFileSync(
    path,
    Float32Array.from({ length: SECONDS * sampleRate }, (_, i) => once[i % once.length]),
  );
}

const run: BenchCase = async (scratch) => {
  for (const [from, to] of [
    [44100, 16000],
    [48000, 16000],
    [8000, 16000],
  ]) {
    const path = join(scratch, `${from}.f32`);
    writeSpeech(path, from);
    const args = [path, from, to];
    await compare({
      title: `Resampling ${from / 1000} to ${to / 1000} kHz`,
      amount: SECONDS,
      unit: 'seconds of audio',
      tolerance: 2e-3,
      contenders: [
        ...onEachVariant({ script: 'ours/resample.ts', args }),
        { name: 'soxr, HQ', script: 'peers/resample.py', args, required: from === 44100 ? 0.7 : undefined },
      ],
    });
  }
};

export default run;
