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

/** How to decode a recording. */
export interface Decoding {
  /** The rate of a `.npy` waveform, which states none. Files that state their rate ignore it. */
  readonly npyRate?: number;
  /** Reads what is left of a damaged file, with a warning. Silence stands for what is lost inside it. */
  readonly salvage?: boolean;
}

const MOST_PARKED = 2;
const PARKED_MILLISECONDS = 2000;
/** Over all files. At one for ten seconds, this covers 700 hours. */
const MOST_PLACES = 1 << 18;
const MOST_FILES_WITH_PLACES = 4096;

/** The places that seeks have found in each version of a file, the least recently used first. */
const knownPlaces = new Map<string, object[]>();

function rememberPlaces(key: string, places: object[]): void {
  knownPlaces.delete(key);
  knownPlaces.set(key, places);
  let total = 0;
  for (const { length } of knownPlaces.values()) total += length;
  for (const [oldest, { length }] of knownPlaces) {
    if (oldest === key || (total <= MOST_PLACES && knownPlaces.size <= MOST_FILES_WITH_PLACES)) break;
    knownPlaces.delete(oldest);
    total -= length;
  }
}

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

/** Where the bytes come from, if they can be had again. */
interface Origin {
  /** Identifies them and their decoding. */
  readonly key?: string;
  readonly path?: string;
}

async function openSource(
  bytes: ByteSource,
  { npyRate, salvage }: Decoding,
  { key, path }: Origin = {},
): Promise<OpenedAudio> {
  // A command's output may differ from one run to the next, so only a file's places are remembered.
  const places = (key && knownPlaces.get(key)) || [];
  const { name, size } = bytes;
  const source: AudioSource = {
    name,
    size,
    read: (offset, length) => bytes.read(offset, length),
    close: () => bytes.close(),
    path,
    salvage,
    places,
  };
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
      if (key && path && places.length > 0) rememberPlaces(key, places);
      if (key && (path === undefined || ranges.isMidway())) park(key, recording, close);
      else close();
    },
  };
  return recording;
}

/** A recording whose bytes are costly to get, such as a command's output. `key` identifies those bytes. */
export async function openFetchedRecording(
  key: string,
  fetchBytes: () => Promise<ByteSource>,
  decoding: Decoding,
): Promise<OpenedAudio> {
  return unpark(key)?.recording ?? openSource(await fetchBytes(), decoding, { key });
}

export async function openRecording(input: AudioInput, decoding: Decoding = {}): Promise<OpenedAudio> {
  if (typeof input === 'string') {
    const info = files().stat(input);
    // A pipe has no size, and cannot be opened a second time.
    if (!info?.size) return openSource(files().open(input), decoding);
    const path = files().path.resolve(input);
    const key = JSON.stringify([input, path, info, decoding.npyRate, decoding.salvage]);
    return unpark(key)?.recording ?? openSource(files().open(input), decoding, { key, path });
  }
  if (input instanceof Uint8Array) return openSource(memorySource(input, 'audio in memory'), decoding);
  if (typeof input?.read === 'function') return openSource(input, decoding);
  throw new SonorantError('bad-option', {
    problem: 'The audio is neither a path nor bytes.',
    remedy: 'Give a path or a Uint8Array; wrap an ArrayBuffer in `new Uint8Array()`.',
  });
}
