// Zip files by random access, with the 64-bit extensions that arrays past 4 GB need (PKWARE's APPNOTE, 4.3).
import { crc32 } from '../../core/io/crc32.js';
import { SonorantError } from '../../core/errors.js';
import { sliceSource, type ByteSource } from '../../core/io/files.js';
import { decodeUtf8, encodeUtf8 } from '../../core/text/text.js';
import { damagedArchive, viewOf, type ArchiveContext } from './archive.js';
import { chunksOf, inflate } from './inflate.js';

export interface ZipMember {
  readonly name: string;
  /** Its contents, checked against their CRC. The caller closes the result. */
  open(context: ArchiveContext): Promise<ByteSource>;
}

const SIGNATURE = {
  local: 0x04034b50,
  central: 0x02014b50,
  end: 0x06054b50,
  end64: 0x06064b50,
  locator: 0x07064b50,
};
const BYTES = { local: 30, central: 46, end: 22, end64: 56, locator: 20 };
const SEE_ZIP64 = 0xffffffff;
const ZIP64_EXTRA = 1;
const ZIP64_VERSION = 45;
const FLAG = { encrypted: 1, utf8: 0x800 };
const METHOD = { stored: 0, deflated: 8 };
const FIRST_OF_JANUARY_1980 = 0x21;

const uint64At = (view: DataView, at: number): number => Number(view.getBigUint64(at, true));

export function isZip(source: ByteSource): boolean {
  return (
    source.size >= 4 &&
    [SIGNATURE.local, SIGNATURE.end].includes(viewOf(source.read(0, 4)).getUint32(0, true))
  );
}

function recordAt(source: ByteSource, offset: number, kind: keyof typeof BYTES): DataView {
  const view = viewOf(source.read(offset, BYTES[kind]));
  if (view.getUint32(0, true) === SIGNATURE[kind]) return view;
  throw damagedArchive(source.name, 'The zip directory is damaged.');
}

function findDirectory(source: ByteSource): { start: number; size: number } {
  const tailStart = Math.max(0, source.size - BYTES.end - BYTES.locator - 0xffff);
  const tail = viewOf(source.read(tailStart, source.size - tailStart));
  let at = tail.byteLength - BYTES.end;
  while (at >= 0 && tail.getUint32(at, true) !== SIGNATURE.end) at--;
  if (at < 0) throw damagedArchive(source.name, 'The zip file is cut short: it has no directory.');
  if (at < BYTES.locator || tail.getUint32(at - BYTES.locator, true) !== SIGNATURE.locator) {
    return { size: tail.getUint32(at + 12, true), start: tail.getUint32(at + 16, true) };
  }
  const end = recordAt(source, uint64At(tail, at - BYTES.locator + 8), 'end64');
  return { size: uint64At(end, 40), start: uint64At(end, 48) };
}

/** Replaces each field that overflowed with the next value of the ZIP64 extra field. */
function widen(fields: number[], extra: DataView): number[] {
  let at = 0;
  while (at + 4 <= extra.byteLength && extra.getUint16(at, true) !== ZIP64_EXTRA)
    at += 4 + extra.getUint16(at + 2, true);
  at -= 4;
  return fields.map((field) =>
    field === SEE_ZIP64 && (at += 8) + 8 <= extra.byteLength ? uint64At(extra, at) : field,
  );
}

export function* zipMembers(source: ByteSource): Generator<ZipMember> {
  const { start, size: directorySize } = findDirectory(source);
  let packedTotal = 0;
  for (let at = start; at < start + directorySize;) {
    const record = recordAt(source, at, 'central');
    const [flags, method, nameBytes, extraBytes, commentBytes] = [8, 10, 28, 30, 32].map((i) =>
      record.getUint16(i, true),
    );
    const name = decodeUtf8(source.read(at + BYTES.central, nameBytes));
    const extra = viewOf(source.read(at + BYTES.central + nameBytes, extraBytes));
    const [size, packedSize, offset] = widen(
      [24, 20, 42].map((i) => record.getUint32(i, true)),
      extra,
    );
    at += BYTES.central + nameBytes + extraBytes + commentBytes;
    // Members that overlap would let a small file pose as any amount of data.
    if ((packedTotal += packedSize) > start)
      throw damagedArchive(source.name, 'The zip directory is damaged.');
    const where = `${source.name}: ${name}`;

    async function open(context: ArchiveContext): Promise<ByteSource> {
      if (flags & FLAG.encrypted || (method !== METHOD.stored && method !== METHOD.deflated)) {
        throw new SonorantError('unsupported', {
          where,
          problem: 'It is encrypted, or compressed by another method than deflate.',
          remedy: 'Save it with numpy.savez or numpy.savez_compressed.',
        });
      }
      const local = recordAt(source, offset, 'local');
      const dataStart = offset + BYTES.local + local.getUint16(26, true) + local.getUint16(28, true);
      const packed = sliceSource(source, dataStart, packedSize, where);
      const contents =
        method === METHOD.stored ? packed : await inflate(packed, 'deflate-raw', context, size);
      const localName = decodeUtf8(source.read(offset + BYTES.local, local.getUint16(26, true)));
      if (localName === name && crcOf(chunksOf(contents)).crc === record.getUint32(16, true)) return contents;
      contents.close();
      throw damagedArchive(where, 'It does not match its name and checksum in the zip directory.');
    }
    yield { name, open };
  }
}

function crcOf(parts: Iterable<Uint8Array>): { crc: number; size: number } {
  let [crc, size] = [0, 0];
  for (const part of parts) [crc, size] = [crc32(part, crc), size + part.length];
  return { crc, size };
}

/** Little-endian fields, each a width in bytes and a value, or bytes as they are. */
function pack(...fields: ([width: number, value: number] | Uint8Array)[]): Uint8Array {
  const bytes: number[] = [];
  for (const field of fields) {
    if (field instanceof Uint8Array) field.forEach((byte) => bytes.push(byte));
    else for (let i = 0; i < field[0]; i++) bytes.push(Math.floor(field[1] / 256 ** i) % 256);
  }
  return Uint8Array.from(bytes);
}

/** An uncompressed zip with no dates, as a stream. Each member's `parts` are drawn twice, first for the CRC. */
export function* encodeZip(
  members: Iterable<{ name: string; parts: () => Iterable<Uint8Array> }>,
): Generator<Uint8Array> {
  const directory: Uint8Array[] = [];
  let offset = 0;
  for (const member of members) {
    const name = encodeUtf8(member.name);
    if (name.length > 0xffff) {
      const problem = 'The id is too long for a zip file.';
      throw new SonorantError('limit', {
        where: `${member.name.slice(0, 40)}…`,
        problem,
        remedy: 'Use another format.',
      });
    }
    const { crc, size } = crcOf(member.parts());
    const shared = pack(
      [2, ZIP64_VERSION],
      [2, FLAG.utf8],
      [2, METHOD.stored],
      [2, 0],
      [2, FIRST_OF_JANUARY_1980],
      [4, crc],
      [4, SEE_ZIP64],
      [4, SEE_ZIP64],
      [2, name.length],
    );
    const sizes = pack([8, size], [8, size]);
    const localExtra = pack([2, ZIP64_EXTRA], [2, 16], sizes);
    const centralExtra = pack([2, ZIP64_EXTRA], [2, 24], sizes, [8, offset]);
    const local = pack([4, SIGNATURE.local], shared, [2, localExtra.length], name, localExtra);
    // The ten zero bytes say: no comment, the first disk, no attributes.
    directory.push(
      pack(
        [4, SIGNATURE.central],
        [2, ZIP64_VERSION],
        shared,
        [2, centralExtra.length],
        [10, 0],
        [4, SEE_ZIP64],
        name,
        centralExtra,
      ),
    );
    yield local;
    yield* member.parts();
    offset += local.length + size;
  }
  yield* directory;
  const count = directory.length;
  const size = directory.reduce((sum, record) => sum + record.length, 0);
  const versions = pack([2, ZIP64_VERSION], [2, ZIP64_VERSION]);
  yield pack(
    [4, SIGNATURE.end64],
    [8, BYTES.end64 - 12],
    versions,
    [8, 0],
    [8, count],
    [8, count],
    [8, size],
    [8, offset],
  );
  yield pack([4, SIGNATURE.locator], [4, 0], [8, offset + size], [4, 1]);
  const [shortCount, shortSize, shortOffset] = [
    Math.min(count, 0xffff),
    Math.min(size, SEE_ZIP64),
    Math.min(offset, SEE_ZIP64),
  ];
  yield pack(
    [4, SIGNATURE.end],
    [4, 0],
    [2, shortCount],
    [2, shortCount],
    [4, shortSize],
    [4, shortOffset],
    [2, 0],
  );
}
