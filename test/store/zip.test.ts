import { unzipSync, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { memorySource, readAll } from '../../src/core/io/files.js';
import { zipMembers } from '../../src/store/formats/zip-read.js';
import { encodeZip } from '../../src/store/formats/zip-write.js';
import { scratchFolder } from '../support/scratch.js';

const FILES = { 'a.npy': Buffer.from('first'), '../é.npy': Buffer.from('second'), '/c': Buffer.alloc(0) };
const TEXTS = { 'a.npy': 'first', '../é.npy': 'second', '/c': '' };
const theirs = (level: 0 | 6 = 0) => Buffer.from(zipSync(FILES, { level }));
const ours = () =>
  Buffer.concat([...encodeZip(Object.entries(FILES).map(([name, data]) => ({ name, parts: () => [data] })))]);

async function textsIn(bytes: Uint8Array) {
  const texts = {};
  for await (const { name, open } of zipMembers(memorySource(bytes, 'x.npz')))
    texts[name] = Buffer.from(readAll(await open({ scratch: scratchFolder(), skip() {} }))).toString();
  return texts;
}

/** A copy with a 16-bit field changed, `at` bytes into the first record that has this signature. */
function withField(signature: string, at: number, value: number) {
  const bytes = theirs();
  bytes.writeUInt16LE(value, bytes.indexOf(signature) + at);
  return bytes;
}

test('stored, deflated and ZIP64 members are read under any name', async () => {
  for (const bytes of [theirs(), theirs(6), ours()]) expect(await textsIn(bytes)).toEqual(TEXTS);
  expect(await textsIn(zipSync({}))).toEqual({});
  expect(await textsIn(Buffer.concat([...encodeZip([])]))).toEqual({});
});

test('another reader opens what we write', () => {
  const members = Object.entries(unzipSync(ours()));
  expect(Object.fromEntries(members.map(([name, data]) => [name, String(Buffer.from(data))]))).toEqual(TEXTS);
});

test.each([
  ['cut short', () => theirs().subarray(0, -30), /^x\.npz: The zip file is damaged or cut short/],
  ['with a wrong checksum', () => withField('PK\x01\x02', 16, 1), /a\.npy: It does not match/],
  ['that counts too few members', () => withField('PK\x05\x06', 10, 2), /Wrong number of members/],
  ['that claims more data than it has', () => withField('PK\x01\x02', 20, 9999), /Members overlap/],
  ['that is encrypted', () => withField('PK\x01\x02', 8, 1), /a\.npy: It is encrypted/],
  ['compressed by bzip2', () => withField('PK\x01\x02', 10, 12), /another method than deflate/],
])('a file %s is refused', (_, make, message) => expect(textsIn(make())).rejects.toThrow(message));
