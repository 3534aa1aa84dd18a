// Kaldi tables: an archive (ark) of `key object` pairs, and a script (scp) of `key file:offset` lines.
import { SonorantError } from '../../core/errors.js';
import { sliceSource, type ByteSource } from '../../core/io/files.js';
import { files } from '../../core/platform.js';
import type { RangedArray } from '../../core/io/ranged-array.js';
import { ARRAY_OF, bytesOf } from '../../core/arrays/tensor.js';
import { numberedLines, type TextSource } from '../../core/io/text-file.js';
import { decodeUtf8, formatCount } from '../../core/text/text.js';
import { damagedArchive, type ArchiveEntry } from './archive.js';
import { unescapeId } from './escape-id.js';
import { readKaldiBinary, type KaldiObject } from './kaldi-binary.js';
import { readKaldiText } from './kaldi-text.js';

const KEY_WINDOW_BYTES = 4096;
const MOST_OPEN_ARCHIVES = 16;
const SPACE = 0x20;

function readObject(whole: ByteSource, at: number, where: string): KaldiObject {
  const source = sliceSource(whole, 0, whole.size, where);
  const isBinary = at + 2 <= source.size && decodeUtf8(source.read(at, 2)) === '\0B';
  return isBinary ? readKaldiBinary(source, at + 2) : readKaldiText(source, at);
}

const isBlank = (byte: number): boolean => byte === SPACE || (byte >= 0x09 && byte <= 0x0d);

export function* readArk(source: ByteSource): Generator<ArchiveEntry> {
  const hasMark = source.size >= 3 && decodeUtf8(source.read(0, 3)) === '\uFEFF';
  for (let at = hasMark ? 3 : 0; at < source.size;) {
    const window = source.read(at, Math.min(KEY_WINDOW_BYTES, source.size - at));
    const start = window.findIndex((byte) => !isBlank(byte));
    if (start !== 0) {
      at += start < 0 ? window.length : start;
      continue;
    }
    const length = window.findIndex((byte) => byte <= SPACE);
    if (!isBlank(window[length]))
      throw damagedArchive(source.name, `There is no Kaldi key at byte ${formatCount(at)}.`);
    const key = decodeUtf8(window.subarray(0, length));
    const where = `${source.name}: ${key}`;
    // The end of a line stays, since it is all that an empty vector of integers has.
    const { array, end } = readObject(
      source,
      at + length + Number([SPACE, 0x09].includes(window[length])),
      where,
    );
    yield { id: unescapeId(key, 'kaldi'), where, open: () => array };
    at = end;
  }
}

/** The part that `[first:last]` or `[first:last,first:last]` names, both ends included. */
function partOf(array: RangedArray, range: string, where: string): RangedArray {
  const [rowPart = '', colPart = ''] = range.split(',');
  const [rows, cols = 1] = array.shape;
  const bounds = (part: string, size: number, slack: number): number[] => {
    if (part === '' || part === ':') return [0, size];
    const [first, last] = /^\d+:\d+$/.test(part) ? part.split(':').map(Number) : [];
    if (first <= last && first < size && last < size + slack) return [first, Math.min(last + 1, size)];
    throw damagedArchive(where, `The range [${range}] is not within ${array.shape.join(' × ')}.`);
  };
  // As in Kaldi, a range of rows may overrun by three, since segment times are rounded.
  const [top, bottom] = bounds(rowPart, rows, 3);
  const [left, right] = bounds(colPart, cols, 0);
  const Type = ARRAY_OF[array.dtype];
  const width = Type.BYTES_PER_ELEMENT;
  return {
    dtype: array.dtype,
    shape: [bottom - top, right - left].slice(0, array.shape.length),
    read(start, end) {
      const all = array.read(top + start, top + end);
      if (right - left === cols) return all;
      const part = new Type((end - start) * (right - left));
      const [from, to] = [bytesOf(all), bytesOf(part)];
      for (let row = 0; row < end - start; row++) {
        to.set(
          from.subarray((row * cols + left) * width, (row * cols + right) * width),
          row * (right - left) * width,
        );
      }
      return part;
    },
  };
}

/** Looks where Kaldi would, from the working folder, then from the script's folder and those above, then beside it. */
function findArchive(named: string, script: string, where: string): string {
  const { path } = files();
  const folder = path.dirname(script);
  const bases = ['.', ...['.', '..', '../..', '../../..'].map((up) => path.join(folder, up))];
  const candidates = [
    ...bases.map((base) => path.resolve(base, named)),
    path.join(folder, path.basename(named)),
  ];
  const found = named.includes('\0')
    ? undefined
    : candidates.find((candidate) => files().stat(candidate)?.kind === 'file');
  if (found) return found;
  throw new SonorantError('missing-file', {
    where,
    problem: `There is no archive ${named}.`,
    remedy: 'Run from the folder that the path starts in, or put the archive beside the .scp file.',
  });
}

export function* readScp(script: TextSource): Generator<ArchiveEntry> {
  const archives = new Map<string, ByteSource>();
  function archiveAt(named: string, where: string): ByteSource {
    const archive = archives.get(named) ?? files().open(findArchive(named, script.name, where));
    archives.delete(named);
    for (const [name, oldest] of archives) {
      if (archives.size < MOST_OPEN_ARCHIVES) break;
      oldest.close();
      archives.delete(name);
    }
    archives.set(named, archive);
    return archive;
  }

  try {
    for (const { line, text } of numberedLines(script)) {
      const where = `${script.name}, line ${line}`;
      const [, key, place] = /^(\S+)\s+(.+)$/.exec(text) ?? [];
      if (!place) throw damagedArchive(where, 'The line should be a key, then a file and its offset.');
      if (place.endsWith('|')) {
        throw new SonorantError('unsupported', {
          where,
          problem: 'This is a command, which an import never runs.',
          remedy: 'Write an archive with `copy-feats scp:feats.scp ark:feats.ark`, and import that.',
        });
      }
      const [, named, offset = '0', range] = /^(.+?)(?::(\d{1,16}))?(?:\[([\d:,]{0,64})\])?$/.exec(
        place,
      ) as string[];
      const open = (): RangedArray => {
        const { array } = readObject(archiveAt(named, where), Number(offset), `${where}: ${named}`);
        return range ? partOf(array, range, where) : array;
      };
      yield { id: unescapeId(key, 'kaldi'), where, open };
    }
  } finally {
    for (const archive of archives.values()) archive.close();
  }
}
