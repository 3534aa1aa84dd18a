import { execFileSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { encodeWav } from '../../src/audio/encode-wav.js';
import { openWavStream } from '../../src/audio/formats/wav-stream.js';
import { describeWith } from '../support/needs.js';

const ramp = Float32Array.from({ length: 101 }, (_, i) => (i - 50) / 64);
const wavOf = (options = {}, sampleRate = 8000) =>
  Buffer.from(encodeWav({ sampleRate, channels: [ramp] }, options));

async function read(bytes: Uint8Array, size = 7) {
  async function* chunks() {
    for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
  }
  const { samples, ...layout } = await openWavStream(chunks(), 'the pipe');
  const all = [];
  for await (const part of samples) all.push(...part);
  return { ...layout, all };
}

function withSizes(riff: number, data: number, ...after: Uint8Array[]) {
  const bytes = Buffer.concat([wavOf(), ...after]);
  bytes.writeUInt32LE(riff, 4);
  bytes.writeUInt32LE(data, 40);
  return bytes;
}

describe('a WAV stream', () => {
  const list = Buffer.from('LIST\x04\0\0\0INFO');

  it.each([
    ["arecord's sizes", withSizes(0x80000024, 0x80000000)],
    ['sizes of 0', withSizes(0, 0)],
    ['a size that proves too small', withSizes(36 + 100, 100)],
    ['a size that is never reached', withSizes(36 + 9000, 9000, Buffer.of(1))],
    ['a chunk after the audio', withSizes(36 + 202 + 12, 202, list)],
    ['a chunk that the RIFF size leaves out', withSizes(36 + 202, 202, list)],
    ['a tag after the file', Buffer.concat([wavOf(), Buffer.from('ID3\x04\0\0\0\0\0\0')])],
  ])('gives just the samples with %s', async (_, bytes) => {
    for (const size of [1, 7, 1000])
      expect(await read(bytes, size)).toEqual({ sampleRate: 8000, channelCount: 1, all: [...ramp] });
  });

  it('joins files that follow one another, unless their rates differ', async () => {
    const files = ['int24', 'float32', 'int16'].map((encoding) => wavOf({ encoding }));
    expect((await read(Buffer.concat(files))).all).toEqual([...ramp, ...ramp, ...ramp]);
    await expect(read(Buffer.concat([wavOf(), wavOf({}, 16000)]))).rejects.toThrow(/another rate/);
  });

  it('names what is wrong with a header', async () => {
    await expect(read(new Uint8Array())).rejects.toThrow(/^the pipe: It is empty/);
    await expect(read(Buffer.from('fLaC and so on'))).rejects.toThrow(/WAV header.*ffmpeg/);
    await expect(read(wavOf().subarray(0, 30))).rejects.toThrow(/cut short/);
    await expect(read(wavOf().fill(0x11, 20, 21))).rejects.toThrow(/compressed/);
  });
});

describeWith(['ffmpeg', 'sox'], 'WAV streams of other programs', () => {
  const raw = Buffer.from(ramp.buffer);
  it.each([
    'ffmpeg -v error -f f32le -ar 8000 -i - -c:a pcm_u8 -f wav -',
    'ffmpeg -v error -f f32le -ar 8000 -i - -c:a pcm_s24le -rf64 always -f wav -',
    'sox -V1 -D -t f32 -r 8000 -c 1 - -b 16 -B -t wav -',
  ])('reads %s', async (line) => {
    const [program, ...args] = line.split(' ');
    expect((await read(execFileSync(program, args, { input: raw }))).all).toEqual([...ramp]);
  });
});
