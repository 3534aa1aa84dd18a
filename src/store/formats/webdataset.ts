// WebDataset: a tar in which neighbouring files that share a name up to its first dot are one sample.
import type { ByteSource } from '../../core/io/files.js';
import { encodeNpyHeader, openNpy } from '../../core/io/npy.js';
import { bytesPerRow, rowCountOf, type RangedArray } from '../../core/io/ranged-array.js';
import { decodeUtf8, encodeUtf8 } from '../../core/text/text.js';
import type { SizedParts, TarSample } from './tar-writer.js';
import { isSystemLitter, type ArchiveContext, type Sample } from './archive.js';
import { escapeId, unescapeId } from './escape-id.js';
import { npyParts } from './numpy.js';
import { tarMembers } from './tar-members.js';

const COLUMN_OF_EXTENSION = new Map([
  ['txt', 'text'],
  ['text', 'text'],
  ['transcript', 'text'],
  ['cls', 'label'],
]);
const MOST_TEXT_BYTES = 16 << 20;

/** The cells that a sample's small file gives: a JSON object's fields, a transcript or a class. */
function cellsIn(extension: string, contents: ByteSource): [string, string][] | undefined {
  const column = COLUMN_OF_EXTENSION.get(extension);
  if (contents.size > MOST_TEXT_BYTES || !(column || /(^|\.)json$/.test(extension))) return undefined;
  const text = decodeUtf8(contents.read(0, contents.size));
  if (column) return [[column, text.trim()]];
  try {
    const value: unknown = JSON.parse(text);
    const isRecord = typeof value === 'object' && value !== null && !Array.isArray(value);
    const fields: [string, unknown][] = isRecord
      ? Object.entries(value)
      : [[extension.replace(/\.json$/, ''), value]];
    return fields.map(([name, field]) => [
      name,
      typeof field === 'string' ? field : field === null ? '' : JSON.stringify(field),
    ]);
  } catch {
    return undefined; // Reported as left out.
  }
}

/** `KEY.npy` is the array `features`, and `KEY.NAME.npy` the array NAME. Pickles and the like are left out. */
export function* readWebDataset(source: ByteSource, context: ArchiveContext): Generator<Sample> {
  let sample: (Sample & { arrays: Map<string, RangedArray>; columns: Map<string, string> }) | undefined;
  for (const { name, contents } of tarMembers(source)) {
    if (isSystemLitter(name)) continue;
    const dot = name.indexOf('.', name.lastIndexOf('/') + 1);
    if (!contents || dot <= name.lastIndexOf('/') + 1) {
      context.skip(`${source.name}: ${name}`);
      continue;
    }
    const key = name.slice(name.startsWith('./') ? 2 : 0, dot);
    const extension = name.slice(dot + 1);
    const id = unescapeId(key, 'tar');
    const array = /(^|\.)npy$/i.test(extension)
      ? unescapeId(extension.slice(0, -4), 'flat') || 'features'
      : undefined;
    if (sample?.id !== id || (array && sample.arrays.has(array))) {
      if (sample) yield sample;
      sample = { id, where: `${source.name}: ${key}`, arrays: new Map(), columns: new Map() };
    }
    const cells = array ? [] : cellsIn(extension.toLowerCase(), contents);
    if (array) sample.arrays.set(array, openNpy(contents));
    if (!cells) context.skip(contents.name);
    for (const [column, text] of cells ?? []) sample.columns.set(column, text);
  }
  if (sample) yield sample;
}

function npyFile(array: RangedArray): SizedParts {
  const size = encodeNpyHeader(array.dtype, array.shape).length + rowCountOf(array) * bytesPerRow(array);
  return { size, parts: npyParts(array) };
}

/** `NAME.npy` for each array, and the columns as `json`. */
export function tarSample(key: string, arrays: Sample['arrays'], columns: Record<string, string>): TarSample {
  const npy = [...arrays].map(([name, array]) => {
    return [`${escapeId(name, 'flat')}.npy`, npyFile(array)] as const;
  });
  return { key, files: { ...Object.fromEntries(npy), json: [encodeUtf8(JSON.stringify(columns))] } };
}
