// Writes uncompressed zip files, always with the 64-bit extensions (PKWARE's APPNOTE, 4.3). An export can have a
// million members, and zip.js's writer holds about 14 kB for each until it ends.
import CRC32 from 'crc-32';
import { SonorantError } from '../../core/errors.js';
import { encodeUtf8 } from '../../core/text/text.js';

const SIGNATURE = {
  local: 0x04034b50,
  central: 0x02014b50,
  end: 0x06054b50,
  end64: 0x06064b50,
  locator: 0x07064b50,
};
/** The size of the ZIP64 end record, after its signature and this field. */
const END64_BYTES = 44;
const SEE_ZIP64 = 0xffffffff;
const ZIP64_EXTRA = 1;
const ZIP64_VERSION = 45;
const UTF8_FLAG = 0x800;
const STORED = 0;
const FIRST_OF_JANUARY_1980 = 0x21;

function crcOf(parts: Iterable<Uint8Array>): { crc: number; size: number } {
  let [crc, size] = [0, 0];
  for (const part of parts) [crc, size] = [CRC32.buf(part, crc) >>> 0, size + part.length];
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

/** An uncompressed zip with no dates, in chunks. Each member's `parts` are read twice, first for the CRC. */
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
      [2, UTF8_FLAG],
      [2, STORED],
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
    [8, END64_BYTES],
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
