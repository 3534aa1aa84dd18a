// What each format provides, and the errors and byte helpers that the formats share.
import { SonorantError } from '../core/errors.js';
import type { ByteSource } from '../core/io/files.js';
import { counted, formatCount } from '../core/text/text.js';
import { HIGHEST_SAMPLE_RATE, MOST_CHANNELS } from './audio.js';

export interface AudioSource extends ByteSource {
  /** Absolute, if the bytes are a whole file that another program can open. */
  readonly path?: string;
}

/** Consecutive samples, the first of which is sample `start` of the recording. */
export interface Block {
  readonly start: number;
  readonly channels: Float32Array[];
}

export interface Decoder {
  readonly format: string;
  readonly sampleRate: number;
  readonly channelCount: number;
  /** Whether `blocks` can begin near `from`. If not, it begins at sample 0. */
  readonly seeks: boolean;
  /** Blocks without gaps, from sample `from` or earlier to the end. Throws on reaching any damage. */
  blocks(from: number): Generator<Block> | AsyncGenerator<Block>;
  /** Releases whatever is held outside `blocks`. */
  close?(): void;
}

/** Samples in a block, over all its channels, where the format leaves the choice to us. */
export const BLOCK_SAMPLES = 1 << 16;

export function damaged({ name }: { readonly name: string }, problem: string): SonorantError {
  return new SonorantError('bad-file', { where: name, problem, remedy: 'Replace the file.' });
}

export function damagedAt(source: ByteSource, sample: number, fault: string): SonorantError {
  return damaged(source, `${fault}, after ${counted(sample, 'sample')}.`);
}

export function cutShort(source: ByteSource, found: number, stated?: number): SonorantError {
  const extent =
    stated === undefined ? 'samples, with no proper ending' : `of ${formatCount(stated)} samples`;
  return damaged(source, `The audio ends after ${formatCount(found)} ${extent}.`);
}

export function checkLayout(source: ByteSource, sampleRate: number, channelCount: number): void {
  const refuse = (value: string, most: number): never => {
    throw damaged(source, `The header gives ${value}; the range is 1 to ${formatCount(most)}.`);
  };
  const within = (value: number, most: number): boolean =>
    Number.isInteger(value) && value >= 1 && value <= most;
  if (!within(sampleRate, HIGHEST_SAMPLE_RATE)) refuse(`a rate of ${sampleRate} Hz`, HIGHEST_SAMPLE_RATE);
  if (!within(channelCount, MOST_CHANNELS)) refuse(`${channelCount} channels`, MOST_CHANNELS);
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Up to `length` bytes: fewer at the end of the source. */
export function peek(source: ByteSource, offset: number, length: number): Uint8Array {
  const start = Math.min(offset, source.size);
  return source.read(start, Math.min(length, source.size - start));
}

/** A few bytes as text, such as a chunk's name. */
export function tagAt(bytes: Uint8Array, offset: number, length = 4): string {
  return String.fromCharCode(...bytes.subarray(offset, offset + length));
}
