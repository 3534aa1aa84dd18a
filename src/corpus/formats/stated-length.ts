// What the header of a WAV or FLAC file says, which is read at once and with no decoding.
import { peek, tagAt, viewOf } from '../../audio/decoder.js';
import { SonorantError } from '../../core/errors.js';
import type { ByteSource } from '../../core/io/files.js';
import { files, withFile } from '../../core/platform.js';

export interface RecordingLength {
  readonly seconds: number;
  readonly channels: number;
  /** Whether it is 16-bit PCM WAV with true sizes, which is all that Kaldi reads. */
  readonly isPlainWav?: boolean;
}

const MOST_CHUNKS = 64;
const PCM = 1;

function ofWav(source: ByteSource): RecordingLength | undefined {
  const format = viewOf(source.read(20, 16));
  const [channels, rate, frameBytes] = [
    format.getUint16(2, true),
    format.getUint32(4, true),
    format.getUint16(12, true),
  ];
  if (format.getUint16(0, true) !== PCM || frameBytes === 0 || rate === 0) return undefined;
  for (let at = 12, count = 0; count < MOST_CHUNKS; count++) {
    const chunk = source.read(at, 8);
    const size = viewOf(chunk).getUint32(4, true);
    at += 8;
    if (tagAt(chunk, 0) !== 'data') at += size + (size % 2);
    else if (size === 0 || at + size > source.size) return undefined;
    else {
      const seconds = Math.floor(size / frameBytes) / rate;
      return { seconds, channels, isPlainWav: format.getUint16(14, true) === 16 };
    }
  }
  return undefined;
}

/** From byte 18: 20 bits of rate, 3 of channels less one, 5 of depth and 36 of samples (RFC 9639, 8.2). */
function ofFlac(source: ByteSource): RecordingLength | undefined {
  const bits = viewOf(source.read(18, 8)).getBigUint64(0);
  const [rate, channels, samples] = [bits >> 44n, ((bits >> 41n) & 7n) + 1n, BigInt.asUintN(36, bits)].map(
    Number,
  );
  return rate > 0 && samples > 0 ? { seconds: samples / rate, channels } : undefined;
}

/** Undefined for any other file, and for one whose header cannot be read or believed. */
export function statedLength(path: string): RecordingLength | undefined {
  try {
    if (files().stat(path)?.kind !== 'file') return undefined;
    return withFile(path, (source) => {
      const head = tagAt(peek(source, 0, 16), 0, 16);
      if (/^RIFF.{4}WAVEfmt /s.test(head)) return ofWav(source);
      return head.startsWith('fLaC') ? ofFlac(source) : undefined;
    });
  } catch (error) {
    if (error instanceof SonorantError) return undefined;
    throw error;
  }
}
