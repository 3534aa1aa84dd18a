// What each format provides, and the errors and byte helpers that the formats share.
import { SonorantError } from '../core/errors.js';
import type { ByteSource } from '../core/io/files.js';
import { counted, formatCount } from '../core/text/text.js';
import { HIGHEST_SAMPLE_RATE, MOST_CHANNELS } from './audio.js';
import type { AudioWarning } from './warnings.js';

export interface AudioSource extends ByteSource {
  /** Absolute, if the bytes are a whole file that another program can open. */
  readonly path?: string;
  /** Whether to read on past damage. */
  readonly salvage?: boolean;
  /** Places that earlier seeks found in these bytes, in order, for the decoder to use and add to. */
  readonly places: object[];
}

/** Consecutive samples, the first of which is sample `start` of the recording. */
export interface Block {
  readonly start: number;
  readonly channels: Float32Array[];
  /** For whoever reads these samples or, if there are none, reads on past this place. */
  readonly warning?: AudioWarning;
}

export interface Decoder {
  readonly format: string;
  readonly sampleRate: number;
  readonly channelCount: number;
  /** About how many samples it could decode in the time of a seek. Infinity if `blocks` always begins at 0. */
  readonly seekCost: number;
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

/** Damage that leaves other samples readable. */
export function salvageable(source: AudioSource, problem: string, reason?: string): SonorantError {
  if (source.salvage) return damaged(source, problem);
  const remedy = 'Replace the file, or pass `salvage` to read what is left.';
  return new SonorantError('bad-file', { where: source.name, problem, remedy, reason });
}

export function damagedAt(source: AudioSource, sample: number, fault: string): SonorantError {
  return salvageable(source, `${fault}, after ${counted(sample, 'sample')}.`);
}

export function cutShort(source: AudioSource, found: number, stated?: number): SonorantError {
  const extent =
    stated === undefined ? 'samples, with no proper ending' : `of ${formatCount(stated)} samples`;
  return salvageable(source, `The audio ends after ${formatCount(found)} ${extent}.`);
}

/** A sound file that only another program can decode. */
export function unsupported(
  { name }: ByteSource,
  problem: string,
  remedy = 'Convert it with `ffmpeg -i FILE out.flac`.',
): SonorantError {
  return new SonorantError('unsupported', { where: name, problem, remedy });
}

export const endOf = (block: Block): number => block.start + block.channels[0].length;

export function emptyBlock(start: number, warning?: AudioWarning): Block {
  return { start, channels: [new Float32Array(0)], warning };
}

/** Marks a place where samples may be missing. */
export function doubtAt(sample: number, sign: string): Block {
  const problem = `${sign}, so audio may be missing after ${counted(sample, 'sample')}.`;
  return emptyBlock(sample, { kind: 'incomplete', problem });
}

/** Throws `error`, or when salvaging gives silence from `start` to `end`, so that later samples keep their times. */
export function* lostSamples(
  source: AudioSource,
  error: SonorantError,
  start: number,
  end: number,
  channelCount: number,
): Generator<Block> {
  if (!source.salvage) throw error;
  const warning: AudioWarning = { kind: 'salvaged', problem: `${error.problem} The rest was salvaged.` };
  if (start === end) yield emptyBlock(start, warning);
  for (let at = start; at < end; at += BLOCK_SAMPLES) {
    const silence = new Float32Array(Math.min(BLOCK_SAMPLES, end - at));
    yield { start: at, channels: Array<Float32Array>(channelCount).fill(silence), warning };
  }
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
