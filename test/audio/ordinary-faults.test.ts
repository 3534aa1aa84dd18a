import { execSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { joinChunks } from '../../src/audio/audio.js';
import { encodeWav } from '../../src/audio/encode-wav.js';
import { readAudio } from '../../src/audio/read-audio.js';
import { describeWith, shared } from '../support/needs.js';
import { expectClose } from '../support/numbers.js';
import { scratchFolder } from '../support/scratch.js';
import { bytes, fixture, fixturePath, mp3FramesOf, pagesOf, uint, withPages } from './files.js';
import { mono, noise } from './signals.js';

const samplesOf = async (input, options?) => (await readAudio(input, options)).channels[0];
const voice = await samplesOf(fixture('voice.wav'));

/** Checks the samples, and that `onEvent` and the result have the same one warning or none. */
async function expectRead(file, expected: Float32Array, kind?: string, options = {}) {
  const events = [];
  const { channels, warnings = [] } = await readAudio(file, { ...options, onEvent: (e) => events.push(e) });
  expectClose(channels[0], expected, 0);
  expect(warnings.map((warning) => warning.kind)).toEqual(kind ? [kind] : []);
  expect(events.map(({ message }) => message)).toEqual(warnings.map((w) => `audio in memory: ${w.problem}`));
}

describe.each(['voice.ogg', 'voice.opus'])('%s', async (name) => {
  const file = fixture(name);
  const whole = await samplesOf(file);
  const unended = withPages(file, (page) => void (page[5] &= ~4));

  it('is read without its end flag, and a part of it has no warning', async () => {
    await expectRead(unended, whole, 'incomplete');
    await expectRead(bytes(unended, 'TAG', new Uint8Array(125)), whole, 'incomplete');
    await expectRead(bytes(unended, file), joinChunks([[whole], [whole]])[0], 'incomplete');
    await expectRead(unended, await samplesOf(file, { end: 0.5 }), undefined, { end: 0.5 });
  });

  it.each([
    ['no start flag', (page) => (page[5] &= ~2)],
    ['a start flag on every page', (page) => (page[5] |= 2)],
    ['an end flag on every page', (page) => (page[5] |= 4)],
    ['a needless continuation flag', (page) => (page[5] |= 1)],
    [
      'pages numbered in twos',
      (page, index) => page.writeUInt32LE(2 * index - (index > 4 ? index - 4 : 0), 18),
    ],
  ])('is read with %s', (_, change) => expectRead(withPages(file, change), whole));

  it('is read with filler between pages', () =>
    expectRead(bytes(...pagesOf(file).toSpliced(3, 0, noise(9).map(Math.ceil))), whole));

  it('keeps its times when a lost page is salvaged', async () => {
    const { channels, warnings } = await readAudio(bytes(...pagesOf(file).toSpliced(3, 1)), {
      salvage: true,
    });
    expect(warnings).toEqual([{ kind: 'salvaged', problem: expect.stringContaining('page is missing') }]);
    const tenth = Math.floor(whole.length / 10);
    expectClose(channels[0].subarray(0, tenth), whole.subarray(0, tenth), 0);
    expectClose(channels[0].subarray(8 * tenth), whole.subarray(8 * tenth), 0.01);
  });
});

describe('a streamed WAV', () => {
  const wav = encodeWav(mono(voice));
  const stating = (size) =>
    bytes('RIFF', uint(size + 36, 4), wav.subarray(8, 40), uint(size, 4), wav.subarray(44));

  it.each([
    2e9,
    0x7fffffff - 36,
    0xffffffff - 44,
    1234567890,
    1e8,
    0xffffff,
    0x10000000 - 44,
    1e6,
    2048,
    115_200_000,
    123456789,
  ])('is read to its end with a size of %i', (size) => expectRead(stating(size), voice, 'incomplete'));

  it('differs from a download that stopped', async () => {
    await expect(readAudio(stating(1_152_000))).rejects.toThrow(/ends after .* of 576,000.*`salvage`/);
    await expectRead(stating(1_152_000), voice, 'salvaged', { salvage: true });
  });
});

describe('MP3', async () => {
  const [note, ...frames] = mp3FramesOf(fixture('voice.mp3'));
  const [counted, uncounted] = [await samplesOf(bytes(note, ...frames)), await samplesOf(bytes(...frames))];
  const padding = new Uint8Array(26).fill(0xaa);

  it.each([
    ['padding', frames.toSpliced(7, 0, padding)],
    ['text', frames.toSpliced(7, 0, bytes("StreamTitle='x';"))],
    ['a byte after every frame', frames.flatMap((frame) => [frame, [0]])],
    ['padding before the last frame', frames.toSpliced(-1, 0, new Uint8Array(9).fill(255))],
  ])('is read past %s', async (_, parts) => {
    await expectRead(bytes(note, ...parts), counted);
    await expectRead(bytes(...parts), uncounted, 'incomplete');
  });

  it.each([1, 100])('is read with a last frame that lacks %i bytes', async (lacking) => {
    const parts = frames.with(-1, frames.at(-1).subarray(0, -lacking));
    const expected = uncounted.subarray(0, -576);
    await expectRead(bytes(...parts), expected, 'incomplete');
    await expectRead(bytes(...parts, 'TAG', new Uint8Array(125)), expected, 'incomplete');
    await expectRead(bytes(note, ...parts), counted.subarray(0, expected.length - 1105), 'incomplete');
  });

  it.each([
    ['a broken header', frames.with(5, bytes([0], frames[5].subarray(1)))],
    ['a frame of zeros', frames.with(5, new Uint8Array(frames[5].length))],
    ['half a frame', frames.with(5, frames[5].subarray(150))],
  ])('is refused with %s, and salvaged in time', async (_, parts) => {
    for (const file of [bytes(note, ...parts), bytes(...parts)])
      await expect(readAudio(file, { end: 0.8 })).rejects.toThrow(/frame is damaged.*`salvage`/);
    const { channels, warnings } = await readAudio(bytes(note, ...parts), { salvage: true });
    expect(warnings[0].kind).toBe('salvaged');
    expectClose(channels[0].subarray(6000), counted.subarray(6000), 1e-5);
  });
});

describe('FLAC', () => {
  const file = fixture('voice.flac');
  const frameAt = (number) => file.indexOf(bytes([0xff, 0xf8, 0xa4, 0x08, number]));
  const provisional = (length) =>
    bytes(
      file.subarray(0, 12),
      uint(0, 6),
      file.subarray(18, 22),
      uint(length, 4, false),
      uint(0, 16),
      file.subarray(42),
    );

  it.each([2 ** 31 - 1, 160000, 4096])('is read whole when its header guessed %i samples', (length) =>
    expectRead(provisional(length), voice, 'incomplete'),
  );

  it('of unknown length is read up to a partial frame, or appended header fields', async () => {
    await expectRead(provisional(0).subarray(0, frameAt(3) + 200), voice.subarray(0, 3072), 'incomplete');
    await expectRead(bytes(provisional(0), file.subarray(12, 39)), voice, 'incomplete');
  });

  it('is read as the last piece of a longer stream', () =>
    expectRead(bytes(file.subarray(0, frameAt(0)), file.subarray(frameAt(3))), voice.subarray(3072)));

  it('is read with block sizes that the header gives wrongly', async () => {
    for (const sizes of [uint(0, 4), [0, 16, 255, 255]])
      await expectRead(bytes(file.subarray(0, 8), sizes, file.subarray(12)), voice);
  });

  it('is read with variable blocks and no flag for them', async () => {
    const crc = (data, width, polynomial) =>
      data.reduce((sum, byte) => {
        sum ^= byte << (width - 8);
        for (let bit = 0; bit < 8; bit++) sum = sum >> (width - 1) ? (sum << 1) ^ polynomial : sum << 1;
        return sum;
      }, 0);
    const samples = noise(50_000);
    const parts = [
      bytes(
        'fLaC',
        [128, 0, 0, 34, 0, 16, 16, 0],
        uint(0, 6),
        [3, 0xe8, 0, 0xf0],
        uint(50_000, 4, false),
        uint(0, 16),
      ),
    ];
    for (let start = 0, i = 0; start < samples.length; i++) {
      const block = samples.subarray(start, start + [1000, 300, 2500][i % 3]);
      const header = [
        0xff,
        0xf8,
        0x70,
        0x08,
        ...Buffer.from(String.fromCodePoint(start)),
        ...uint(block.length - 1, 2, false),
      ];
      const verbatim = Buffer.from(Int16Array.from(block, (value) => value * 32768).buffer).swap16();
      const frame = bytes(header, [crc(header, 8, 0x107), 2], verbatim);
      parts.push(bytes(frame, uint(crc(frame, 16, 0x18005), 2, false)));
      start += block.length;
    }
    await expectRead(bytes(...parts), samples);
    await expectRead(bytes(...parts), samples.subarray(40_000), undefined, { start: 2.5 });
  });

  it('is salvaged with silence for a bad frame, and only the segments that hold it are warned of', async () => {
    const broken = bytes(file).fill(0, frameAt(3) + 50, frameAt(3) + 60);
    await expectRead(broken, voice.slice().fill(0, 3072, 4096), 'salvaged', { salvage: true });
    await expectRead(broken, voice.subarray(4096), undefined, { salvage: true, start: 4096 / 8000 });
    await expectRead(broken, voice.subarray(0, 3072), undefined, { end: 3072 / 8000 });
    await expectRead(file.subarray(0, frameAt(3) + 9), voice.subarray(0, 3072), 'salvaged', {
      salvage: true,
    });
  });
});

it('names the tool for mu-law shorten', async () => {
  const header = 'NIST_1A\n   1024\nsample_coding -s27 ulaw,embedded-shorten-v2.00\nend_head\n'.padEnd(1024);
  const refusal = { code: 'unsupported', remedy: expect.stringContaining('sph2pipe') };
  await expect(readAudio(bytes(header, 'ajkg'))).rejects.toMatchObject(refusal);
});

describeWith(['ffmpeg', 'flac'], 'what other programs stream', () => {
  const cwd = scratchFolder();
  const ffmpeg = (how) =>
    execSync(`ffmpeg -v error -y -i "${fixturePath('voice.wav')}" ${how}`, { cwd, stdio: 'pipe' });

  it.each(['-f wav - | flac -c -', '-f caf -', '-c:a gsm_ms -f wav -'])(
    'is whole after `%s`',
    async (how) => {
      const { length } = await samplesOf(ffmpeg(how));
      expect(length - voice.length).toBeGreaterThanOrEqual(0);
      expect(length - voice.length).toBeLessThan(how.includes('gsm') ? 320 : 1);
    },
  );

  it.each(['-c:a libopus -live 1 -f webm -', '-movflags empty_moov -frag_duration 200000 -f mp4 -'])(
    'is read while `%s` is in progress',
    async (how) => {
      const file = ffmpeg(how);
      const [whole, part] = [await readAudio(file), await readAudio(file.subarray(0, -1000))];
      expect([whole.warnings, part.warnings[0].kind]).toEqual([undefined, 'incomplete']);
      expect(part.channels[0].length).toBeGreaterThan(0.5 * whole.channels[0].length);
      expectClose(part.channels[0], whole.channels[0].subarray(0, part.channels[0].length), 0);
    },
  );

  it('is salvaged from a finished file that was cut', async () => {
    const file = ffmpeg('-c:a pcm_s16le cut.mka && cat cut.mka').subarray(0, -5000);
    await expect(readAudio(file)).rejects.toThrow(/damaged.*`salvage`/);
    const { channels, warnings } = await readAudio(file, { salvage: true });
    expectClose(channels[0].subarray(0, 2000), voice.subarray(0, 2000), 0);
    expect(warnings[0].kind).toBe('salvaged');
  });

  it('is unsupported as AMR with pauses', async () => {
    const file = bytes(
      '#!AMR\n',
      ...Array(9).fill(bytes([4], uint(0, 12))),
      [0x44],
      uint(0, 5),
      [0x7c, 0x7c],
    );
    await expect(readAudio(file)).rejects.toMatchObject({
      code: 'unsupported',
      remedy: expect.stringContaining('sox'),
    });
  });
});

describeWith(['shared', 'ffmpeg'], 'the shared cases', () => {
  it.each([
    ['no-end-flag.ogg', 4.8],
    ['placeholder-size.wav', 4.8],
    ['filler.mp3', 4.896],
    ['unfinished.webm', 4.74],
  ])('read %s', async (name, seconds) => {
    const { channels, sampleRate, warnings } = await readAudio(shared('cases/audio', name));
    expect([channels[0].length / sampleRate, warnings[0].kind]).toEqual([seconds, 'incomplete']);
  });

  it('explain the others', async () => {
    await expect(readAudio(shared('cases/audio/pauses.amr'))).rejects.toMatchObject({ code: 'unsupported' });
    const { warnings } = await readAudio(shared('cases/audio/opposite-phase.flac'), { channel: 'mix' });
    expect(warnings[0].kind).toBe('cancel');
  });
});
