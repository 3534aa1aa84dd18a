import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { joinChunks, toMono } from '../../src/audio/audio.js';
import { encodeWav } from '../../src/audio/encode-wav.js';
import { openAudio } from '../../src/audio/open-audio.js';
import { readAudio, readRange } from '../../src/audio/read-audio.js';
import { encodeNpy } from '../../src/core/io/npy.js';
import { files, installPlatform } from '../../src/core/platform.js';
import { expectClose } from '../support/numbers.js';
import { scratchFolder } from '../support/scratch.js';
import { describeEachVariant } from '../support/variants.js';
import { bytes, countingSource, fixture, fixturePath, LOSSLESS, LOSSY } from './files.js';
import { decibels, energy, minus, noise } from './signals.js';

const first = async (input, options = {}) => (await readAudio(input, options)).channels[0];
const voice = await first(fixturePath('voice.wav'));
const ID3 = bytes('ID3', [3, 0, 0, 0, 0, 1, 0], new Uint8Array(128).fill(255), [0, 0, 0]);

describeEachVariant('lossless formats', () => {
  it.each(LOSSLESS)('decode %s exactly', async (name) => expectClose(await first(fixture(name)), voice, 0));
});

describe('lossy formats', () => {
  it.each(LOSSY)('decode %s in step with its source, with no padding', async (name) => {
    const decoded = await first(fixture(name), { sampleRate: 8000 });
    expect(decoded.length).toBe(voice.length);
    // A shift of one sample would bring this down to about 8 dB.
    expect(decibels(energy(voice) / energy(minus(decoded, voice)))).toBeGreaterThan(14);
  });

  it.each(['voice.ogg', 'voice.opus', 'voice.mp3'])('decode joined copies of %s in full', async (name) => {
    const once = await first(fixture(name));
    expectClose(await first(bytes(fixture(name), fixture(name))), joinChunks([[once], [once]])[0], 0);
  });
});

describe.each([...LOSSLESS, ...LOSSY])('%s', (name) => {
  it('is recognised between tags', async () => {
    expectClose(
      await first(bytes(ID3, fixture(name), 'TAG', new Uint8Array(125))),
      await first(fixture(name)),
      0,
    );
  });

  it.each([undefined, 11025])('gives exact slices, in any order and at once, at rate %s', async (rate) => {
    const { channels, sampleRate } = await readAudio(fixture(name), { sampleRate: rate });
    const reader = await openAudio(fixture(name));
    const ends = fc.uniqueArray(fc.nat(channels[0].length), { minLength: 2, maxLength: 2 });
    async function check(pair) {
      const [from, to] = pair.toSorted((a, b) => a - b);
      const part = await readRange(reader, { start: from / sampleRate, end: to / sampleRate, sampleRate });
      expectClose(part.channels[0], channels[0].subarray(from, to), 0);
    }
    const property = fc.asyncProperty(
      ends,
      ends,
      async (a, b) => void (await Promise.all([check(a), check(b)])),
    );
    await fc.assert(property, { numRuns: 6 });
    reader.close();
  });
});

describe('segments in ascending order', () => {
  const long = bytes(...Array(60).fill(fixture('voice.ogg')));
  const overlapping = Array.from({ length: 50 }, (_, i) => ({ start: i, end: i + 2.5, sampleRate: 16000 }));

  it('take one pass on one reader', async () => {
    const source = countingSource(long);
    const reader = await openAudio(source);
    for (const range of overlapping) await readRange(reader, range);
    reader.close();
    expect(source.bytesRead).toBeLessThan(3 * long.length);
    expect(() => reader.chunks()).toThrow(/closed/);
  });

  it('take one pass over separate calls, until the file changes', async () => {
    const path = join(scratchFolder(), 'long.ogg');
    writeFileSync(path, long);
    const real = files();
    const opened = [];
    installPlatform({ files: { ...real, open: (name) => (opened.push(name), real.open(name)) } });
    onTestFinished(() => installPlatform({ files: real }));
    for (const range of overlapping) await readAudio(path, range);
    expect(opened).toEqual([path]);
    writeFileSync(path, fixture('voice.flac'));
    expectClose(await first(path), voice, 0);
  });
});

describe('readAudio', () => {
  const stereo = { sampleRate: 1000, channels: [noise(1000, 1), noise(1000, 2)] };
  const file = encodeWav(stereo);

  it('picks and mixes channels', async () => {
    expect((await readAudio(file, { channel: 1 })).channels).toEqual([stereo.channels[1]]);
    const mean = stereo.channels[0].map((left, i) => (left + stereo.channels[1][i]) / 2);
    expect((await readAudio(file, { channel: 'mix' })).channels).toEqual([mean]);
    expect(toMono(stereo)).toEqual(mean);
  });

  it('lets a rounded end pass the last sample', async () => {
    expect(await first(file, { start: 0.5, end: 1.009 })).toHaveLength(500);
  });

  it.each([
    [{ channel: 2 }, /has 2 channels/],
    [{ end: 1.5 }, /passes the end of the audio, at 1 s/],
    [{ start: 1 }, /passes the end/],
    [{ start: 7, sampleRate: 3000 }, /passes the end/],
    [{ start: 0.5, end: 0.5 }, /no samples/],
    [{ start: -1 }, /start is -1/],
    [{ sampleRate: 44.1 }, /sampleRate is 44.1/],
  ])('refuses %j', async (options, message) => {
    await expect(readAudio(file, options)).rejects.toThrow(message);
  });

  it.each([
    ['', /is empty/],
    ['<html>Not found</html>', /text, not audio/],
    ['#EXTM3U\n\0', /text, not audio/],
    ['version https://git-lfs.github.com/spec/v1\n', /git lfs pull/],
    ['\0\x01\x02\x03', /not audio/],
  ])('explains a file that holds %j', async (text, message) => {
    await expect(readAudio(bytes(text))).rejects.toThrow(message);
  });

  it('reads .npy waveforms with time on either axis', async () => {
    const npy = (shape, data) => bytes(...encodeNpy({ shape, data }));
    const read = async (...array) => (await readAudio(npy(...array), { npyRate: 100 })).channels;
    const expected = [Float32Array.of(1, 2, 3), Float32Array.of(4, 5, 6)];
    expect(await read([2, 3], Float64Array.of(1, 2, 3, 4, 5, 6))).toEqual(expected);
    expect(await read([3, 2], Float32Array.of(1, 4, 2, 5, 3, 6))).toEqual(expected);
    expect(await read([2], Int16Array.of(16384, -32768))).toEqual([Float32Array.of(0.5, -1)]);
    await expect(read([13, 100], new Float32Array(1300))).rejects.toThrow(/not a waveform/);
    await expect(readAudio(npy([1], new Float32Array(1)))).rejects.toThrow(/does not state its sample rate/);
  });
});

it('opens a file that seeks only once for segments read one call at a time', async () => {
  const real = files();
  let opened = 0;
  installPlatform({ files: { ...real, open: (path) => (opened++, real.open(path)) } });
  onTestFinished(() => installPlatform({ files: real }));
  const path = join(scratchFolder(), 'a.wav');
  writeFileSync(path, fixture('voice.wav'));
  for (const start of [0, 0.05, 0.1]) await readAudio(path, { start, end: start + 0.02 });
  expect(opened).toBe(1);
});
