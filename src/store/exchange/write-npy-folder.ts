import { SonorantError } from '../../core/errors.js';
import { writeOwnFile } from '../../core/io/write-file.js';
import { checksumOf } from '../../core/fingerprint.js';
import { files, withFile } from '../../core/platform.js';
import { textLines, withTextFile } from '../../core/io/text-file.js';
import { encodeLines } from '../../core/text/text-lines.js';
import { isPartial, listIfThere, LITTER, partialName, refuseOccupied } from '../store-folder.js';
import { writeChunks } from '../formats/write-chunks.js';
import type { NamedArray } from '../formats/archive.js';
import { npyParts } from '../formats/numpy.js';

/** What the last export wrote here, as `sha256sum` lists files. */
const CHECKSUMS = '.sonorant-checksums';

function lineFor(root: string, name: string): string {
  return withFile(files().path.join(root, name), (source) => `${checksumOf(source)}  ${name}`);
}

/** The lines of the earlier export. Refuses a folder with any file that is not as that export left it. */
function earlierExport(folder: string): string[] {
  const { path } = files();
  if (!files().stat(path.join(folder, CHECKSUMS))) {
    refuseOccupied(folder, 'an earlier export');
    return [];
  }
  const listed = withTextFile(path.join(folder, CHECKSUMS), {}, (source) => new Set(textLines(source)));
  function check(prefix: string): void {
    for (const entry of files().list(path.join(folder, prefix))) {
      const name = prefix + entry;
      if (name === CHECKSUMS || LITTER.test(entry)) continue;
      if (files().stat(path.join(folder, name))?.kind === 'folder') check(`${name}/`);
      else if (!listed.has(lineFor(folder, name))) {
        throw new SonorantError('conflict', {
          where: path.join(folder, name),
          problem: 'This file is not as Sonorant wrote it, so its folder will not be replaced.',
          remedy: 'Move it away, or choose another output.',
        });
      }
    }
  }
  check('');
  return [...listed];
}

/** Writes a .npy file for each array. All are complete before they replace an earlier export. */
export async function writeNpyFolder(
  folder: string,
  arrays: Iterable<NamedArray>,
  signal?: AbortSignal,
): Promise<void> {
  const { path } = files();
  const earlier = earlierExport(folder);
  const draft = path.join(folder, partialName());
  const release = files().lock(folder);
  try {
    for (const name of files().list(folder).filter(isPartial)) files().remove(path.join(folder, name));
    const lines: string[] = [];
    for (const { name, array } of arrays) {
      const file = path.join(draft, `${name}.npy`);
      if (files().stat(file)) {
        throw new SonorantError('conflict', {
          where: `item "${name}"`,
          problem: "This file system does not tell its file from another item's.",
          remedy: 'Export to .npz instead.',
        });
      }
      await writeChunks(files().create(file), npyParts(array), signal);
      lines.push(lineFor(draft, `${name}.npy`));
    }
    const record = (all: string[]): void => writeOwnFile(path.join(folder, CHECKSUMS), encodeLines(all));
    // Both exports are listed during the swap, so that after a crash in it every file is still known as ours.
    record([...earlier, ...lines]);
    for (const name of files().list(folder)) {
      if (name !== CHECKSUMS && !LITTER.test(name)) files().remove(path.join(folder, name));
    }
    for (const name of listIfThere(draft)) files().rename(path.join(draft, name), path.join(folder, name));
    record(lines);
  } finally {
    files().remove(draft);
    release();
  }
}
