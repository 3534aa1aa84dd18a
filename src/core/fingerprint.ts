import { sha256 } from '@noble/hashes/sha2.js';
import { yieldToEvents } from './work/executor.js';
import type { ByteSource } from './io/files.js';
import { platform, type Hasher } from './platform.js';
import { reusable } from './arrays/reusable.js';
import { bytesOf, dtypeOf, isTypedArray, type Dtype, type TypedArray } from './arrays/tensor.js';
import { compareText, encodeUtf8 } from './text/text.js';

const CHUNK_BYTES = 1 << 20;
const takeChunk = reusable(Uint8Array);

export function createSha256(): Hasher {
  return platform().createSha256?.() ?? sha256.create();
}

export function hexDigest(hasher: Hasher): string {
  return Array.from(hasher.digest(), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** The SHA-256 of a source's bytes, as `sha256sum` prints it. */
export function checksumOf(source: ByteSource): string {
  const hasher = createSha256();
  for (let at = 0; at < source.size; at += CHUNK_BYTES) {
    hasher.update(source.read(at, Math.min(CHUNK_BYTES, source.size - at), takeChunk));
  }
  return hexDigest(hasher);
}

/** The same checksum, letting timers and Ctrl-C through on the way. */
export async function checksumInTurns(source: ByteSource): Promise<string> {
  const hasher = createSha256();
  for (let at = 0; at < source.size; at += CHUNK_BYTES) {
    hasher.update(source.read(at, Math.min(CHUNK_BYTES, source.size - at), takeChunk));
    await yieldToEvents();
  }
  return hexDigest(hasher);
}

/** An array too large to hold. It has the fingerprint of its blocks, joined. */
export class ArrayInBlocks {
  constructor(
    readonly dtype: Dtype,
    readonly length: number,
    readonly blocks: Iterable<TypedArray>,
  ) {}
}

/** 32 hex digits that identify plain data. The order of keys, and keys set to undefined, do not count. */
export function fingerprint(value: unknown): string {
  const hasher = createSha256();
  let pending = '';

  function visit(item: unknown): void {
    if (isTypedArray(item)) {
      visit(new ArrayInBlocks(dtypeOf(item), item.length, [item]));
    } else if (item instanceof ArrayInBlocks) {
      hasher.update(encodeUtf8(`${pending}<${item.dtype} ${item.length}>`));
      for (const block of item.blocks) hasher.update(bytesOf(block));
      pending = '';
    } else if (Array.isArray(item)) {
      pending += '[';
      item.forEach(visit);
      pending += ']';
    } else if (typeof item === 'object' && item !== null) {
      pending += '{';
      for (const [key, entry] of Object.entries(item).sort(([a], [b]) => compareText(a, b))) {
        if (entry !== undefined) [key, entry].forEach(visit);
      }
      pending += '}';
    } else {
      pending += `${typeof item === 'string' ? JSON.stringify(item) : String(item)},`;
    }
    if (pending.length > CHUNK_BYTES) {
      hasher.update(encodeUtf8(pending));
      pending = '';
    }
  }

  visit(value);
  hasher.update(encodeUtf8(pending));
  return hexDigest(hasher).slice(0, 32);
}
