// A gallery that is large enough to have indexes: its layout, its costs, and its readers beside a writer.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { memorySource } from '../../../src/core/io/files.js';
import * as s from '../../../src/node/index.js';
import { headerOf } from '../../../src/speakers/gallery/log.js';
import { logReader } from '../../../src/speakers/gallery/read-log.js';
import { crowd, namesIn, newPath, open, person, tracesOf } from './people.js';
import { heard } from './planted.js';

const people = crowd(600);
const saved = s.encodeSpeakers(people);

function savedCopy(bytes = saved) {
  const path = newPath();
  writeFileSync(path, bytes);
  return path;
}

/** The file as docs/formats.md describes it, read with none of the library. */
function entriesOf(file: Buffer) {
  const header = JSON.parse(file.toString('utf8', 8, 8 + Number(file.readBigUInt64LE(0))));
  expect(header.__metadata__).toMatchObject({ format: 'sonorant-speakers', version: '3' });
  expect(header.log.data_offsets).toEqual([0, file.length - 192]);
  const entries = [];
  for (let at = 192, chain = 0; at < file.length;) {
    const [length, id, , labelLength, rowsLength] = [0, 1, 2, 3, 4].map((i) => file.readInt32LE(at + 4 * i));
    chain = crc32(file.subarray(at, at + 24), chain);
    expect(file.readUInt32LE(at + 24)).toBe(chain);
    entries.push({ at, id, labelLength, rowsLength, payload: file.subarray(at + 28, (at += 28 + length)) });
  }
  return { entries, index: Number(header.__metadata__.index) };
}

it('is laid out as documented, whether saved or grown', async () => {
  const path = newPath();
  const gallery = await open(path);
  for (const [start, end] of [
    [0, 100],
    [100, 300],
    [300, 600],
  ])
    await gallery.put(people.slice(start, end));
  for (const file of [Buffer.from(saved), readFileSync(path)]) {
    expect(s.loadSpeakers(file).slice(250, 310)).toEqual(people.slice(250, 310));
    const { entries, index } = entriesOf(file);
    const [first, second] = entries.filter(({ id }) => id === -1);
    expect([index, second.payload.readDoubleLE(0), first.payload.readDoubleLE(0)]).toEqual([
      second.at,
      first.at,
      0,
    ]);
    const { at, payload, labelLength, rowsLength } = entries.find(({ id }) => id === 7);
    const rows = payload.subarray(labelLength, labelLength + rowsLength);
    const label = JSON.parse(payload.toString('utf8', 0, labelLength));
    expect(label.slice(0, 6)).toEqual(['v7', people[7].recogniser, 1, 4, 'both', crc32(rows) | 0]);
    expect(new Float32Array(new Uint8Array(rows).buffer)).toEqual(people[7].enrolled[0][0].vectors.data);
    expect(first.payload.includes(file.subarray(at, at + 28 + labelLength + rowsLength))).toBe(true);
  }
});

it('erases the copies in its indexes too', async () => {
  const path = savedCopy();
  const gallery = await open(path);
  await gallery.put([person('v300', 900)]);
  await gallery.remove('v77');
  expect(tracesOf(people[77], path)).toEqual([]);
  expect(tracesOf({ ...people[300], name: 'nameless' }, path)).toEqual([]);
  const reopened = await open(path);
  expect(await reopened.count()).toBe(599);
  expect((await reopened.identifyHeard(heard(900, 1))).ranking[0].speaker).toBe('v300');
});

it('answers the same with any part of an index damaged', async () => {
  const { at, payload } = entriesOf(Buffer.from(saved)).entries.find(({ id }) => id === -1);
  const search = async (bytes) => (await open(savedCopy(bytes))).identifyHeard(heard(0, 1));
  const expected = await search(saved);
  // The link, then a copy's prefix, label and rows, then the last byte.
  for (const offset of [7, 8 + 4, 8 + 31, 8 + 28 + 150, payload.length - 1])
    expect(await search(saved.with(at + 28 + offset, saved[at + 28 + offset] ^ 0x41))).toEqual(expected);
});

it('need not be read again from its start when a writer erases under a reader', async () => {
  const path = savedCopy();
  await (await open(path)).remove('v5');
  const after = readFileSync(path);
  // The reader took the header and the size before the removal.
  const during = memorySource(
    Buffer.concat([saved.subarray(0, 192), after.subarray(192, saved.length)]),
    path,
  );
  const rosterOf = logReader();
  expect(() => rosterOf(during, headerOf(during))).toThrow(/checksum/);

  const source = memorySource(after, path);
  const offsets = [];
  const read = (offset, length) => (offsets.push(offset), source.read(offset, length));
  expect(rosterOf({ ...source, read }, headerOf(source)).size).toBe(599);
  expect(offsets.length).toBeLessThan(4);
});

const IO = '/proc/thread-self/io';

describe.skipIf(!existsSync(IO))('the bytes that a call reads and writes (needs Linux)', () => {
  const bytesSoFar = () => /rchar: (\d+)\s+wchar: (\d+)/.exec(readFileSync(IO, 'utf8')).slice(1).map(Number);

  async function costs(speakers) {
    const path = savedCopy(s.encodeSpeakers([...speakers, person('ann', 1000)]));
    const gallery = await open(path);
    const calls = [
      () => gallery.enrollHeard('new', [heard(1001, 0)]),
      () => gallery.enrollHeard('ann', [heard(1000, 1)]),
      () => gallery.identifyHeard(heard(1000, 2)),
      () => gallery.rename('ann', 'anna'),
      () => gallery.remove('anna'),
    ];
    // The rows stay in memory from the second search.
    for (const take of [3, 4]) await gallery.identifyHeard(heard(1000, take));
    const all = [];
    for (const call of calls) {
      const before = bytesSoFar();
      await call();
      all.push(bytesSoFar().map((count, i) => count - before[i]));
    }
    expect(namesIn(path).at(-1)).toBe('new');
    return all;
  }

  it("do not grow with everyone else's recordings", async () => {
    const tenfold = people.map((one) => ({ ...one, recordings: Array(10).fill(one.recordings[0]) }));
    const [few, many] = [await costs(people), await costs(tenfold)];
    const extra = s.encodeSpeaker(tenfold[0]).length - s.encodeSpeaker(people[0]).length;
    expect(few[0][1]).toBeGreaterThan(1000);
    few.forEach(([read, written], call) => {
      expect(written).toBeLessThan(8000);
      expect(many[call][1] - written).toBeLessThan(100);
      // A threshold reads a sample of 48 people, however many there are.
      expect(many[call][0] - read).toBeLessThan(50 * extra);
    });
  });
});
