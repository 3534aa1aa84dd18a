import { SonorantError } from '../../core/errors.js';
import { files } from '../../core/platform.js';
import { counted, listSome } from '../../core/text/text.js';
import { throwIfCancelled, yieldToEvents } from '../../core/work/executor.js';
import { warn, type WorkOptions } from '../../core/work/work.js';

/** What operating systems and archivers leave behind. */
const LITTER = /^(\.|__MACOSX$|Thumbs\.db$|desktop\.ini$)/i;

/** Whether a path is a file that can be opened without waiting, unlike a named pipe. */
export function isPlainFile(path: string): boolean {
  try {
    return files().stat(path)?.kind === 'file';
  } catch (error) {
    if (error instanceof SonorantError) return false;
    throw error;
  }
}

/**
 * Every file below a folder, relative to it, in sorted order. Links are followed. Pipes, devices, links that
 * loop and folders that cannot be read are left out, with a warning.
 */
export async function listFiles(folder: string, work: WorkOptions = {}): Promise<string[]> {
  const { path } = files();
  const found: string[] = [];
  const passedOver: string[] = [];

  /** `above` holds the real paths of the folders that are being walked, each with a final separator. */
  async function walk(prefix: string, above: readonly string[]): Promise<void> {
    await yieldToEvents();
    throwIfCancelled(work.signal);
    const here = path.join(folder, prefix);
    const real = path.join(files().realPath(here), path.sep);
    if (above.some((inner) => inner.startsWith(real))) {
      passedOver.push(`${prefix} (a link to a folder that holds it)`);
      return;
    }
    for (const name of files().list(here)) {
      if (LITTER.test(name)) continue;
      try {
        const info = files().stat(path.join(here, name));
        if (info?.kind === 'folder') await walk(`${prefix}${name}/`, [...above, real]);
        else if (info?.kind === 'special') passedOver.push(`${prefix}${name} (a pipe or device)`);
        else found.push(prefix + name);
      } catch (error) {
        if (!(error instanceof SonorantError) || error.code !== 'io') throw error;
        passedOver.push(`${prefix}${name} (${error.problem.replace(/\.$/, '')})`);
      }
    }
  }

  await walk('', []);
  if (passedOver.length > 0) {
    const count = counted(passedOver.length, 'entry', 'entries');
    warn(work, `${folder}: left out ${count} that cannot be read: ${listSome(passedOver, 3)}.`);
  }
  return found;
}
