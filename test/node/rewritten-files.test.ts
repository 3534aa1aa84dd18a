// `cp -p`, `rsync -t` and `tar` can give a file new contents under its old size and time.
import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { encodeWav, extractFeatures, readAudio, readCorpus } from '../../src/node/index.js';
import { scratchFolder } from '../support/scratch.js';

/** Large enough for its checksum to be remembered. */
function writeTone(path, amplitude) {
  const samples = Float32Array.from({ length: 600_000 }, (_, i) => amplitude * Math.sin(i / 5));
  writeFileSync(path, encodeWav({ sampleRate: 16000, channels: [samples] }));
  utimesSync(path, 1e9, 1e9);
}

it('extracts the features of a rewritten file anew', async () => {
  const [folder, out] = [scratchFolder(), scratchFolder()];
  const extract = async () =>
    (await extractFeatures(await readCorpus(folder), out, { settings: 'kaldi-fbank' })).computed;
  writeTone(join(folder, 'a.wav'), 0.5);
  await sleep(50);
  expect([await extract(), await extract()]).toEqual([1, 0]);
  writeTone(join(folder, 'a.wav'), 0.25);
  await sleep(50);
  expect(await extract()).toBe(1);
});

it('does not go on with the decoder of a file that was rewritten between two segments', async () => {
  const path = join(scratchFolder(), 'a.wav');
  const peak = async (start) =>
    Math.max(...(await readAudio(path, { start, end: start + 0.01 })).channels[0]);
  writeTone(path, 0.5);
  expect(await peak(0)).toBeCloseTo(0.5, 2);
  await sleep(20);
  writeTone(path, 0.25);
  expect(await peak(0.01)).toBeCloseTo(0.25, 2);
});
