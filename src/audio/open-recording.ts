// A recording's source, decoder and place in it, which can outlive one reader.
import { SonorantError } from '../core/errors.js';
import { memorySource, type ByteSource } from '../core/io/files.js';
import { files } from '../core/platform.js';
import type { AudioSource, Decoder } from './decoder.js';
import { openDecoder } from './open-decoder.js';
import { sampleRanges, type SampleRanges } from './sample-ranges.js';

/** A path, the bytes of a file, or random access to them. */
export type AudioInput = string | Uint8Array | ByteSource;

export interface OpenedAudio {
  readonly name: string;
  readonly decoder: Decoder;
  readonly ranges: SampleRanges;
  /** Call it once. */
  release(): void;
}

const MOST_PARKED = 2;
const PARKED_MILLISECONDS = 2000;

/**
 * A recording is kept open briefly if it is released partly read, or if its bytes were expensive to get.
 * Reading its segments in separate calls then opens and decodes it only once.
 */
const parked = new Map<string, { recording: OpenedAudio; close(): void; cancel(): void }>();

function unpark(key: string): { recording: OpenedAudio; close(): void } | undefined {
  const entry = parked.get(key);
  entry?.cancel();
  parked.delete(key);
  return entry;
}

function park(key: string, recording: OpenedAudio, close: () => void): void {
  unpark(key)?.close();
  if (parked.size === MOST_PARKED) unpark([...parked.keys()][0])?.close();
  const timer = setTimeout(() => unpark(key)?.close(), PARKED_MILLISECONDS);
  // Node's timers are objects, and would keep the process alive.
  if (typeof timer === 'object') timer.unref();
  parked.set(key, { recording, close, cancel: () => clearTimeout(timer) });
}

/** `keyOnRelease` gives the key to park the recording under, if it is worth keeping. */
async function openSource(
  source: AudioSource,
  npyRate?: number,
  keyOnRelease?: (recording: OpenedAudio) => string | undefined,
): Promise<OpenedAudio> {
  let decoder: Decoder;
  try {
    decoder = await openDecoder(source, npyRate);
  } catch (error) {
    source.close();
    throw error;
  }
  const ranges = sampleRanges(decoder);
  function close(): void {
    ranges.close();
    decoder.close?.();
    source.close();
  }
  const recording: OpenedAudio = {
    name: source.name,
    decoder,
    ranges,
    release() {
      const key = keyOnRelease?.(recording);
      if (key === undefined) close();
      else park(key, recording, close);
    },
  };
  return recording;
}

/** A recording whose bytes are costly to get, such as a command's output. `key` identifies those bytes. */
export async function openFetchedRecording(
  key: string,
  fetchBytes: () => Promise<ByteSource>,
  npyRate?: number,
): Promise<OpenedAudio> {
  return unpark(key)?.recording ?? openSource(await fetchBytes(), npyRate, () => key);
}

export async function openRecording(input: AudioInput, npyRate?: number): Promise<OpenedAudio> {
  if (typeof input === 'string') {
    const info = files().stat(input);
    // A pipe has no size, and cannot be opened a second time.
    if (!info?.size) return openSource(files().open(input), npyRate);
    const path = files().path.resolve(input);
    const key = JSON.stringify([input, path, info, npyRate]);
    const keyOnRelease = ({ ranges }: OpenedAudio): string | undefined =>
      ranges.isMidway() ? key : undefined;
    return unpark(key)?.recording ?? openSource({ ...files().open(input), path }, npyRate, keyOnRelease);
  }
  if (input instanceof Uint8Array) return openSource(memorySource(input, 'audio in memory'), npyRate);
  if (typeof input?.read === 'function') return openSource(input, npyRate);
  throw new SonorantError('bad-option', {
    problem: 'The audio is neither a path nor bytes.',
    remedy: 'Give a path or a Uint8Array; wrap an ArrayBuffer in `new Uint8Array()`.',
  });
}
