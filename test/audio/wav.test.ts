import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { encodeWav } from '../../src/audio/encode-wav.js';
import { openAudio } from '../../src/audio/open-audio.js';
import { readAudio, readRange } from '../../src/audio/read-audio.js';
import { bytes, chunk, formatChunk, uint, wave } from './files.js';
import { mono, noise } from './signals.js';

const samplesOf = async (file) => Array.from((await readAudio(file)).channels[0]);
const DATA = [0, 0x40, 0, 0x80, 0, 0xe0];
const VALUES = [0.5, -1, -0.25];
const extensible = (codec) => [...uint(22, 2), ...uint(20, 2), ...uint(4, 4), ...uint(codec, 16)];

describe('WAV', () => {
  it.each([
    ['8 bits', { bits: 8 }, [192, 0, 96]],
    ['12 bits', { bits: 12 }, DATA],
    ['24 bits', { bits: 24 }, [0, 0, 0x40, 0, 0, 0x80, 0, 0, 0xe0]],
    ['32 bits', { bits: 32 }, new Uint8Array(Int32Array.from(VALUES, (value) => value * 2 ** 31).buffer)],
    ['doubles', { codec: 3, bits: 64 }, new Uint8Array(Float64Array.from(VALUES).buffer)],
    [
      'extensible floats',
      { codec: 0xfffe, bits: 32, extension: extensible(3) },
      new Uint8Array(Float32Array.from(VALUES).buffer),
    ],
  ])('scales %s', async (_, format, data) => {
    expect(await samplesOf(wave(formatChunk(format), chunk('data', data)))).toEqual(VALUES);
  });

  it("expands G.711's extremes", async () => {
    const expand = async (codec, data) =>
      (await samplesOf(wave(formatChunk({ codec, bits: 8 }), chunk('data', data)))).map(
        (value) => value * 32768,
      );
    expect(await expand(6, [0xd5, 0x55, 0xaa, 0x2a])).toEqual([8, -8, 32256, -32256]);
    expect(await expand(7, [0xff, 0xfe, 0x80, 0x00])).toEqual([0, 8, 32124, -32124]);
  });

  const [format, data] = [formatChunk(), chunk('data', DATA)];
  it.each([
    [
      'extra chunks',
      wave(
        chunk('JUNK', [1, 2, 3]),
        format,
        chunk('bext', [1]),
        data,
        chunk('LIST', new Uint8Array(900).fill(7)),
      ),
    ],
    ['a missing pad byte', wave(bytes('note', uint(3, 4), 'abc'), format, data)],
    ['the format last', wave(data, format)],
    [
      'a tag on either side',
      bytes('ID3', [4, 0, 0, 0, 0, 0, 2, 9, 9], wave(format, data), 'TAG', new Uint8Array(125)),
    ],
    [
      'RIFX',
      bytes(
        'RIFX\0\0\0\0WAVE',
        formatChunk({ littleEndian: false }),
        chunk('data', bytes(DATA).swap16(), 6, false),
      ),
    ],
    [
      'RF64',
      bytes(
        'RF64\xff\xff\xff\xffWAVE',
        chunk('ds64', bytes(uint(0, 8), uint(6, 20))),
        format,
        chunk('data', DATA, 0xffffffff),
        chunk('axml', [1, 2]),
      ),
    ],
    ...[0, 0xffffffff, 0x7ffff000, 0x80000000].map((size) => [
      `a pipe's size of ${size}`,
      wave(format, chunk('data', DATA, size)),
    ]),
  ])('reads a file with %s', async (_, file) => {
    expect(await samplesOf(file)).toEqual(VALUES);
  });

  it('reads the end of 13 hours whose size wrapped round at 4 GiB', async () => {
    const size = 13 * 3600 * 48000 * 2;
    const header = wave(formatChunk({ rate: 48000 }), chunk('data', [], size % 2 ** 32));
    const read = (offset, length) =>
      Uint8Array.from({ length }, (_, i) => header[offset + i] ?? (offset + i === 44 + size - 1 ? 0x40 : 0));
    const reader = await openAudio({ name: 'long', size: 44 + size, read, close() {} });
    const [last] = (await readRange(reader, { start: 13 * 3600 - 1 })).channels;
    expect([last.length, last.at(-1)]).toEqual([48000, 0.5]);
  });

  it.each([
    [wave(format, chunk('data', DATA, 2000)), /ends after 3 of 1,000 samples/],
    [wave(format, chunk('data', new Uint8Array(2000).fill(200), 100)), /covers only 100 of 2,000 bytes/],
    [wave(format, chunk('data', [])), /no samples/],
    [wave(format), /no data chunk/],
    [wave(formatChunk({ channels: 0 }), data), /0 channels/],
    [wave(formatChunk({ rate: 0 }), data), /0 Hz/],
    [
      wave(
        formatChunk({ codec: 3, bits: 32 }),
        chunk('data', new Uint8Array(Float32Array.of(0, NaN).buffer)),
      ),
      /Sample 1 is NaN/,
    ],
  ])('refuses bad file %#', async (file, message) => {
    await expect(readAudio(file)).rejects.toThrow(message);
  });
});

describe('encodeWav', () => {
  it('round-trips every encoding, from bytes at any alignment', async () => {
    const encodings = fc.constantFrom('int16', 'int24', 'float32');
    await fc.assert(
      fc.asyncProperty(
        fc.integer({ min: 1, max: 99 }),
        fc.integer({ min: 1, max: 5 }),
        encodings,
        async (length, count, encoding) => {
          const audio = {
            sampleRate: 22050,
            channels: Array.from({ length: count }, (_, c) => noise(length, c)),
          };
          expect(await readAudio(bytes([0], encodeWav(audio, { encoding })).subarray(1))).toEqual(audio);
        },
      ),
    );
  });

  it('reports clipping, and refuses NaN', async () => {
    const events = [];
    const file = encodeWav(mono(Float32Array.of(2, -2, 1)), {
      onEvent: (event) => events.push(event.message),
    });
    expect(await samplesOf(file)).toEqual([32767 / 32768, -1, 32767 / 32768]);
    expect(events).toEqual([expect.stringContaining('Clipped 2 samples')]);
    expect(() => encodeWav(mono(Float32Array.of(NaN)))).toThrow(/Sample 0 is NaN/);
  });
});
