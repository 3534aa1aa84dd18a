import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { encodeWav, openUtterance, readCorpus, utteranceAt } from '../../src/index.js';
import { scratchFolder } from '../support/scratch.js';

const RATE = 8000;
/** Sample n is n / 2^18 on the left, and minus that on the right. */
const ramp = (sign: number, start: number, end: number) =>
  Float32Array.from({ length: (end - start) * RATE }, (_, n) => (sign * (start * RATE + n)) / 2 ** 18);

let corpus;
beforeAll(async () => {
  const folder = scratchFolder();
  const audio = { sampleRate: RATE, channels: [ramp(1, 0, 30), ramp(-1, 0, 30)] };
  writeFileSync(join(folder, 'call.wav'), encodeWav(audio, { encoding: 'float32' }));
  const rows = ['right,call.wav,2,28,1', 'both,call.wav,29,,', 'late,call.wav,29,31,0', 'gone,gone.wav,,,'];
  writeFileSync(join(folder, 'list.csv'), ['id,path,start,end,channel', ...rows].join('\n'));
  corpus = await readCorpus(join(folder, 'list.csv'));
});

async function streamed(row: number, range = {}) {
  const reader = await openUtterance(utteranceAt(corpus, row));
  const chunks: Float32Array[][] = [];
  try {
    for await (const chunk of reader.chunks(range)) chunks.push(chunk);
  } finally {
    reader.close();
  }
  const channels = chunks[0].map((_, c) => Float32Array.from(chunks.flatMap((chunk) => [...chunk[c]])));
  return { ...reader, chunkCount: chunks.length, channels };
}

test('a segment comes in chunks, with only its own samples and channel', async () => {
  const { chunkCount, channels, ...reader } = await streamed(0);
  expect(reader).toMatchObject({ format: 'wav', sampleRate: RATE, channelCount: 1 });
  expect(chunkCount).toBeGreaterThan(1);
  const expected = ramp(-1, 2, 28);
  expect(channels.map(({ length }) => length)).toEqual([expected.length]);
  expect(channels[0].findIndex((sample, n) => sample !== expected[n])).toBe(-1);
});

test("a range counts from the segment's start, and stops at its end", async () => {
  expect((await streamed(0, { start: 1, end: 1.25 })).channels).toEqual([ramp(-1, 3, 3.25)]);
  expect((await streamed(0, { start: 25.5, end: 27 })).channels).toEqual([ramp(-1, 27.5, 28)]);
});

test('a row with no end or channel has the rest of the recording, in every channel', async () => {
  const { channelCount, channels } = await streamed(1);
  expect([channelCount, channels]).toEqual([2, [ramp(1, 29, 30), ramp(-1, 29, 30)]]);
});

test('a fault names the row, whether it shows on opening or on reading', async () => {
  await expect(streamed(2)).rejects.toThrow(/list\.csv, row 4/);
  await expect(streamed(3)).rejects.toMatchObject({
    code: 'missing-file',
    message: expect.stringMatching(/list\.csv, row 5/),
  });
});
