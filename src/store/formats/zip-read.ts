// The members of a zip file. zip.js reads the directory. The data is read here as a range of the file, because
// arrays need random access, and zip.js's streams take about a millisecond for each member.
import type { Entry } from '@zip.js/zip.js';
import CRC32 from 'crc-32';
import { messageOf, SonorantError } from '../../core/errors.js';
import { sliceSource, type ByteSource } from '../../core/io/files.js';
import { decodeUtf8 } from '../../core/text/text.js';
import { damagedArchive, viewOf, type ArchiveContext } from './archive.js';
import { chunksOf, inflate } from './inflate.js';

export interface ZipMember {
  readonly name: string;
  /** Its contents, checked against their CRC. The caller closes the result. */
  open(context: ArchiveContext): Promise<ByteSource>;
}

const METHOD = { stored: 0, deflated: 8 };
/** The bytes of a member's two headers, before its name (PKWARE's APPNOTE, 4.3.7 and 4.3.12). */
const HEADER_BYTES = { local: 30, central: 46 };

/** A zip file begins with its first member, or if it is empty with its end record. */
export function isZip(source: ByteSource): boolean {
  return source.size >= 4 && ['PK\x03\x04', 'PK\x05\x06'].includes(decodeUtf8(source.read(0, 4)));
}

async function openMember(source: ByteSource, entry: Entry, context: ArchiveContext): Promise<ByteSource> {
  const { filename, offset, compressionMethod } = entry;
  const where = `${source.name}: ${filename}`;
  if (entry.encrypted || !Object.values(METHOD).includes(compressionMethod)) {
    throw new SonorantError('unsupported', {
      where,
      problem: 'It is encrypted, or compressed by another method than deflate.',
      remedy: 'Save it with numpy.savez or numpy.savez_compressed.',
    });
  }
  const header = viewOf(source.read(offset, HEADER_BYTES.local));
  const name = source.read(offset + HEADER_BYTES.local, header.getUint16(26, true));
  const start = offset + HEADER_BYTES.local + name.length + header.getUint16(28, true);
  const packed = sliceSource(source, start, entry.compressedSize, where);
  const contents =
    compressionMethod === METHOD.stored
      ? packed
      : await inflate(packed, 'deflate-raw', context, entry.uncompressedSize);
  let crc = 0;
  for (const chunk of chunksOf(contents)) crc = CRC32.buf(chunk, crc);
  if (String(name) === String(entry.rawFilename) && crc >>> 0 === entry.crc32) return contents;
  contents.close();
  throw damagedArchive(where, 'It does not match its name and checksum in the zip directory.');
}

export async function* zipMembers(source: ByteSource): AsyncGenerator<ZipMember> {
  const { Reader, ZipReader } = await import('@zip.js/zip.js/lib/zip-core-custom.js');
  const reader = new Reader(source);
  reader.size = source.size;
  reader.readUint8Array = (at, length) =>
    Promise.resolve(source.read(at, Math.min(length, source.size - at)));
  // Names become ids and never paths, so `../a` is as good as any other.
  const zip = new ZipReader(reader, { filenameValidation: 'tolerant' });
  let [dataBytes, directoryBytes] = [0, 0];
  try {
    for await (const entry of zip.getEntriesGenerator()) {
      // Overlapping members would let a small file claim any amount of data.
      if ((dataBytes += entry.compressedSize) > source.size) throw new Error('Members overlap');
      const { rawFilename, rawExtraField, rawComment } = entry;
      directoryBytes += HEADER_BYTES.central + rawFilename.length + rawExtraField.length + rawComment.length;
      yield { name: entry.filename, open: (context) => openMember(source, entry, context) };
    }
    // zip.js stops at the stated number of members, so too low a number would silently lose the rest.
    if (directoryBytes !== zip.directoryLength) throw new Error('Wrong number of members');
  } catch (error) {
    if (error instanceof SonorantError) throw error;
    throw damagedArchive(source.name, `The zip file is damaged or cut short (${messageOf(error)}).`);
  }
}
