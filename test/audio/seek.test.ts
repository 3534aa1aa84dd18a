import { execSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { readAudio } from '../../src/audio/read-audio.js';
import { files, installPlatform } from '../../src/core/platform.js';
import { keyedRandom } from '../../src/core/random.js';
import { describeWith } from '../support/needs.js';
import { scratchFolder } from '../support/scratch.js';
import { bytes, fixture, fixturePath, mp3FramesOf } from './files.js';

const folder = scratchFolder();
const asBytes = (samples: Float32Array) =>
  Buffer.from(samples.buffer, samples.byteOffset, samples.byteLength);

async function expectExactSegments(path: string, options = {}, earliest = 0) {
  const { sampleRate, channels } = await readAudio(path, options);
  const random = keyedRandom(0, 'segments');
  for (let i = 0; i < 25; i++) {
    const from = earliest * sampleRate + random.integer(channels[0].length - earliest * sampleRate);
    const to = Math.min(from + 1 + random.integer(sampleRate), channels[0].length);
    const part = await readAudio(path, { ...options, start: from / sampleRate, end: to / sampleRate });
    const same = channels.map((samples, c) =>
      asBytes(part.channels[c]).equals(asBytes(samples.subarray(from, to))),
    );
    expect(same, `samples ${from} to ${to}`).not.toContain(false);
  }
  return channels[0];
}

describeWith(['ffmpeg'], 'segments in any order', () => {
  function encode(how: string, seconds: number) {
    execSync(`ffmpeg -v error -y -stream_loop -1 -i "${fixturePath('voice.wav')}" -t ${seconds} ${how}`, {
      cwd: folder,
    });
    return join(folder, how.split(' ').at(-1));
  }

  it.each([
    '-ar 44100 -q:a 5 -compression_level 9 a.mp3',
    '-ar 24000 -ac 2 -b:a 8k -compression_level 9 b.mp3',
    '-b:a 64k -write_xing 0 c.mp3',
    '-ar 32000 -c:a libvorbis a.ogg',
    '-c:a flac a.oga',
  ])('equal the whole to the bit after `%s`', (how) => expectExactSegments(encode(how, 24)));

  it('equal the whole of a long Opus file, which differs little from one run of the decoder', async () => {
    const path = encode('-b:a 10k -application voip -compression_level 0 a.opus', 62);
    const whole = await expectExactSegments(path, {}, 39);
    const raw = execSync(`ffmpeg -v error -c:a libopus -request_sample_fmt flt -i "${path}" -f f32le -`, {
      maxBuffer: 1 << 26,
    });
    const straight = new Float32Array(new Uint8Array(raw).buffer);
    expect(whole.length).toBe(62 * 48000);
    expect(whole.reduce((most, value, i) => Math.max(most, Math.abs(value - straight[i])), 0)).toBeLessThan(
      2e-3,
    );
  });
});

const [, ...frames] = mp3FramesOf(fixture('voice.mp3'));

it.each(['voice.mp3', 'voice.ogg', 'voice.opus'])(
  'seeks among joined and damaged copies of %s',
  async (name) => {
    const { length } = fixture(name);
    const broken = bytes(fixture(name)).fill(1, length - 1500, length - 1100);
    writeFileSync(join(folder, name), bytes(...Array(60).fill(fixture(name)).with(20, broken)));
    await expectExactSegments(join(folder, name), { salvage: true });
    await expect(readAudio(join(folder, name), { start: 50, end: 51 })).rejects.toThrow(/`salvage`/);
    await expect(readAudio(join(folder, name), { start: 99, salvage: true })).rejects.toThrow(
      /passes the end/,
    );
  },
);

it('walks each long file once, however its segments alternate with others, until it changes', async () => {
  const long = bytes(...Array(1200).fill(bytes(...frames)));
  const paths = ['x', 'y', 'z'].map((name) => join(folder, `${name}.mp3`));
  for (const path of paths) writeFileSync(path, long);
  const real = files();
  let bytesRead = 0;
  function open(path) {
    const source = real.open(path);
    return { ...source, read: (offset, length) => ((bytesRead += length), source.read(offset, length)) };
  }
  installPlatform({ files: { ...real, open } });
  onTestFinished(() => installPlatform({ files: real }));
  for (const start of [1200, 700, 1100, 900, 1000, 800])
    for (const path of paths) await readAudio(path, { start, end: start + 0.1 });
  expect(bytesRead).toBeLessThan(1.5 * paths.length * long.length);

  const moved = bytes(...frames.slice(3), long.subarray(0, -bytes(...frames.slice(3)).length));
  writeFileSync(paths[0], moved);
  expect(await readAudio(paths[0], { start: 600, end: 600.1 })).toEqual(
    await readAudio(moved, { start: 600, end: 600.1 }),
  );
});
