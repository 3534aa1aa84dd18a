import { beforeAll, describe, expect, it } from 'vitest';
import { pageChecksum } from '../../src/audio/formats/ogg/ogg-pages.js';
import { openAudio } from '../../src/audio/open-audio.js';
import { readAudio, readRange } from '../../src/audio/read-audio.js';
import { SonorantError } from '../../src/core/errors.js';
import { encodeNpy } from '../../src/core/io/npy.js';
import { installPlatform } from '../../src/core/platform.js';
import { fuzz } from '../support/fuzz.js';
import { expectClose } from '../support/numbers.js';
import { describeEachVariant } from '../support/variants.js';
import { bytes, fixture, LOSSLESS, LOSSY, pagesOf } from './files.js';
import { noise } from './signals.js';

// These tests are of our own parsers, so nothing is passed on to ffmpeg.
beforeAll(() => installPlatform({ runProgram: undefined }));

const without = (file, from, to) => bytes(file.subarray(0, from), file.subarray(to));

describe.each([...LOSSLESS, ...LOSSY])('%s', (name) => {
  const file = fixture(name);

  it('is an error wherever it is cut short', async () => {
    // An MP3 file may lack the end of its last frame.
    for (let part = 1; part < (name.endsWith('mp3') ? 38 : 40); part++)
      await expect(readAudio(file.subarray(0, Math.ceil((file.length * part) / 40) - 2))).rejects.toThrow(
        SonorantError,
      );
  });

  it('is an error when a stretch is lost', async () => {
    await expect(readAudio(without(file, file.length - 1500, file.length - 1111))).rejects.toThrow(
      SonorantError,
    );
  });

  it('survives mutation', async () => {
    const { refused } = await fuzz(file, (mutated) => readAudio(mutated), 120);
    expect(refused).toBeGreaterThan(20);
  });

  it('survives mutation when salvaging', async () => {
    const { accepted } = await fuzz(file, (mutated) => readAudio(mutated, { salvage: true }), 50);
    expect(accepted).toBeGreaterThan(0);
  });
});

async function expectSameOrRefused(name, rounds) {
  const [expected] = (await readAudio(fixture(name))).channels;
  await fuzz(
    fixture(name),
    async (file) => expectClose((await readAudio(file)).channels[0], expected, 0),
    rounds,
  );
}

describeEachVariant('FLAC', () => {
  it('never gives other samples after a mutation', () => expectSameOrRefused('voice.flac', 300));
});

describe('damage', () => {
  it.each(['voice.ogg', 'voice.opus'])('never changes the samples of %s', (name) =>
    expectSameOrRefused(name, 100),
  );

  it('is found at FLAC frame boundaries', async () => {
    const file = fixture('voice.flac');
    const frame = (number) => file.indexOf(bytes([0xff, 0xf8, 0xa4, 0x08, number]));
    await expect(readAudio(file.subarray(0, frame(3)))).rejects.toThrow(/ends after 3,072 of [\d,]+ samples/);
    await expect(readAudio(without(file, frame(3), frame(4)))).rejects.toThrow(
      /missing.*after 3,072 samples/,
    );
    await expect(readAudio(bytes(file, file))).rejects.toThrow(/second FLAC file/);
  });

  it.each(['voice.ogg', 'voice.opus'])('is found at the page boundaries of %s', async (name) => {
    const pages = pagesOf(fixture(name));
    await expect(readAudio(bytes(...pages.toSpliced(3, 1)))).rejects.toThrow(/page is missing.*`salvage`/);
    await expect(readAudio(bytes(...pages.toSpliced(3, 0, pages[3])))).rejects.toThrow(/page is missing/);
    await expect(readAudio(bytes(...pages).subarray(0, -9))).rejects.toThrow(/no proper ending/);
  });

  it('is found at MP3 frame boundaries', async () => {
    await expect(readAudio(fixture('voice.mp3').subarray(0, -288))).rejects.toThrow(/ends after [\d,]+ of/);
  });

  it('is not suspected where an MP3 encoder counted its own note as a frame', async () => {
    const file = fixture('voice.mp3');
    const at = file.indexOf('Info') + 8;
    file.writeUInt32BE(file.readUInt32BE(at) + 1, at);
    const [expected] = (await readAudio(fixture('voice.mp3'))).channels;
    expectClose((await readAudio(file)).channels[0].subarray(0, expected.length), expected, 0);
  });

  it('is reported on every read', async () => {
    const reader = await openAudio(fixture('voice.ogg').subarray(0, -100));
    for (const start of [0.1, 0.2]) await expect(readRange(reader, { start })).rejects.toThrow(/ends after/);
  });

  it.each(['voice.ogg', 'voice.opus'])('under sound checksums gives only our errors in %s', async (name) => {
    await fuzz(
      fixture(name),
      (mutated) => {
        const file = bytes(mutated);
        for (const page of pagesOf(file)) page.writeInt32LE(pageChecksum(page), 22);
        return readAudio(file);
      },
      100,
    );
  });

  it('gives only our errors in .npy waveforms', async () => {
    const file = bytes(...encodeNpy({ shape: [2, 50], data: noise(100) }));
    expect((await fuzz(file, (mutated) => readAudio(mutated, { npyRate: 8000 }))).refused).toBeGreaterThan(
      50,
    );
  });
});
