// NumPy's files: one .npy, a folder of them, and .npz.
import { SonorantError } from '../../core/errors.js';
import type { ByteSource } from '../../core/io/files.js';
import { encodeNpyHeader, openNpy, readNpyHeader } from '../../core/io/npy.js';
import { files } from '../../core/platform.js';
import type { RangedArray } from '../../core/io/ranged-array.js';
import { elementCount } from '../../core/arrays/tensor.js';
import { decodeUtf8 } from '../../core/text/text.js';
import {
  byteBlocks,
  damagedArchive,
  isSystemLitter,
  viewOf,
  type ArchiveContext,
  type ArchiveEntry,
  type NamedArray,
} from './archive.js';
import { unescapeId } from './escape-id.js';
import { zipMembers } from './zip-read.js';
import { encodeZip } from './zip-write.js';

const NPY = /\.npy$/i;
const LAST_CODE_POINT = 0x10ffff;

export function* npyParts(array: RangedArray): Generator<Uint8Array> {
  yield encodeNpyHeader(array.dtype, array.shape);
  yield* byteBlocks(array);
}

/** A .npy file of fixed-width strings (`U` or `S`) or of integers, as texts. */
export function readNpyTexts(source: ByteSource): string[] {
  const { descr, shape, offset } = readNpyHeader(source);
  const [, kind, width] = /^[<>|=]?([US])([1-9]\d*)$/.exec(descr) ?? [];
  if (!kind) {
    if (/[iu]\d$/.test(descr))
      return Array.from<unknown, string>(openNpy(source).read(0, shape[0] ?? 1), String);
    throw new SonorantError('unsupported', {
      where: source.name,
      problem: `The ids have type ${descr}, and pickled objects are never loaded.`,
      remedy: 'Save them as numpy.array(ids, dtype=str), or as a text file with an id on each line.',
    });
  }
  const step = Number(width) * (kind === 'U' ? 4 : 1);
  const all = source.read(offset, elementCount(shape) * step);
  return Array.from({ length: elementCount(shape) }, (_, i) => {
    const bytes = all.subarray(i * step, (i + 1) * step);
    if (kind === 'S') return decodeUtf8(bytes.subarray(0, bytes.findLastIndex(Boolean) + 1));
    const view = viewOf(bytes);
    let text = '';
    for (let at = 0; at < step; at += 4) {
      const code = view.getUint32(at, !descr.startsWith('>'));
      if (code > LAST_CODE_POINT) throw damagedArchive(source.name, `Text ${i + 1} is not Unicode.`);
      if (code > 0) text += String.fromCodePoint(code);
    }
    return text;
  });
}

/** An entry whose file is opened only when asked for, and closed when the next entry is drawn. */
function* npyEntry(
  id: string,
  where: string,
  open: () => ByteSource | Promise<ByteSource>,
): Generator<ArchiveEntry> {
  let source: ByteSource | undefined;
  try {
    yield {
      id,
      where,
      open: async () => openNpy((source ??= await open())),
      texts: async () => readNpyTexts((source ??= await open())),
    };
  } finally {
    source?.close();
  }
}

/** Every .npy file under a folder, with its path from there as its id. */
export function* readNpyFolder(root: string, context: ArchiveContext): Generator<ArchiveEntry> {
  const seen = new Set<string>();
  function* walk(folder: string, prefix: string): Generator<ArchiveEntry> {
    const real = files().realPath(folder);
    if (seen.has(real) || real === files().realPath(context.scratch)) return;
    seen.add(real);
    for (const name of files().list(folder)) {
      const path = files().path.join(folder, name);
      if (name.startsWith('.') || isSystemLitter(name)) continue;
      if (files().stat(path)?.kind === 'folder') yield* walk(path, `${prefix}${name}/`);
      else if (!NPY.test(name)) context.skip(path);
      else
        yield* npyEntry(unescapeId(prefix + name.replace(NPY, ''), 'folder'), path, () => files().open(path));
    }
  }
  yield* walk(root, '');
}

export async function* readNpz(source: ByteSource, context: ArchiveContext): AsyncGenerator<ArchiveEntry> {
  for await (const member of zipMembers(source)) {
    const where = `${source.name}: ${member.name}`;
    if (member.name.endsWith('/') || isSystemLitter(member.name)) continue;
    if (/(^|\/)data\.pkl$/.test(member.name)) {
      throw new SonorantError('unsupported', {
        where: source.name,
        problem: 'This is a PyTorch pickle, which is never loaded because it can run code.',
        remedy: 'Save the tensors with safetensors.torch.save_file.',
      });
    }
    if (!NPY.test(member.name)) context.skip(where);
    else
      yield* npyEntry(unescapeId(member.name.replace(NPY, ''), 'archive'), where, () => member.open(context));
  }
}

export function encodeNpz(arrays: Iterable<NamedArray>): Iterable<Uint8Array> {
  function* members(): Generator<{ name: string; parts: () => Iterable<Uint8Array> }> {
    for (const { name, array } of arrays) yield { name: `${name}.npy`, parts: () => npyParts(array) };
  }
  return encodeZip(members());
}
