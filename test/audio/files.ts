import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseMp3Frame } from '../../src/audio/formats/mp3/mp3-frames.js';
import { pageChecksum, pageSize } from '../../src/audio/formats/ogg/ogg-pages.js';
import { memorySource } from '../../src/core/io/files.js';

export const LOSSLESS = ['voice.wav', 'voice.flac', 'voice.aiff', 'voice.sph', 'voice.au'];
export const LOSSY = ['voice.ogg', 'voice.opus', 'voice.mp3', 'voice-ima.wav', 'voice-ms.wav'];

export const fixturePath = (name: string) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
export const fixture = (name: string) => readFileSync(fixturePath(name));

export const bytes = (...parts: (string | ArrayLike<number>)[]) =>
  Buffer.concat(
    parts.map((part) => (typeof part === 'string' ? Buffer.from(part, 'latin1') : Uint8Array.from(part))),
  );

export function uint(value: number, size: number, littleEndian = true) {
  const digits = Array.from({ length: size }, (_, i) => Math.floor(value / 256 ** i) % 256);
  return littleEndian ? digits : digits.reverse();
}

export const chunk = (name: string, body: ArrayLike<number>, size = body.length, littleEndian = true) =>
  bytes(name, uint(size, 4, littleEndian), body, body.length % 2 ? [0] : []);

export function formatChunk({
  codec = 1,
  channels = 1,
  bits = 16,
  rate = 8000,
  extension = [],
  littleEndian = true,
} = {}) {
  const frame = channels * Math.ceil(bits / 8);
  const fields = [
    [codec, 2],
    [channels, 2],
    [rate, 4],
    [rate * frame, 4],
    [frame, 2],
    [bits, 2],
  ];
  const body = bytes(...fields.map(([value, size]) => uint(value, size, littleEndian)), extension);
  return chunk('fmt ', body, body.length, littleEndian);
}

export const wave = (...chunks: Uint8Array[]) => chunk('RIFF', bytes('WAVE', ...chunks));

export function pagesOf(file: Uint8Array) {
  const pages: Uint8Array[] = [];
  for (let at = 0; at + 27 <= file.length; at += pages.at(-1).length)
    pages.push(file.subarray(at, at + pageSize(file.subarray(at))));
  return pages;
}

/** An Ogg file with each page changed in place by `change`, under a sound checksum. */
export function withPages(file: Uint8Array, change: (page: Buffer, index: number, count: number) => void) {
  const copy = bytes(file);
  pagesOf(copy).forEach((page: Buffer, index, { length }) => {
    change(page, index, length);
    page.writeInt32LE(pageChecksum(page), 22);
  });
  return copy;
}

/** The first is the encoder's note, if there is one. */
export function mp3FramesOf(file: Uint8Array) {
  const frames: Uint8Array[] = [];
  for (let at = file.indexOf(0xff); parseMp3Frame(file, at); at += frames.at(-1).length)
    frames.push(file.subarray(at, at + parseMp3Frame(file, at).size));
  return frames;
}

/** A source that counts the bytes read from it. */
export function countingSource(file: Uint8Array) {
  const inner = memorySource(file, 'counted');
  const source = {
    ...inner,
    bytesRead: 0,
    read(offset: number, length: number) {
      source.bytesRead += length;
      return inner.read(offset, length);
    },
  };
  return source;
}
