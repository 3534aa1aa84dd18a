import { execFileSync, execSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { encodeWav } from '../../src/audio/encode-wav.js';
import { readAudio } from '../../src/audio/read-audio.js';
import { describeWith, shared } from '../support/needs.js';
import { expectClose } from '../support/numbers.js';
import { scratchFolder } from '../support/scratch.js';
import { bytes, countingSource, fixturePath } from './files.js';
import { energy, mono, noise } from './signals.js';

const folder = scratchFolder();
const at = (name: string) => join(folder, name);
const shell = (command: string) => execSync(command, { cwd: folder, stdio: 'pipe', maxBuffer: 1 << 26 });
const FFMPEG = 'ffmpeg -v error -y -i stereo.wav';
let stereo;

beforeAll(async () => {
  const [voice] = (await readAudio(fixturePath('voice.wav'))).channels;
  const hiss = noise(voice.length);
  const near = voice.map((value, i) => value + Math.round(hiss[i] * 40) / 32768);
  stereo = { sampleRate: 16000, channels: [voice, near] };
  writeFileSync(at('stereo.wav'), encodeWav(stereo));
});

function expectInterleaved({ channels }, raw: Uint8Array, tolerance: number) {
  const values = new Float32Array(new Uint8Array(raw).buffer).subarray(
    0,
    channels.length * stereo.channels[0].length,
  );
  channels.forEach((samples, c) =>
    expectClose(
      samples.subarray(0, stereo.channels[0].length),
      values.filter((_, i) => i % channels.length === c),
      tolerance,
    ),
  );
}

describeWith(['sox', 'flac', 'ffmpeg'], 'files from other writers', () => {
  it.each([
    'flac -c -0 stereo.wav',
    'flac -c -8 --lax -l 32 -b 4000 stereo.wav',
    'flac -c --ogg stereo.wav',
    ...['left_side', 'right_side', 'mid_side'].map(
      (mode) => `${FFMPEG} -ch_mode ${mode} -sample_fmt s32 -f flac -`,
    ),
    'sox stereo.wav -b 32 -t wavpcm - | flac -c -',
    'sox stereo.wav -t raw - | sox -t s16 -r 16000 -c 2 - -b 24 -t wav -',
    'sox stereo.wav -B -b 24 -t wav -',
    'sox stereo.wav -b 24 -t aiff -',
    'sox stereo.wav -e float -t aifc -',
    `${FFMPEG} -c:a pcm_s16le -f aiff -`,
    `${FFMPEG} -rf64 always a.wav && cat a.wav`,
    `${FFMPEG} -c:a alac a.m4a && cat a.m4a`,
    `${FFMPEG} -c:a flac -f matroska -`,
  ])('reads `%s` exactly', async (command) => {
    const audio = await readAudio(shell(command));
    expect(audio.sampleRate).toBe(16000);
    stereo.channels.forEach((samples, c) => expectClose(audio.channels[c], samples, 0));
  });

  it.each(['-e a-law a.wav', '-e u-law a.sph', '-e ima-adpcm a.wav', '-e ms-adpcm a.wav'])(
    'decodes %s as sox does',
    async (how) => {
      const name = how.split(' ').at(-1);
      const raw = shell(`sox stereo.wav ${how} && sox ${name} -t f32 -`);
      expectInterleaved(await readAudio(at(name)), raw, 0);
    },
  );

  it.each(['a.mp3', '-write_xing 0 b.mp3', 'a.ogg', 'a.mp2', 'b.m4a'])(
    'decodes %s as ffmpeg does',
    async (how) => {
      const name = how.split(' ').at(-1);
      const raw = shell(`${FFMPEG} ${how} && ffmpeg -v error -i ${name} -f f32le -`);
      expectInterleaved(await readAudio(at(name)), raw, 1e-4);
    },
  );

  it.each(['webm', 'm4a', 'w64'])('refuses a truncated .%s', async (extension) => {
    const file = shell(`${FFMPEG} -movflags faststart cut.${extension} && cat cut.${extension}`);
    writeFileSync(at(`cut.${extension}`), file.subarray(0, Math.floor(file.length * 0.7)));
    await expect(readAudio(at(`cut.${extension}`))).rejects.toThrow(/damaged|ends after/);
  });

  it('reads shortened SPHERE, and notices its truncation', async () => {
    const samples = noise(4096);
    const rice = (value, bits) =>
      `${'0'.repeat(value >> bits)}1${(value + 2 ** 20).toString(2).slice(-bits)}`;
    // Little-endian 16 bits, one channel, blocks of 256, no prediction; then blocks of plain samples.
    let stream = [5, 1, 256, 0, 0, 0].map((field) => rice(9, 2) + rice(field, 9)).join('');
    samples.forEach((sample, i) => {
      if (i % 256 === 0) stream += rice(0, 2) + rice(13, 3);
      stream += rice(sample < 0 ? -65536 * sample - 1 : 65536 * sample, 14);
    });
    const body = `${stream}${rice(4, 2)}${'0'.repeat(40)}`.match(/.{8}/g).map((byte) => parseInt(byte, 2));
    const fields = [
      'sample_count -i 4096',
      'sample_rate -i 8000',
      'channel_count -i 1',
      'sample_n_bytes -i 2',
    ];
    const coding = ['sample_byte_format -s2 01', 'sample_coding -s26 pcm,embedded-shorten-v2.00'];
    const header = ['NIST_1A', '   1024', ...fields, ...coding, 'end_head\n'].join('\n').padEnd(1024);
    const file = bytes(header, 'ajkg\x02', body);
    expectClose((await readAudio(file)).channels[0], samples, 0);
    await expect(readAudio(file.subarray(0, -2000))).rejects.toThrow(/damaged|ends after/);
  });

  it('seeks in a long FLAC file', async () => {
    const samples = noise(2_000_000);
    writeFileSync(at('long.wav'), encodeWav(mono(samples)));
    execFileSync('flac', ['--silent', '-0', at('long.wav')]);
    for (const start of [0.001, 33.3, 124.5]) {
      const source = countingSource(readFileSync(at('long.flac')));
      const [part] = (await readAudio(source, { start, end: start + 0.5 })).channels;
      expectClose(part, samples.subarray(Math.round(start * 16000)).subarray(0, 8000), 0);
      expect(source.bytesRead).toBeLessThan(source.size / 2);
    }
  });
});

describeWith(['shared'], 'the shared formats', () => {
  const listed = () =>
    readFileSync(shared('data/formats/expected.csv'), 'utf8')
      .trim()
      .split(/\r?\n/)
      .slice(1)
      .map((line) => line.split(','));

  it('match expected.csv', async () => {
    for (const [path, ...figures] of listed()) {
      const [rate, count, length, rms] = figures.map(Number);
      const { sampleRate, channels } = await readAudio(shared('data/formats', path));
      const found = channels[0].length;
      expect(channels.length, path).toBe(count);
      // Opus decodes at 48 kHz, and ADPCM ends at its `fact` count, within a block of the listed length.
      if (path.endsWith('.opus')) expect(Math.floor((found * rate) / 48000), path).toBe(length);
      else expect([sampleRate, found], path).toEqual([rate, /encodings.*adpcm/.test(path) ? 57600 : length]);
      const level = Math.sqrt(channels.reduce((sum, samples) => sum + energy(samples), 0) / count / found);
      expect(Math.abs(level - rms), path).toBeLessThanOrEqual(0.01 * rms);
    }
  });

  it('equal their source where they are lossless', async () => {
    const [source] = (await readAudio(shared('data/formats/encodings/source.wav'))).channels;
    const lossless = listed().filter(
      ([path, , , , rms]) => path.startsWith('encodings/') && rms === '0.0154448',
    );
    expect(lossless.length).toBeGreaterThan(8);
    for (const [path] of lossless)
      expectClose((await readAudio(shared('data/formats', path))).channels[0], source, 0);
  });
});
