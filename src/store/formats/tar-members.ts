// The files of a tar (POSIX ustar and pax, and GNU) as ranges of it, so that none is held in memory.
import { sliceSource, type ByteSource } from '../../core/io/files.js';
import { decodeUtf8, formatCount } from '../../core/text/text.js';
import { damagedArchive } from './archive.js';

export interface TarMember {
  readonly name: string;
  /** Undefined for a link, device or other thing that is neither a file nor a folder. */
  readonly contents?: ByteSource;
}

const BLOCK = 512;
const MOST_EXTENSION_BYTES = 1 << 20;

function textIn(bytes: Uint8Array): string {
  const end = bytes.indexOf(0);
  return decodeUtf8(end < 0 ? bytes : bytes.subarray(0, end));
}

/** Octal digits, or after a high bit a big-endian number. */
function numberIn(field: Uint8Array): number {
  if (field[0] === 0x80) return field.subarray(1).reduce((sum, byte) => 256 * sum + byte, 0);
  return parseInt(textIn(field), 8);
}

function hasChecksum(header: Uint8Array): boolean {
  const sum = header.reduce((total, byte, i) => total + (i >= 148 && i < 156 ? 0x20 : byte), 0);
  return sum === numberIn(header.subarray(148, 156));
}

export function isTar(source: ByteSource): boolean {
  return source.size >= BLOCK && hasChecksum(source.read(0, BLOCK));
}

/** Records of the form `LENGTH KEY=VALUE\n`, where the length counts them whole. */
function readPax(bytes: Uint8Array, into: Map<string, string>): void {
  for (
    let at = 0, length = 0;
    (length = parseInt(decodeUtf8(bytes.subarray(at, at + 8)), 10)) > 0;
    at += length
  ) {
    const [, key, value] = /^\d+ ([^=]+)=([^]*)\n$/.exec(decodeUtf8(bytes.subarray(at, at + length))) ?? [];
    if (key) into.set(key, value);
  }
}

export function* tarMembers(source: ByteSource): Generator<TarMember> {
  const extended = new Map<string, string>();
  for (let at = 0; ;) {
    const header = source.read(at, BLOCK);
    if (header.every((byte) => byte === 0)) {
      // Tars that were joined with `cat` go on after their padding.
      if ((at += BLOCK) + BLOCK > source.size) return;
      continue;
    }
    const type = String.fromCharCode(header[156]);
    const isExtension = 'xgLK'.includes(type);
    const size = Number(
      (isExtension ? undefined : extended.get('size')) ?? numberIn(header.subarray(124, 136)),
    );
    if (!hasChecksum(header) || (isExtension && size > MOST_EXTENSION_BYTES)) {
      throw damagedArchive(source.name, `The tar header at byte ${formatCount(at)} is damaged.`);
    }
    const prefix = textIn(header.subarray(257, 263)) === 'ustar' ? textIn(header.subarray(345, 500)) : '';
    const name = extended.get('path') ?? (prefix && `${prefix}/`) + textIn(header.subarray(0, 100));
    const contents = sliceSource(source, at + BLOCK, size, `${source.name}: ${name}`);
    at += BLOCK + BLOCK * Math.ceil(size / BLOCK);
    if (type === 'x') readPax(contents.read(0, size), extended);
    if (type === 'L') extended.set('path', textIn(contents.read(0, size)));
    if (isExtension) continue;
    extended.clear();
    if (type !== '5') yield { name, contents: '07\0'.includes(type) ? contents : undefined };
  }
}
