import { SonorantError } from '../../core/errors.js';
import type { ByteSource } from '../../core/io/files.js';
import { isNpy, openNpy } from '../../core/io/npy.js';
import { asText } from '../../core/io/text-file.js';
import { files } from '../../core/platform.js';
import { decodeUtf8 } from '../../core/text/text.js';
import { isStore } from '../description.js';
import { isSafetensors, openSafetensors } from '../records/safetensors.js';
import type { ArchiveContext, ArchiveEntry, Entries, Sample } from '../formats/archive.js';
import { isHdf5, readHdf5 } from '../formats/hdf5.js';
import { inflate, isGzip } from '../formats/inflate.js';
import { readArk, readScp } from '../formats/kaldi-read.js';
import { readNpyFolder, readNpz } from '../formats/numpy.js';
import { isTar } from '../formats/tar-members.js';
import { readWebDataset } from '../formats/webdataset.js';
import { isZip } from '../formats/zip-read.js';

/** A file's arrays. A lone .npy is `stacked`: it holds an item in each row. */
export type Archive =
  { readonly entries: Entries; readonly isStacked?: boolean } | { readonly samples: Iterable<Sample> };

const PICKLE_OPCODE = 0x80;

function* safetensorsEntries(source: ByteSource): Generator<ArchiveEntry> {
  for (const [id, array] of openSafetensors(source).tensors)
    yield { id, where: `${source.name}: ${id}`, open: () => array };
}

/** Recognises a format by content, and Kaldi's text formats by name where the content leaves doubt. */
function recogniseArchive(source: ByteSource, context: ArchiveContext): Archive {
  const where = source.name;
  if (isNpy(source)) return { entries: [{ id: '', where, open: () => openNpy(source) }], isStacked: true };
  if (isZip(source)) return { entries: readNpz(source, context) };
  if (isTar(source)) return { samples: readWebDataset(source, context) };
  if (isHdf5(source)) return { entries: readHdf5(source, context) };
  if (isSafetensors(source)) return { entries: safetensorsEntries(source) };
  const head = source.read(0, Math.min(source.size, 1024));
  const text = decodeUtf8(head).trimStart();
  if (
    /\.scp(\.gz)?$/i.test(where) ||
    (/^\S+[ \t]+\S.*:\d+(\[[\d:,]*\])?\s/.test(text) && !text.includes('\0'))
  )
    return { entries: readScp(asText(source, context)) };
  if (head[0] === PICKLE_OPCODE) {
    throw new SonorantError('unsupported', {
      where,
      problem: 'This is a Python pickle, which is never loaded because it can run code.',
      remedy: 'If you trust it, load it in Python and save its arrays with numpy.savez.',
    });
  }
  if (/\.ark(\.gz)?$/i.test(where) || /^\S+[ \t]+(\0B|\[|-?\d+\s)/.test(text))
    return { entries: readArk(source) };
  throw new SonorantError('bad-file', {
    where,
    problem:
      source.size === 0 ? 'The file is empty.' : 'This is not a file of arrays, or its start is damaged.',
    remedy:
      'Give .npy, .npz, safetensors, HDF5, a Kaldi ark or scp, a WebDataset tar, or a folder of .npy files. For audio or a manifest, use `extractFeatures`.',
  });
}

/** Opens a file, gzipped or not, or a folder. The caller closes it when it has drawn the entries. */
export async function openArchive(
  path: string,
  context: ArchiveContext,
): Promise<Archive & { close(): void }> {
  if (files().stat(path)?.kind === 'folder') {
    if (isStore(path)) {
      throw new SonorantError('bad-option', {
        where: path,
        problem: 'This is a store already.',
        remedy: 'Use it as it is.',
      });
    }
    const script = files().path.join(path, 'feats.scp');
    if (!files().stat(script)) return { entries: readNpyFolder(path, context), close() {} };
    return openArchive(script, context);
  }
  const file = files().open(path);
  const source = isGzip(file) ? await inflate(file, 'gzip', context).finally(() => file.close()) : file;
  try {
    return { ...recogniseArchive(source, context), close: () => source.close() };
  } catch (error) {
    source.close();
    throw error;
  }
}
