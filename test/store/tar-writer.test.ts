import { unpackTar } from 'modern-tar';
import { expect, test } from 'vitest';
import { encodeWebDataset } from '../../src/store/formats/tar-writer.js';

test('packs each file of each sample, with no date', async () => {
  const chunks: Uint8Array[] = [];
  const files = { 'x.npy': [Uint8Array.of(1), Uint8Array.of(2)], json: { size: 0, parts: [] } };
  for await (const chunk of encodeWebDataset([{ key: 'a/b', files }])) chunks.push(chunk);
  const entries = await unpackTar(Buffer.concat(chunks));
  expect(entries.map(({ header, data = [] }) => [header.name, Number(header.mtime), [...data]])).toEqual([
    ['a/b.x.npy', 0, [1, 2]],
    ['a/b.json', 0, []],
  ]);
});

test('draws endless samples only as they are read, and stops them when the reader leaves', async () => {
  let drawn = 0;
  let stopped = false;
  async function* samples() {
    try {
      for (;;) yield { key: String(drawn++), files: { bin: [new Uint8Array(1 << 20)] } };
    } finally {
      stopped = true;
    }
  }
  const stream = encodeWebDataset(samples());
  await stream.next();
  await new Promise((resolve) => setTimeout(resolve, 20));
  await stream.return(undefined);
  expect(stopped).toBe(true);
  expect(drawn).toBeLessThan(12);
});

test("passes on the samples' error", async () => {
  function* samples() {
    yield { key: 'a', files: { bin: [Uint8Array.of(1)] } };
    throw new Error('No more.');
  }
  const read = async () => {
    for await (const chunk of encodeWebDataset(samples())) expect(chunk).toBeInstanceOf(Uint8Array);
  };
  await expect(read()).rejects.toThrow('No more.');
});
